"use strict";
// Adds `toHaveFrames` to Jest, ends each test's rules with it, and fits waits inside its timeout.

const { afterEach, beforeEach, expect } = require("@jest/globals");
const { toHaveFrames } = require("./assertion.cjs");
const { TestScope } = require("./scope.cjs");

expect.extend({ toHaveFrames });

/** @typedef {{testTimeout: number, currentlyRunningTest?: {fn: Function, timeout?: number, concurrent: boolean}}} CircusState */

/** @type {CircusState | undefined} */
let announcedState;
// Node 18 does not list the symbol of Jest 30's state, but that version has these handlers.
Reflect.get(globalThis, Symbol.for("EVENT_HANDLERS"))?.push(
  (/** @type {unknown} */ _event, /** @type {CircusState} */ state) => void (announcedState = state),
);

/**
 * Jest has no public way to ask for a test's timeout. Without this state, waits have their default.
 * @returns {CircusState | undefined}
 */
function circusState() {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === "JEST_STATE_SYMBOL");
  return key ? Reflect.get(globalThis, key) : announcedState;
}

/** @type {TestScope[]} */
const scopes = [];

beforeEach(() => {
  const scope = new TestScope();
  scopes.push(scope);
  const state = circusState();
  const test = state?.currentlyRunningTest;
  if (!test || test.concurrent) return;
  // A proxy keeps the length by which Jest knows a test that takes `done`.
  test.fn = new Proxy(test.fn, {
    apply(body, self, args) {
      test.fn = body;
      scope.setTimeout(test.timeout || state.testTimeout);
      const result = Reflect.apply(body, self, args);
      // An afterEach that closes a client would wait for its held frames.
      const end = () => scope.end();
      if (result instanceof Promise) result.then(end, end);
      return result;
    },
  });
});

afterEach(async () => void (await scopes.shift()?.end()));
