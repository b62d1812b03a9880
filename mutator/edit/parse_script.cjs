// node -e TEXT FILE FOLDER fails if FILE is not valid JavaScript or TypeScript. It runs none of it.
"use strict";

const { readFileSync } = require("node:fs");
const modules = require("node:module");
const { resolve } = require("node:path");
const vm = require("node:vm");

const [, file, folder] = process.argv;
const source = readFileSync(file, "utf8").replace(/^#!.*/, "");

/** One of the project's own packages. @param {string} name @returns {any} */
function installed(name) {
  try {
    return modules.createRequire(resolve(folder, "_"))(name);
  } catch {
    return undefined;
  }
}

/** @returns {boolean} False if there is no parser. */
function parseExtended() {
  const loader = /\.[cm]?ts$/.test(file) ? "ts" : file.endsWith(".tsx") ? "tsx" : "jsx";
  const esbuild = installed("esbuild");
  if (esbuild) return Boolean(esbuild.transformSync(source, { loader, sourcefile: file }));
  const typescript = installed("typescript");
  if (typescript?.createSourceFile) {
    const [fault] = typescript.createSourceFile(`_.${loader}`, source, typescript.ScriptTarget.Latest).parseDiagnostics;
    if (fault) throw new SyntaxError(typescript.flattenDiagnosticMessageText(fault.messageText, "\n"));
    return true;
  }
  const { stripTypeScriptTypes } = /** @type {any} */ (modules);
  return loader === "ts" && stripTypeScriptTypes?.(source) !== undefined;
}

const plain = [() => vm.compileFunction(source, [], { filename: file }), () => new vm.SourceTextModule(source)];
/** @type {unknown[]} */
const faults = [];
const parses = [...(/\.[cm]?js$/.test(file) ? plain : []), parseExtended].some((parse) => {
  try {
    return parse();
  } catch (error) {
    return !faults.push(error);
  }
});
const telling = faults.find((fault) => !/import|export|await/.test(String(fault))) ?? faults.at(-1);
if (!parses) console.error(`${file}: ${telling}`);
process.exitCode = parses ? 0 : 1;
