"use strict";

const { UnreliableCount, WaitTimeout } = require("./api.cjs");
const { listFrames } = require("./assertion.cjs");
const { waitLimitMs } = require("./scope.cjs");

/** @import * as types from "./index.js" */
/** @import {Route} from "./api.cjs" */
/** @typedef {types.Rule} DeclaredRule */

/** @implements {DeclaredRule} */
class Rule {
  #route;
  #options;
  #framesSinceArmed;
  #onEnd;
  /** @type {Promise<types.Count> | undefined} */
  #final;

  /**
   * @param {Route} route
   * @param {types.RuleOptions & {name: string}} options
   * @param {() => Promise<types.Frame[]>} framesSinceArmed
   * @param {() => void} onEnd
   */
  constructor(route, options, framesSinceArmed, onEnd) {
    this.name = options.name;
    this.#route = route;
    this.#options = options;
    this.#framesSinceArmed = framesSinceArmed;
    this.#onEnd = onEnd;
  }

  read() {
    return this.#final ?? this.#count("GET");
  }

  end() {
    return (this.#final ??= this.#count("DELETE").finally(this.#onEnd));
  }

  /** @type {types.Rule["waitFor"]} */
  async waitFor(frames, { timeoutMs } = {}) {
    try {
      await this.#armed().call("GET", { query: `?wait=${frames}&timeoutMs=${waitLimitMs(timeoutMs)}` });
    } catch (error) {
      if (!(error instanceof WaitTimeout)) throw error;
      throw new WaitTimeout(`${error.message}\n${listFrames(this.#options, await this.#framesSinceArmed())}`, error.status);
    }
  }

  /** @type {types.Rule["release"]} */
  async release(frames) {
    return (await this.#armed().at("release").call("POST", { body: { count: frames } })).released;
  }

  /** A rule without a count may not have acted either, so that is thrown. A relay that is gone has no rule left. */
  async [Symbol.asyncDispose]() {
    const endedBefore = this.#final !== undefined;
    await this.end().catch((error) => {
      if (error instanceof UnreliableCount && !endedBefore) throw error;
    });
  }

  /** A later rule may have taken the name. */
  #armed() {
    if (this.#final) throw new Error(`rule "${this.name}" has ended`);
    return this.#route;
  }

  /**
   * @param {"GET" | "DELETE"} method
   * @returns {Promise<types.Count>}
   */
  async #count(method) {
    const { matched, held, seen, paused } = await this.#route.call(method);
    if (paused) {
      // The relay answers while it holds frames. Only a call that it refuses tells `reproof run` that this is no kill.
      await this.#route.call("GET", { query: `?wait=${Number.MAX_SAFE_INTEGER}&timeoutMs=0` }).catch(() => {});
      throw new UnreliableCount(`rule "${this.name}" has no count while the relay is paused`, 409);
    }
    return { rule: this.#options, matched, held, seen, frames: (await this.#framesSinceArmed()).slice(0, seen) };
  }
}

module.exports = { Rule };
