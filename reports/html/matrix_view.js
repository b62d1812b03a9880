// Cells against checks, a page of each at a time.

/** @import { Cell, View } from "./types.js" */
/** @import { Model, Suite } from "./model.js" */
/** @import { Router } from "./route.js" */
import { standingBadge } from "./cell_detail.js";
import { button, chooser, clipped, el, fill, having, number, scroller } from "./dom.js";
import { Filter } from "./filter.js";
import { placeOf, plainName, toneOf } from "./model.js";
import { link, whenChanged } from "./route.js";

/** Which part of a long axis is shown. */
class Pager {
  /** @param {string} noun @param {number} size @param {() => void} redraw */
  constructor(noun, size, redraw) {
    this.size = size;
    this.first = 0;
    this.total = 0;
    this.noun = noun;
    this.redraw = redraw;
    this.status = el("span", "");
    const arrow = (/** @type {number} */ pages, /** @type {string} */ sign, /** @type {string} */ word) =>
      having(button("chip", () => this.turn(pages), sign), { "aria-label": `${word} ${noun}` });
    this.element = el("span", "pager", arrow(-1, "‹", "Previous"), this.status, arrow(1, "›", "Next"));
  }

  /** @param {number} pages */
  turn(pages) {
    const first = this.first + pages * this.size;
    if (first < 0 || first >= this.total) return;
    this.first = first;
    this.redraw();
  }

  /** @template T @param {T[]} items */
  pageOf(items) {
    this.total = items.length;
    const page = items.slice(this.first, this.first + this.size);
    fill(this.status, `${this.noun} ${number(this.first + 1)}–${number(this.first + page.length)} of ${number(this.total)}`);
    this.element.hidden = this.total <= this.size;
    return page;
  }
}

const marks = {
  named: "red, as the cell expects",
  other: "red",
  missed: "expected, but not red",
};

/** @param {Suite} suite @param {Cell} cell @param {string} check */
function matrixBox(suite, cell, check) {
  const isNamed = suite.namedBy.get(check)?.has(cell);
  const kind = suite.redIn.get(check)?.has(cell) ? (isNamed ? "named" : "other") : isNamed && "missed";
  if (!kind) return el("td", "");
  const label = `${clipped(plainName(cell), 80)}: ${marks[kind]}`;
  return el("td", "", having(link("", { view: "cells", cell: cell.id }, el("i", `mark ${kind}`)), { "aria-label": label, title: label }));
}

/** @param {Cell} cell */
function columnHead(cell) {
  const head = link("", { view: "cells", cell: cell.id }, el("i", `dot ${toneOf(cell)}`), standingBadge(cell), el("span", "name", clipped(plainName(cell), 80)));
  return having(el("th", "", having(head, { title: `${cell.verdict} ${clipped(plainName(cell), 300)}\n${placeOf(cell)}` })), { scope: "col" });
}

/** @param {Model} model @param {Suite} suite @param {Cell[]} cells @param {string[]} checks */
function matrixTable(model, suite, cells, checks) {
  const rows = checks.map((check) => {
    const reds = suite.redIn.get(check)?.size;
    const name = reds ? link("", model.routeToCheck(suite, check), clipped(check, 400)) : el("span", "muted", clipped(check, 400));
    return el("tr", "", having(el("th", "", name), { scope: "row" }), el("td", "total", reds ? number(reds) : "never"),
      ...cells.map((cell) => matrixBox(suite, cell, check)));
  });
  const [check, total] = [el("th", "corner", "Check"), el("th", "total", "Red")].map((head) => having(head, { scope: "col" }));
  return el("table", "matrix", el("thead", "", el("tr", "", check, total, ...cells.map(columnHead))), el("tbody", "", ...rows));
}

/** The cells that the filter keeps, and the checks that it names or that have a mark which it keeps. @param {Suite} suite @param {Filter} filter */
function axesOf(suite, filter) {
  const cells = suite.cells.filter((cell) => filter.keepsCell(cell));
  if (filter.words.length === 0 && !filter.isNarrowed) return { cells, checks: suite.checks };
  const marked = new Set(cells.flatMap((cell) => filter.model.touched.get(cell)?.filter((check) => filter.keepsCell(cell, [check])) ?? []));
  return { cells, checks: suite.checks.filter((check) => marked.has(check) || (filter.words.length > 0 && filter.keepsText(check))) };
}

/** @param {Model} model @param {Router} router @returns {View} */
export function matrixView(model, router) {
  const across = new Pager(`${model.noun}s`, 30, draw);
  const down = new Pager("checks", 60, draw);
  const body = scroller("Matrix");
  const suites = chooser("Suite", model.tried.map((suite) => suite.baseline.command), (index) => router.go({ suite: String(index), check: "" }));
  /** @type {Suite | undefined} */
  let suite;
  /** @type {ReturnType<typeof axesOf>} */
  let axes = { cells: [], checks: [] };

  function draw() {
    const cells = across.pageOf(axes.cells);
    // When they do not all fit, the checks that have a mark on this page come first.
    const marked = new Set(axes.checks.length > down.size ? cells.flatMap((cell) => model.touched.get(cell) ?? []) : []);
    const checks = down.pageOf([...axes.checks].sort((a, b) => Number(marked.has(b)) - Number(marked.has(a))));
    const nothing = !suite ? "No suite ran with a mutant." : suite.checks.length === 0 ? "The suite's output names no checks."
      : cells.length > 0 ? "None of these turned a check red." : "Nothing here matches the filter.";
    fill(body, suite && checks.length > 0 ? matrixTable(model, suite, cells, checks) : el("p", "empty", nothing));
    body.scrollTo(0, 0);
  }

  const kinds = /** @type {(keyof typeof marks)[]} */ (model.report.scan ? ["other"] : Object.keys(marks));
  const legend = el("span", "legend", ...kinds.map((kind) => el("span", "", el("i", `mark ${kind}`), marks[kind])));
  return {
    element: el("div", "sheet wide", el("div", "controls", model.tried.length > 1 && suites, across.element, down.element, legend), body,
      el("p", "muted note", `Click a check for the ${model.noun}s that turn it red. An empty box means that it passed, or that the run ended before it.`)),
    pane: body,
    isNarrowed: true,
    show: whenChanged(["q", "path", "function", "suite", "check"], (route) => {
      const filter = new Filter(model, route);
      suite = filter.suite;
      suites.selectedIndex = Number(route.suite);
      axes = suite ? axesOf(suite, filter) : { cells: [], checks: [] };
      across.first = down.first = 0;
      draw();
    }),
    press(key) {
      const pager = key === "h" || key === "l" ? across : key === "k" || key === "j" ? down : undefined;
      pager?.turn(key === "l" || key === "j" ? 1 : -1);
      return pager !== undefined;
    },
  };
}
