// How the run was made: its revision, notices, baselines and fixtures.

/** @import { Baseline, Fixture, View } from "./types.js" */
/** @import { Model } from "./model.js" */
import { badge, code, counted, duration, el, facts, fill, growingList, section } from "./dom.js";
import { holdsAll } from "./model.js";

/** @type {[string, string][]} */
const keys = [
  ["1 – 4", "Change the view"],
  ["/", "Filter; Enter keeps the filter, and Esc clears it"],
  ["j  k  ↓  ↑", "Next and previous cell; also PgDn, PgUp, Home and End"],
  ["f", "Next group of cells"],
  ["c", "Copy the line that runs the cell again"],
  ["h  l  k  j", "Turn the matrix's pages"],
  ["t", "Light or dark"],
];

/** @param {Baseline} baseline */
function baselineCard({ build, command, failure, marks, durationMs, log }) {
  return el("div", "card", el("div", "card-head", code(command), failure ? badge("red", "RED") : badge("green", "GREEN")),
    facts([["Failure", failure], ["Build", code(build)], ["Result", `${counted(marks, "mark")} in ${duration(durationMs)}`], ["Log", code(log)]]));
}

/** @param {Fixture} fixture */
function fixtureCard({ path, guard, why }) {
  return el("div", "card", el("div", "card-head", code(path)), (guard || why) && facts([["Guard", guard], ["Why", why]]));
}

/** @param {Model} model @returns {View} */
export function runView({ report }) {
  const { scan, gate, shard } = report;
  const element = el("div", "sheet");
  return {
    element,
    show(words) {
      /** @template T @param {string} title @param {T[]} items @param {(item: T) => unknown} textOf @param {(item: T) => HTMLElement} render */
      function listed(title, items, textOf, render) {
        const found = items.filter((item) => holdsAll(String(textOf(item)).toLowerCase(), words));
        return found.length > 0 && section(title, growingList("plain", found, render, 20));
      }
      fill(element,
        el("h2", "", "About this run"),
        facts([
          ["Exit code", String(report.exitCode)],
          ["Revision", code(report.revision)],
          ["Uncommitted", code(report.uncommitted)],
          ["Suite from", code(report.suiteRevision)],
          ["Base", code(gate?.base)],
          ["Head", code(gate?.head)],
          ["Shard", shard && `${shard.index}/${shard.count}`],
          ["Strategy", scan?.strategy],
          ["Least score", typeof scan?.minScore === "number" && `${scan.minScore}%`],
          ["Isolation", report.isolation],
          ["Time", `${duration(report.durationMs)} with ${counted(report.jobs, "job")}`],
        ]),
        listed("Notices", report.notices, String, (notice) => el("div", "callout grey", el("p", "", notice))),
        listed("Not mutated", Object.entries(scan?.skipped ?? {}), String, ([reason, places]) => el("span", "", `${counted(places, "place")}: ${reason}`)),
        listed("Baselines", report.baselines, (baseline) => [baseline.build, baseline.command], baselineCard),
        listed("Fixtures", report.fixtures.filter((fixture) => fixture.path), Object.values, fixtureCard),
        section("Keys", facts(keys)));
    },
  };
}
