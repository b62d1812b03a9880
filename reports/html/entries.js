// The rows of the list: what went wrong with the run as a whole, then the cells, most pressing first.

/** @import { Baseline, Cell, ProofChange, Report } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Filter } from "./filter.js" */
/** @import { Model } from "./model.js" */
import { cellDetail, redCheckList, standingBadge } from "./cell_detail.js";
import { badge, code, el, facts, number } from "./dom.js";
import { needsAction, placeOf, richName, toneOf, tones } from "./model.js";

/**
 * @typedef {object} Entry
 * @property {string} id What the address calls it.
 * @property {string} label
 * @property {string} tone
 * @property {() => Child[]} title
 * @property {string} subtitle
 * @property {"action" | "review" | ""} asks
 * @property {string} [attribution]
 * @property {Cell} [cell]
 * @property {(filter: Filter) => boolean} isKept
 * @property {() => Child[]} detail
 */

/** Why the run is incomplete, in the words of the other formats. */
export function cutSentence() {
  const clause = document.body.dataset.cut ?? "";
  return clause.charAt(0).toUpperCase() + clause.slice(1);
}

/**
 * @param {Pick<Entry, "id" | "label" | "tone" | "subtitle" | "asks" | "attribution">} head
 * @param {string} title
 * @param {string} sentence
 * @param {() => Child[]} rest
 * @returns {Entry}
 */
function alertEntry(head, title, sentence, rest = () => []) {
  return {
    ...head,
    title: () => [title],
    isKept: (filter) => !filter.isNarrowed && filter.keepsText([head.label, title, head.subtitle, head.attribution, sentence].join("\n")),
    detail: () => [
      el("div", "title", badge(head.tone, head.label), el("h2", "", title), standingBadge(head)),
      el("div", `callout ${head.tone}`, el("p", "", sentence)),
      ...rest(),
    ],
  };
}

/** @param {Baseline} baseline @param {number} index */
function redBaselineEntry({ build, command, failure, attribution, redChecks, log }, index) {
  const asks = attribution === "inherited" ? "review" : "action";
  return alertEntry({ id: `baseline-${index}`, label: "RED BASELINE", tone: "red", subtitle: command, asks, attribution },
    "The suite fails with no mutant", `Its cells cannot be graded: ${failure}.`,
    () => [redCheckList(redChecks), facts([["Build", code(build)], ["Command", code(command)], ["Log", code(log)]])]);
}

/** @param {string} text @param {number} index */
function faultEntry(text, index) {
  return alertEntry({ id: `fault-${index}`, label: "FAULT", tone: "red", subtitle: text, asks: "action" }, "A fault fails the gate", text);
}

/** @param {ProofChange} change @param {number} index */
function proofChangeEntry({ kind, fixture, name, detail }, index) {
  return alertEntry({ id: `change-${index}`, label: kind.toUpperCase(), tone: "amber", subtitle: detail, asks: "review" }, name || fixture, detail, () => [
    el("p", "muted note", "The change edits this proof itself. Check that it still proves what it did."),
    facts([["Fixture", code(fixture)]]),
  ]);
}

/** @param {Report} report */
function alertEntries(report) {
  const left = `${number(report.counts["NOT-RUN"])} of ${number(report.cells.length)} not run`;
  const cut = alertEntry({ id: "incomplete", label: "INCOMPLETE", tone: "amber", subtitle: left, asks: "action" },
    cutSentence(), `${left}. The counts and the score cover only what was graded.`);
  return [
    ...(report.cut ? [cut] : []),
    ...report.baselines.filter((baseline) => baseline.failure).map(redBaselineEntry),
    ...(report.gate?.faults ?? []).map(faultEntry),
    ...(report.gate?.proofChanges ?? []).map(proofChangeEntry),
  ];
}

/** @param {Model} model @param {Cell[]} cells */
export function mostPressingFirst({ gaps }, cells) {
  const verdicts = [...tones.keys()];
  const urgency = (/** @type {Cell} */ cell) => (!cell.finding ? 3 : !needsAction(cell) ? 2 : cell.attribution === "unmeasured" ? 1 : 0);
  const rank = (/** @type {Cell} */ cell) => gaps.get(cell.id)?.rank ?? 0;
  return [...cells].sort((a, b) => urgency(a) - urgency(b) || rank(a) - rank(b) || verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict));
}

/** @param {Model} model @returns {Entry[]} */
export function entriesOf(model) {
  const cellEntries = mostPressingFirst(model, model.report.cells).map((cell) => /** @type {Entry} */ ({
    id: cell.id,
    label: cell.verdict,
    tone: toneOf(cell),
    title: () => richName(cell),
    subtitle: placeOf(cell),
    asks: needsAction(cell) ? "action" : "",
    attribution: cell.attribution,
    cell,
    isKept: (filter) => filter.keepsCell(cell),
    detail: () => cellDetail(cell, model),
  }));
  return [...alertEntries(model.report), ...cellEntries];
}
