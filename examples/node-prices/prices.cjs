"use strict";

/** Looks prices up in a catalogue, and asks it for each item once. */
class Prices {
  /** @type {Map<string, number>} */
  #known = new Map();
  /** @type {Map<string, Promise<number>>} */
  #pending = new Map();
  #catalogue;

  /** @param {string} catalogue The catalogue's URL. */
  constructor(catalogue) {
    this.#catalogue = catalogue;
  }

  /**
   * @param {string} item
   * @returns {Promise<number>} In cents.
   */
  async of(item) {
    const known = this.#known.get(item);
    if (known !== undefined) return known;
    const pending = this.#pending.get(item);
    if (pending) return pending;

    const lookup = this.#lookUp(item).finally(() => this.#pending.delete(item));
    this.#pending.set(item, lookup);
    return lookup;
  }

  /** @param {string} item */
  async #lookUp(item) {
    const response = await fetch(`${this.#catalogue}/prices/${encodeURIComponent(item)}`);
    if (!response.ok) throw new Error(`the catalogue answered ${response.status} for ${item}`);
    const cents = Number(await response.text());
    this.#known.set(item, cents);
    return cents;
  }
}

module.exports = { Prices };
