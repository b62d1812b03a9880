"use strict";
// What the client knows of the running test: when it times out, and what must end with it. Concurrent tests cannot be
// told apart, so they share the latest deadline, and what they arm ends with the last of them.

// Fake timers replace only the global one.
const { performance } = require("node:perf_hooks");

// Before Node 24 a new context, such as Jest 29's sandbox, lacks the symbol of `await using`. This is Node's own.
if (!Symbol.asyncDispose) Reflect.set(Symbol, "asyncDispose", Symbol.for("nodejs.asyncDispose"));

/** Under the 5 s that Vitest and Jest give a test by default. */
const DEFAULT_WAIT_MS = 4000;

/** @type {Set<TestScope>} */
const running = new Set();
/** @type {Set<AsyncDisposable>} */
const leftovers = new Set();

/** Called when a scope is wanted and none is open, for a framework whose hook may not have run. */
const scopeFallback = { open: () => {} };

function runningScopes() {
  if (running.size === 0) scopeFallback.open();
  return [...running];
}

class TestScope {
  /** @type {number | undefined} */
  deadline;
  /** @type {Promise<unknown> | undefined} */
  #ended;

  constructor() {
    running.add(this);
  }

  /** @param {number} [timeoutMs] From now. Leave it out while a hook runs, or if the test has none. */
  setTimeout(timeoutMs) {
    const limited = timeoutMs && Number.isFinite(timeoutMs);
    // The margin is for the refusal to arrive and be reported.
    this.deadline = limited ? performance.now() + timeoutMs - Math.min(timeoutMs / 5, 1000) : undefined;
  }

  end() {
    if (running.delete(this) && running.size === 0) {
      this.#ended = Promise.allSettled([...leftovers].map((each) => each[Symbol.asyncDispose]()));
      leftovers.clear();
    }
    return this.#ended;
  }
}

/**
 * @template {AsyncDisposable} T
 * @param {T} resource
 */
function endWithTest(resource) {
  if (runningScopes().length > 0) leftovers.add(resource);
  return resource;
}

/** @param {number} [wantedMs] */
function waitLimitMs(wantedMs) {
  const deadlines = runningScopes().flatMap((test) => test.deadline ?? []);
  if (deadlines.length === 0) return Math.floor(wantedMs ?? DEFAULT_WAIT_MS);
  return Math.floor(Math.min(wantedMs ?? Infinity, Math.max(0, Math.max(...deadlines) - performance.now())));
}

module.exports = { TestScope, endWithTest, scopeFallback, waitLimitMs };
