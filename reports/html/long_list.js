// A list box that keeps elements only for the rows in view.

import { el, fill, having } from "./dom.js";

const rowHeight = 54;
const spareRows = 6;

/** @template T */
export class LongList {
  /** @param {string} label @param {(item: T) => import("./dom.js").Child[]} render @param {(item: T | undefined) => void} onSelect */
  constructor(label, render, onSelect) {
    this.render = render;
    this.onSelect = onSelect;
    /** @type {T[]} */
    this.items = [];
    this.selected = 0;
    this.rows = el("div", "rows");
    this.element = having(el("div", "long-list", this.rows), { role: "listbox", tabindex: 0, "aria-label": label });
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** Keeps `wanted` selected if it is among them. @param {T[]} items @param {T | undefined} wanted */
  setItems(items, wanted) {
    this.items = items;
    this.rows.style.height = `${items.length * rowHeight}px`;
    this.select(wanted ? items.indexOf(wanted) : 0);
  }

  /** @param {number} index */
  select(index) {
    this.selected = Math.max(0, Math.min(index, this.items.length - 1));
    const top = this.selected * rowHeight;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    this.draw();
    this.onSelect(this.items[this.selected]);
  }

  /** True if the key moves the selection. @param {string} key */
  press(key) {
    const page = Math.max(1, Math.floor(this.element.clientHeight / rowHeight));
    const all = this.items.length;
    const step = new Map(Object.entries({ j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all })).get(key);
    if (step !== undefined) this.select(this.selected + step);
    return step !== undefined;
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - spareRows);
    const shown = this.items.slice(first, Math.ceil((scrollTop + clientHeight) / rowHeight) + spareRows);
    fill(this.rows, ...shown.map((item, i) => this.row(item, first + i)));
    having(this.element, { "aria-activedescendant": `row-${this.selected}` });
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
    row.addEventListener("click", () => this.select(index));
    return row;
  }
}
