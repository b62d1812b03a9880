"use strict";
// Drives `reproof relay` over HTTP. It depends on nothing else here, so it can be copied into any project.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");

/**
 * @typedef {object} Rule
 * @property {string} name
 * @property {"count" | "hold" | "drop" | "duplicate" | "delay" | "close"} action
 * @property {"upstream" | "downstream"} [direction]
 * @property {string} [verb]
 * @property {string} [subject]
 * @property {number} [limit]
 * @property {number} [ms]
 *
 * @typedef {{matched: number, held: number, seen: number, paused: boolean}} Status
 */

/**
 * Starts a relay in front of a server. Its calls throw on any refusal, such as a count that cannot be trusted.
 * @param {string} protocol
 * @param {string} upstream HOST:PORT of the server.
 */
async function startRelay(protocol, upstream) {
  const child = spawn("reproof", ["relay", "--protocol", protocol, "--upstream", upstream], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(child, "spawn");
  const ready = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  if (ready.done) throw new Error("reproof relay ended before it was ready");
  /** @type {{listen: string, control: string}} */
  const { listen, control } = JSON.parse(ready.value);

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   */
  async function call(method, path, body) {
    const url = `http://${control}/proxies/default/rules${path}`;
    const response = await fetch(url, { method, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`the relay refused a call: ${text}`);
    return JSON.parse(text);
  }

  return {
    /** HOST:PORT for clients. */
    address: listen,
    /** @type {(rule: Rule) => Promise<Rule>} */
    arm: (rule) => call("POST", "", rule),
    /** @type {(name: string, count: number) => Promise<Status>} */
    waitFor: (name, count) => call("GET", `/${encodeURIComponent(name)}?wait=${count}&timeoutMs=60000`),
    /** @type {(name: string) => Promise<Status>} Takes the final count, and releases what the rule held. */
    disarm: (name) => call("DELETE", `/${encodeURIComponent(name)}`),
    stop: () => child.kill(),
  };
}

module.exports = { startRelay };
