// Cells against checks, a page of each at a time.

/** @import { Cell, View } from "./types.js" */
/** @import { Model, Suite } from "./model.js" */
import { button, chooser, clipped, el, fill, having, number } from "./dom.js";
import { holdsAll, searchTextOf, toneOf } from "./model.js";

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
    if (this.first >= this.total) this.first = 0;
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

/** @param {keyof typeof marks} kind */
function matrixMark(kind) {
  return having(el("i", `mark ${kind}`), { role: "img", "aria-label": marks[kind], title: marks[kind] });
}

/** @param {Suite} suite @param {Cell[]} cells @param {string[]} checks @param {(cell: Cell) => void} open */
function matrixTable(suite, cells, checks, open) {
  const heads = cells.map((cell) => {
    const link = button("", () => open(cell), el("i", `dot ${toneOf(cell.verdict)}`), el("span", "", clipped(cell.name, 80)));
    return having(el("th", "", having(link, { title: `${cell.verdict} ${clipped(cell.name, 300)}` })), { scope: "col" });
  });
  const rows = checks.map((check) => {
    const reds = suite.reds.get(check) ?? new Set();
    const boxes = cells.map((cell) => {
      const expected = suite.expects(cell, check);
      return el("td", "", reds.has(cell) ? matrixMark(expected ? "named" : "other") : expected && matrixMark("missed"));
    });
    const name = having(el("th", "", el("span", "", clipped(check, 200))), { scope: "row", title: clipped(check, 1000) });
    return el("tr", reds.size > 0 ? "" : "never", name, ...boxes, el("td", "total", reds.size > 0 ? number(reds.size) : "never"));
  });
  const head = el("tr", "", el("th", "corner", "Check"), ...heads, el("th", "corner total", "Red"));
  return el("table", "matrix", el("thead", "", head), el("tbody", "", ...rows));
}

/** @param {Model} model @param {(cell: Cell) => void} open @returns {View} */
export function matrixView(model, open) {
  const across = new Pager(`${model.noun}s`, 30, draw);
  const down = new Pager("checks", 60, draw);
  const body = having(el("div", "card scroller"), { tabindex: 0, role: "group", "aria-label": "Matrix" });
  let chosen = 0;
  /** @type {string[]} */
  let filter = [];

  function draw() {
    const suite = model.tried.at(chosen);
    const cells = across.pageOf(suite?.cells.filter((cell) => cell.marks !== null && holdsAll(searchTextOf(cell), filter)) ?? []);
    let checks = [...(suite?.reds.keys() ?? [])];
    // When they do not all fit, the checks that these cells turned red come first.
    if (checks.length > down.size) checks = [...new Set([...cells.flatMap((cell) => suite?.redNames(cell) ?? []), ...checks])];
    const shown = down.pageOf(checks);
    if (!suite) return fill(body, el("p", "empty", "No suite ran with a mutant."));
    if (shown.length === 0) return fill(body, el("p", "empty", "The suite's output names no checks."));
    fill(body, cells.length > 0 ? matrixTable(suite, cells, shown, open) : el("p", "empty", "Nothing here matches the filter."));
  }

  const suites = model.tried.length > 1 && chooser("Suite", model.tried.map((suite) => suite.baseline.command), 0, (index) => {
    chosen = index;
    draw();
  });
  const kinds = /** @type {(keyof typeof marks)[]} */ (Object.keys(marks));
  const legend = el("span", "legend", ...kinds.map((kind) => el("span", "", el("i", `mark ${kind}`), marks[kind])));
  return {
    element: el("div", "sheet wide", el("div", "controls", suites, across.element, down.element, legend), body,
      el("p", "muted note", `A column for each ${model.noun} whose suite ran. An empty box means that the check was not seen to fail: it passed, or the run ended before it.`)),
    show(words) {
      filter = words;
      draw();
    },
    press(key) {
      const pager = key === "h" || key === "l" ? across : key === "k" || key === "j" ? down : undefined;
      pager?.turn(key === "l" || key === "j" ? 1 : -1);
      return pager !== undefined;
    },
  };
}
