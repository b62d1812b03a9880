// Reads the embedded report, and joins the views to the tabs, the filter and the keyboard.

/** @import { Cell } from "./types.js" */
import { cellsView } from "./cells_view.js";
import { checksView, neverRed } from "./checks_view.js";
import { button, el, fill, markPressed, number, visible } from "./dom.js";
import { matrixView } from "./matrix_view.js";
import { Model } from "./model.js";
import { runView } from "./run_view.js";
import { headlineOf, summaryParts } from "./summary.js";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

class Page {
  /** @param {Model} model */
  constructor(model) {
    const open = (/** @type {Cell} */ cell) => this.open(cell);
    const unproven = model.tried.reduce((sum, suite) => sum + neverRed(suite).length, 0);
    this.model = model;
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.cells = cellsView(model, open);
    this.views = [this.cells, matrixView(model, open), checksView(model), runView(model)];
    this.view = this.views[0];
    /** @type {[string, number?][]} */
    const tabs = [[model.report.scan ? "Mutants" : "Cells", model.report.cells.length], ["Matrix"], ["Never red", unproven], ["Run"]];
    fill(byId("tabs"), ...tabs.map(([name, count], i) =>
      button("tab", () => this.showTab(i), name, count !== undefined && el("span", "count", number(count)))));
  }

  /** @param {number} index */
  showTab(index) {
    this.view = this.views[index];
    markPressed(byId("tabs"), index);
    fill(byId("view"), this.view.element);
    this.applyFilter();
  }

  applyFilter() {
    this.view.show(this.search.value.toLowerCase().split(/\s+/).filter(Boolean));
  }

  /** @param {Cell} cell */
  open(cell) {
    this.search.value = "";
    this.showTab(0);
    this.cells.reveal(cell);
  }

  followLink() {
    const cell = this.model.cells.get(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") ?? "");
    if (cell) this.open(cell);
  }

  /** True if it took the key. @param {KeyboardEvent} event */
  press({ key, target }) {
    if (key === "Escape" && this.search.value) {
      this.search.value = "";
      this.applyFilter();
    } else if (target === this.search) {
      if (key !== "Enter" && key !== "Escape") return /^Arrow(Up|Down)$/.test(key) && this.view.press?.(key);
    } else if (target instanceof HTMLSelectElement) {
      return false;
    } else if (key === "/") {
      this.search.focus();
      this.search.select();
      return true;
    } else if (key === "t") {
      switchTheme();
    } else if (/^[1-4]$/.test(key)) {
      this.showTab(Number(key) - 1);
    } else {
      return this.view.press?.(key);
    }
    this.search.blur();
    return true;
  }
}

function start() {
  const model = new Model(JSON.parse(byId("report").textContent ?? ""));
  document.title = visible(`${headlineOf(model)} · reproof`);
  fill(byId("summary"), ...summaryParts(model));
  const page = new Page(model);
  page.showTab(0);
  page.followLink();
  page.search.addEventListener("input", () => page.applyFilter());
  byId("theme").addEventListener("click", switchTheme);
  addEventListener("hashchange", () => page.followLink());
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && page.press(event)) event.preventDefault();
  });
}

start();
