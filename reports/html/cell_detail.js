// All that the report holds about one cell.

/** @import { Cell } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
import { diffCards } from "./diff.js";
import { badge, code, duration, el, facts, growingList, number, prose, section } from "./dom.js";
import { copyButton } from "./feedback.js";
import { gapMeanings, mutantQuote, placeOf, richName, toneOf } from "./model.js";
import { link } from "./route.js";
import { scheduleSection } from "./schedule.js";
import { wireSection } from "./wire.js";

const advice = new Map([
  ["SURVIVED", "Add a check that fails with this change."],
  ["UNREACHED", "Add a test that runs this code."],
  ["UNGRADABLE", "Add a control: a cell that breaks the same lines so that a check must fail."],
  ["WRONG-RED", "Find out why the named check stayed green. The checks that failed may not be about this guard."],
  ["INCONCLUSIVE", "Read the log, remove the cause, and run it again."],
  ["ERROR", "Repair the cell or its build, and run it again."],
]);

/** What a gate or the project made of a finding. @param {{attribution?: string, accepted?: string}} finding */
export function standingBadge({ attribution, accepted }) {
  const word = accepted === undefined ? attribution : "accepted";
  return word && badge(`outline ${word === "new" ? "red" : "grey"}`, word);
}

/** @param {string[]} reds @param {(red: string) => Child} render */
export function redCheckList(reds, render = (red) => red) {
  return reds.length > 0 && section("Red checks, earliest first", growingList("reds", reds, render, 10));
}

/** The check as a link to all that turn it red, and its failure's message apart. @param {string} red @param {Cell} cell @param {Model} model */
function redCheck(red, cell, model) {
  const suite = model.suiteOf(cell);
  const checks = model.touched.get(cell)?.filter((check) => suite?.redIn.get(check)?.has(cell)) ?? [];
  const parts = red.split(": ");
  for (let count = parts.length; suite && count > 0; --count) {
    const [head, message] = [parts.slice(0, count).join(": "), parts.slice(count).join(": ")];
    const name = checks.find((check) => check === head) ?? checks.find((check) => check.startsWith(`${head} `));
    if (name) return el("div", "", link("link", model.routeToCheck(suite, name), head), message && el("p", "message", message));
  }
  return red;
}

/** @param {Cell} cell */
function verdictCallout(cell) {
  const line = (/** @type {?string} */ label, /** @type {Child[]} */ ...text) => el("p", "", label && el("b", "", `${label}: `), ...text);
  const next = cell.finding && cell.expect === "KILLED" && advice.get(cell.verdict);
  // With a red check, the sentence holds the suite's own words.
  const why = cell.operator !== undefined && cell.redChecks.length === 0 ? prose(cell.why, mutantQuote) : [cell.why];
  const lines = [
    cell.why && line(cell.reason, ...why),
    cell.atBase && line("At base", cell.atBase),
    cell.accepted !== undefined && line("Accepted", cell.accepted || "no reason is given"),
  ];
  return lines.some(Boolean) && el("div", `callout ${toneOf(cell)}`, ...lines, next && el("p", "muted", next));
}

/** @param {Cell} cell @param {Model} model */
export function cellDetail(cell, model) {
  const { scan, gaps } = model.report;
  const fixture = model.fixtures.get(cell.fixture);
  const control = model.cells.get(cell.control ?? "");
  const gap = model.gaps.get(cell.id);
  const expected = cell.operator === undefined && cell.expect !== "KILLED" && badge("outline grey", `expected ${cell.expect}`);
  const place = scan ? link("link", { view: "files", path: cell.file, function: cell.function ?? "" }, placeOf(cell)) : placeOf(cell);
  const rerun = code(cell.rerun);
  return [
    el("div", "title", badge(toneOf(cell), cell.verdict), el("h2", "", ...richName(cell)), expected, standingBadge(cell)),
    el("p", "muted", place, ...[cell.function, cell.note].map((text) => text && `  ·  ${text}`)),
    verdictCallout(cell),
    ...diffCards(cell, model.sources),
    facts([
      ["Rank", gap && `${number(gap.rank)} of ${number(gaps?.length ?? 0)}: ${gapMeanings.get(gap.kind)}`],
      ["Guard", fixture?.guard],
      ["Why", fixture?.why],
      ["Must turn red", code(cell.expectRed)],
      ["Control", control && link("link", { view: "cells", cell: control.id }, control.name)],
    ]),
    redCheckList(cell.redChecks, (red) => redCheck(red, cell, model)),
    cell.killingTests && section("Every test that kills it", growingList("reds", cell.killingTests, (test) => test, 10)),
    scheduleSection(cell),
    wireSection(cell, model),
    rerun && section("Run it again", el("div", "card rerun", rerun, copyButton("copy", "Copy", "the command", () => rerun.textContent ?? ""))),
    facts([
      ["Fixture", code(cell.fixture)],
      ["Operator", cell.operator],
      ["Build", code(cell.build)],
      ["Command", code(cell.command)],
      ["Marks", cell.marks !== null && `${cell.marks}, and ${cell.baselineMarks ?? "none"} at baseline`],
      ["Runs", cell.runs > 0 && `${cell.runs}, of which ${cell.kills} killed it, in ${duration(cell.durationMs)}`],
      ["Log", code(cell.log)],
      ["Id", code(cell.id)],
    ]),
  ];
}
