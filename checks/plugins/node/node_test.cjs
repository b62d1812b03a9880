// node:test: listens to the events that its reporters get. The process that runs a test reports it, and the
// parent under `node --test` reports only the files that ended without a test of their own to blame.
"use strict";

const { resolve } = require("node:path");
const { enterTests, faultOf, now, report } = require("./results.cjs");

/** @typedef {Pick<import("./results.cjs").Result, "phase" | "error" | "message">} Failure */

/** @param {Failure} failure */
const isRed = ({ phase, error }) => phase === "body" && error === "thrown";

/** @param {any} error What node wraps a test's failure in. @returns {Failure} */
function failureOf(error) {
  const fault = faultOf(error?.cause ?? error);
  switch (error?.failureType) {
    case "testTimeoutFailure":
      return { phase: "body", ...fault, error: "timeout" };
    case "cancelledByParent":
    case "testAborted":
    case "parentAlreadyFinished":
      return { phase: "body", ...fault, error: "cancelled" };
    case "hookFailed":
      return {
        phase: /^failed running after/.test(error.message) ? "teardown" : "setup",
        ...fault,
        ...(/^test timed out after \d/.test(fault.message) ? { error: "timeout" } : {}),
      };
    default:
      return { phase: "body", ...fault };
  }
}

/** @param {import("node:events").EventEmitter} events */
function watchFiles(events) {
  /** @type {Map<string, import("./results.cjs").Fault>} By file: the last error that it printed. */
  const errors = new Map();
  events.on("test:stderr", ({ file, message }) => {
    const [line, name, code] = /^(\w*Error)(?: \[(\w+)\])?: .*/m.exec(message) ?? [];
    if (!line) return;
    const isSource = name === "SyntaxError" && (!line.includes("JSON") || line.includes(".json: "));
    const isMissing = code === "ERR_MODULE_NOT_FOUND" || line.startsWith("Error: Cannot find module ");
    errors.set(resolve(file), { error: isSource || isMissing ? "load" : "thrown", message: line });
  });
  events.on("test:pass", (test) => {
    if (isFile(test)) report({ file: resolve(test.name), names: [], outcome: "passed" });
  });
  events.on("test:fail", (test) => {
    if (!isFile(test)) return;
    const { error } = test.details;
    const file = resolve(test.name);
    const failure = failureOf(error);
    const cause = error.signal === "SIGKILL" ? { error: /** @type {const} */ ("memory") } : errors.get(file);
    report({ file, names: [], outcome: "failed", ...failure, ...(failure.error === "thrown" ? cause : {}) });
  });
}

/** @param {{name: string, file?: string, nesting: number}} test */
const isFile = (test) => test.nesting === 0 && resolve(test.name) === (test.file ?? test.name);

/** @param {import("node:events").EventEmitter} events */
function watchTests(events) {
  const main = process.argv[1] ?? "";
  /** @type {{name: string, failures: Failure[]}[]} The test being reported, below those around it. */
  const open = [];
  /** @type {Map<string, number>} When the first test of each name began. */
  const starts = new Map();
  const begin = (/** @type {{name: string}} */ { name }) => starts.has(name) || starts.set(name, now());
  events.on("test:dequeue", begin);
  events.on("test:start", ({ name, nesting }) => open.splice(nesting, Infinity, { name, failures: [] }));

  /** @param {any} test @param {Failure} [failure] */
  function finish(test, failure) {
    const names = [...open.slice(0, test.nesting).map(({ name }) => name), test.name];
    const id = { file: test.file ?? main, names };
    const isSuite = test.details?.type === "suite";
    const inner = open[test.nesting]?.failures ?? [];
    if (test.skip || test.todo || (test.expectFailure && !failure)) return report({ ...id, outcome: "skipped" });
    if (!failure) return isSuite ? undefined : report({ ...id, outcome: "passed" });

    const isInherited = test.details.error?.failureType === "subtestsFailed";
    if (isInherited) failure = inner.find(isRed) ?? inner[0] ?? failure;
    // A suite's own body only declares its tests.
    else if (isSuite && isRed(failure)) failure = { ...failure, phase: "load" };
    open[test.nesting - 1]?.failures.push(failure);
    if (isSuite && isInherited) return;
    // node calls a test cancelled if a hook above it failed, and names the hook only after the test.
    if (failure.error === "cancelled" && test.nesting > 0) return void cancelled.push(id);
    reportCancelled(failure.phase === "setup" ? failure : undefined);
    report({ ...id, outcome: "failed", ...failure, start: starts.get(test.name), end: now() });
  }

  /** @type {{file: string, names: string[]}[]} */
  const cancelled = [];
  /** @param {Failure} failure */
  function reportCancelled(failure = { phase: "body", error: "cancelled", message: "node:test cancelled it" }) {
    for (const id of cancelled.splice(0)) report({ ...id, outcome: "failed", ...failure });
  }

  events.on("test:pass", (test) => finish(test));
  events.on("test:fail", (test) => {
    finish(test, failureOf(test.details.error));
    if (test.nesting === 0) reportCancelled();
  });
}

let isWatching = false;

/** @param {import("node:events").EventEmitter} events */
function watchEvents(events) {
  // A test may call `run()` itself.
  if (isWatching) return;
  const opening = ["test:enqueue", "test:start"];
  const choose = (/** @type {any} */ test) => {
    for (const name of opening) events.off(name, choose);
    if (isWatching) return;
    isWatching = true;
    if (isFile(test)) return watchFiles(events);
    enterTests();
    watchTests(events);
  };
  for (const name of opening) events.on(name, choose);
}

module.exports = { watchEvents };
