const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["mutator/languages/javascript/runtime.js"], languageOptions: { sourceType: "script" } },
  { files: ["reports/html/*.js"], languageOptions: { globals: globals.browser } },
];
