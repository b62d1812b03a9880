// The order of requests that a search found, with a lane for each client.

/** @import { Cell } from "./types.js" */
import { code, el, having, scroller, section } from "./dom.js";

/** As relay/explore/departures.cpp writes it. The last line may only count the rest. @param {string} line */
function stepOf(line) {
  const [, client = "", request = line, change = ""] = /^client (\d+) {2}(.*?)(?: {6,}(\S.*))?$/s.exec(line) ?? [];
  return { client, request, change };
}

/** @param {string[]} lines */
function laneTable(lines) {
  const steps = lines.map(stepOf);
  const clients = [...new Set(steps.flatMap((step) => step.client || []))].sort((a, b) => Number(a) - Number(b));
  const rows = steps.map(({ client, request, change }, i) => {
    const step = el("div", change ? "step amber" : "step blue", code(request), change && el("p", "", change));
    const lanes = client ? clients.map((lane) => el("td", "", lane === client && step)) : [having(el("td", "muted", request), { colspan: clients.length })];
    return el("tr", "", having(el("th", "", client && i + 1), { scope: "row" }), ...lanes);
  });
  const heads = ["Step", ...clients.map((client) => `Client ${client}`)].map((text) => having(el("th", "", text), { scope: "col" }));
  return el("table", "order", el("thead", "", el("tr", "", ...heads)), el("tbody", "", ...rows));
}

/** @param {Cell} cell */
export function scheduleSection({ id, steps, schedule }) {
  if (!steps) return null;
  const file = `data:application/json,${encodeURIComponent(JSON.stringify(schedule ?? null, null, 2))}`;
  const save = having(el("a", "link", "Save the schedule"), { href: file, download: `${id}.schedule.json` });
  return section("The order that fails", scroller("The order that fails", laneTable(steps)),
    schedule && el("p", "muted note", save, " to run it with ", code("reproof explore --replay"), "."));
}
