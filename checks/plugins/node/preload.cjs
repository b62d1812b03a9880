// NODE_OPTIONS loads this into every node process of a suite. It waits for a test framework to be loaded.
"use strict";

const EventEmitter = require("node:events");
const { appendFileSync, realpathSync } = require("node:fs");
const Module = require("node:module");
const { delimiter, join } = require("node:path");
const { folder, isInsideTest, unloaded } = require("./results.cjs");

/** @typedef {[RegExp, (exports: any, file: string) => any]} Adapter */

/** @type {Adapter[]} By the path of a module: what is exported in its place. */
const adapters = [
  [/\/mocha\/lib\/runner\.c?js$/, (exports) => require("./mocha.cjs").watchRunner(exports)],
  [/\/jest-circus\/(build\/)?runner\.js$/, (exports) => require("./jest.cjs").watchTestFiles(exports)],
  [/\/@jest\/test-result\/build\/index\.js$/, (exports) => require("./jest.cjs").watchFailedFiles(exports)],
];

/** @type {Record<string, Adapter[]>} Further ones, by the framework that is to be kept warm. */
const warmAdapters = {
  mocha: [[/\/mocha\/lib\/mocha\.c?js$/, (exports, file) => require("./warm_mocha.cjs").serveMocha(exports, file)]],
  jest: [
    [/\/jest-runner\/build\/index\.js$/, (exports) => require("./warm_jest.cjs").serveJest(exports)],
    [/\/jest-circus\/(build\/)?runner\.js$/, (exports) => require("./warm_jest.cjs").followTestFiles(exports)],
  ],
};
adapters.push(...(warmAdapters[process.env.REPROOF_WARM ?? ""] ?? []));

function watchModules() {
  const prototype = /** @type {any} */ (Module.prototype);
  const { load } = prototype;
  /** @this {NodeJS.Module} @param {string} file */
  prototype.load = function (file) {
    try {
      load.call(this, file);
    } finally {
      // To catch the error and throw it again would change where node says that it arose.
      if (this.loaded) unloaded.delete(file);
      else unloaded.add(file);
    }
    for (const [path, adapt] of adapters) if (path.test(file)) this.exports = adapt(this.exports, file);
  };
}

/** A reporter flag would replace the user's. Every emitter passes through `init`, and so does node:test's. */
function watchNodeTest() {
  const emitters = /** @type {any} */ (EventEmitter);
  const { init } = emitters;
  emitters.init = function (/** @type {unknown} */ options) {
    init.call(this, options);
    if (this.constructor?.name === "TestsStream") require("./node_test.cjs").watchEvents(this);
  };
}

/** For the process that serves the rounds. @param {number} mutant */
const noteLoadedMutant = (mutant) => appendFileSync(join(folder, "loads"), `${mutant}\n`);

function mainScript() {
  try {
    return realpathSync(process.argv[1]);
  } catch {
    return "";
  }
}

/** The test runner that this process is, or nothing. @param {string} main */
function frameworkOf(main) {
  if (process.execArgv.includes("--test")) return "node:test";
  return /\/(jest|mocha|vitest)(-cli)?\/(bin\/_?\1(\.js)?|vitest\.mjs|dist\/cli\.js)$/.exec(main)?.[1];
}

if (!isInsideTest()) {
  const warm = process.env.REPROOF_WARM;
  const main = mainScript();
  const framework = frameworkOf(main);
  if (warm === "the command" && framework) require("./warm_command.cjs").noteLaunchAndExit(framework);
  watchModules();
  watchNodeTest();
  if (warm === "node:test" && framework === warm) require("./warm_node_test.cjs").serveNodeTest();
  if (warm === "node:test file") Object.assign(process, { reproofLoaded: noteLoadedMutant });
  const vitest = /^(.*\/vitest)\/(vitest\.mjs|dist\/cli\.js)$/.exec(main);
  if (vitest) require("./vitest.cjs").watchVitest(vitest[1]);
  // A package's script may set NODE_OPTIONS anew.
  if (/\/(npm-cli|npx-cli|pnpm|yarn[^/]*)\.[cm]?js$/.test(main))
    process.env.PATH = join(folder, "bin") + delimiter + process.env.PATH;
}
