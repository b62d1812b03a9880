// Appends what a test framework says of each test to the trial's results file. docs/checks.md has the format.
"use strict";

// Taken before any test can mock them.
const { openSync, writeSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { stringify } = JSON;
const { now } = Date;

/**
 * @typedef {"load" | "setup" | "body" | "teardown"} Phase
 * @typedef {"thrown" | "timeout" | "cancelled" | "memory" | "load"} ErrorKind
 * @typedef {{error: ErrorKind, message: string}} Fault
 * @typedef {object} Result
 * @property {string} file
 * @property {string[]} names The suites around the test, and then the test.
 * @property {"passed" | "failed" | "skipped"} outcome
 * @property {Phase} [phase]
 * @property {ErrorKind} [error]
 * @property {string} [message]
 * @property {number} [start] Like `end`, in milliseconds since 1970.
 * @property {number} [end]
 */

const folder = dirname(__dirname);
const longestMessage = 2000;
/** @type {number | undefined} */
let descriptor;
/** @type {Set<string>} The modules that threw while they were loading. */
const unloaded = new Set();
/** @type {((result: Result) => boolean)[]} Each sees a result first, and says whether it need not be written. */
const filters = [];

/** Frameworks that a test starts are that test's business, so they do not report. */
const isInsideTest = () => process.env.REPROOF_IN_TEST === folder;

/** @param {NodeJS.ProcessEnv} environment What the tests of this process pass on to their children. */
function enterTests(environment = process.env) {
  environment.REPROOF_IN_TEST = folder;
  const options = environment.NODE_OPTIONS?.replace(`--require "${join(__dirname, "preload.cjs")}"`, "").trim();
  if (options) environment.NODE_OPTIONS = options;
  else delete environment.NODE_OPTIONS;
}

/** @param {Result} result */
function report(result) {
  if (!filters.some((takes) => takes(result))) append(result);
}

/** @param {string} setting It makes the framework leave out tests after a failure. */
const reportStop = (setting) => append({ stop: setting });

/** @param {object} line */
function append(line) {
  try {
    descriptor ??= openSync(join(folder, "results.jsonl"), "a");
    // A lone surrogate would make the line invalid.
    writeSync(descriptor, stringify(line, (_, v) => (typeof v === "string" ? v.replace(/\p{Cs}/gu, "?") : v)) + "\n");
  } catch {
    // The console is read instead.
  }
}

/** @param {{name?: unknown, code?: unknown, stack?: unknown}} error @param {string} message */
function didNotLoad({ name, code, stack }, message) {
  if (/^(ERR_)?MODULE_NOT_FOUND$/.test(String(code))) return true;
  const frames = String(stack);
  if (name !== "AssertionError" && [...unloaded].some((file) => frames.includes(`(${file}:`))) return true;
  // Vite's errors have no code.
  if (/^(Transform failed with \d|Failed to parse source for import|Failed to load url .* \(resolved id)/.test(message))
    return true;
  const compiling = /wrapSafe|compileSourceTextModule|moduleStrategy|ModuleJob\._instantiate|createScriptFromCode/;
  return name === "SyntaxError" && compiling.test(frames);
}

/** @param {any} thrown @returns {Fault} */
function faultOf(thrown) {
  try {
    const text = String(thrown?.message || thrown);
    const named = typeof thrown?.name === "string" && !/^(Jest)?(Assertion)?Error$/.test(thrown.name);
    const message = (named ? `${thrown.name}: ${text}` : text).slice(0, longestMessage);
    if (didNotLoad(thrown ?? {}, text)) return { error: "load", message };
    const isMemory = thrown?.code === "ERR_WORKER_OUT_OF_MEMORY" || text === "Array buffer allocation failed";
    return { error: isMemory ? "memory" : "thrown", message };
  } catch {
    return { error: "thrown", message: "a value that cannot be shown was thrown" };
  }
}

module.exports = { enterTests, faultOf, filters, folder, isInsideTest, now, report, reportStop, unloaded };
