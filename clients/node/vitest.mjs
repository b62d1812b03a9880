// Adds `toHaveFrames` to Vitest, ends each test's rules with it, and fits waits inside its timeout.

import { performance } from "node:perf_hooks";
import { beforeEach, expect } from "vitest";
import { toHaveFrames } from "./assertion.cjs";
import { TestScope, scopeFallback } from "./scope.cjs";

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

/** @param {import("vitest").TestContext} context */
function openScope({ task, onTestFinished }) {
  onTestFinished(async () => void (await scope.end()));
  const scope = new TestScope();
  const hooks = task.result ? (task.result.hooks ??= {}) : {};
  watch(hooks, "beforeEach", (state) => scope.setTimeout(state === "pass" ? task.timeout : undefined));
  // An afterEach that closes a client would wait for its held frames.
  watch(hooks, "afterEach", () => scope.end());
  return scope;
}

/** @type {unknown} */
let hookedFile;

beforeEach((context) => {
  hookedFile = context.task.file;
  openScope(context);
});

// With `isolate: false` this module is loaded once, so only the first test file has the hook.
scopeFallback.open = () => {
  /** @type {import("vitest").RunnerTask | undefined} */
  const task = Reflect.get(globalThis, "__vitest_worker__")?.current;
  if (task?.type !== "test" || task.file === hookedFile || task.result?.hooks?.afterEach === "run") return;
  // Of concurrent tests that is the last to have started, which may end before the caller does.
  if (task.concurrent) return;
  // The time that hooks took is not known, so it counts as the test's. Fake timers leave this clock alone.
  const spent = performance.timeOrigin + performance.now() - (task.result?.startTime ?? NaN);
  try {
    openScope(task.context).setTimeout(task.timeout && Math.max(1, task.timeout - spent));
  } catch {
    // Vitest refuses while it runs the test's own `onTestFinished`.
  }
};
