// What the views need to know about a report, worked out once.

/** @import { Baseline, Cell, Report } from "./types.js" */

/** The colour of each verdict, in the order that the page lists them. */
export const tones = new Map([
  ["SURVIVED", "red"],
  ["UNREACHED", "orange"],
  ["UNGRADABLE", "orange"],
  ["WRONG-RED", "purple"],
  ["ERROR", "purple"],
  ["INCONCLUSIVE", "amber"],
  ["NOT-RUN", "grey"],
  ["IGNORED", "grey"],
  ["KILLED", "green"],
]);

/** @param {string} verdict */
export function toneOf(verdict) {
  return tones.get(verdict) ?? "grey";
}

/** @param {Cell} cell */
export function placeOf(cell) {
  return cell.line ? `${cell.file}:${cell.line}` : cell.file;
}

/** A gate asks for no action on what base already had. @param {Cell} cell */
export function needsAction(cell) {
  return cell.finding && cell.attribution !== "inherited";
}

/** @param {string} lowerCaseText @param {string[]} words */
export function holdsAll(lowerCaseText, words) {
  return words.every((word) => lowerCaseText.includes(word));
}

/** @type {WeakMap<Cell, string>} */
const searchTexts = new WeakMap();

/** @param {Cell} cell */
export function searchTextOf(cell) {
  let text = searchTexts.get(cell);
  if (text === undefined) {
    const names = [cell.id, cell.name, cell.fixture, placeOf(cell), cell.function, cell.operator, cell.note];
    text = [...names, cell.verdict, cell.reason, cell.attribution, cell.expectRed, ...cell.redChecks].join("\n");
    searchTexts.set(cell, (text = text.toLowerCase()));
  }
  return text;
}

/** A baseline, its cells, and which of them turned each check red. */
export class Suite {
  /** @param {Baseline} baseline */
  constructor(baseline) {
    this.baseline = baseline;
    /** @type {Cell[]} */
    this.cells = [];
    this.passed = new Set(baseline.checks);
    /** @type {Map<string, Set<Cell>> | undefined} */
    this.cachedReds = undefined;
  }

  /** The longest name that opens a red check's text, which goes on with details. @param {string} red */
  nameOf(red) {
    if (this.passed.has(red)) return red;
    for (let end = Math.min(red.length - 1, 1000); end > 0; --end) {
      if (":, ".includes(red[end]) && this.passed.has(red.slice(0, end))) return red.slice(0, end);
    }
    return red.split(": ", 1)[0];
  }

  /** What failed in a flaky cell is not known to be the mutant's doing. @param {Cell} cell */
  redNames(cell) {
    return cell.reason === "flaky" ? [] : cell.redChecks.map((red) => this.nameOf(red));
  }

  /** The baseline's checks in order, then those that were only ever seen red. */
  get reds() {
    if (this.cachedReds) return this.cachedReds;
    /** @type {Map<string, Set<Cell>>} */
    const reds = new Map([...this.passed].map((check) => [check, new Set()]));
    for (const cell of this.cells) {
      for (const name of this.redNames(cell)) reds.set(name, (reds.get(name) ?? new Set()).add(cell));
    }
    return (this.cachedReds = reds);
  }

  /** Whether `expectRed` names the check. @param {Cell} cell @param {string} check */
  expects(cell, check) {
    if (!cell.expectRed) return false;
    return this.reds.has(cell.expectRed) ? check === cell.expectRed : check.includes(cell.expectRed);
  }
}

export class Model {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    this.noun = report.scan ? "mutant" : "cell";
    this.cells = new Map(report.cells.map((cell) => [cell.id, cell]));
    this.fixtures = new Map(report.fixtures.map((fixture) => [fixture.path, fixture]));
    this.sources = new Map(Object.entries(report.sources));
    /** @type {Map<string, Suite>} */
    this.suites = new Map();
    for (const baseline of report.baselines) {
      const suite = this.suiteOf(baseline) ?? new Suite(baseline);
      for (const check of baseline.checks) suite.passed.add(check);
      this.suites.set(commandsOf(baseline), suite);
    }
    for (const cell of report.cells) this.suiteOf(cell)?.cells.push(cell);
    /** The suites that ran with some mutant. */
    this.tried = [...this.suites.values()].filter((suite) => suite.cells.some((cell) => cell.marks !== null));
  }

  /** @param {Cell | Baseline} run */
  suiteOf(run) {
    return this.suites.get(commandsOf(run));
  }
}

/** @param {Cell | Baseline} run */
function commandsOf(run) {
  return `${run.build ?? ""}\0${run.command}`;
}
