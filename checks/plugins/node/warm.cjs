// Serves the runner's requests in a test framework's process. Each round loads the tests and all that they use
// afresh. runner/execution/warm_messages.hpp has the other end.
"use strict";

// Taken before any test can mock them.
const { openSync, readFileSync, readSync, rmSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { ProcessState } = require("./process_state.cjs");
const { filters, folder } = require("./results.cjs");

const { parse, stringify } = JSON;
const { bigint: nanoseconds } = process.hrtime;

// As in mutator/generate/switch_table.hpp.
const layout = { mode: 1, headerWords: 6, idle: 0n, firstSlot: 2n, noLimit: 2n ** 64n - 1n };

/**
 * @typedef {object} Suite
 * @property {string[]} units Their names.
 * @property {(unit: number, round: Round) => Promise<boolean>} run True if the framework found no fault.
 * @property {() => boolean} sharesState Whether the tests have used something that stays loaded.
 * @property {string[]} [caches]
 * @property {(callback: unknown) => boolean} [awaitsTimer] Whether the command would wait for this one.
 * @property {boolean} [isSetUpByFirstRound] Then that calls `keepState`.
 *
 * @typedef {{slot?: number, skipped?: number[], last?: number, isProbe?: boolean}} RoundRequest
 * @typedef {{began: bigint, slots: Set<number>}} Step
 */

/** @type {Round | undefined} */
let current;
/** @type {ProcessState | undefined} */
let state;

/** Every round ends with the process as it is at the first call. */
const keepState = () => (state ??= new ProcessState());

class Round {
  passed = 0;
  failed = 0;
  wasHit = false;
  /** No further test need run. */
  isOver = false;
  doubt = "";
  /** Step 0 is the loading, and each later one a test. */
  step = 0;
  /** @type {Step[]} */
  steps = [{ began: nanoseconds(), slots: new Set() }];

  /** @param {RoundRequest} request */
  constructor({ slot, skipped, last = Infinity, isProbe = false }) {
    this.skipped = new Set(skipped);
    this.last = last;
    this.isProbe = isProbe;
    /** An instrumented module keeps the switch that it was loaded with. */
    this.switch = (/** @type {number} */ hit, /** @type {boolean} */ differs) => {
      if (current !== this) return noteStaleCode();
      if (hit === slot) return (this.wasHit = true);
      if (isProbe && differs) this.steps[this.step].slots.add(hit);
      return false;
    };
  }

  /** @param {number} step */
  leavesOut(step) {
    return this.isOver || step > this.last || this.skipped.has(step);
  }

  /** False if the test is to be left out. */
  beginTest(step = this.step + 1) {
    if (this.isOver) return false;
    this.step = step;
    while (this.isProbe && this.steps.length <= step) this.steps.push({ began: nanoseconds(), slots: new Set() });
    return !this.leavesOut(step);
  }

  /** True for a result that need not be written. @param {import("./results.cjs").Result} result */
  takeResult({ outcome, phase, error }) {
    if (outcome === "passed") ++this.passed;
    if (outcome !== "failed") return true;
    ++this.failed;
    this.isOver ||= phase === "body" && error === "thrown";
    return false;
  }

  describeSteps() {
    const end = nanoseconds();
    return this.steps.map(({ began, slots }, step) => ({
      microseconds: Number(((this.steps[step + 1]?.began ?? end) - began) / 1000n),
      canStart: step === 0,
      isTest: step > 0,
      slots: [...slots],
    }));
  }
}

function noteStaleCode() {
  if (current) current.doubt = "code of an earlier round ran";
  return false;
}

class Channel {
  requests = openSync(join(folder, "requests"), "r");
  answers = openSync(join(folder, "answers"), "w");
  buffer = Buffer.alloc(65536);
  unread = "";

  /** Nothing else runs while it waits. */
  next() {
    while (!this.unread.includes("\n")) {
      const size = readSync(this.requests, this.buffer);
      if (size === 0) process.kill(process.pid, "SIGKILL");
      this.unread += this.buffer.toString("latin1", 0, size);
    }
    const end = this.unread.indexOf("\n");
    const request = parse(this.unread.slice(0, end));
    this.unread = this.unread.slice(end + 1);
    return request;
  }

  /** @param {object} message */
  answer(message) {
    const bytes = Buffer.from(stringify(message) + "\n");
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(this.answers, bytes, sent);
  }
}

/** The slots that ran in other processes, or in modules that were loaded before the first round. */
function slotsInTable() {
  const table = readFileSync(join(folder, "switch"));
  const slots = Array.from({ length: (table.length / 8 - layout.headerWords) / 2 }, (_, slot) => slot);
  return slots.filter((slot) => table.readBigUInt64LE(8 * (layout.headerWords + 2 * slot)) > 0n);
}

/** For the processes that a test starts. @param {number} table @param {number} [slot] */
function turnOnInTable(table, slot) {
  const mode = slot === undefined ? layout.idle : layout.firstSlot + BigInt(slot);
  writeSync(table, new BigUint64Array([mode, layout.noLimit]), 0, 16, 8 * layout.mode);
}

/** @param {Suite} suite @param {number} unit @param {Round} round */
async function play(suite, unit, round) {
  current = round;
  Object.assign(process, { reproofSwitch: round.switch });
  const isGreen = await suite.run(unit, round);
  const isQuiet = await keepState().settle();
  const hasLeftWork = keepState().clearTimers().some((callback) => suite.awaitsTimer?.(callback)) || !isQuiet;
  current = undefined;
  const hasExitCode = Boolean(process.exitCode);
  const isSpent = !keepState().restore() || !isQuiet || hasExitCode || round.doubt !== "";
  if (round.failed === 0 && (!isGreen || hasExitCode)) round.doubt ||= "it failed outside of any test";
  if (round.failed === 0 && hasLeftWork) round.doubt ||= "the tests left work behind";
  const { doubt, passed, wasHit, step } = round;
  const exitCode = round.failed > 0 ? 1 : 0;
  return { doubt, isSpent, exitCode, passed, wasHit, lastStep: step, sharesState: suite.sharesState() };
}

/** @param {Suite} suite */
async function probe(suite) {
  const units = [];
  for (const [unit, name] of suite.units.entries()) {
    const round = new Round({ isProbe: true });
    const { doubt, isSpent, exitCode, passed } = await play(suite, unit, round);
    const obstacle = doubt || (exitCode ? "a test failed" : isSpent ? "the tests leave state behind" : "");
    if (obstacle) return { doubt: `${obstacle}, with no mutant, in ${name}`, isSpent: true };
    const steps = round.describeSteps();
    for (const step of steps) step.slots = step.slots.filter((slot) => slot >= 0);
    units.push({ name, passed, steps });
  }
  return { units, outside: slotsInTable() };
}

/** @param {Suite} suite @returns {Promise<never>} */
async function serve(suite) {
  const channel = new Channel();
  const table = openSync(join(folder, "switch"), "r+");
  filters.push((result) => current?.takeResult(result) ?? false);
  if (!suite.isSetUpByFirstRound) keepState();
  for (;;) {
    const request = channel.next();
    try {
      if (request.do === "prepare") {
        for (const path of request.remove) rmSync(path, { recursive: true });
        channel.answer({ caches: suite.caches });
      } else if (request.do === "probe") {
        channel.answer(await probe(suite));
      } else if (request.do === "round") {
        turnOnInTable(table, request.slot);
        channel.answer(await play(suite, request.unit, new Round(request)));
      }
    } catch (error) {
      channel.answer({ doubt: String(error).split("\n")[0], isSpent: true });
    }
  }
}

/** Tells the runner why there can be no rounds, and waits to be ended. @param {string} why @returns {never} */
function decline(why) {
  const channel = new Channel();
  for (;;) {
    channel.next();
    channel.answer({ doubt: why, isSpent: true });
  }
}

/**
 * Forgets the CommonJS modules that are not among `kept`, and returns them.
 * @param {Set<string>} kept
 */
function unloadModules(kept) {
  const modules = [];
  for (const file in require.cache) {
    const loaded = require.cache[file];
    if (kept.has(file) || !loaded) continue;
    modules.push(loaded);
    // An addon cannot be loaded twice.
    if (file.endsWith(".node")) continue;
    delete require.cache[file];
    if (loaded.parent) loaded.parent.children = loaded.parent.children.filter((child) => child !== loaded);
  }
  return modules;
}

module.exports = { Round, decline, keepState, serve, unloadModules };
