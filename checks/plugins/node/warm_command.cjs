// Keeps warm a command that starts several test runners, as `pnpm -r test` does. The command runs once, and each
// runner only leaves a note of how it was started. Each is then started again in that way, as a part of the suite.
// The mutants that the command's other steps run show in the switch table, and are left to the whole command.
"use strict";

const { spawn, spawnSync } = require("node:child_process");
const { appendFileSync, fstatSync, lstatSync, readFileSync, readdirSync, writeFileSync } = require("node:fs");
const { basename, delimiter, join, relative } = require("node:path");
const { folder } = require("./results.cjs");

/** @typedef {{framework: string, words: string[], cwd: string, env: NodeJS.ProcessEnv, time: number, obstacle: string}} Launch */

const notes = join(folder, "launches.jsonl");

/** Whether the shell line fails if any of its programs does. @param {string} line */
const isChain = (line) => !/[;|&!`\n]|\$\(/.test(line.replace(/&&|>&/g, ""));

/** Whether it fails if a program that it starts does. @param {string[]} words */
function passesFailureOn(words) {
  if (/^(ba|da)?sh$/.test(basename(words[0])) && words[1] === "-c") return isChain(words[2]);
  // npm gives its process a title.
  const [program, script = ""] = words[0].split(" ").concat(words.slice(1)).map((word) => basename(word));
  return /^(npm|npx|pnpm|yarn|cross-env)\b/.test(program === "node" ? script : program);
}

/** The first process or script above this one that might forgive a failure, or nothing. */
function forgivingAncestor() {
  for (let pid = process.pid; String(pid) !== process.env.REPROOF_WARM_TOP; ) {
    const read = (/** @type {string} */ name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
    const words = read("cmdline").split("\0").filter(Boolean);
    if (pid !== process.pid && (words.length === 0 || !passesFailureOn(words))) return words.join(" ") || "a process";
    // A package manager may run a script with no shell.
    const script = /(?:^|\0)npm_lifecycle_script=([^\0]*)/.exec(read("environ"))?.[1] ?? "";
    if (!isChain(script)) return script;
    pid = Number(/^PPid:(.*)/m.exec(read("status"))?.[1]);
  }
  return "";
}

/** Why this runner would not do the same if it were started on its own, or nothing. */
function obstacleToRestart() {
  const ancestor = forgivingAncestor();
  if (ancestor) return `\`${ancestor}\` may forgive a failure`;
  return [0, 1, 2].some((descriptor) => fstatSync(descriptor).isFile()) ? "a runner is redirected to a file" : "";
}

/** For a runner that has just started. @param {string} framework */
function noteLaunchAndExit(framework) {
  const words = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  /** @type {Launch} */
  const launch = { framework, words, cwd: process.cwd(), env: process.env, time: Date.now(), obstacle: obstacleToRestart() };
  appendFileSync(notes, JSON.stringify(launch) + "\n");
  process.exit(0);
}

/** @param {string} path @param {number} time @returns {boolean} */
function hasChangedSince(path, time) {
  // A file's date may lag by a tick of the kernel's clock. Node takes longer than this to start.
  const longestTick = 10;
  const file = lstatSync(path);
  const names = file.isDirectory() ? readdirSync(path).filter((name) => !/^(node_modules|\.git|\.reproof)$/.test(name)) : [];
  return file.ctimeMs > time - longestTick || names.some((name) => hasChangedSince(join(path, name), time));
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
  if (launches.some(({ cwd, time }) => hasChangedSince(cwd, time))) decline("a step changes files after a runner has started");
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
