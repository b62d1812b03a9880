// The list of cells, its groups, and the selected one in full.

/** @import { View } from "./types.js" */
/** @import { Entry } from "./entries.js" */
/** @import { Model } from "./model.js" */
/** @import { Route, Router } from "./route.js" */
import { standingBadge } from "./cell_detail.js";
import { badge, button, clipped, code, el, fill, having, markPressed, number } from "./dom.js";
import { entriesOf } from "./entries.js";
import { announce, copyButton } from "./feedback.js";
import { Filter } from "./filter.js";
import { LongList } from "./long_list.js";
import { tones } from "./model.js";
import { whenChanged } from "./route.js";

/** @typedef {{key: string, label: string, tone?: string, takes: (entry: Entry) => boolean}} Group */

/** @type {Group} */
const allEntries = { key: "all", label: "All", takes: () => true };

/** "All" is never left out. @param {Entry[]} entries */
function groupsOf(entries) {
  /** @type {Group[]} */
  const groups = [
    { key: "action", label: "Needs action", takes: (entry) => entry.asks === "action" },
    { key: "review", label: "To review", takes: (entry) => entry.asks === "review" },
    allEntries,
    { key: "inherited", label: "Inherited", takes: (entry) => entry.attribution === "inherited" },
    { key: "accepted", label: "Accepted", takes: (entry) => entry.cell?.accepted !== undefined },
  ];
  for (const [verdict, tone] of tones) {
    const key = verdict.toLowerCase();
    groups.push({ key, label: verdict[0] + key.slice(1), tone, takes: (entry) => entry.cell?.verdict === verdict });
  }
  return groups.filter((group) => group === allEntries || entries.some(group.takes));
}

/** @param {Entry} entry */
function rowParts(entry) {
  return [
    el("div", "row-head", el("span", "name", ...entry.title()), badge(entry.tone, entry.label)),
    el("div", "row-foot", el("span", "place", clipped(entry.subtitle, 200)), standingBadge(entry.cell ?? entry)),
  ];
}

/** @param {Model} model @param {Router} router @returns {View} */
export function cellsView(model, router) {
  const entries = entriesOf(model);
  const groups = groupsOf(entries);
  const counts = groups.map(() => el("span", "count"));
  const chips = el("div", "chips", ...groups.map((each, i) =>
    button("chip", () => router.go({ group: each.key }), each.tone && el("i", `dot ${each.tone}`), each.label, counts[i])));
  const list = new LongList("Cells", rowParts, (/** @type {Entry} */ entry, byKey) => router.go({ cell: entry.id }, byKey ? "moving" : ""));
  const detail = having(el("article", "detail"), { tabindex: 0, "aria-label": "Details" });
  let group = groups[0];
  let matching = entries;
  /** @type {Entry | undefined} */
  let current;

  const applyFilter = whenChanged(["q", "path", "function", "suite", "check"], (route) => {
    const filter = new Filter(model, route);
    matching = entries.filter((entry) => entry.isKept(filter));
    groups.forEach((each, i) => fill(counts[i], number(matching.filter(each.takes).length)));
  });

  /** @param {Route} route @param {Entry | undefined} named */
  function chooseGroup(route, named) {
    const fits = (/** @type {Group} */ each) => (named ? each.takes(named) : matching.some(each.takes));
    group = groups.find((each) => each.key === route.group) ?? groups.find(fits) ?? allEntries;
    markPressed(chips, groups.indexOf(group));
    list.setItems(matching.filter(group.takes));
  }

  /** @param {string} unknownId */
  function whyNothing(unknownId) {
    if (unknownId) return [`This report has no ${model.noun} with the id `, code(clipped(unknownId, 80)), ". The link may be from another run."];
    if (entries.length === 0) return [`This run has no ${model.noun}s.`];
    const elsewhere = button("link", () => router.go({ group: allEntries.key }), `Show the ${number(matching.length)} in other groups`);
    return ["Nothing here matches the filter. ", matching.length > 0 && elsewhere];
  }

  /** @param {Entry} entry */
  function showDetail(entry) {
    fill(detail, ...entry.detail());
    detail.firstElementChild?.append(copyButton("link permalink", "Copy link", "the link", () => location.href));
    detail.scrollTop = 0;
    // On a narrow screen the details lie below the list, and the whole page scrolls.
    const { top } = detail.getBoundingClientRect();
    if (current && document.activeElement?.id !== "search" && (top < 0 || top > innerHeight * 0.6)) list.element.scrollIntoView();
  }

  return {
    element: el("div", "cells", el("div", "side", chips, list.element), detail),
    pane: list.element,
    isNarrowed: true,
    show(route) {
      const named = route.cell ? entries.find((entry) => entry.id === route.cell) : undefined;
      applyFilter(route);
      chooseGroup(route, named);
      // The open cell yields when the list is narrowed past it. One that a link names never does.
      const yields = !route.cell || (named && named === current && !list.items.includes(named));
      const entry = yields ? list.items.at(0) : named;
      list.select(entry);
      if (!entry) fill(detail, el("p", "empty", ...whyNothing(yields ? "" : route.cell)));
      else if (entry !== current) showDetail(entry);
      current = entry;
      router.amend({ group: group.key, cell: yields ? entry?.id ?? "" : route.cell });
    },
    press(key) {
      const copy = /** @type {?HTMLElement} */ (detail.querySelector(".copy"));
      if (key === "f") router.go({ group: groups[(groups.indexOf(group) + 1) % groups.length].key });
      else if (key === "c" && copy) copy.click();
      else if (key === "c") announce("There is no command to copy here");
      // In the details, the arrows scroll.
      else return (key.length === 1 || !detail.contains(document.activeElement)) && list.press(key);
      return true;
    },
  };
}
