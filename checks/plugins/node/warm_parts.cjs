// Serves a suite that needs several warm processes, its parts. To the runner they are one, with all their units.
"use strict";

const { execFileSync } = require("node:child_process");
const { constants, openSync, writeSync } = require("node:fs");
const { Socket } = require("node:net");
const { createInterface } = require("node:readline");
const { Channel, ownPart, pipesOf } = require("./warm_channel.cjs");

/** Each worker holds them all in memory. */
const mostParts = 16;

/** @typedef {Record<string, any>} Message */

class Part {
  /** Its process may start once this is made. @param {number} index @param {string} label For its units' names. */
  constructor(index, label) {
    this.name = `${ownPart}.${index}`;
    this.label = label;
    const [requests, answers] = pipesOf(this.name);
    execFileSync("mkfifo", [requests, answers]);
    this.requests = openSync(requests, "r+");
    const input = new Socket({ fd: openSync(answers, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
    this.lines = createInterface({ input })[Symbol.asyncIterator]();
    this.unitCount = 0;
    this.hasNoTests = false;
    /** @type {(isGreen: boolean) => void} */
    this.noteExit = () => {};
    /** @type {Promise<boolean>} */
    this.exit = new Promise((resolve) => (this.noteExit = resolve));
  }

  /** @param {Message} request @returns {Promise<Message>} */
  async ask(request) {
    // The other end reads each byte as a character.
    const line = JSON.stringify(request).replace(/[^ -~]/g, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
    if (!this.hasNoTests) writeSync(this.requests, line + "\n");
    const next = await Promise.race([this.lines.next(), this.exit]);
    this.hasNoTests = next === true && this.unitCount === 0;
    if (this.hasNoTests) return { forks: true };
    const hasEnded = typeof next === "boolean" || next.done;
    const answer = hasEnded ? { doubt: "one of its processes ended", isSpent: true } : JSON.parse(next.value);
    this.unitCount = answer.unitCount ?? this.unitCount;
    for (const unit of answer.units ?? []) unit.name = this.label + unit.name;
    return answer;
  }
}

/** @param {Message[]} answers */
function joined(answers) {
  const all = (/** @type {string} */ key) => answers.flatMap((answer) => answer[key] ?? []);
  const slots = (/** @type {string} */ key) => [...new Set(all(key))].sort((a, b) => a - b);
  return {
    caches: all("caches"),
    forks: answers.every((answer) => answer.forks),
    unitCount: all("unitCount").reduce((sum, count) => sum + count, 0),
    units: all("units"),
    outside: slots("outside"),
    reached: slots("reached"),
    differed: slots("differed"),
    wasLoaded: answers.some((answer) => answer.wasLoaded),
  };
}

/** The parts take turns, since they share the switch and the results file. @param {Part[]} parts @param {Message} request */
async function answerOf(parts, request) {
  const answers = [];
  for (const part of parts) {
    if (request.do === "round") {
      if (request.unit < part.unitCount) return part.ask(request);
      request.unit -= part.unitCount;
      continue;
    }
    const answer = await part.ask(request);
    if (answer.doubt) return { doubt: answer.doubt, isSpent: true };
    answers.push(answer);
    if (!part.hasNoTests) request.remove = [];
  }
  return joined(answers);
}

/** @param {Part[]} parts @returns {Promise<never>} */
async function serveParts(parts) {
  const channel = new Channel();
  for (;;) {
    const request = channel.next();
    if (request.do !== "stop") channel.answer(await answerOf(parts, request));
  }
}

module.exports = { Part, mostParts, serveParts };
