// A cell's wire evidence in words, each line tied to its frames on the timeline.

/** @import { Cell, Frame, WireChange } from "./types.js" */
/** @import { Model } from "./model.js" */
/** @import { Scene } from "./timeline.js" */
import { button, code, el, growingList, having, number, section } from "./dom.js";
import { groupedBy } from "./model.js";
import { firstSceneOf, scenesOf, Timeline } from "./timeline.js";

/**
 * A change, and where the timelines show it. `frames` are those that one run has beyond the other.
 * @typedef {{change: WireChange, rules: string[], scene?: Scene, frames: Frame[]}} Lead
 */

const frameNouns = new Map([["PUB", "publish"], ["HPUB", "publish"], ["PUBLISH", "publish"], ["MSG", "message"], ["HMSG", "message"]]);

/** In wire evidence, `*` stands for a word that differs between runs. @param {string} pattern @param {string} text */
function fitsMask(pattern, text) {
  const [wanted, words] = [pattern, text].map((each) => each.split(/([ .:/?&=,'"()])/));
  return wanted.length === words.length && wanted.every((word, i) => word === "*" || word === words[i]);
}

/** @param {WireChange} change @param {Scene[]} scenes @returns {Lead} */
function leadOf(change, scenes) {
  const isCounted = (/** @type {Frame} */ frame) =>
    frame.direction === change.direction && fitsMask(change.verb, frame.verb) && fitsMask(change.subject, frame.subject);
  const windows = scenes.filter((scene) => scene.proxy === change.proxy && scene.rule?.rule === change.rule).map((scene) => {
    const runs = scene.takes.map((take) => (take?.hasGap ? undefined : take?.frames.filter(isCounted)));
    const [fewer, more] = change.mutant > change.baseline ? runs : runs.reverse();
    return { scene, frames: fewer && more ? more.slice(fewer.length) : [] };
  });
  return { change, rules: [change.rule], ...(windows.find(({ frames }) => frames.length > 0) ?? windows.at(0) ?? { frames: [] }) };
}

/**
 * Replies follow from requests, and later differences from the first. Rules that saw the same frames make one lead, under
 * the rule that acted on the traffic.
 * @param {WireChange[]} changes @param {Scene[]} scenes
 */
function leadsOf(changes, scenes) {
  /** @type {((lead: Lead) => number)[]} */
  const keys = [
    ({ change }) => Number(change.direction !== "upstream"),
    ({ frames }) => frames.at(0)?.timeUs ?? Number.MAX_SAFE_INTEGER,
    ({ scene }) => Number(scene?.rule?.action === "count"),
  ];
  const leads = changes.map((change) => leadOf(change, scenes)).sort((a, b) => keys.reduce((sign, key) => sign || key(a) - key(b), 0));
  const alike = groupedBy(leads, (lead) => (lead.frames.length > 0 ? JSON.stringify([lead.change.proxy, lead.change.mutant - lead.change.baseline, lead.frames]) : lead));
  return [...alike.values()].map((same) => ({ ...same[0], rules: same.map(({ change }) => change.rule) }));
}

/** As in "One more publish than without the mutant". @param {WireChange} change */
function differenceInWords({ verb, direction, baseline, mutant }) {
  const count = Math.abs(mutant - baseline);
  const noun = frameNouns.get(verb) ?? `${verb} ${direction === "upstream" ? "request" : "response"}`.trim();
  const nouns = count === 1 ? noun : noun + (noun.endsWith("sh") ? "es" : "s");
  return `${count === 1 ? "One" : number(count)} ${mutant > baseline ? "more" : "fewer"} ${nouns} than without the mutant`;
}

/** @param {Lead} lead */
function leadParts({ change, rules }) {
  const counts = `${number(change.baseline)} → ${number(change.mutant)}`;
  return [
    el("span", "", el("b", "", differenceInWords(change)), ", during ", ...rules.flatMap((rule, i) => [i > 0 && " and ", code(rule)])),
    el("span", "muted", code(`${change.verb} ${change.subject}`.trim()), ` ${change.direction === "upstream" ? "to" : "from"} ${change.proxy}, ${counts}`),
  ];
}

/** @param {Cell} cell @param {Model} model */
export function wireSection(cell, model) {
  const scenes = cell.marks === null ? [] : scenesOf([model.suiteOf(cell)?.baseline.timeline ?? [], cell.timeline ?? []]);
  const leads = leadsOf(cell.wire ?? [], scenes);
  if (scenes.length === 0 && leads.length === 0) return null;
  const timeline = scenes.length > 0 && new Timeline(scenes, (scene) => open(scene, leads.find((lead) => lead.scene === scene)));
  const lines = new Map(leads.map((lead) => {
    const { scene } = lead;
    return [lead, scene ? button("lead", () => open(scene, lead, true), ...leadParts(lead)) : el("div", "lead", ...leadParts(lead))];
  }));

  /** @param {Scene} scene @param {Lead} [lead] */
  function open(scene, lead, reveals = false) {
    if (!timeline) return;
    for (const [each, line] of lines) if (each.scene) having(line, { "aria-pressed": each === lead });
    timeline.show(scene, new Set(lead?.frames));
    if (reveals) timeline.element.scrollIntoView({ block: "nearest" });
  }

  const first = leads.find((lead) => lead.scene);
  if (timeline) open(first?.scene ?? firstSceneOf(scenes), first);
  return section("On the wire",
    leads.length > 0 && el("div", "card", el("p", "card-head muted", "These counts moved steadily, and no check noticed"),
      growingList("ruled", [...lines.values()], (line) => line, 5)),
    timeline && timeline.element,
    timeline && el("p", "muted note", "One run of each. Times, and counts that depend on them, vary between runs."));
}
