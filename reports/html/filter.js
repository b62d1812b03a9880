// Which cells and checks an address asks for.

/** @import { Cell } from "./types.js" */
/** @import { Model } from "./model.js" */
/** @import { Route } from "./route.js" */
import { functionOf, placeOf, plainName } from "./model.js";

const shortestId = 6;

/** @type {WeakMap<Cell, string>} */
const searchTexts = new WeakMap();

/** @param {Cell} cell */
function searchTextOf(cell) {
  let text = searchTexts.get(cell);
  if (text === undefined) {
    const names = [plainName(cell), cell.fixture, cell.file, cell.function, cell.operator, cell.note, cell.expectRed];
    text = [...names, cell.verdict, cell.reason, cell.attribution, cell.accepted === undefined ? "" : "accepted"].join("\n");
    searchTexts.set(cell, (text = text.toLowerCase()));
  }
  return text;
}

/** A bare number is taken for no id and no line. @param {Cell} cell @param {string} word */
function cellHolds(cell, word) {
  if (searchTextOf(cell).includes(word)) return true;
  return word.includes(":") ? placeOf(cell).toLowerCase().endsWith(word) : word.length >= shortestId && cell.id.startsWith(word);
}

/** @param {string} text @param {string[]} words */
function holdsAll(text, words) {
  const lowerCase = words.length > 0 ? text.toLowerCase() : "";
  return words.every((word) => lowerCase.includes(word));
}

/** @param {{file: string, function?: ?string}} place @param {Route} route */
export function isInScope(place, { path, function: name }) {
  const isInPath = !path || (path.endsWith("/") ? place.file.startsWith(path) : place.file === path);
  return isInPath && (!name || functionOf(place) === name);
}

export class Filter {
  /** @param {Model} model @param {Route} route */
  constructor(model, route) {
    this.model = model;
    this.route = route;
    this.words = route.q.toLowerCase().split(/\s+/).filter(Boolean);
    this.suite = model.tried.at(Number(route.suite));
    this.isNarrowed = Boolean(route.path || route.function || route.check);
  }

  /** @param {string} text */
  keepsText(text) {
    return holdsAll(text, this.words);
  }

  /** The words that the cell itself lacks must all be in the name of one check. @param {Cell} cell @param {string[]} checks */
  keepsCell(cell, checks = this.model.touched.get(cell) ?? []) {
    const { route, suite } = this;
    if (!isInScope(cell, route) || (route.check && !suite?.redIn.get(route.check)?.has(cell))) return false;
    const lacking = this.words.filter((word) => !cellHolds(cell, word));
    return lacking.length === 0 || checks.some((check) => holdsAll(check, lacking));
  }
}
