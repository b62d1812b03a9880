// Jest: listens to jest-circus in whichever process runs a test file. A reporter would not learn the phase.
"use strict";

const { enterTests, faultOf, now, report } = require("./results.cjs");

/**
 * The latest attempt at a test. Until the file ends, another may follow.
 * @typedef {object} Attempt
 * @property {number} start
 * @property {number} [end]
 * @property {boolean} [isSkipped]
 * @property {import("./results.cjs").Phase} [phase]
 * @property {unknown} [thrown] By the body, before Jest rewrote it.
 */

/** @param {any} block @returns {string[]} */
const namesOf = (block) => (block.parent ? [...namesOf(block.parent), block.name] : []);

/** @param {any} entry What was thrown, perhaps paired with where the test was declared. */
function jestFault(entry) {
  const thrown = Array.isArray(entry) ? (entry[0] ?? entry[1]) : entry;
  const fault = faultOf(thrown);
  const isTimeout = typeof thrown === "string" && thrown.startsWith("Exceeded timeout of ");
  return isTimeout ? { ...fault, error: /** @type {const} */ ("timeout") } : fault;
}

/** @param {string} file @param {Map<any, Attempt>} attempts @param {any} event */
function follow(file, attempts, { name, test, hook, describeBlock, error }) {
  if (name === "test_start") attempts.set(test, { start: now() });
  if (name === "hook_failure" && hook.type === "afterAll")
    report({ file, names: namesOf(describeBlock), outcome: "failed", phase: "teardown", ...jestFault(error) });
  const attempt = attempts.get(test);
  if (!attempt) return;
  if (name === "test_skip" || name === "test_todo") attempt.isSkipped = true;
  if (name === "test_fn_start" && test.errors.length > 0) attempt.phase = "setup";
  if (name === "test_fn_failure") attempt.thrown = error;
  if (name === "test_fn_success" && test.failing) attempt.isSkipped = true;
  if (name === "hook_failure" && hook.type === "afterEach" && test.errors.every(isError(error)))
    attempt.phase ??= "teardown";
  if (name === "test_done") attempt.end = now();
}

/** @param {unknown} error */
const isError = (error) => (/** @type {any} */ entry) => (Array.isArray(entry) ? entry[0] : entry) === error;

/** @param {string} file @param {Map<any, Attempt>} attempts */
function reportAttempts(file, attempts) {
  for (const [test, { start, end, isSkipped, phase = "body", thrown }] of attempts) {
    const id = { file, names: namesOf(test) };
    if (end && test.errors.length > 0)
      report({ ...id, outcome: "failed", phase, ...jestFault(thrown ?? test.errors[0]), start, end });
    else if (isSkipped) report({ ...id, outcome: "skipped" });
    else if (end) report({ ...id, outcome: "passed" });
  }
  attempts.clear();
}

/** @param {any} exports jest-circus's function that runs one file. */
function watchTestFiles(exports) {
  const runFile = exports.default ?? exports;
  // Before Jest 30, the module of the same name only passes the function on.
  if (runFile.name === "runWatchedFile") return exports;
  async function runWatchedFile(/** @type {any[]} */ ...args) {
    const [, , environment, , file] = args;
    /** @type {Map<any, Attempt>} */
    const attempts = new Map();
    const { handleTestEvent } = environment;
    environment.handleTestEvent = (/** @type {unknown} */ event, /** @type {unknown} */ state) => {
      follow(file, attempts, event);
      return handleTestEvent?.call(environment, event, state);
    };
    enterTests();
    enterTests(environment.global.process.env);
    const finish = () => reportAttempts(file, attempts);
    process.on("exit", finish);
    try {
      return await runFile(...args);
    } finally {
      process.off("exit", finish);
      finish();
    }
  }
  return exports.default ? { ...exports, __esModule: true, default: runWatchedFile } : runWatchedFile;
}

/** @param {any} exports Jest calls `buildFailureTestResult` for a file that it could not run. */
function watchFailedFiles(exports) {
  return {
    ...exports,
    __esModule: true,
    buildFailureTestResult(/** @type {string} */ file, /** @type {unknown} */ error) {
      report({ file, names: [], outcome: "failed", phase: "load", ...faultOf(error) });
      return exports.buildFailureTestResult(file, error);
    },
  };
}

module.exports = { watchFailedFiles, watchTestFiles };
