"use strict";

const framework = require("@jest/globals");
require("reproof/jest");

require("./framework.cjs")(framework, framework.jest, require("reproof"));

framework.test("a test may still take `done`", (done) => void setImmediate(done));
