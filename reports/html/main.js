// Reads the embedded report, and joins the views to the address, the tabs, the filter and the keyboard.

/** @import { Route } from "./route.js" */
/** @import { View } from "./types.js" */
import { cellsView } from "./cells_view.js";
import { checksView, unprovenCount } from "./checks_view.js";
import { byId, clipped, code, el, fill, having, number, visible } from "./dom.js";
import { announce } from "./feedback.js";
import { filesView } from "./files_view.js";
import { matrixView } from "./matrix_view.js";
import { Model } from "./model.js";
import { hashOf, link, Router } from "./route.js";
import { runView } from "./run_view.js";
import { headlineOf, summaryParts } from "./summary.js";
import { restoreTheme, switchTheme } from "./theme.js";

/** @typedef {{key: string, name: string, count?: number, make: (model: Model, router: Router) => View, view?: View}} Tab */

/** @param {Model} model @returns {Tab[]} */
function tabsOf(model) {
  const { scan, cells } = model.report;
  return [
    ...(scan ? [{ key: "files", name: "Files", make: filesView }] : []),
    { key: "cells", name: scan ? "Mutants" : "Cells", count: cells.length, make: cellsView },
    { key: "matrix", name: "Matrix", make: matrixView },
    { key: "never-red", name: "Never red", count: unprovenCount(model), make: checksView },
    { key: "run", name: "Run", make: runView },
  ];
}

/** What the cells are narrowed to, each as a link that lifts it. @param {Route} route */
function narrowingChips(route) {
  /** @type {[string, string, Partial<Route>][]} */
  const limits = [["In", route.path, { path: "", function: "" }], ["Function", route.function, { function: "" }], ["Turns red", route.check, { check: "" }]];
  return limits.flatMap(([label, value, lifted]) => {
    const chip = value && link("chip", { ...route, ...lifted }, `${label} `, code(clipped(value, 200)), el("span", "count", "✕"));
    return chip ? having(chip, { title: "Remove this limit" }) : [];
  });
}

class Page {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.tabs = tabsOf(model);
    this.links = this.tabs.map(({ name, count }) => link("tab", {}, name, count !== undefined && el("span", "count", number(count))));
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.router = new Router((left, isReturn) => this.show(left, isReturn));
    /** @type {View | undefined} */
    this.view = undefined;
    /** How far each address that was left had been scrolled. @type {Map<string, ScrollToOptions>} */
    this.positions = new Map();
    fill(byId("tabs"), ...this.links);
  }

  /** @param {Route} route */
  tabOf({ view, cell }) {
    const { baselines, cells } = this.model.report;
    const named = this.tabs.find((tab) => tab.key === view);
    if (view && !named) announce(`This report has no view named “${clipped(view, 40)}”`);
    const wantsList = cell || cells.length === 0 || baselines.some((baseline) => baseline.failure);
    return named ?? this.tabs.find((tab) => wantsList && tab.key === "cells") ?? this.tabs[0];
  }

  /** @param {Route} left @param {boolean} isReturn */
  show(left, isReturn) {
    const { router } = this;
    if (this.view) this.positions.set(hashOf(left), { top: this.view.pane.scrollTop, left: this.view.pane.scrollLeft });
    const tab = this.tabOf(router.route);
    const view = (tab.view ??= tab.make(this.model, router));
    const isNewView = view !== this.view;
    this.view = view;
    router.amend({ view: tab.key });
    if (isNewView) {
      fill(byId("view"), view.element);
      scrollTo(0, 0);
    }
    view.show(router.route);
    this.showControls(router.route);
    if (isReturn) view.pane.scrollTo(this.positions.get(hashOf(router.route)));
    if (isNewView || document.activeElement === document.body) this.focusView();
  }

  /** @param {Route} route */
  showControls(route) {
    if (this.search.value !== route.q) this.search.value = route.q;
    this.tabs.forEach(({ key }, i) => having(this.links[i], { href: hashOf({ ...route, view: key }), "aria-current": key === route.view && "page" }));
    fill(byId("narrowing"), ...(this.view?.isNarrowed ? narrowingChips(route) : []));
  }

  focusView() {
    this.view?.pane.focus({ preventScroll: true });
  }

  /** True if it took the key. @param {KeyboardEvent} event */
  press({ key, target }) {
    const tab = /^\d$/.test(key) && this.tabs[Number(key) - 1];
    if (key === "Escape" || (key === "Enter" && target === this.search)) {
      if (key === "Escape") this.router.go({ q: "" });
      this.focusView();
    } else if (target === this.search) {
      return /^Arrow(Up|Down)$/.test(key) && this.view?.press?.(key);
    } else if (target instanceof HTMLSelectElement) {
      return false;
    } else if (key === "/") {
      this.search.focus();
      this.search.select();
    } else if (key === "t") {
      switchTheme();
    } else if (tab) {
      this.router.go({ view: tab.key });
    } else if (!this.view?.press?.(key)) {
      // The keys that scroll act on what has the focus, which a click may have left on a button.
      if (/^(Arrow|Page|Home|End)/.test(key) && !document.activeElement?.closest("[tabindex]")) this.focusView();
      return false;
    }
    return true;
  }
}

function start() {
  restoreTheme();
  const model = new Model(JSON.parse(byId("report").textContent ?? ""));
  document.title = visible(`${headlineOf(model)} · reproof`);
  fill(byId("summary"), ...summaryParts(model));
  const page = new Page(model);
  page.router.go({});
  page.search.addEventListener("input", () => page.router.go({ q: page.search.value }, "typing"));
  byId("theme").addEventListener("click", switchTheme);
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && page.press(event)) event.preventDefault();
  });
}

start();
