// Vitest: reads its tree of tasks when it tells the reporters that the run has ended.
"use strict";

const { existsSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { enterTests, faultOf, report, reportStop } = require("./results.cjs");

/** @typedef {import("./results.cjs").Phase} Phase */

/** @param {any} error */
function vitestFault(error) {
  const fault = faultOf(error);
  const isTimeout = /^(Test|Hook) timed out in \d+ms\.\nIf this is a long-running/.test(error?.message);
  return isTimeout ? { ...fault, error: /** @type {const} */ ("timeout") } : fault;
}

/** A hook that failed stays in the state "run". @param {any} result @param {any} error @returns {Phase} */
function phaseOf({ hooks = {}, errors = [], retryCount = 0 }, error) {
  if (hooks.beforeEach === "run" || /\bresolveFixtureFunction\b/.test(error?.stack)) return "setup";
  if (hooks.afterEach === "run" && errors.length <= retryCount + 1) return "teardown";
  return /\b(callCleanupHooks|callFixtureCleanup|callTestHooks)\b/.test(error?.stack) ? "teardown" : "body";
}

/**
 * @param {any} task @param {string} file @param {string[]} names
 * @param {import("./results.cjs").Fault} [failedSetup] Of a suite around it.
 */
function reportTask(task, file, names, failedSetup) {
  const { result = {} } = task;
  const errors = result.errors ?? [];
  if (task.tasks) {
    if (errors.length > 0 && result.hooks?.beforeAll === "run") {
      failedSetup = vitestFault(errors[0]);
    } else if (errors.length > 0) {
      const phase = result.hooks?.afterAll ? "teardown" : "load";
      report({ file, names, outcome: "failed", phase, ...vitestFault(errors[0]) });
    }
    for (const inner of task.tasks) reportTask(inner, file, [...names, inner.name], failedSetup);
  } else if (failedSetup) {
    report({ file, names, outcome: "failed", phase: "setup", ...failedSetup });
  } else if (result.state === "fail") {
    // The errors of earlier attempts come first.
    const error = errors[Math.floor((errors.length * (result.retryCount ?? 0)) / ((result.retryCount ?? 0) + 1))];
    const times = { start: result.startTime, end: result.startTime + result.duration + 1 };
    report({ file, names, outcome: "failed", phase: phaseOf(result, error), ...vitestFault(error), ...times });
  } else if (result.state === "pass") {
    report({ file, names, outcome: task.fails ? "skipped" : "passed" });
  } else if (result.state === "skip" || task.mode === "skip" || task.mode === "todo") {
    report({ file, names, outcome: "skipped" });
  }
}

/** @param {any} prototype Of the class `Vitest`. */
function watchReports(prototype) {
  const tellReporters = prototype.report;
  const reported = new WeakSet();
  prototype.report = function (/** @type {string} */ event, /** @type {unknown[]} */ ...args) {
    if (event === "onFinished" || event === "onTestRunEnd") {
      if (this.config.bail && this.state.getFailedFilepaths().length > 0) reportStop("Vitest's `bail`");
      for (const file of this.state.getFiles()) {
        if (!reported.has(file)) reportTask(file, file.filepath, []);
        reported.add(file);
      }
    }
    return tellReporters.call(this, event, ...args);
  };
}

/** A `--reporter` would replace the project's own, and no entry point exports the class. @param {string} root */
function watchVitest(root) {
  const folder = ["chunks", "vendor"].map((name) => join(root, "dist", name)).find(existsSync);
  const chunks = folder ? readdirSync(folder).filter((name) => /^(cli-api|node)[.-]/.test(name)) : [];
  if (!folder || chunks.length === 0) return;
  enterTests();
  // Vitest imports the same module, and then has its configuration to read before it reports anything.
  setImmediate(async () => {
    for (const chunk of chunks.sort()) {
      const exports = await import(pathToFileURL(join(folder, chunk)).href).catch(() => ({}));
      const vitest = Object.values(exports).find((value) => value?.name === "Vitest" && value.prototype?.report);
      if (vitest && process.env.REPROOF_WARM === "vitest") require("./warm_vitest.cjs").serveVitest(vitest.prototype);
      if (vitest) return watchReports(vitest.prototype);
    }
  });
}

module.exports = { reportTask, watchVitest };
