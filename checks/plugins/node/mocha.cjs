// Mocha: listens to its runner, beside whichever reporter the user chose.
"use strict";

const { enterTests, faultOf, now, report, reportStop } = require("./results.cjs");

/** @param {any} runnable @returns {{file: string, names: string[]}} */
const idOf = (runnable) => ({ file: runnable.file ?? "", names: runnable.titlePath() });

/** @param {any} runner */
function listen(runner) {
  let start = 0;
  runner.on("test", () => (start = now()));
  runner.on("pass", (/** @type {any} */ test) => report({ ...idOf(test), outcome: "passed" }));
  runner.on("pending", (/** @type {any} */ test) => report({ ...idOf(test), outcome: "skipped" }));
  // An attempt that will be retried emits no failure.
  runner.on("fail", (/** @type {any} */ runnable, /** @type {any} */ thrown) => {
    if (runnable.parent?.bail()) reportStop("Mocha's `bail`");
    const fault = faultOf(thrown);
    if (thrown?.code === "ERR_MOCHA_TIMEOUT") fault.error = "timeout";
    if (runnable.type === "test")
      return report({ ...idOf(runnable), outcome: "failed", phase: "body", ...fault, start, end: now() });
    const phase = runnable.title.startsWith('"before') ? "setup" : "teardown";
    const test = runnable.ctx?.currentTest;
    report({ ...idOf(test ?? runnable), outcome: "failed", phase, ...fault });
    if (phase !== "setup") return;
    // Mocha gives up the rest of the hook's suite without a word.
    runnable.parent?.eachTest((/** @type {any} */ other) => {
      if (other !== test && !other.state && !other.isPending())
        report({ ...idOf(other), outcome: "failed", phase, ...fault });
    });
  });
}

/** @param {any} exports */
function watchRunner(exports) {
  const { prototype } = exports.Runner ?? exports;
  const { run } = prototype;
  let isRunning = false;
  prototype.run = function (/** @type {unknown[]} */ ...args) {
    // A test may run a Mocha of its own.
    if (!isRunning) {
      isRunning = true;
      enterTests();
      listen(this);
      this.once("end", () => (isRunning = false));
    }
    return run.apply(this, args);
  };
  return exports;
}

module.exports = { watchRunner };
