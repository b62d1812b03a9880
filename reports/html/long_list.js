// A list box that keeps elements only for the rows in view.

import { el, fill, having } from "./dom.js";

const rowHeight = 58;
const spareRows = 6;

/** @template T */
export class LongList {
  /** @param {string} label @param {(item: T) => import("./dom.js").Child[]} render @param {(item: T, byKey: boolean) => void} onChoose */
  constructor(label, render, onChoose) {
    this.render = render;
    this.onChoose = onChoose;
    /** @type {T[]} */
    this.items = [];
    this.selected = -1;
    this.rows = el("div", "rows");
    this.element = having(el("div", "long-list", this.rows), { role: "listbox", tabindex: 0, "aria-label": label });
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** @param {T[]} items */
  setItems(items) {
    this.items = items;
    this.rows.style.height = `${items.length * rowHeight}px`;
  }

  /** Selects no row for an item that is not in the list. @param {T | undefined} item */
  select(item) {
    this.selected = item ? this.items.indexOf(item) : -1;
    const top = this.selected * rowHeight;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    this.draw();
  }

  /** True if the key moves the selection. @param {string} key */
  press(key) {
    const page = Math.max(1, Math.floor(this.element.clientHeight / rowHeight));
    const all = this.items.length;
    const step = new Map(Object.entries({ j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all })).get(key);
    if (step !== undefined && all > 0) this.onChoose(this.items[Math.max(0, Math.min(this.selected + step, all - 1))], true);
    return step !== undefined;
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - spareRows);
    const shown = this.items.slice(first, Math.ceil((scrollTop + clientHeight) / rowHeight) + spareRows);
    fill(this.rows, ...shown.map((item, i) => this.row(item, first + i)));
    if (this.selected >= first && this.selected < first + shown.length) having(this.element, { "aria-activedescendant": `row-${this.selected}` });
    else this.element.removeAttribute("aria-activedescendant");
  }

  /** @param {T} item @param {number} index */
  row(item, index) {
    const row = having(el("div", "row", ...this.render(item)), {
      id: `row-${index}`,
      role: "option",
      "aria-selected": index === this.selected,
      "aria-posinset": index + 1,
      "aria-setsize": this.items.length,
    });
    row.style.top = `${index * rowHeight}px`;
    row.style.height = `${rowHeight}px`;
    row.addEventListener("click", () => this.onChoose(item, false));
    return row;
  }
}
