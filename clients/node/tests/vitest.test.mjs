import { createRequire } from "node:module";
import * as reproof from "reproof";
import "reproof/vitest";
import * as vitest from "vitest";

createRequire(import.meta.url)("./framework.cjs")(vitest, vitest.vi, reproof);
