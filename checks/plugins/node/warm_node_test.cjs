// `node --test`: it starts a process for each file. Each round starts one of those in the same way.
"use strict";

const { ChildProcess, spawnSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const { join, relative } = require("node:path");
const { folder } = require("./results.cjs");
const { decline, serve } = require("./warm.cjs");

/** @typedef {{file: string, args: string[], envPairs: string[]}} Launch */

/** @param {string} file */
const linesOf = (file) => readFileSync(file, "utf8").split("\n").filter(Boolean);

/** @param {Launch} launch @param {import("./warm_round.cjs").Round} round */
function runFile({ file, args, envPairs }, round) {
  const [results, loads] = ["results.jsonl", "loads"].map((name) => join(folder, name));
  for (const output of [results, loads]) writeFileSync(output, "");
  const env = Object.fromEntries(envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
  const { status } = spawnSync(file, args.slice(1), { env: { ...env, REPROOF_WARM: "node:test file" }, stdio: "ignore" });
  for (const line of linesOf(results)) round.takeResult(JSON.parse(line));
  for (const line of linesOf(loads)) round.noteLoad(Number(line));
  if (status === null || (status === 0 && round.failed > 0)) round.doubt = "its process did not end as its tests did";
  return status === 0;
}

function serveNodeTest() {
  delete process.env.REPROOF_WARM;
  if (process.execArgv.some((word) => /^--test-(coverage-(lines|branches|functions)|global-setup|rerun)/.test(word)))
    decline("its result depends on more than each file's");
  /** @type {Launch[]} */
  const launches = [];
  const prototype = /** @type {any} */ (ChildProcess.prototype);
  const { spawn } = prototype;
  prototype.spawn = function (/** @type {Launch} */ launch) {
    if (!launch.envPairs.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="))) return spawn.call(this, launch);
    launches.push(launch);
    return spawn.call(this, { ...launch, file: "/bin/sh", args: ["sh", "-c", ""] });
  };
  process.once("beforeExit", () => {
    const nameOf = (/** @type {Launch} */ { args }) => relative(".", args[args.length - 1]);
    launches.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
    const run = async (/** @type {number} */ unit, /** @type {any} */ round) => runFile(launches[unit], round);
    void serve({ units: launches.map(nameOf), run, sharesState: () => false, hasProcessForEachRound: true });
  });
}

module.exports = { serveNodeTest };
