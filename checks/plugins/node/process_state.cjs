// What tests can leave in a process beside their modules, and how it is put back.
"use strict";

const { syncBuiltinESMExports } = require("node:module");
const { Server } = require("node:net");
const timers = require("node:timers");

// Taken before any test can mock them.
const { clearTimeout, setImmediate, setTimeout } = timers;
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;
const { chdir, cwd, umask } = process;
/** @type {() => string[]} */
const getActiveResourcesInfo = Reflect.get(process, "getActiveResourcesInfo");

/** What the first use of `fetch`, and the first file in Jest's cache, add to the globals for good. */
const lasting = new Set(["undici.globalDispatcher.1", "signal-exit emitter"].map(Symbol.for));
const builtins = "assert child_process crypto dns events fs fs/promises http https net os path timers url util";

/** @typedef {Map<string | symbol, PropertyDescriptor>} Properties */

/** @param {unknown} value @returns {value is Record<string, any>} */
const isObject = (value) => typeof value === "function" || (typeof value === "object" && value !== null);

/** @param {object} object @returns {Properties} */
const propertiesOf = (object) =>
  new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key) ?? {}]));

function sharedObjects() {
  const globals = [...propertiesOf(globalThis).values()].map(({ value }) => value).filter(isObject);
  const prototypes = globals.map((global) => global.prototype).filter(isObject);
  const modules = builtins.split(" ").map((name) => require(`node:${name}`));
  return new Set([globalThis, process, process.env, process.argv, ...globals, ...prototypes, ...modules]);
}

/**
 * @param {object} object @param {Properties} saved
 * @returns {"same" | "restored" | "changed"}
 */
function restoreProperties(object, saved) {
  /** @type {boolean[]} */
  const repairs = [];
  for (const key of ownKeys(object)) {
    if (saved.has(key)) continue;
    if (typeof key === "symbol" && lasting.has(key)) saved.set(key, getOwnPropertyDescriptor(object, key) ?? {});
    else repairs.push(deleteProperty(object, key));
  }
  for (const [key, old] of saved) {
    const now = getOwnPropertyDescriptor(object, key);
    if (!now || !is(now.value, old.value) || now.get !== old.get) repairs.push(defineProperty(object, key, old));
  }
  return repairs.length === 0 ? "same" : repairs.every(Boolean) ? "restored" : "changed";
}

/** @param {any} owner @param {string} name @param {(result: any) => void} note */
function watchCalls(owner, name, note) {
  owner[name] = new Proxy(owner[name], {
    apply(target, self, args) {
      const result = Reflect.apply(target, self, args);
      note(result);
      return result;
    },
  });
}

/** Timers and servers, which would go on into the next round even if they do not keep the process alive. */
const started = { timers: /** @type {any[]} */ ([]), servers: /** @type {Server[]} */ ([]) };

/** It must come before a framework takes its own copies of these. */
function watchTimersAndServers() {
  for (const name of ["setTimeout", "setInterval"]) {
    watchCalls(timers, name, (timer) => started.timers.push(timer));
    Object.assign(globalThis, { [name]: Reflect.get(timers, name) });
  }
  watchCalls(Server.prototype, "listen", (server) => started.servers.push(server));
  syncBuiltinESMExports();
}

const resources = () => getActiveResourcesInfo().filter((name) => name !== "Timeout");

class ProcessState {
  constructor() {
    // The first use of each makes a resource.
    void [process.stdout, process.stderr];
    this.objects = [...sharedObjects()].map((object) => ({ object, saved: propertiesOf(object) }));
    this.listeners = new Set(process.eventNames().flatMap((name) => process.rawListeners(name)));
    this.folder = cwd();
    this.mask = umask();
    this.handles = resources().filter((name) => !/Req|Immediate/.test(name)).length;
    started.timers.length = started.servers.length = 0;
  }

  /** Lets what is nearly done end. True if nothing but timers is left. */
  async settle() {
    const isQuiet = () => resources().length <= this.handles;
    await new Promise((resolve) => setImmediate(resolve));
    for (let tries = 0; tries < 20 && !isQuiet(); ++tries) await new Promise((resolve) => setTimeout(resolve, 1));
    return isQuiet() && !started.servers.splice(0).some((server) => server.listening);
  }

  /** Returns the callbacks of those that would have kept the process alive. @returns {unknown[]} */
  clearTimers() {
    const waiting = started.timers.splice(0).filter((timer) => !timer._destroyed);
    const callbacks = waiting.filter((timer) => timer.hasRef()).map((timer) => timer._onTimeout);
    for (const timer of waiting) clearTimeout(timer);
    return callbacks;
  }

  /** False if something cannot be put back. */
  restore() {
    for (const name of process.eventNames()) {
      for (const listener of process.rawListeners(name))
        if (!this.listeners.has(listener)) process.removeListener(name, /** @type {any} */ (listener));
    }
    const results = this.objects.map(({ object, saved }) => restoreProperties(object, saved));
    if (results.slice(1).includes("restored")) syncBuiltinESMExports();
    chdir(this.folder);
    umask(this.mask);
    return !results.includes("changed");
  }
}

module.exports = { ProcessState, watchTimersAndServers };
