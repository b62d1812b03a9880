// The rows of the first view: what went wrong with the run as a whole, then the cells, most pressing first.

/** @import { Baseline, Cell, ProofChange, Report } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
import { attributionBadge, cellDetail, redCheckList } from "./cell_detail.js";
import { badge, code, el, facts, number } from "./dom.js";
import { needsAction, placeOf, searchTextOf, toneOf, tones } from "./model.js";

/**
 * @typedef {object} Entry
 * @property {string} label
 * @property {string} tone
 * @property {string} title
 * @property {string} subtitle
 * @property {boolean} action
 * @property {string} [attribution]
 * @property {Cell} [cell]
 * @property {() => string} searchText In lower case.
 * @property {() => Child[]} detail
 */

/** Why the run is incomplete, in the words of the other formats. */
export function cutSentence() {
  const clause = document.body.dataset.cut ?? "";
  return clause.charAt(0).toUpperCase() + clause.slice(1);
}

/**
 * @param {{label: string, tone: string, title: string, subtitle: string, attribution?: string}} head
 * @param {string} sentence
 * @param {() => Child[]} rest
 * @returns {Entry}
 */
function alertEntry(head, sentence, rest = () => []) {
  return {
    ...head,
    action: head.attribution !== "inherited",
    searchText: () => [head.label, head.title, head.subtitle, head.attribution, sentence].join("\n").toLowerCase(),
    detail: () => [
      el("div", "title", badge(head.tone, head.label), el("h2", "", head.title), attributionBadge(head.attribution)),
      el("div", `callout ${head.tone}`, el("p", "", sentence)),
      ...rest(),
    ],
  };
}

/** @param {Baseline} baseline */
function redBaselineEntry({ build, command, failure, attribution, redChecks, log }) {
  const head = { label: "RED BASELINE", tone: "red", title: "The suite fails with no mutant", subtitle: command, attribution };
  return alertEntry(head, `Its cells cannot be graded: ${failure}.`, () => [
    redCheckList(redChecks),
    facts([["Build", code(build)], ["Command", code(command)], ["Log", code(log)]]),
  ]);
}

/** @param {ProofChange} change */
function proofChangeEntry({ kind, fixture, name, detail }) {
  const head = { label: kind.toUpperCase(), tone: "amber", title: name || fixture, subtitle: detail };
  return alertEntry(head, detail, () => [
    el("p", "muted", "The change edits this proof itself. Check that it still proves what it did."),
    facts([["Fixture", code(fixture)]]),
  ]);
}

/** @param {Report} report */
function alertEntries(report) {
  const left = `${number(report.counts["NOT-RUN"])} of ${number(report.cells.length)} not run`;
  const cut = { label: "INCOMPLETE", tone: "amber", title: cutSentence(), subtitle: left };
  const fault = (/** @type {string} */ text) =>
    alertEntry({ label: "FAULT", tone: "red", title: "A fault fails the gate", subtitle: text }, text);
  return [
    ...(report.cut ? [alertEntry(cut, `${left}. The counts and the score cover only what was graded.`)] : []),
    ...report.baselines.filter((baseline) => baseline.failure).map(redBaselineEntry),
    ...(report.gate?.faults ?? []).map(fault),
    ...(report.gate?.proofChanges ?? []).map(proofChangeEntry),
  ];
}

/** A generated mutant's name opens with its place, which has a line of its own. @param {Cell} cell */
function nameWithoutPlace(cell) {
  const opening = `${placeOf(cell)} `;
  return cell.name.startsWith(opening) ? cell.name.slice(opening.length) : cell.name;
}

/** @param {Model} model @param {(cell: Cell) => void} open @returns {Entry[]} */
export function entriesOf(model, open) {
  const verdicts = [...tones.keys()];
  const urgency = (/** @type {Cell} */ cell) => (!cell.finding ? 3 : !needsAction(cell) ? 2 : cell.attribution === "unmeasured" ? 1 : 0);
  const cells = [...model.report.cells].sort((a, b) => urgency(a) - urgency(b) || verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict));
  const cellEntries = cells.map((cell) => ({
    label: cell.verdict,
    tone: toneOf(cell.verdict),
    title: nameWithoutPlace(cell),
    subtitle: placeOf(cell),
    action: needsAction(cell),
    attribution: cell.attribution,
    cell,
    searchText: () => searchTextOf(cell),
    detail: () => cellDetail(cell, model, open),
  }));
  return [...alertEntries(model.report), ...cellEntries];
}
