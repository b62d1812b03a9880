// A mutant as a diff among the lines of its source.

/** @import { Cell } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { button, clipped, counted, el, fill, having } from "./dom.js";

/** @typedef {{before: number, count: number, removed: string[], added: string[]}} Hunk `before` lines precede it. */
/** @typedef {{file: string, hunks: Hunk[]}} FileDiff */

const firstContext = 4;
const mostContext = 400;
const longestLine = 400;

/** Reads a unified diff with no context lines. @param {string} text */
function parseDiff(text) {
  /** @type {FileDiff[]} */
  const files = [];
  const notes = new Set();
  const lines = text.split("\n");
  for (let i = 0; i < lines.length; ++i) {
    const line = lines[i];
    const hunk = files.at(-1)?.hunks.at(-1);
    const range = /^@@ -(\d+)(?:,(\d+))? /.exec(line);
    const awaitsRemoved = hunk && hunk.added.length === 0 && hunk.removed.length < Math.min(hunk.count, 30);
    if (!awaitsRemoved && line.startsWith("--- a/") && lines[i + 1] === `+++ b/${line.slice(6)}`) {
      files.push({ file: line.slice(6), hunks: [] });
      ++i;
    } else if (range) {
      const count = Number(range[2] ?? 1);
      files.at(-1)?.hunks.push({ before: Number(range[1]) - (count > 0 ? 1 : 0), count, removed: [], added: [] });
    } else if (hunk && /^[-+]/.test(line)) {
      hunk[line[0] === "-" ? "removed" : "added"].push(line.slice(1));
    } else if (line) {
      notes.add(line.replace(/^\\ /, ""));
    }
  }
  return { files, notes: [...notes] };
}

/** The line, with the part that `other` lacks marked. @param {string} line @param {string | undefined} other */
function marked(line, other) {
  if (other === undefined) return [line];
  const [own, theirs] = [line, other].map((text) => text.match(/\w+|[^]/gu) ?? []);
  const shorter = Math.min(own.length, theirs.length);
  let head = 0;
  while (head < shorter && own[head] === theirs[head]) ++head;
  let tail = 0;
  while (head + tail < shorter && own.at(-1 - tail) === theirs.at(-1 - tail)) ++tail;
  const end = own.length - tail;
  return [own.slice(0, head).join(""), end > head && el("mark", "", own.slice(head, end).join("")), own.slice(end).join("")];
}

/** @param {string} kind @param {number | string} lineNumber @param {string} sign @param {Child[]} text */
export function codeRow(kind, lineNumber, sign, ...text) {
  return el("div", `line ${kind}`, el("span", "number", lineNumber), el("span", "sign", sign), el("span", "text", ...text));
}

/** @param {string} text */
export function linesOf(text) {
  return text.replace(/^\ufeff|\r?\n$/g, "").split(/\r?\n/);
}

/** @param {string[]} source @param {number} line From 1. */
export function sourceRow(source, line) {
  return codeRow("", line, "", clipped(source[line - 1] ?? "", longestLine));
}

/** @param {Hunk} hunk */
function changedRows({ before, removed, added }) {
  const paired = removed.length === added.length;
  const other = (/** @type {string[]} */ side, /** @type {number} */ i) => (paired ? side[i] : undefined);
  return [
    ...removed.map((line, i) => codeRow("removed", before + i + 1, "−", ...marked(line, other(added, i)))),
    ...added.map((line, i) => codeRow("added", "", "+", ...marked(line, other(removed, i)))),
  ];
}

/** @param {Hunk[]} hunks @param {string[]} source @param {number} context */
function rowsAround(hunks, source, context) {
  /** @type {HTMLElement[]} */
  const rows = [];
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    for (; shown < Math.min(end, source.length); ++shown) rows.push(sourceRow(source, shown + 1));
  };
  hunks.forEach((hunk, i) => {
    const skipped = hunk.before - context - shown;
    if (skipped > 0 && i > 0) rows.push(codeRow("skipped", "⋯", "", counted(skipped, "line")));
    shown += Math.max(skipped, 0);
    showUpTo(hunk.before);
    rows.push(...changedRows(hunk));
    shown = hunk.before + hunk.count;
    showUpTo(Math.min(shown + context, hunks[i + 1]?.before ?? Infinity));
  });
  return rows;
}

/** @param {string} file @param {Child} control @param {Child[]} body */
export function codeCard(file, control, ...body) {
  return el("div", "card diff", el("div", "card-head", el("code", "", file), control), ...body);
}

/** Redraws the rows, and scrolls so that the change stays where it is on the screen. @param {HTMLElement} rows @param {HTMLElement[]} fresh */
function redrawInPlace(rows, fresh) {
  const topOfChange = () => rows.querySelector(".removed, .added")?.getBoundingClientRect().top ?? 0;
  const before = topOfChange();
  fill(rows, ...fresh);
  for (let box = rows.parentElement; box; box = box.parentElement) box.scrollTop += topOfChange() - before;
}

/** @param {FileDiff} diff @param {string | undefined} text */
function fileCard({ file, hunks }, text) {
  if (text === undefined) return codeCard(file, null, el("div", "lines", ...rowsAround(hunks, [], 0)));
  const source = linesOf(text);
  let context = firstContext;
  const rows = el("div", "lines", ...rowsAround(hunks, source, context));
  const allows = (/** @type {number} */ factor) => (factor < 1 ? context > firstContext : context < source.length && context * factor <= mostContext);
  const controls = Object.entries({ "Less context": 1 / 4, "More context": 4 }).map(([label, factor]) => ({
    factor,
    element: button("link", () => {
      if (allows(factor)) redrawInPlace(rows, rowsAround(hunks, source, (context *= factor)));
      markLimits();
    }, label),
  }));
  const markLimits = () => controls.forEach(({ factor, element }) => having(element, { "aria-disabled": !allows(factor) }));
  markLimits();
  return codeCard(file, el("span", "controls", ...controls.map(({ element }) => element)), rows);
}

/** For a cell that could not be applied. @param {Cell["edits"][number]} edit */
function editCard(edit) {
  const rowsOf = (/** @type {string} */ kind, /** @type {string} */ sign, /** @type {string} */ text) =>
    text ? text.split("\n", 30).map((line) => codeRow(kind, "", sign, clipped(line, longestLine))) : [];
  const rows = el("div", "lines", ...rowsOf("removed", "−", edit.find), ...rowsOf("added", "+", edit.replace));
  return codeCard(edit.file, el("span", "muted", "As written in the fixture"), rows);
}

/** @param {Cell} cell @param {Map<string, string>} sources */
export function diffCards(cell, sources) {
  const { files, notes } = parseDiff(cell.diff);
  if (files.length === 0) return cell.edits.slice(0, 20).map(editCard);
  // The diff escapes odd bytes in a name, and the cell has the first file's real one.
  const cards = files.map((diff, i) => fileCard(diff, sources.get(diff.file) ?? (i === 0 ? sources.get(cell.file) : undefined)));
  return [...cards, ...notes.slice(0, 5).map((note) => el("p", "muted", note))];
}
