// How the run was made: its revision, notices, baselines and fixtures.

/** @import { Baseline, Fixture, SkippedPlace, StaleAcceptance, View } from "./types.js" */
/** @import { Model } from "./model.js" */
import { badge, code, counted, duration, el, facts, fill, growingList, pane, prose, section } from "./dom.js";
import { Filter } from "./filter.js";
import { groupedBy, placeOf } from "./model.js";
import { whenChanged } from "./route.js";

/** @type {[string, string][]} */
const keys = [
  ["1 – 5", "Change the view"],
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

/** A report of an earlier version has only the count. @param {string} reason @param {number} count @param {SkippedPlace[]} places */
function skippedCard(reason, count, places) {
  return el("div", "card", el("div", "card-head", el("span", "", ...prose(reason)), el("span", "muted", counted(count, "place"))),
    places.length > 0 && growingList("places", places, (place) => code(placeOf(place)), 12));
}

/** @param {StaleAcceptance} entry */
function staleCard({ id, file, operator, original, reason, why }) {
  return el("div", "card", el("div", "card-head", code(file), code(id)),
    facts([["Mutant", el("span", "", `${operator} `, code(original))], ["Accepted for", reason], ["Stale", why]]));
}

/** @param {Model} model @returns {View} */
export function runView(model) {
  const { report } = model;
  const { scan, gate, shard } = report;
  const sheet = el("div", "sheet");
  const element = pane("Run", sheet);
  return {
    element,
    pane: element,
    show: whenChanged(["q"], (route) => {
      const filter = new Filter(model, route);
      const places = groupedBy(scan?.skippedPlaces.filter((place) => filter.keepsText(`${placeOf(place)} ${place.reason}`)) ?? [], (place) => place.reason);
      /** @template T @param {string} title @param {T[]} items @param {(item: T) => unknown} textOf @param {(item: T) => HTMLElement} render */
      function listed(title, items, textOf, render) {
        const found = items.filter((item) => filter.keepsText(String(textOf(item))));
        return found.length > 0 && section(title, growingList("plain", found, render, 20));
      }
      fill(sheet,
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
        listed("Notices", report.notices, String, (notice) => el("div", "callout grey", el("p", "", ...prose(notice)))),
        listed("Accepted findings that no longer apply", scan?.staleAcceptances ?? [], Object.values, staleCard),
        listed("Not mutated", Object.entries(scan?.skipped ?? {}), ([reason]) => [reason, places.get(reason)?.map(placeOf)],
          ([reason, count]) => skippedCard(reason, count, places.get(reason) ?? [])),
        listed("Baselines", report.baselines, (baseline) => [baseline.build, baseline.command], baselineCard),
        listed("Fixtures", report.fixtures.filter((fixture) => fixture.path), Object.values, fixtureCard),
        section("Keys", facts(keys)));
    }),
  };
}
