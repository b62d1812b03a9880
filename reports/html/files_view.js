// A scan by folder, file and function, the worst first.

/** @import { Cell, Gap, View } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */
/** @import { Route } from "./route.js" */
import { clipped, counted, el, fill, growing, growingList, having, number, pane, percent, section } from "./dom.js";
import { Filter, isInScope } from "./filter.js";
import { functionOf, gapMeanings, groupedBy, placeOf } from "./model.js";
import { link, whenChanged } from "./route.js";
import { sourceCard } from "./source.js";
import { verdictBar } from "./summary.js";

/** @typedef {ReturnType<typeof partOf>} Part */

/** `survived` and `unreached` leave out what is accepted, and the score does not. @param {string} path @param {string} name A function's, or empty. @param {Cell[]} cells */
function partOf(path, name, cells) {
  /** @type {Record<string, number>} */
  const counts = { KILLED: 0, SURVIVED: 0, UNREACHED: 0 };
  let [survived, unreached] = [0, 0];
  for (const { verdict, finding } of cells) {
    counts[verdict] = (counts[verdict] ?? 0) + 1;
    if (finding && verdict === "SURVIVED") ++survived;
    if (finding && verdict === "UNREACHED") ++unreached;
  }
  const graded = counts.KILLED + counts.SURVIVED + counts.UNREACHED;
  return { path, name, counts, survived, unreached, score: graded > 0 ? (100 * counts.KILLED) / graded : null };
}

/** The columns that rank, in the order in which they settle ties. @type {{key: string, label: string, badness: (part: Part) => number}[]} */
const rankings = [
  { key: "", label: "Survived", badness: (part) => part.survived },
  { key: "unreached", label: "Unreached", badness: (part) => part.unreached },
  { key: "score", label: "Score", badness: (part) => -(part.score ?? 101) },
];

/** @param {Part} part @param {Route} route */
function partRow({ path, name, counts, survived, unreached, score }, route) {
  const folder = route.path.endsWith("/") ? route.path : "";
  const label = link("", { view: "files", path, function: name, sort: route.sort },
    el("code", "", clipped(name || path.slice(folder.length), 200)), name && path !== route.path && el("span", "muted", path));
  const figure = (/** @type {number} */ count, /** @type {string} */ tone) => el("td", count > 0 ? `figure ${tone}` : "muted", number(count));
  return having(el("tr", "", having(el("th", "", label), { scope: "row" }), figure(survived, "red"), figure(unreached, "orange"),
    el("td", "", el("div", "rate", verdictBar(counts), el("span", "", percent(score))))), { "aria-current": name !== "" && name === route.function });
}

/** @param {string} title @param {string} noun @param {Part[]} parts @param {Route} route */
function rankingSection(title, noun, parts, route) {
  if (parts.length === 0) return null;
  const chosen = rankings.find(({ key }) => key === route.sort) ?? rankings[0];
  const order = [chosen, ...rankings];
  parts.sort((a, b) => order.reduce((sign, { badness }) => sign || badness(b) - badness(a), 0));
  const heads = rankings.map((ranking) => having(el("th", "", link("", { ...route, sort: ranking.key }, ranking.label)),
    { scope: "col", "aria-sort": ranking !== chosen ? "none" : ranking.key === "score" ? "ascending" : "descending" }));
  const rows = el("tbody", "");
  const table = el("table", `ranking ${noun}s`, el("thead", "", el("tr", "", having(el("th", "", counted(parts.length, noun)), { scope: "col" }), ...heads)), rows);
  return section(title, el("div", "card", table, growing(rows, parts, (part) => partRow(part, route), 12)));
}

/** The folders just below the one that holds all of these files. @param {Map<string, Cell[]>} files */
function folderParts(files) {
  const paths = [...files.keys()];
  const nextFolder = (/** @type {string} */ path, /** @type {string} */ top) => path.slice(0, path.indexOf("/", top.length) + 1);
  let top = "";
  for (let next; (next = nextFolder(paths[0] ?? "", top)) && paths.every((path) => path.startsWith(next)); ) top = next;
  return [...groupedBy(paths, (path) => nextFolder(path, top))]
    .flatMap(([folder, inside]) => (folder ? partOf(folder, "", inside.flatMap((path) => files.get(path) ?? [])) : []));
}

/** @param {Gap} gap @param {Route} route */
function gapRow(gap, route) {
  return link("gap-row", { view: "cells", path: route.path, function: route.function, cell: gap.cells[0] },
    el("span", "muted rank", number(gap.rank)),
    el("span", "", el("code", "", clipped(gap.condition, 160)), el("span", "muted", `${placeOf(gap)}  ·  ${gapMeanings.get(gap.kind)}`)));
}

/** @param {Route} route */
function breadcrumbs({ path, function: name, sort }) {
  /** @type {Child[]} */
  const steps = [link("link", { view: "files", sort }, "All files")];
  for (const { 0: part, index } of path.matchAll(/[^/]+\/?/g)) {
    steps.push(el("span", "muted", " / "), link("link", { view: "files", path: path.slice(0, index + part.length), sort }, part.replace("/", "")));
  }
  return el("h2", "crumbs", ...steps, name && el("span", "muted", " / "), name);
}

/** @param {Model} model @param {Route} route */
function overviewParts(model, route) {
  const { cells, gaps = [] } = model.report;
  const filter = new Filter(model, route);
  const files = groupedBy(cells.filter((cell) => isInScope(cell, { ...route, function: "" })), (cell) => cell.file);
  const own = [...files.values()].flat().filter((cell) => isInScope(cell, route));
  if (own.length === 0) return [breadcrumbs(route), el("p", "empty", "This report has no mutant here.")];

  const kept = (/** @type {Part[]} */ parts) => parts.filter((part) => filter.keepsText(`${part.path} ${part.name}`));
  const functions = rankingSection("Functions", "function",
    kept([...files].flatMap(([file, inside]) => [...groupedBy(inside, functionOf)].map(([name, of]) => partOf(file, name, of)))), route);
  const likeliest = gaps.filter((gap) => isInScope(gap, route) && filter.keepsText(`${gap.file} ${functionOf(gap)} ${gap.condition}`));
  const leads = likeliest.length > 0 && section("Likeliest gaps", el("div", "card", growingList("ruled", likeliest, (gap) => gapRow(gap, route), 5)));
  const head = el("div", "controls spread", breadcrumbs(route),
    link("link", { view: "cells", path: route.path, function: route.function, group: "all" }, `List ${counted(own.length, "mutant")}`));
  if (files.has(route.path)) {
    return [head, el("div", "columns beside-source", el("div", "", functions, leads), section("Source", sourceCard(model, route, own)))];
  }
  const places = [
    rankingSection("Folders", "folder", kept(folderParts(files)), route),
    rankingSection("Files", "file", kept([...files].map(([file, inside]) => partOf(file, "", inside))), route),
  ];
  if (!functions && !leads) return [head, el("p", "empty", "Nothing here matches the filter.")];
  return [head, el("div", "columns", el("div", "", ...places, leads), el("div", "", functions))];
}

/** @param {Model} model @returns {View} */
export function filesView(model) {
  const sheet = el("div", "sheet broad");
  const element = pane("Files", sheet);
  const draw = whenChanged(["q", "path", "function", "sort"], (route) => fill(sheet, ...overviewParts(model, route)));
  const rewind = whenChanged(["path", "function"], () => [element, window].forEach((scrolled) => scrolled.scrollTo(0, 0)));
  return {
    element,
    pane: element,
    show(route) {
      rewind(route);
      draw(route);
    },
  };
}
