// A file's source, with its mutants marked on their lines.

/** @import { Cell, SkippedPlace } from "./types.js" */
/** @import { Model } from "./model.js" */
/** @import { Route } from "./route.js" */
import { standingBadge } from "./cell_detail.js";
import { codeCard, codeRow, linesOf, sourceRow } from "./diff.js";
import { badge, button, clipped, code, counted, el, growing, growingList, having } from "./dom.js";
import { mostPressingFirst } from "./entries.js";
import { groupedBy, toneOf } from "./model.js";
import { link } from "./route.js";

const linesAroundMark = 5;
const unfoldedAtOnce = 100;
const mostDots = 8;

/** @param {Cell} cell @param {Route} route */
function mutantLink(cell, route) {
  return link("mutant", { view: "cells", path: route.path, function: route.function, cell: cell.id },
    badge(toneOf(cell), cell.verdict), standingBadge(cell), el("span", "", cell.operator),
    cell.replacement && el("span", "muted becomes", "→ ", code(clipped(cell.replacement, 120))));
}

/** It starts open if a mutant survived there. @param {HTMLElement} row @param {Cell[]} cells Most pressing first. @param {Route} route */
function mutatedRow(row, cells, route) {
  const tally = [...groupedBy(cells, (cell) => cell.verdict)].map(([verdict, alike]) => `${alike.length} ${verdict}`).join(", ");
  const dots = el("span", "dots", ...cells.slice(0, mostDots).map((cell) => el("i", `dot ${toneOf(cell)}`)), cells.length > mostDots && "…");
  row.append(having(dots, { role: "img", "aria-label": tally, title: tally }));
  const details = el("details", `mutated ${toneOf(cells[0])}`, el("summary", "", row));
  const fillOnce = () => details.childElementCount > 1 || details.append(growingList("mutants", cells, (cell) => mutantLink(cell, route), 20));
  details.addEventListener("toggle", fillOnce);
  details.open = cells.some((cell) => cell.finding && cell.verdict === "SURVIVED");
  if (details.open) fillOnce();
  return details;
}

/** @param {HTMLElement} row @param {SkippedPlace[]} places */
function skippedRow(row, places) {
  return el("div", "", row, el("p", "muted unmutated", `Not mutated: ${[...new Set(places.map((place) => place.reason))].join("; ")}`));
}

/** Lines `first` to `last`, where each stretch that is far from a mark is one item. @param {number[]} marked In order. @param {number} size */
function stretchesOf(marked, size) {
  /** @type {{first: number, last: number}[]} */
  const stretches = [];
  let next = 1;
  const showUpTo = (/** @type {number} */ last) => {
    for (; next <= Math.min(last, size); ++next) stretches.push({ first: next, last: next });
  };
  for (const line of [...marked, size + linesAroundMark + 1]) {
    const lastFolded = line - linesAroundMark - 1;
    if (lastFolded - next >= linesAroundMark) {
      stretches.push({ first: next, last: lastFolded });
      next = lastFolded + 1;
    }
    showUpTo(line + linesAroundMark);
  }
  return stretches;
}

/** @param {Model} model @param {Route} route Names the file. @param {Cell[]} cells */
export function sourceCard(model, route, cells) {
  const text = model.sources.get(route.path);
  const source = text === undefined ? [] : linesOf(text);
  const mutants = groupedBy(mostPressingFirst(model, cells), (cell) => cell.line ?? 1);
  const skipped = groupedBy(model.report.scan?.skippedPlaces.filter((place) => place.file === route.path) ?? [], (place) => place.line ?? 1);
  const marked = [...mutants.keys(), ...(route.function ? [] : skipped.keys())].sort((a, b) => a - b);

  /** @param {number} line */
  function lineRow(line) {
    const [row, own, places] = [sourceRow(source, line), mutants.get(line), skipped.get(line)];
    const shown = own ? mutatedRow(row, own, route) : row;
    return places ? skippedRow(shown, places) : shown;
  }

  /** @param {{first: number, last: number}} stretch @returns {HTMLElement} */
  function stretchRow({ first, last }) {
    if (first === last) return lineRow(first);
    const run = (/** @type {number} */ from, /** @type {number} */ to) => Array.from({ length: to - from + 1 }, (_, i) => lineRow(from + i));
    const rest = { first: first + unfoldedAtOnce, last: last - unfoldedAtOnce };
    const fold = button("fold", () => {
      /** @type {?HTMLElement} */ (fold.closest(".pane"))?.focus({ preventScroll: true });
      fold.replaceWith(...(rest.first < rest.last ? [...run(first, rest.first - 1), stretchRow(rest), ...run(rest.last + 1, last)] : run(first, last)));
    }, codeRow("skipped", "⋯", "", `Show ${counted(last - first + 1, "line")}`));
    return fold;
  }

  const stretches = text === undefined ? marked.map((line) => ({ first: line, last: line })) : stretchesOf(marked, Math.max(source.length, marked.at(-1) ?? 0));
  const rows = el("div", "lines");
  const note = text === undefined ? "The report does not hold this file's text" : "A dot for each mutant. Click a line to list them";
  return codeCard(route.path, el("span", "muted", note), rows, growing(rows, stretches, stretchRow, 2000));
}
