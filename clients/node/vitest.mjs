// Adds `toHaveFrames` to Vitest, ends each test's rules with it, and fits waits inside its timeout.

import { beforeEach, expect } from "vitest";
import { toHaveFrames } from "./assertion.cjs";
import { TestScope } from "./scope.cjs";

expect.extend({ toHaveFrames });

/**
 * Vitest tells no hook when a test's body starts or ends, but notes in the test's result when hooks do.
 * @param {Record<string, string | undefined>} hooks
 * @param {"beforeEach" | "afterEach"} name
 * @param {(state: string) => void} listener
 */
function watch(hooks, name, listener) {
  let state = hooks[name];
  Object.defineProperty(hooks, name, {
    configurable: true,
    enumerable: true,
    get: () => state,
    set(next) {
      state = next;
      listener(next);
    },
  });
}

beforeEach(({ task, onTestFinished }) => {
  const scope = new TestScope();
  onTestFinished(async () => void (await scope.end()));
  const hooks = task.result?.hooks ?? {};
  watch(hooks, "beforeEach", (state) => scope.setTimeout(state === "pass" ? task.timeout : undefined));
  // An afterEach that closes a client would wait for its held frames.
  watch(hooks, "afterEach", () => scope.end());
});
