// Vitest: the main process starts one worker for each project and environment, and goes on transforming modules for them.
"use strict";

const { readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { folder } = require("./results.cjs");
const { decline, mustCleanUp } = require("./warm.cjs");
const { ownPart } = require("./warm_channel.cjs");
const { Part, mostParts, serveParts } = require("./warm_parts.cjs");

/** Each group can share a worker. @param {any[]} specs */
function groupsOf(specs) {
  /** @type {Map<string, any[]>} */
  const groups = new Map();
  const keyOf = (/** @type {any} */ { project, moduleId }) => `${project.name}\0${moduleId}`;
  for (const spec of [...specs].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))) {
    const environment = readFileSync(spec.moduleId, "latin1").match(/@(vitest|jest)-environment.*/g);
    const key = `${spec.project.name}\0${environment}`;
    groups.set(key, groups.get(key) ?? []).get(key)?.push(spec);
  }
  return [...groups.values()];
}

/** Why its workers cannot be kept, or nothing. @param {any} vitest @param {any[]} specs */
function obstacleTo(vitest, specs) {
  const configs = specs.map(({ project }) => project.config);
  const { coverage } = vitest.config;
  if (!/^[45]\./.test(vitest.version)) return "its version is neither 4 nor 5";
  if (specs.some(({ pool }) => pool !== "forks" && pool !== "threads")) return "it has a vm pool, or tests of types";
  if (mustCleanUp && [vitest.config, ...configs].some((config) => config.globalSetup.length > 0)) return "it has a global set-up";
  if (configs.some((config) => !config.isolate)) return "its files are not isolated";
  if (configs.some((config) => config.runner || config.experimental?.viteModuleRunner === false))
    return "it has a runner of its own";
  if (coverage.enabled && coverage.thresholds) return "its coverage can fail it";
  return vitest.config.shard || specs.some(({ testLines }) => testLines?.length) ? "it runs a selection" : "";
}

/** @param {any} vitest @param {any} project @param {number} workers Of all projects, which must start together. */
async function prepareProject(vitest, project, workers) {
  const { config } = project;
  config.execArgv = [...(config.execArgv ?? []), `--require=${join(__dirname, "warm_vitest_worker.cjs")}`];
  config.maxWorkers = workers;
  config.sequence = { ...config.sequence, groupOrder: 0 };
  // A worker says this of a file that it has changed.
  const service = project._transformService; // Of Vitest 5.
  const [owner, method] = service ? [service, "fetch"] : [project, "_fetcher"];
  const fetch = owner[method].bind(owner);
  owner[method] = async (/** @type {string} */ url, /** @type {any[]} */ ...rest) =>
    url === "reproof:changed" ? (vitest.invalidateFile(rest[0]), {}) : fetch(url, ...rest);
  // Its files would seem to be a mutant's.
  if (service) service.fsCacheEnabled = false;
  // The first TypeScript starts esbuild, which must not seem to be a process that a mutant has left.
  const { pluginContainer } = project.vite.environments.ssr;
  await pluginContainer.transform("export {};", join(config.root, "reproof.ts")).catch(() => {});
}

/** @param {any} prototype Of the class `Vitest`. */
function serveVitest(prototype) {
  const { runFiles } = prototype;
  prototype.runFiles = async function (/** @type {any[]} */ specs, /** @type {unknown} */ runsAll) {
    delete process.env.REPROOF_WARM;
    const groups = groupsOf(specs);
    const obstacle = groups.length > mostParts ? `it has more than ${mostParts} projects` : obstacleTo(this, specs);
    if (obstacle) decline(obstacle);
    const parts = groups.length > 1 ? groups.map((_, index) => new Part(index, "")) : [];
    const plans = groups.map(([{ project }], index) => ({
      part: parts[index]?.name ?? ownPart,
      project: project.name,
      files: groups[index].map(({ moduleId }) => moduleId),
      caches: [project.tmpDir, this._tmpDir, project.vite.config.cacheDir],
      hasGlobalSetup: project.config.globalSetup.length + this.config.globalSetup.length > 0,
    }));
    writeFileSync(join(folder, `vitest${ownPart}.json`), JSON.stringify(plans));
    for (const project of new Set(specs.map(({ project }) => project))) await prepareProject(this, project, groups.length);
    // A thread's state could not be put back.
    const firsts = groups.map(([first]) => Object.assign(first, { pool: "forks" }));
    if (parts.length > 0) void serveParts(parts);
    return runFiles.call(this, firsts, runsAll);
  };
}

module.exports = { serveVitest };
