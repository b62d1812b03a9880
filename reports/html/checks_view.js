// The checks that pass at baseline and that no mutant turned red.

/** @import { TestWorth, View } from "./types.js" */
/** @import { Model, Suite } from "./model.js" */
import { counted, el, fill, growingList, number, pane } from "./dom.js";
import { Filter } from "./filter.js";
import { whenChanged } from "./route.js";

const mostRedChecks = 100;

/** @param {Model} model */
export function unprovenCount({ report, tried }) {
  return report.testWorth?.filter((test) => test.worth === "kills-nothing").length ?? tried.reduce((sum, suite) => sum + suite.neverRed.length, 0);
}

/** Why the list may be too long. @param {Model} model */
function caveatsOf({ report, noun }) {
  const { scan, cells, unselected, testWorth } = report;
  const chosen = report.shard?.total ?? cells.length;
  return [
    unselected && `This run chose only ${number(chosen)} of ${counted(chosen + unselected, noun)}. The others may turn these checks red.`,
    scan?.onlyChanges && "This scan ran only the mutants of changed lines, or those that a report left unkilled. Others may turn these checks red.",
    scan && !testWorth && "A scan stops each mutant's run at its first failing check. What went red is then only a lower bound on what the checks can catch: a check listed here may fail too, after an earlier one.",
    report.gate && "A gate runs only the cells that the change touches. Others may turn these checks red.",
    report.shard && "This is one shard. The others may turn these checks red.",
    !testWorth && cells.some((cell) => cell.redChecks.length >= mostRedChecks) && `A run keeps only its first ${mostRedChecks} red checks, and one reached that limit.`,
    !report.complete && "The run is incomplete. What was not run may turn these checks red.",
  ].flatMap((text) => (text ? el("div", "callout amber", el("p", "", text)) : []));
}

/** @param {Node} title @param {string} tally @param {Node} body */
function checksCard(title, tally, body) {
  return el("div", "card", el("div", "card-head", title, el("span", "muted", tally)), body);
}

/** @param {Model} model @param {Suite} suite @param {string[]} checks */
function suiteCard({ noun }, suite, checks) {
  const tally = `${number(suite.neverRed.length)} of ${counted(suite.passed.size, "check")} never red under ${counted(suite.cells.length, noun)}`;
  const nothing = suite.passed.size > 0 ? "Some mutant turned each of its checks red." : "Its output names no passing checks.";
  return checksCard(el("code", "", suite.baseline.command), tally,
    checks.length > 0 ? growingList("ruled never-red", checks, (check) => check) : el("p", "empty", nothing));
}

/** @param {Model} model @param {Filter} filter */
function suiteCards(model, filter) {
  const found = model.tried
    .map((suite) => ({ suite, checks: suite.neverRed.filter((check) => filter.keepsText(check)) }))
    .filter(({ checks }) => checks.length > 0 || filter.words.length === 0);
  const nothing = model.tried.length > 0 ? "Nothing here matches the filter." : "No suite ran with a mutant.";
  return [found.length > 0 ? growingList("plain", found, ({ suite, checks }) => suiteCard(model, suite, checks), 10) : el("p", "empty", nothing)];
}

/** @param {TestWorth} test */
function worthRow({ name, worth, kills, soleKills, coveredBy }) {
  const others = coveredBy.slice(0, 5).join(", ") + (coveredBy.length > 5 ? ` and ${number(coveredBy.length - 5)} more` : "");
  const rest = worth === "covered" ? `covered by ${others}` : `${number(soleKills)} of them alone`;
  return el("div", "", name, kills > 0 && el("p", "muted message", `Kills ${counted(kills, "mutant")}, ${rest}`));
}

/** @param {TestWorth[]} tests @param {Filter} filter */
function worthCards(tests, filter) {
  return [["kills-nothing", "Kill nothing"], ["covered", "Covered by other tests"], ["needed", "Needed"]].map(([worth, title]) => {
    const all = tests.filter((test) => test.worth === worth);
    const found = all.filter((test) => filter.keepsText(test.name));
    return checksCard(el("b", "", title), `${number(all.length)} of ${counted(tests.length, "test")}`, growingList(`ruled never-red ${worth}`, found, worthRow));
  });
}

/** @param {Model} model @returns {View} */
export function checksView(model) {
  const { testWorth } = model.report;
  const [title, sentence] = testWorth
    ? ["What each test kills", "Each mutant met every test that it could affect. The needed tests together kill all that the suite kills."]
    : ["Checks that no mutant turned red", "This run gives no evidence that they can fail. To get some, add a cell that breaks what one of them checks."];
  const body = el("div", "");
  const element = pane("Never red", el("div", "sheet", el("h2", "", title), el("p", "muted", sentence), ...caveatsOf(model), body));
  const show = whenChanged(["q"], (route) => {
    const filter = new Filter(model, route);
    fill(body, ...(testWorth ? worthCards(testWorth, filter) : suiteCards(model, filter)));
  });
  return { element, pane: element, show };
}
