// What the views need to know about a report, worked out once.

/** @import { Baseline, Cell, Report } from "./types.js" */
import { prose } from "./dom.js";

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

/** What each kind of gap says of its guard. */
export const gapMeanings = new Map([
  ["removable", "the whole guard could go"],
  ["operand", "a part of the condition could go"],
  ["boundary", "the boundary could move"],
  ["other", "a change goes unnoticed"],
  ["unreached", "no test comes here"],
  ["fast-path", "probably only a fast path"],
  ["allocation", "a check of an allocation"],
]);

/** What reproof says of a generated mutant quotes its code once, and the code may hold backticks itself. */
export const mutantQuote = /`(.*)`/s;

/** @param {Cell} cell */
export function toneOf(cell) {
  return cell.accepted === undefined ? tones.get(cell.verdict) ?? "grey" : "grey";
}

/** @param {{file: string, line: ?number}} place */
export function placeOf({ file, line }) {
  return line ? `${file}:${line}` : file;
}

/** @param {{function?: ?string}} cell */
export function functionOf(cell) {
  return cell.function ?? "(top level)";
}

/** A generated mutant's name opens with its place, which is shown apart. @param {Cell} cell */
function nameWithoutPlace(cell) {
  const opening = `${placeOf(cell)} `;
  return cell.name.startsWith(opening) ? cell.name.slice(opening.length) : cell.name;
}

/** @param {Cell} cell */
export function plainName(cell) {
  return cell.operator === undefined ? cell.name : nameWithoutPlace(cell).replace(mutantQuote, "$1");
}

/** @param {Cell} cell */
export function richName(cell) {
  return cell.operator === undefined ? [cell.name] : prose(nameWithoutPlace(cell), mutantQuote);
}

/** A gate asks for no action on what base already had, and what was not run has a cause of its own. @param {Cell} cell */
export function needsAction(cell) {
  return cell.finding && cell.attribution !== "inherited" && cell.verdict !== "NOT-RUN";
}

/** @template K, V @param {Map<K, V[]>} lists @param {K} key @param {V} item */
export function addTo(lists, key, item) {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** @template K, V @param {Iterable<V>} items @param {(item: V) => K} keyOf */
export function groupedBy(items, keyOf) {
  /** @type {Map<K, V[]>} */
  const groups = new Map();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** A baseline, the cells that ran with it, and what they did to each check. */
export class Suite {
  /** @param {Baseline} baseline */
  constructor(baseline) {
    this.baseline = baseline;
    /** @type {Cell[]} */
    this.cells = [];
    /** @type {Set<string>} */
    this.passed = new Set();
    /** The cells that turned a check red. @type {Map<string, Set<Cell>>} */
    this.redIn = new Map();
    /** The cells whose `expectRed` names a check. @type {Map<string, Set<Cell>>} */
    this.namedBy = new Map();
  }

  /** The baseline's checks in order, then those that were only ever seen red. */
  get checks() {
    return [...new Set([...this.passed, ...this.redIn.keys()])];
  }

  get neverRed() {
    return [...this.passed].filter((check) => !this.redIn.get(check)?.size);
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
    this.gaps = new Map(report.gaps?.flatMap((gap) => gap.cells.map((id) => [id, gap])));
    /** @type {Map<string, Suite>} */
    this.suites = new Map();
    for (const baseline of report.baselines) {
      const suite = this.suiteOf(baseline) ?? new Suite(baseline);
      for (const check of baseline.checks) suite.passed.add(check);
      this.suites.set(commandsOf(baseline), suite);
    }
    for (const cell of report.cells) if (cell.marks !== null) this.suiteOf(cell)?.cells.push(cell);
    /** The suites that ran with some mutant. */
    this.tried = [...this.suites.values()].filter((suite) => suite.cells.length > 0);
    /** The checks that a cell turned red or names. @type {Map<Cell, string[]>} */
    this.touched = new Map();
    for (const { baseline, name, redIn, namedBy } of report.checkResults) {
      const suite = this.suiteOf(report.baselines[baseline]);
      const [red, naming] = [redIn, namedBy].map((ids) => new Set(ids.flatMap((id) => this.cells.get(id) ?? [])));
      suite?.redIn.set(name, red);
      suite?.namedBy.set(name, naming);
      for (const cell of new Set([...red, ...naming])) addTo(this.touched, cell, name);
    }
  }

  /** @param {Cell | Baseline} run */
  suiteOf(run) {
    return this.suites.get(commandsOf(run));
  }

  /** Where the list holds just the cells that turn a check red. @param {Suite} suite @param {string} check */
  routeToCheck(suite, check) {
    return { view: "cells", group: "all", suite: String(this.tried.indexOf(suite) || ""), check };
  }
}

/** @param {Cell | Baseline} run */
function commandsOf(run) {
  return `${run.build ?? ""}\0${run.command}`;
}
