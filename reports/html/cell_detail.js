// All that the report holds about one cell.

/** @import { Cell, WireChange } from "./types.js" */
/** @import { Model } from "./model.js" */
import { diffCards } from "./diff.js";
import { badge, button, code, duration, el, facts, fill, growingList, number, section } from "./dom.js";
import { placeOf, toneOf } from "./model.js";
import { timelineCard } from "./timeline.js";

const advice = new Map([
  ["SURVIVED", "Add a check that fails with this change."],
  ["UNREACHED", "Add a test that runs this code."],
  ["UNGRADABLE", "Add a control: a cell that breaks the same lines so that a check must fail."],
  ["WRONG-RED", "Find out why the named check stayed green. The checks that failed may not be about this guard."],
  ["INCONCLUSIVE", "Read the log, remove the cause, and run it again."],
  ["ERROR", "Repair the cell or its build, and run it again."],
]);

/** @param {string | undefined} attribution */
export function attributionBadge(attribution) {
  return attribution && badge(`outline ${attribution === "new" ? "red" : "grey"}`, attribution);
}

/** @param {string[]} reds */
export function redCheckList(reds) {
  return reds.length > 0 && section("Red checks, earliest first", growingList("reds", reds, (red) => red, 10));
}

/** @param {string} line */
function rerunBox(line) {
  const text = el("code", "", line);
  const copy = button("copy", () => {
    getSelection()?.selectAllChildren(text);
    // A page that is served over plain HTTP has no clipboard, so the line stays selected for the user to copy.
    navigator.clipboard?.writeText(text.textContent ?? "").then(() => fill(copy, "Copied"), () => fill(copy, "Selected"));
  }, "Copy");
  return el("div", "card rerun", text, copy);
}

/** @param {WireChange} change */
function wireLine(change) {
  return el("span", "", "During ", code(change.rule), ` on ${change.proxy}, ${change.direction}: `,
    code(`${change.verb} ${change.subject}`.trim()), " ", el("b", "", `${number(change.baseline)} → ${number(change.mutant)}`));
}

/** @param {Cell} cell @param {Model} model */
function wireSection(cell, model) {
  const card = cell.marks !== null && timelineCard(model.suiteOf(cell)?.baseline.timeline ?? [], cell);
  if (!card && !cell.wire) return null;
  return section("On the wire",
    cell.wire && el("div", "callout amber", el("p", "", "These counts moved steadily, and no check noticed:"), growingList("plain", cell.wire, wireLine, 5)),
    card,
    card && el("p", "muted note", "One run of each. Times, and counts that depend on them, vary between runs."));
}

/** @param {Cell} cell @param {Model} model @param {(cell: Cell) => void} open */
export function cellDetail(cell, model, open) {
  const fixture = model.fixtures.get(cell.fixture);
  const control = model.cells.get(cell.control ?? "");
  const expected = cell.operator === undefined && cell.expect !== "KILLED" && badge("outline grey", `expected ${cell.expect}`);
  const next = cell.finding && cell.expect === "KILLED" && advice.get(cell.verdict);
  return [
    el("div", "title", badge(toneOf(cell.verdict), cell.verdict), el("h2", "", cell.name), expected, attributionBadge(cell.attribution)),
    el("p", "muted", [placeOf(cell), cell.function, cell.note].filter(Boolean).join("  ·  ")),
    (cell.why || cell.atBase) && el("div", `callout ${toneOf(cell.verdict)}`,
      el("p", "", cell.reason && el("b", "", `${cell.reason}: `), cell.why),
      cell.atBase && el("p", "", el("b", "", "At base: "), cell.atBase),
      next && el("p", "muted", next)),
    ...diffCards(cell, model.sources),
    facts([
      ["Guard", fixture?.guard],
      ["Why", fixture?.why],
      ["Must turn red", code(cell.expectRed)],
      ["Control", control && button("link", () => open(control), control.name)],
    ]),
    redCheckList(cell.redChecks),
    cell.steps && section("The order that fails", growingList("plain", cell.steps, (step) => el("code", "line", step), 30)),
    wireSection(cell, model),
    cell.rerun && section("Run it again", rerunBox(cell.rerun)),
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
