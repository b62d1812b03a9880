// Vitest's worker: each round hands it the main process's request again, for one file. It then evaluates the
// project's modules afresh, as it does between the files of one request.
"use strict";

const { readFileSync } = require("node:fs");
const { isBuiltin } = require("node:module");
const { dirname, join, relative } = require("node:path");
const { pathToFileURL } = require("node:url");
const { watchTimersAndServers } = require("./process_state.cjs");
const { folder } = require("./results.cjs");
const { reportTask } = require("./vitest.cjs");
const { keepState, serve, unloadModules } = require("./warm.cjs");
const { ownPart } = require("./warm_channel.cjs");

/** @type {{part: string, project: string, files: string[], caches: string[], hasGlobalSetup: boolean}[]} */
const plans = JSON.parse(readFileSync(join(folder, `vitest${ownPart}.json`), "utf8"));
const host = /** @type {any} */ (process);
const { emit, send } = host;
const { nextTick } = process;
/** The calls to the main process that only feed its reporters, and one for modules as they were at the start. */
const needless =
  /^(onQueued|onCollected|onTaskUpdate|onUserConsoleLog|onAfterSuiteRun|onTestModuleDependencies|snapshotSaved|fetchWarmModules)$/;

/** @type {import("./warm_round.cjs").Round} */
let round;
/** @type {(error: unknown) => void} */
let finishFile;
let isGreen = false;
/** It serves every round, since packages that stay loaded keep hold of it. */
let hasWindow = false;
let sharesState = false;
let projectName = "";
/** @type {Set<string> | undefined} The CommonJS modules of Vitest itself. */
let kept;

/** @param {any} task @returns {string[]} */
const namesOf = (task) => [...(task.suite ? namesOf(task.suite) : []), task.name];

/** @param {any} prototype Of the class `TestRunner`. */
function followTests(prototype) {
  const { onBeforeRunTask, onAfterRunTask, onBeforeRunSuite, onAfterRunFiles } = prototype;
  prototype.onBeforeCollect = () => {
    kept ??= new Set(Object.keys(require.cache));
    keepState();
  };
  prototype.onBeforeRunSuite = function (/** @type {any} */ suite) {
    if (round.isOver || round.step >= round.last) suite.mode = suite.file === suite ? suite.mode : "skip";
    return onBeforeRunSuite.call(this, suite);
  };
  prototype.onBeforeRunTask = function (/** @type {any} */ test) {
    if (!round.beginTest()) test.mode = "skip";
    return onBeforeRunTask.call(this, test);
  };
  prototype.onAfterRunTask = function (/** @type {any} */ test) {
    // A round that runs on reports all of its tests at the end.
    if (test.result?.state === "fail" && !round.runsOn) reportTask(test, test.file.filepath, namesOf(test));
    return onAfterRunTask.call(this, test);
  };
  prototype.onAfterRunFiles = function (/** @type {any[]} */ [file]) {
    if (!round.isOver) reportTask(file, file.filepath, []);
    isGreen = file.result?.state !== "fail";
    return onAfterRunFiles.call(this, [file]);
  };
}

/** Undoes what Vitest leaves to the end of its worker. @param {any} vi */
function resetWorker(vi) {
  const { evaluatedModules, moduleExecutionInfo } = Reflect.get(globalThis, "__vitest_worker__");
  const { document, localStorage, sessionStorage } = /** @type {any} */ (hasWindow ? globalThis : {});
  if (document) document.head.innerHTML = document.body.innerHTML = "";
  for (const storage of [localStorage, sessionStorage]) storage?.clear?.();
  vi.useRealTimers().unstubAllGlobals().unstubAllEnvs();
  for (const node of evaluatedModules.idToModuleMap.values())
    if (node.meta?.mockedModule || node.id.startsWith("mock:")) evaluatedModules.invalidateModule(node);
  for (const [file, { external }] of moduleExecutionInfo)
    sharesState ||= Boolean(external) && !isBuiltin(file) && !/\/node_modules\/(vitest|@vitest)\//.test(file);
  if (kept && unloadModules(kept).some(({ filename }) => filename.endsWith(".node"))) sharesState = true;
}

/** @param {string} file */
function forget(file) {
  send.call(process, { t: "q", m: "fetch", a: ["reproof:changed", file, "ssr"] });
  const modules = Reflect.get(globalThis, "__vitest_worker__")?.evaluatedModules;
  for (const node of modules?.getModulesByFile(file) ?? []) modules.invalidateModule(node);
}

/** @param {any} request The one for the first file. */
async function serveWorker(request) {
  const [{ filepath }] = request.context.files;
  const [plan] = plans.filter(({ project, files }) => project === projectName && files[0] === filepath);
  sharesState ||= plan.hasGlobalSetup;
  const entry = (/** @type {string} */ name) => import(pathToFileURL(join(dirname(process.argv[1]), "..", name)).href);
  const { TestRunner, vi } = await entry("index.js");
  // Vitest 4.0 exports it elsewhere.
  followTests((TestRunner ?? (await entry("runners.js")).VitestTestRunner).prototype);

  /** @param {number} unit @param {import("./warm_round.cjs").Round} next */
  async function run(unit, next) {
    round = next;
    isGreen = false;
    const error = await new Promise((resolve) => {
      finishFile = resolve;
      const context = { ...request.context, files: [{ filepath: plan.files[unit] }] };
      emit.call(process, "message", { ...request, context });
    });
    resetWorker(vi);
    return isGreen && !error;
  }

  const units = plan.files.map((file) => relative(process.cwd(), file));
  const { part, caches } = plan;
  await serve({ units, part, caches, run, forget, sharesState: () => sharesState, isSetUpByFirstRound: true });
}

host.emit = function (/** @type {string} */ event, /** @type {any[]} */ ...args) {
  const [message] = args;
  if (event !== "message" || !message?.__vitest_worker_request__) return emit.call(this, event, ...args);
  if (message.type === "start") {
    message.context.config.coverage.enabled = false;
    message.context.config.bail = 0;
    projectName = message.context.config.name ?? "";
    hasWindow = message.context.environment.name !== "node";
    sharesState ||= hasWindow;
  }
  if (message.type !== "run") return emit.call(this, event, ...args);
  void serveWorker(message);
  return true;
};

host.send = function (/** @type {any} */ message, /** @type {unknown[]} */ ...rest) {
  if (message?.type === "testfileFinished") return finishFile(message.error);
  if (message?.m === "onUnhandledError") round.doubt = "an error was not handled";
  else if (!needless.test(message?.m)) return send.call(this, message, ...rest);
  if (message.i) nextTick(() => emit.call(process, "message", { t: "s", i: message.i }));
  return true;
};

// A process that a test forks would inherit it.
process.execArgv = process.execArgv.filter((word) => !word.endsWith(__filename));
watchTimersAndServers();
