// One run of tests in a warm process: which of them it wants, its switch, and what it has seen.
"use strict";

// Taken before any test can mock them.
const { bigint: nanoseconds } = process.hrtime;
const { cpuUsage } = process;

/**
 * @typedef {object} RoundRequest
 * @property {number} [slot]
 * @property {number[]} [skipped]
 * @property {number} [last]
 * @property {boolean} [runsOn]
 * @property {number} [cpuMs]
 * @property {boolean} [isProbe]
 *
 * @typedef {{began: bigint, slots: Set<number>, file?: string}} Step
 */

/** @type {Round | undefined} */
let current;

/** The written mutants, each of which says so by its own number when it has loaded. */
const written = { count: 0, inPlace: /** @type {Set<number> | undefined} */ (undefined) };

const cpuMilliseconds = () => {
  const { user, system } = cpuUsage();
  return (user + system) / 1000;
};

class Round {
  passed = 0;
  failed = 0;
  wasHit = false;
  /** No further test need run. */
  isOver = false;
  /** It has used up its time, so every switch throws. */
  wasCut = false;
  doubt = "";
  /** Step 0 is the loading, and each later one a test. */
  step = 0;
  /** @type {Step[]} */
  steps = [{ began: nanoseconds(), slots: new Set() }];
  /** In a probe: the slots that ran. Otherwise: the written mutants that have loaded. @type {Set<number>} */
  seen = new Set();

  /** @param {RoundRequest} request */
  constructor({ slot, skipped, last = Infinity, runsOn = false, cpuMs = Infinity, isProbe = false }) {
    this.skipped = new Set(skipped);
    this.last = last;
    this.runsOn = runsOn;
    this.isProbe = isProbe;
    this.cpuMs = cpuMs;
    this.cpuLimit = cpuMilliseconds() + cpuMs;
    let untilLook = 0;
    /** An instrumented module keeps the switch that it was loaded with. */
    this.switch = (/** @type {number} */ hit, /** @type {boolean} */ differs) => {
      if (--untilLook < 0) untilLook = this.look();
      if (current !== this) return noteStaleCode();
      if (hit === slot) return (this.wasHit = true);
      if (isProbe) this.record(hit, differs);
      return false;
    };
    this.noteLoad = (/** @type {number} */ mutant) => {
      if (!written.inPlace?.has(mutant)) noteStaleCode();
      this.wasHit = this.seen.add(mutant).size === written.inPlace?.size;
    };
  }

  /** Only one round runs at a time. @template T @param {() => Promise<T>} tests */
  async run(tests) {
    current = this;
    Object.assign(process, { reproofSwitch: this.switch, reproofLoaded: this.noteLoad });
    try {
      return await tests();
    } finally {
      current = undefined;
    }
  }

  /** Ends a loop without ending the process. Returns how many hits may pass until the next look. */
  look() {
    if (written.inPlace) noteStaleCode();
    if (!this.wasCut && (current !== this || cpuMilliseconds() < this.cpuLimit)) return 5000;
    this.wasCut = this.isOver = true;
    throw new Error("reproof has cut this test");
  }

  /** @param {number} slot @param {boolean} differs */
  record(slot, differs) {
    this.seen.add(slot);
    if (differs) this.steps[this.step].slots.add(slot);
  }

  /** A test has failed by itself, and will not be tried again. */
  noteRed() {
    this.isOver ||= !this.runsOn;
  }

  /** @param {number} step */
  leavesOut(step) {
    return this.isOver || step > this.last || this.skipped.has(step);
  }

  /** False if the test is to be left out. */
  beginTest(step = this.step + 1, file = "") {
    if (this.isOver) return false;
    this.step = step;
    this.cpuLimit = cpuMilliseconds() + this.cpuMs;
    while (this.isProbe && this.steps.length <= step) this.steps.push({ began: nanoseconds(), slots: new Set(), file });
    return !this.leavesOut(step);
  }

  /** True for a result that need not be written. @param {import("./results.cjs").Result} result */
  takeResult({ outcome, phase, error }) {
    if (outcome === "passed") ++this.passed;
    if (this.wasCut) return true;
    if (outcome !== "failed") return !this.runsOn;
    ++this.failed;
    if (phase === "body" && error === "thrown") this.noteRed();
    return false;
  }

  describeSteps() {
    const end = nanoseconds();
    return this.steps.map(({ began, slots, file }, step) => ({
      microseconds: Number(((this.steps[step + 1]?.began ?? end) - began) / 1000n),
      canStart: step === 0,
      isTest: step > 0,
      file,
      slots: [...slots],
    }));
  }
}

function noteStaleCode() {
  if (current) current.doubt = "code of an earlier round ran";
  return false;
}

/** True for a result that need not be written. @param {import("./results.cjs").Result} result */
const takeResult = (result) => current?.takeResult(result) ?? false;

module.exports = { Round, takeResult, written };
