// Jest: where it would run its test files, each round runs one. Jest gives each run new modules and globals.
"use strict";

const { relative } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const vm = require("node:vm");
const { watchTimersAndServers } = require("./process_state.cjs");
const { enterTests, faultOf, report } = require("./results.cjs");
const { decline, declineAndGoOn, keepState, mustCleanUp, serve } = require("./warm.cjs");

/** @type {import("./warm_round.cjs").Round | undefined} */
let round;

/** @param {any} event @param {any} global */
function follow({ name, test, error }, global) {
  if (!round) return;
  // A test that is tried again has begun already.
  if (name === "test_start" && !(test.invocations > 1) && !round.beginTest()) test.mode = "skip";
  // What Jest throws for a timeout is a string.
  const isFinal = name === "test_fn_failure" && typeof error !== "string" && !global[Symbol.for("RETRY_TIMES")];
  if (isFinal && faultOf(error).error === "thrown") round.noteRed();
}

/** @param {any} exports jest-circus's function that runs one file. */
function followTestFiles(exports) {
  const runFile = exports.default ?? exports;
  if (runFile.isFollowed) return exports;
  // Before Jest 30, two modules export it. The name keeps jest.cjs from watching it twice.
  function runWatchedFile(/** @type {any[]} */ ...args) {
    const [, , environment] = args;
    keepState();
    const { handleTestEvent } = environment;
    environment.handleTestEvent = (/** @type {unknown} */ event, /** @type {unknown} */ state) => {
      follow(event, environment.global);
      return handleTestEvent?.call(environment, event, state);
    };
    return runFile(...args);
  }
  runWatchedFile.isFollowed = true;
  return exports.default ? { ...exports, __esModule: true, default: runWatchedFile } : runWatchedFile;
}

/** Jest 30 compiles its own modules anew for each context. A script holds only code, so all contexts can share it. */
function shareCompiledCode() {
  const { compileFunction } = vm;
  /** @type {Map<string, {text: string, script: vm.Script, options: any}>} */
  const compiled = new Map();
  /** @param {string} code @param {string[]} parameters @param {any} options */
  function compileOnce(code, parameters, options) {
    if (!options?.parsingContext || !options.filename?.includes("/node_modules/") || code.startsWith("#!"))
      return compileFunction(code, parameters, options);
    const { filename, parsingContext } = options;
    const text = `(function (${parameters}) {\n${code}\n})`;
    let script = compiled.get(filename)?.script;
    if (!script || compiled.get(filename)?.text !== text) {
      const importModuleDynamically = (/** @type {unknown[]} */ ...args) =>
        compiled.get(filename)?.options.importModuleDynamically(...args);
      script = new vm.Script(text, { filename, lineOffset: -1, importModuleDynamically });
    }
    compiled.set(filename, { text, script, options });
    return script.runInContext(parsingContext);
  }
  Object.assign(vm, { compileFunction: compileOnce });
}

/** What V8 optimises ends with its context, and would take a third of the time. Only far hotter code is worth it. */
function optimiseLater() {
  const countsCalls = parseInt(process.versions.v8) >= 12;
  setFlagsFromString(
    countsCalls ? "--invocation-count-for-turbofan=90000 --invocation-count-for-maglev=12000" : "--interrupt-budget=2000000",
  );
}

/** @param {any} exports Of jest-runner. */
function serveJest(exports) {
  const Runner = exports.default;
  const { runTests } = Runner.prototype;
  Runner.prototype.runTests = function (/** @type {any[]} */ tests, /** @type {unknown} */ watcher) {
    Runner.prototype.runTests = runTests;
    delete process.env.REPROOF_WARM;
    const settings = this._globalConfig;
    const configs = [...new Set(tests.map((test) => test.context.config))];
    const sharesState = [settings, ...configs].some((config) => config.globalSetup);
    if (sharesState && mustCleanUp) {
      declineAndGoOn("it has a global set-up");
      return Reflect.apply(runTests, this, arguments);
    }
    if (settings.collectCoverage && settings.coverageThreshold) decline("its coverage can fail it");
    if (settings.testResultsProcessor) decline("it has a testResultsProcessor");
    if (configs.some(({ testRunner }) => !testRunner.includes("jest-circus"))) decline("it is not jest-circus");
    // Jest puts the files in the order of their last durations.
    tests = [...tests].sort((a, b) => (a.path + a.context.config.id < b.path + b.context.config.id ? -1 : 1));

    const runner = new Runner({ ...settings, collectCoverage: false, silent: true }, this._context);
    let isGreen = false;
    runner.on("test-file-success", (/** @type {any[]} */ [, result]) => {
      isGreen = !result.failureMessage && !result.testExecError && !result.snapshot.unchecked && !result.leaks;
    });
    runner.on("test-file-failure", (/** @type {any[]} */ [test, error]) =>
      report({ file: test.path, names: [], outcome: "failed", phase: "load", ...faultOf(error) }),
    );
    /** @param {number} unit @param {import("./warm_round.cjs").Round} next */
    async function run(unit, next) {
      round = next;
      isGreen = false;
      await runner.runTests([tests[unit]], watcher, { serial: true });
      return isGreen;
    }

    enterTests();
    watchTimersAndServers();
    shareCompiledCode();
    optimiseLater();
    return serve({
      units: tests.map((test) => relative(settings.rootDir, test.path)),
      caches: configs.map((config) => config.cacheDirectory),
      run,
      sharesState: () => sharesState,
      isSetUpByFirstRound: true,
      // The reporters have timers too, but their functions are not of a test's context.
      awaitsTimer: (callback) => !settings.forceExit && !(callback instanceof Function),
    });
  };
  return exports;
}

module.exports = { followTestFiles, serveJest };
