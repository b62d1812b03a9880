// Mocha: where it would load the test files, each round loads them into a Mocha of its own.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const { register } = require("node:module");
const { dirname, join, relative, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { isModuleNamespaceObject } = require("node:util").types;
const { watchTimersAndServers } = require("./process_state.cjs");
const { enterTests } = require("./results.cjs");
const { decline, serve, unloadModules } = require("./warm.cjs");

/** What `import()` loads stays loaded. A type in a comment is no such call. @param {string} source */
const mayImport = (source) => /^(?![ \t]*(\/?\*|\/\/)).*\bimport\s*\(/m.test(source);

/** @param {string} file */
function isModule(file) {
  if (/\.[cm][jt]s$/.test(file)) return /\.m.s$/.test(file);
  for (let above = dirname(resolve(file)); above !== "/"; above = dirname(above)) {
    const settings = join(above, "package.json");
    if (existsSync(settings)) return /"type"\s*:\s*"module"/.test(readFileSync(settings, "utf8"));
  }
  return false;
}

/** Returns what loads a Mocha's files, and all that they import, afresh. @param {string} mochaFolder */
function makeImporter(mochaFolder) {
  const round = new Int32Array(new SharedArrayBuffer(4));
  const data = { round, kept: pathToFileURL(mochaFolder).href };
  register("./fresh_modules.mjs", { parentURL: pathToFileURL(__filename).href, data });
  return async (/** @type {any} */ mocha) => {
    Atomics.add(round, 0, 1);
    mocha.lazyLoadFiles(true);
    for (const file of mocha.files.map((/** @type {string} */ name) => resolve(name))) {
      mocha.suite.emit("pre-require", globalThis, file, mocha);
      mocha.suite.emit("require", await import(pathToFileURL(file).href), file, mocha);
      mocha.suite.emit("post-require", globalThis, file, mocha);
    }
  };
}

/** @param {any} runner @param {import("./warm_round.cjs").Round} round */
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
  runner.on("test", (/** @type {any} */ test) => round.beginTest(steps.get(test) ?? round.step, relative(".", test.file ?? "")));
  runner.on("test end", () => round.isOver && runner.abort());
}

/** @param {any} mocha @param {string} mochaFolder */
function suiteOf(mocha, mochaFolder) {
  const { options, files } = mocha;
  const kept = new Set(Object.keys(require.cache));
  const importFiles = files.some(isModule) ? makeImporter(mochaFolder) : undefined;
  /** @type {Set<string>} */
  const inspected = new Set();
  const hasHooks = Object.values(options.rootHooks ?? {}).some((hooks) => hooks.length > 0);
  let sharesState = hasHooks || mocha.hasGlobalSetupFixtures();

  /** @param {NodeJS.Module} loaded @param {import("./warm_round.cjs").Round} round */
  function inspect({ filename, exports, children }, round) {
    if (isModuleNamespaceObject(exports)) round.doubt = "an ES module cannot be loaded afresh";
    sharesState ||= children.some((child) => kept.has(child.filename) && !child.filename.startsWith(mochaFolder));
    if (inspected.has(filename)) return;
    inspected.add(filename);
    sharesState ||= filename.endsWith(".node") || (!importFiles && mayImport(readFileSync(filename, "latin1")));
  }

  /** @param {number} _unit @param {import("./warm_round.cjs").Round} round */
  async function run(_unit, round) {
    function reporter(/** @type {unknown} */ runner) {
      follow(runner, round);
    }
    const forbidPending = options.forbidPending && round.skipped.size === 0 && round.last === Infinity;
    const fresh = new mocha.constructor({ ...options, reporter, forbidPending });
    fresh.files = files;
    await importFiles?.(fresh);
    const failures = await new Promise((finish) => fresh.run(finish));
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
