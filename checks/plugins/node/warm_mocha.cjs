// Mocha: where it would load the test files, each round loads them into a Mocha of its own.
"use strict";

const { readFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { isModuleNamespaceObject } = require("node:util").types;
const { watchTimersAndServers } = require("./process_state.cjs");
const { enterTests } = require("./results.cjs");
const { decline, serve, unloadModules } = require("./warm.cjs");

/** What `import()` loads stays loaded. A type in a comment is no such call. @param {string} source */
const mayImport = (source) => /^(?![ \t]*(\/?\*|\/\/)).*\bimport\s*\(/m.test(source);

/** @param {any} runner @param {import("./warm.cjs").Round} round */
function follow(runner, round) {
  /** @type {Map<unknown, number>} */
  const steps = new Map();
  runner.on("start", () =>
    runner.suite.eachTest((/** @type {any} */ test) => {
      steps.set(test, steps.size + 1);
      if (round.leavesOut(steps.size)) test.pending = true;
    }),
  );
  // A test that is tried again is a copy.
  runner.on("test", (/** @type {unknown} */ test) => round.beginTest(steps.get(test) ?? round.step));
  runner.on("test end", () => round.isOver && runner.abort());
}

/** @param {any} mocha @param {string} mochaFolder */
function suiteOf(mocha, mochaFolder) {
  const { options, files } = mocha;
  const kept = new Set(Object.keys(require.cache));
  /** @type {Set<string>} */
  const inspected = new Set();
  const hasHooks = Object.values(options.rootHooks ?? {}).some((hooks) => hooks.length > 0);
  let sharesState = hasHooks || mocha.hasGlobalSetupFixtures();

  /** @param {NodeJS.Module} loaded @param {import("./warm.cjs").Round} round */
  function inspect({ filename, exports, children }, round) {
    if (isModuleNamespaceObject(exports)) round.doubt = "an ES module cannot be loaded afresh";
    sharesState ||= children.some((child) => kept.has(child.filename) && !child.filename.startsWith(mochaFolder));
    if (inspected.has(filename)) return;
    inspected.add(filename);
    sharesState ||= filename.endsWith(".node") || mayImport(readFileSync(filename, "latin1"));
  }

  /** @param {number} _unit @param {import("./warm.cjs").Round} round */
  async function run(_unit, round) {
    function reporter(/** @type {unknown} */ runner) {
      follow(runner, round);
    }
    const forbidPending = options.forbidPending && round.skipped.size === 0 && round.last === Infinity;
    const fresh = new mocha.constructor({ ...options, reporter, forbidPending });
    fresh.files = files;
    const failures = await new Promise((resolve) => fresh.run(resolve));
    for (const file in require.cache) if (file.startsWith(mochaFolder)) kept.add(file);
    for (const loaded of unloadModules(kept)) inspect(loaded, round);
    fresh.dispose();
    return failures === 0;
  }

  return { units: ["the suite"], run, sharesState: () => sharesState, awaitsTimer: () => !options.exit };
}

/** @param {any} exports @param {string} file */
function serveMocha(exports, file) {
  const { prototype } = exports;
  const { loadFilesAsync, parallelMode } = prototype;
  prototype.parallelMode = function (isOn = true) {
    return isOn ? decline("it runs in parallel") : parallelMode.call(this, isOn);
  };
  prototype.loadFilesAsync = function () {
    Object.assign(prototype, { loadFilesAsync, parallelMode });
    delete process.env.REPROOF_WARM;
    if (this.options.passOnFailingTestSuite) decline("it passes whatever fails");
    enterTests();
    watchTimersAndServers();
    return serve(suiteOf(this, dirname(dirname(file)) + "/"));
  };
  return exports;
}

module.exports = { serveMocha };
