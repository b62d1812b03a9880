// The checks that pass at baseline and that no mutant turned red.

/** @import { Report, View } from "./types.js" */
/** @import { Model, Suite } from "./model.js" */
import { counted, el, fill, growingList, number } from "./dom.js";
import { holdsAll } from "./model.js";

const mostRedChecks = 100;

/** @param {Suite} suite */
export function neverRed(suite) {
  return [...suite.passed].filter((check) => !suite.reds.get(check)?.size);
}

/** Why the list may be too long. @param {Report} report */
function caveatsOf(report) {
  return [
    report.scan && "A scan stops each mutant's run at its first failing check. What went red is then only a lower bound on what the checks can catch: a check listed here may fail too, after an earlier one.",
    report.gate && "A gate runs only the cells that the change touches. Others may turn these checks red.",
    report.shard && "This is one shard. The others may turn these checks red.",
    report.cells.some((cell) => cell.redChecks.length >= mostRedChecks) && `A run keeps only its first ${mostRedChecks} red checks, and one reached that limit.`,
    !report.complete && "The run is incomplete. What was not run may turn these checks red.",
  ].flatMap((text) => (text ? el("div", "callout amber", el("p", "", text)) : []));
}

/** @param {Suite} suite @param {string[]} checks */
function suiteCard(suite, checks) {
  const tally = `${number(neverRed(suite).length)} of ${counted(suite.passed.size, "check")} never red`;
  const nothing = suite.passed.size > 0 ? "Some mutant turned each of its checks red." : "Its output names no passing checks.";
  return el("div", "card", el("div", "card-head", el("code", "", suite.baseline.command), el("span", "muted", tally)),
    checks.length > 0 ? growingList("never-red", checks, (check) => check) : el("p", "empty", nothing));
}

/** @param {Model} model @returns {View} */
export function checksView(model) {
  const body = el("div", "");
  return {
    element: el("div", "sheet", el("h2", "", "Checks that no mutant turned red"),
      el("p", "muted", "This run gives no evidence that they can fail. To get some, add a cell that breaks what one of them checks."),
      ...caveatsOf(model.report), body),
    show(words) {
      const found = model.tried
        .map((suite) => ({ suite, checks: neverRed(suite).filter((check) => holdsAll(check.toLowerCase(), words)) }))
        .filter(({ checks }) => checks.length > 0 || words.length === 0);
      const nothing = model.tried.length > 0 ? "Nothing here matches the filter." : "No suite ran with a mutant.";
      fill(body, found.length > 0 ? growingList("plain", found, ({ suite, checks }) => suiteCard(suite, checks), 10) : el("p", "empty", nothing));
    },
  };
}
