// The list of cells, its filters, and the selected one in full.

/** @import { Cell, View } from "./types.js" */
/** @import { Entry } from "./entries.js" */
/** @import { Model } from "./model.js" */
import { attributionBadge } from "./cell_detail.js";
import { badge, button, clipped, el, fill, having, markPressed, number } from "./dom.js";
import { entriesOf } from "./entries.js";
import { LongList } from "./long_list.js";
import { holdsAll, tones } from "./model.js";

/** @typedef {{label: string, tone?: string, takes: (entry: Entry) => boolean}} Group */

/** The first is the one to open on, and "All" is never left out. @param {Entry[]} entries @param {Group} all */
function groupsOf(entries, all) {
  /** @type {Group[]} */
  const groups = [
    { label: "Needs action", takes: (entry) => entry.action },
    all,
    { label: "Inherited", takes: (entry) => entry.attribution === "inherited" },
  ];
  for (const [verdict, tone] of tones) {
    groups.push({ label: verdict[0] + verdict.slice(1).toLowerCase(), tone, takes: (entry) => entry.cell?.verdict === verdict });
  }
  return groups.filter((group) => group === all || entries.some(group.takes));
}

/** @param {Entry} entry */
function rowParts(entry) {
  return [
    el("div", "row-head", el("span", "name", clipped(entry.title, 200)), attributionBadge(entry.attribution), badge(entry.tone, entry.label)),
    el("div", "row-foot", clipped(entry.subtitle, 200)),
  ];
}

/** @param {Model} model @param {(cell: Cell) => void} open @returns {View & {reveal: (cell: Cell) => void}} */
export function cellsView(model, open) {
  const entries = entriesOf(model, open);
  const all = { label: "All", takes: () => true };
  const groups = groupsOf(entries, all);
  const counts = groups.map(() => el("span", "count"));
  let group = groups[0];
  let matching = entries;
  /** @type {Entry | undefined} */
  let current;

  const detail = having(el("article", "detail"), { tabindex: 0, "aria-label": "Details" });
  const list = new LongList("Cells", rowParts, (/** @type {Entry | undefined} */ entry) => {
    if (entry && entry === current) return;
    current = entry;
    const elsewhere = matching.length > 0 && button("link", () => choose(all), `Show the ${number(matching.length)} in other groups`);
    const nothing = entries.length > 0 ? "Nothing here matches the filter. " : `This run has no ${model.noun}s.`;
    fill(detail, ...(entry ? entry.detail() : [el("p", "empty", nothing, elsewhere)]));
    detail.scrollTop = 0;
    const link = entry?.cell && having(el("a", "link permalink", "Link"), { href: `#${encodeURIComponent(entry.cell.id)}` });
    if (link) detail.firstElementChild?.append(link);
  });
  const chips = el("div", "chips", ...groups.map((each, i) =>
    button("chip", () => choose(each), each.tone && el("i", `dot ${each.tone}`), each.label, counts[i])));

  /** @param {Group} chosen @param {Entry} [wanted] */
  function choose(chosen, wanted) {
    group = chosen;
    markPressed(chips, groups.indexOf(group));
    list.setItems(matching.filter(group.takes), wanted);
  }

  return {
    element: el("div", "cells", el("aside", "", chips, list.element), detail),
    show(words) {
      matching = words.length > 0 ? entries.filter((entry) => holdsAll(entry.searchText(), words)) : entries;
      groups.forEach((each, i) => fill(counts[i], number(matching.filter(each.takes).length)));
      choose(group, current);
    },
    reveal(cell) {
      const entry = entries.find((each) => each.cell === cell);
      choose(entry && group.takes(entry) ? group : all, entry);
      list.element.focus({ preventScroll: true });
    },
    press(key) {
      if (key === "f") choose(groups[(groups.indexOf(group) + 1) % groups.length]);
      else if (key === "c") /** @type {?HTMLElement} */ (detail.querySelector(".copy"))?.click();
      // In the details, the arrows scroll.
      else return (key.length === 1 || !detail.contains(document.activeElement)) && list.press(key);
      return true;
    },
  };
}
