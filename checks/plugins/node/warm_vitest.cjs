// Vitest: the main process starts one worker, and goes on transforming modules for it.
"use strict";

const { readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { folder } = require("./results.cjs");
const { decline, mustCleanUp } = require("./warm.cjs");

/** Why one worker cannot stand for all, or nothing. @param {any} vitest @param {any[]} specs */
function obstacleTo(vitest, specs) {
  const { config } = specs[0].project;
  const { coverage } = vitest.config;
  const names = (/** @type {any} */ { moduleId }) =>
    readFileSync(moduleId, "latin1").match(/@(vitest|jest)-environment.*/g)?.join() ?? "";
  if (!vitest.version.startsWith("4.")) return "its version is not 4";
  if (specs.some(({ project }) => project !== specs[0].project)) return "it has several projects";
  if (specs.some(({ pool }) => pool !== "forks" && pool !== "threads")) return "it has a vm pool, or tests of types";
  if (new Set(specs.map(names)).size > 1) return "its files have different environments";
  if (mustCleanUp && config.globalSetup.length > 0) return "it has a global set-up";
  if (!config.isolate) return "its files are not isolated";
  if (config.runner || config.experimental?.viteModuleRunner === false) return "it has a runner of its own";
  if (coverage.enabled && coverage.thresholds) return "its coverage can fail it";
  return vitest.config.shard || specs.some(({ testLines }) => testLines?.length) ? "it runs a selection" : "";
}

/** @param {any} prototype Of the class `Vitest`. */
function serveVitest(prototype) {
  const { runFiles } = prototype;
  prototype.runFiles = async function (/** @type {any[]} */ specs, /** @type {unknown} */ runsAll) {
    delete process.env.REPROOF_WARM;
    const obstacle = obstacleTo(this, specs);
    if (obstacle) decline(obstacle);
    const [{ project }] = specs;
    const plan = {
      files: specs.map(({ moduleId }) => moduleId).sort(),
      caches: [project.tmpDir, this._tmpDir, project.vite.config.cacheDir],
      hasGlobalSetup: project.config.globalSetup.length > 0,
    };
    writeFileSync(join(folder, "vitest.json"), JSON.stringify(plan));
    project.config.execArgv = [...(project.config.execArgv ?? []), `--require=${join(__dirname, "warm_vitest_worker.cjs")}`];
    // A worker says this of a file that it has changed.
    const fetch = project._fetcher;
    project._fetcher = async (/** @type {string} */ url, /** @type {any[]} */ ...rest) =>
      url === "reproof:changed" ? (this.invalidateFile(rest[0]), {}) : fetch(url, ...rest);
    // A thread's state could not be put back.
    specs[0].pool = "forks";
    // The first TypeScript starts esbuild, which must not seem to be a process that a mutant has left.
    const { pluginContainer } = project.vite.environments.ssr;
    await pluginContainer.transform("export {};", join(project.config.root, "reproof.ts")).catch(() => {});
    return runFiles.call(this, specs.slice(0, 1), runsAll);
  };
}

module.exports = { serveVitest };
