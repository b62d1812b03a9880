// Keeps warm a command that starts several test runners, as `pnpm -r test` does. The command runs once, and each
// runner only leaves a note of how it was started. Each is then started again in that way, as a part of the suite.
// The mutants that the command's other steps run show in the switch table, and are left to the whole command.
"use strict";

const { spawn, spawnSync } = require("node:child_process");
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { basename, delimiter, join, relative } = require("node:path");
const { folder } = require("./results.cjs");

/** @typedef {{framework: string, words: string[], cwd: string, env: NodeJS.ProcessEnv, obstacle: string}} Launch */

const notes = join(folder, "launches.jsonl");

/** Whether it fails if a program that it starts does. @param {string[]} words */
function passesFailureOn(words) {
  if (/^(ba|da)?sh$/.test(basename(words[0])) && words[1] === "-c")
    return !/[;|&!`\n]|\$\(/.test(words[2].replace(/&&|>&/g, ""));
  // npm gives its process a title.
  const [program, script = ""] = words[0].split(" ").concat(words.slice(1)).map((word) => basename(word));
  return /^(npm|npx|pnpm|yarn|cross-env)\b/.test(program === "node" ? script : program);
}

/** The first process above this one that might forgive a failure, or nothing. */
function forgivingAncestor() {
  for (let pid = process.ppid; String(pid) !== process.env.REPROOF_WARM_TOP; ) {
    const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").filter(Boolean);
    if (words.length === 0 || !passesFailureOn(words)) return words.join(" ") || "a process";
    pid = Number(/^PPid:(.*)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  }
  return "";
}

/** For a runner that has just started. @param {string} framework */
function noteLaunchAndExit(framework) {
  const ancestor = forgivingAncestor();
  /** @type {Launch} */
  const launch = {
    framework,
    words: [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
    cwd: process.cwd(),
    env: process.env,
    obstacle: ancestor && `\`${ancestor}\` may forgive a failure`,
  };
  appendFileSync(notes, JSON.stringify(launch) + "\n");
  process.exit(0);
}

/** In the same order each time, although a package manager may start them side by side. @param {string} line */
function launchesOf(line) {
  writeFileSync(notes, "");
  const PATH = join(folder, "bin") + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, REPROOF_WARM_TOP: String(process.pid) };
  const { status } = spawnSync("/bin/sh", ["-c", line], { env, stdio: "ignore" });
  /** @type {Launch[]} */
  const launches = readFileSync(notes, "utf8").split("\n").filter(Boolean).map((note) => JSON.parse(note));
  const keyOf = (/** @type {Launch} */ { cwd, words }) => [cwd, ...words].join("\0");
  return { isGreen: status === 0, launches: launches.sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b))) };
}

/** @param {string} line */
function serveCommand(line) {
  const { decline } = require("./warm.cjs");
  const { Part, mostParts, serveParts } = require("./warm_parts.cjs");
  const { isGreen, launches } = launchesOf(line);
  for (const { obstacle } of launches) if (obstacle) decline(obstacle);
  if (!isGreen) decline("one of its steps needs the tests to have run");
  if (launches.length === 0) decline("it starts no known test runner");
  if (launches.length > mostParts) decline(`it starts more than ${mostParts} test runners`);
  const parts = launches.map(({ framework, words: [node, ...words], cwd, env }, index) => {
    const part = new Part(index, join(relative(".", cwd), "/").replace(/^\/$/, ""));
    const child = spawn(node, words, { cwd, env: { ...env, REPROOF_WARM: framework, REPROOF_WARM_PART: part.name }, stdio: "ignore" });
    // A runner that finds no test ends without a word.
    child.on("exit", (status) => part.noteExit(status === 0));
    return part;
  });
  void serveParts(parts);
}

if (require.main === module) serveCommand(process.argv[2]);

module.exports = { noteLaunchAndExit };
