// Serves the runner's requests in a test framework's process. Each round loads the tests and all that they use
// afresh. runner/execution/warm_messages.hpp has the other end.
"use strict";

// Taken before any test can mock them.
const { openSync, readFileSync, readSync, rmSync, writeFileSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { getHeapStatistics } = require("node:v8");
const { ProcessState } = require("./process_state.cjs");
const { filters, folder } = require("./results.cjs");
const { Channel } = require("./warm_channel.cjs");
const { Round, takeResult, written } = require("./warm_round.cjs");

// As in mutator/generate/switch_table.hpp.
const layout = { mode: 1, hits: 3, loaded: 4, headerWords: 6, idle: 0n, firstSlot: 2n, noLimit: 2n ** 64n - 1n };
/** Jest's contexts and ES modules are never freed. */
const largestHeap = 600e6;

/**
 * @typedef {object} Suite
 * @property {string[]} units Their names.
 * @property {(unit: number, round: Round) => Promise<boolean>} run True if the framework found no fault.
 * @property {() => boolean} sharesState Whether the tests have used something that stays loaded.
 * @property {string} [part] Which of several that it serves.
 * @property {string[]} [caches]
 * @property {(file: string) => void} [forget] Drops what it has made of a file that has changed.
 * @property {(callback: unknown) => boolean} [awaitsTimer] Whether the command would wait for this one.
 * @property {boolean} [isSetUpByFirstRound] Then that calls `keepState`.
 * @property {boolean} [hasProcessForEachRound] Then all of its switches are in the table.
 */

/** @type {ProcessState | undefined} */
let state;

/** Every round ends with the process as it is at the first call. */
const keepState = () => (state ??= new ProcessState());

/** The switch of other processes, and of the modules that were loaded before the first round. */
class Table {
  file = join(folder, "switch");
  descriptor = openSync(this.file, "r+");

  /** @param {number} word */
  isSet(word) {
    const bytes = Buffer.alloc(8);
    readSync(this.descriptor, bytes, 0, 8, 8 * word);
    return bytes.readBigUInt64LE() > 0n;
  }

  /** The slots that have run since the last call, each with whether it differed. @returns {[number, boolean][]} */
  takeSlots() {
    const counts = readFileSync(this.file).subarray(8 * layout.headerWords);
    writeSync(this.descriptor, Buffer.alloc(counts.length), 0, counts.length, 8 * layout.headerWords);
    const slots = Array.from({ length: counts.length / 16 }, (_, slot) => slot);
    const reached = slots.filter((slot) => counts.readBigUInt64LE(16 * slot) > 0n);
    return reached.map((slot) => [slot, counts.readBigUInt64LE(16 * slot + 8) > 0n]);
  }

  /** @param {number} [slot] */
  turnOn(slot) {
    const mode = slot === undefined ? layout.idle : layout.firstSlot + BigInt(slot);
    writeSync(this.descriptor, new BigUint64Array([mode, layout.noLimit, 0n]), 0, 24, 8 * layout.mode);
  }
}

/**
 * A mutant's last line shows that it parsed, and that no cache has given another version in its place.
 * @param {Suite} suite @param {{from: string, to: string, isMutant: boolean}[]} texts
 */
function writeTexts(suite, texts) {
  written.inPlace = new Set();
  for (const { from, to, isMutant } of texts) {
    if (isMutant) written.inPlace.add(++written.count);
    const mark = isMutant ? `\n;globalThis.process.reproofLoaded && globalThis.process.reproofLoaded(${written.count});\n` : "";
    writeFileSync(to, readFileSync(from, "latin1") + mark, "latin1");
    suite.forget?.(to);
  }
}

/** @param {Suite} suite @param {number} unit @param {Round} round */
async function play(suite, unit, round) {
  const [isGreen, isQuiet] = await round.run(async () => [await suite.run(unit, round), await keepState().settle()]);
  const hasLeftWork = keepState().clearTimers().some((callback) => suite.awaitsTimer?.(callback)) || !isQuiet;
  const hasExitCode = Boolean(process.exitCode);
  const isSpent = !keepState().restore() || !isQuiet || hasExitCode || round.doubt !== "";
  const hasPassed = round.failed === 0 && !round.wasCut;
  if (hasPassed && (!isGreen || hasExitCode)) round.doubt ||= "it failed outside of any test";
  if (hasPassed && hasLeftWork) round.doubt ||= "the tests left work behind";
  const { doubt, passed, wasHit, wasCut, step } = round;
  const exitCode = round.failed > 0 ? 1 : 0;
  return { doubt, isSpent, exitCode, passed, wasHit, wasCut, lastStep: step, sharesState: suite.sharesState() };
}

/** Throws why the unit cannot serve. @param {Suite} suite @param {number} unit @param {Table} table */
async function probeUnit(suite, unit, table) {
  const round = new Round({ isProbe: true });
  const { doubt, isSpent, exitCode, passed } = await play(suite, unit, round);
  const obstacle = doubt || (exitCode ? "a test failed" : isSpent ? "the tests leave state behind" : "");
  if (obstacle) throw `${obstacle}, with no mutant, in ${suite.units[unit]}`;
  if (suite.hasProcessForEachRound) for (const [slot, differs] of table.takeSlots()) round.record(slot, differs);
  return { name: suite.units[unit], passed, steps: round.describeSteps(), seen: [...round.seen] };
}

/** @param {Suite} suite @param {Table} table */
async function probe(suite, table) {
  const units = [];
  const outside = table.takeSlots();
  for (const unit of suite.units.keys()) {
    const first = await probeUnit(suite, unit, table);
    const [loading, ...tests] = first.steps;
    // Only the first load compiles, and time limits go by the later ones.
    if (tests.length > 0 && loading.microseconds > tests.reduce((sum, test) => sum + test.microseconds, 0))
      loading.microseconds = (await probeUnit(suite, unit, table)).steps[0].microseconds;
    units.push(first);
  }
  const seen = new Set(units.flatMap((unit) => unit.seen.splice(0)));
  outside.push(...table.takeSlots());
  // Slot -1 only shows that a file was loaded.
  const wasLoaded = seen.delete(-1) || table.isSet(layout.loaded);
  const sorted = (/** @type {number[]} */ slots) => [...new Set(slots)].sort((a, b) => a - b);
  const differed = units.flatMap(({ steps }) => steps.flatMap(({ slots }) => slots));
  return {
    units,
    outside: outside.map(([slot]) => slot),
    reached: sorted([...seen, ...outside.map(([slot]) => slot)]),
    differed: sorted([...differed, ...outside.flatMap(([slot, differs]) => (differs ? [slot] : []))]),
    wasLoaded,
  };
}

/** @param {Suite} suite @returns {Promise<never>} */
async function serve(suite) {
  const channel = new Channel(suite.part);
  const table = new Table();
  filters.push(takeResult);
  if (!suite.isSetUpByFirstRound) keepState();
  for (;;) {
    const request = channel.next();
    try {
      if (request.do === "prepare") {
        for (const path of request.remove) rmSync(path, { recursive: true });
        channel.answer({ caches: suite.caches, forks: suite.hasProcessForEachRound, unitCount: suite.units.length });
      } else if (request.do === "write") {
        writeTexts(suite, request.texts);
        channel.answer({});
      } else if (request.do === "probe") {
        channel.answer(await probe(suite, table));
      } else if (request.do === "round") {
        table.turnOn(request.slot);
        const answer = await play(suite, request.unit, new Round(request));
        if (suite.hasProcessForEachRound) answer.wasHit ||= table.isSet(layout.hits);
        answer.isSpent ||= getHeapStatistics().used_heap_size > largestHeap;
        channel.answer(answer);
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

/** As `decline`, for a command that has set up something and must go on to take it down. @param {string} why */
function declineAndGoOn(why) {
  const channel = new Channel();
  channel.next();
  channel.answer({ doubt: why, isSpent: true, endsItself: true });
}

/** What the tests write outside the project is real, and a warm process never comes to its teardown. */
const mustCleanUp = Boolean(process.env.REPROOF_WARM_MUST_CLEAN_UP);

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

module.exports = { decline, declineAndGoOn, keepState, mustCleanUp, serve, unloadModules };
