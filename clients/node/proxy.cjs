"use strict";

const { Rule } = require("./rule.cjs");
const { endWithTest } = require("./scope.cjs");

/** @import * as types from "./index.js" */
/** @import {Route} from "./api.cjs" */
/** @typedef {types.Toxic} DeclaredToxic */
/** @typedef {types.RelayProxy} DeclaredProxy */

/** @implements {DeclaredToxic} */
class Toxic {
  #route;
  /** @type {Promise<void> | undefined} */
  #ended;

  /**
   * @param {Route} toxics
   * @param {string} name
   */
  constructor(toxics, name) {
    this.name = name;
    this.#route = toxics.at(name);
  }

  /** @type {types.Toxic["read"]} */
  read = () => this.#route.call("GET");
  /** @type {types.Toxic["update"]} */
  update = (settings) => this.#route.call("PATCH", { body: settings });
  /** @type {types.Toxic["end"]} */
  end = () => (this.#ended ??= this.#route.call("DELETE"));

  /** It fails only if the toxic, or the relay, is gone already. */
  async [Symbol.asyncDispose]() {
    await this.end().catch(() => {});
  }
}

/** @implements {DeclaredProxy} */
class RelayProxy {
  #route;
  /** @type {Set<string>} The default names in use. */
  #names = new Set();

  /**
   * @param {Route} root
   * @param {types.ProxyState} state
   */
  constructor(root, { name, listen }) {
    this.name = name;
    this.address = listen;
    this.#route = root.at("proxies", name);
  }

  get host() {
    return this.address.replace(/^\[|\]?:\d+$/g, "");
  }

  get port() {
    return Number(this.address.split(":").pop());
  }

  /** @type {types.RelayProxy["arm"]} */
  async arm(options) {
    const rule = { ...options, name: options.name ?? this.#takeName(options) };
    const freeName = () => void (options.name ?? this.#names.delete(rule.name));
    try {
      const before = (await this.frames()).at(-1)?.sequence ?? 0;
      await this.#route.at("rules").call("POST", { body: rule });
      const framesSince = async () => (await this.frames()).filter((frame) => frame.sequence > before);
      return endWithTest(new Rule(this.#route.at("rules", rule.name), rule, framesSince, freeName));
    } catch (error) {
      freeName();
      throw error;
    }
  }

  /** @type {types.RelayProxy["count"]} */
  count = (match) => this.arm({ ...match, action: "count" });
  /** @type {types.RelayProxy["hold"]} */
  hold = (match) => this.arm({ ...match, action: "hold" });

  /** @type {types.RelayProxy["during"]} */
  async during(options, steps) {
    const rule = await this.arm(options);
    let result;
    try {
      result = await steps(rule);
    } catch (error) {
      await rule.end().catch(() => {});
      throw error;
    }
    await rule[Symbol.asyncDispose]();
    return result;
  }

  /** @type {types.RelayProxy["barrier"]} */
  barrier(frames, { timeoutMs, ...match }, steps) {
    return this.during({ ...match, action: "hold", limit: frames }, async (rule) => {
      const opened = rule.waitFor(frames, { timeoutMs }).then(() => rule.end());
      const [result] = await Promise.all([(async () => steps())(), opened]);
      return result;
    });
  }

  /** @type {types.RelayProxy["rules"]} */
  rules = () => this.#route.at("rules").call("GET");
  /** @type {types.RelayProxy["frames"]} */
  frames = () => this.#route.at("frames").call("GET");
  /** @type {types.RelayProxy["warnings"]} */
  warnings = () => this.#route.at("warnings").call("GET");
  /** @type {types.RelayProxy["toxics"]} */
  toxics = () => this.#route.at("toxics").call("GET");
  /** @type {types.RelayProxy["read"]} */
  read = () => this.#route.call("GET");
  /** @type {types.RelayProxy["delete"]} */
  delete = () => this.#route.call("DELETE");

  /** @type {types.RelayProxy["addToxic"]} */
  async addToxic(toxic) {
    const toxics = this.#route.at("toxics");
    return endWithTest(new Toxic(toxics, (await toxics.call("POST", { body: toxic })).name));
  }

  /** @type {types.RelayProxy["update"]} */
  async update(changes) {
    const state = await this.#route.call("PATCH", { body: changes });
    this.address = state.listen;
    return state;
  }

  /**
   * Reports hold names, so the subject, which may be secret or differ between runs, is left out.
   * @param {types.RuleOptions} rule
   */
  #takeName({ action, verb }) {
    const stem = verb ? `${action} ${verb}` : action;
    let name = stem;
    for (let n = 2; this.#names.has(name); n++) name = `${stem} ${n}`;
    this.#names.add(name);
    return name;
  }
}

module.exports = { RelayProxy };
