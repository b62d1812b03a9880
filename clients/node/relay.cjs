"use strict";
// Starting a relay, and the routes that are not one proxy's.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { RelayError, Route } = require("./api.cjs");
const { RelayProxy } = require("./proxy.cjs");

/** @import * as types from "./index.js" */

/** @type {typeof import("./index.js").connect} */
function connect(address) {
  const root = new Route(address);
  /** @param {types.ProxyState} state */
  const proxyOf = (state) => new RelayProxy(root, state);
  return {
    address,
    createProxy: async (options) => proxyOf(await root.at("proxies").call("POST", { body: { name: "default", ...options } })),
    populate: async (proxies) => (await root.at("populate").call("POST", { body: proxies })).proxies.map(proxyOf),
    proxy: async (name = "default") => proxyOf(await root.at("proxies", name).call("GET")),
    proxies: async () => Object.values(await root.at("proxies").call("GET")).map(proxyOf),
    reset: () => root.at("reset").call("POST"),
    version: async () => (await root.at("version").call("GET")).version,
  };
}

function defaultProgram() {
  const packaged = join(__dirname, "bin", "reproof");
  return existsSync(packaged) ? packaged : "reproof";
}

/** @type {typeof import("./index.js").startRelay} */
async function startRelay({ program = defaultProgram(), ...options }) {
  // Its input closes when this process ends, even by SIGKILL. Jest's `process.env` is a copy, which spawn would ignore.
  const child = spawn(program, ["relay", "--control", "127.0.0.1:0", "--watch-stdin"], {
    env: process.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(child, "spawn").catch((error) => {
    throw new RelayError(`cannot start ${program}: ${error.message}`);
  });
  const exited = once(child, "exit");
  async function stop() {
    child.ref();
    child.kill();
    await exited;
  }

  try {
    const ready = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
    if (ready.done) throw new RelayError(`${program} ended before its relay was ready`);
    const control = connect(JSON.parse(ready.value).control);
    const proxy = await control.createProxy(options);
    // A relay that is never stopped must not keep the tests from ending.
    child.stdout.destroy();
    child.unref();
    return Object.assign(proxy, { control, stop, [Symbol.asyncDispose]: stop });
  } catch (error) {
    await stop();
    throw error;
  }
}

module.exports = { connect, startRelay };
