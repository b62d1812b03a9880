// The relay's frames on one time axis, the baseline's beside the mutant's.

/** @import { Frame, ProxyTimeline, RuleWindow } from "./types.js" */
import { badge, chooser, counted, duration, el, fill, growingList, having, number } from "./dom.js";

/**
 * One run's side of a scene. Times are shown from `origin`, and frames up to `end`.
 * @typedef {{proxy: ProxyTimeline, origin: number, end: number, frames: Frame[], hasGap: boolean}} Take
 * @typedef {{proxy: string, label: string, rule?: RuleWindow, takes: (Take | undefined)[]}} Scene
 */

const sides = ["Baseline", "Mutant"];
const fateTones = new Map([["held", "amber"], ["delayed", "amber"], ["dropped", "red"], ["closed", "red"], ["duplicated", "purple"]]);

/**
 * Pairs the nth item of a name in one list with the nth of that name in the other.
 * @template T
 * @param {T[][]} lists
 * @param {(item: T) => string} nameOf
 */
function pairedByName(lists, nameOf) {
  /** @type {Map<string, {label: string, first: T, pair: (T | undefined)[]}>} */
  const pairs = new Map();
  lists.forEach((list, side) => {
    /** @type {Map<string, number>} */
    const seen = new Map();
    for (const item of list) {
      const name = nameOf(item);
      const nth = (seen.get(name) ?? 0) + 1;
      seen.set(name, nth);
      const label = nth > 1 ? `${name} #${nth}` : name;
      const entry = pairs.get(`${nth} ${name}`) ?? { label, first: item, pair: [undefined, undefined] };
      entry.pair[side] = item;
      pairs.set(`${nth} ${name}`, entry);
    }
  });
  return [...pairs.values()];
}

/** @param {ProxyTimeline} proxy */
function timesOf({ frames, windows, gapsUs = [] }) {
  const ofFrames = frames.flatMap((frame) => [frame.timeUs, frame.releasedUs ?? frame.timeUs]);
  return [...ofFrames, ...windows.flatMap((rule) => [rule.openedUs, rule.closedUs ?? rule.openedUs]), ...gapsUs];
}

/** A gap lasts until the next frame that was kept. @param {ProxyTimeline} proxy @param {number} start */
function endOfGap(proxy, start) {
  return proxy.frames.find((frame) => frame.timeUs > start)?.timeUs ?? Infinity;
}

/** @param {ProxyTimeline} proxy @param {number} origin @param {number} end @returns {Take} */
function takeOf(proxy, origin, end) {
  const frames = proxy.frames.filter((frame) => frame.timeUs >= origin && frame.timeUs <= end);
  return { proxy, origin, end, frames, hasGap: (proxy.gapsUs ?? []).some((gap) => gap <= end && endOfGap(proxy, gap) > origin) };
}

/** For each proxy, its whole run and then each rule's window. @param {ProxyTimeline[][]} runs @returns {Scene[]} */
export function scenesOf(runs) {
  return pairedByName(runs, (proxy) => proxy.proxy).flatMap(({ label, first, pair: proxies }) => {
    const whole = proxies.map((proxy) => {
      if (!proxy) return undefined;
      const times = timesOf(proxy).sort((a, b) => a - b);
      return takeOf(proxy, times[0] ?? 0, times.at(-1) ?? 0);
    });
    const windows = pairedByName(proxies.map((proxy) => proxy?.windows ?? []), (rule) => rule.rule);
    const during = windows.map((rules) => ({
      proxy: first.proxy,
      label: `${label}: during ${rules.label}`,
      rule: rules.first,
      takes: rules.pair.map((rule, side) => {
        const all = whole[side];
        return rule && all && takeOf(all.proxy, rule.openedUs, rule.closedUs ?? all.end);
      }),
    }));
    return [{ proxy: first.proxy, label: `${label}: whole run`, takes: whole }, ...during];
  });
}

/** @param {Scene} scene */
function differs({ takes: [baseline, mutant] }) {
  return baseline && mutant && !baseline.hasGap && !mutant.hasGap && baseline.frames.length !== mutant.frames.length;
}

/** With no wire evidence to go by: a window in which a rule acted and the runs differ. @param {Scene[]} scenes */
export function firstSceneOf(scenes) {
  const tests = /** @type {((scene: Scene) => unknown)[]} */ ([
    (scene) => scene.rule && scene.rule.action !== "count" && differs(scene),
    (scene) => scene.rule && differs(scene),
    differs,
  ]);
  return tests.map((test) => scenes.find(test)).find(Boolean) ?? scenes[0];
}

/** @param {Frame} frame */
function describeFrame(frame) {
  const held = frame.releasedUs === undefined ? "" : ` for ${duration((frame.releasedUs - frame.timeUs) / 1000)}`;
  const what = `${frame.verb} ${frame.subject}`.trim();
  return `${what}\nconnection ${frame.connection}, ${frame.direction}, ${counted(frame.size, "byte")}, ${frame.fate}${held}`;
}

/** @param {Take} take @param {number} span The axis's length. @param {Set<Frame>} marked @param {string} [ownRule] */
function strip(take, span, marked, ownRule) {
  const share = (/** @type {number} */ time) => Math.min(Math.max((100 * (time - take.origin)) / span, 0), 100);
  const placed = (/** @type {HTMLElement} */ mark, /** @type {number} */ from, to = from) => {
    mark.style.left = `${share(from)}%`;
    if (to > from) mark.style.width = `${share(to) - share(from)}%`;
    return mark;
  };
  const plot = el("div", "plot");
  /** Of windows that overlap, one has a label: the scene's own, or else the earliest. @type {number[][]} */
  const labelled = [];
  for (const { rule, action, openedUs, closedUs } of [...take.proxy.windows].sort((a, b) => Number(b.rule === ownRule) - Number(a.rule === ownRule))) {
    const end = Math.min(closedUs ?? take.end, take.end);
    if (openedUs > take.end || end < take.origin) continue;
    const hasLabel = (action !== "count" || rule === ownRule) && labelled.every(([from, to]) => to <= openedUs || end <= from);
    if (hasLabel) labelled.push([openedUs, end]);
    const band = el("span", action === "count" ? "band counting" : "band", hasLabel && el("b", "", rule));
    plot.append(placed(having(band, { title: `${rule}: ${action}` }), openedUs, end));
  }
  for (const gap of take.proxy.gapsUs ?? []) {
    const end = endOfGap(take.proxy, gap);
    if (gap > take.end || end < take.origin) continue;
    plot.append(placed(having(el("span", "gap"), { title: "Frames were not recorded here" }), gap, end));
  }
  for (const frame of take.frames) {
    const classes = `${frame.direction === "upstream" ? "up" : "down"} ${fateTones.get(frame.fate) ?? "blue"}`;
    if (frame.fate === "held") plot.append(placed(el("span", `wait ${classes}`), frame.timeUs, frame.releasedUs ?? take.end));
    plot.append(placed(having(el("span", `tick ${classes}${marked.has(frame) ? " marked" : ""}`), { title: describeFrame(frame) }), frame.timeUs));
  }
  return plot;
}

/** @param {Take} take @param {Set<Frame>} marked @param {string} word For a marked frame. */
function frameList(take, marked, word) {
  return growingList("frames", take.frames, (frame) => {
    const tone = fateTones.get(frame.fate);
    const row = el("div", marked.has(frame) ? "frame marked" : "frame",
      el("span", "muted when", duration((frame.timeUs - take.origin) / 1000)),
      el("span", "muted", `${frame.direction === "upstream" ? "→" : "←"} #${frame.connection}`),
      el("span", "what", el("b", "", frame.verb), " ", frame.subject),
      marked.has(frame) && badge("solid blue", word),
      tone && badge(tone, frame.fate),
      el("span", "muted size", `${number(frame.size)} B`));
    return having(row, { title: describeFrame(frame) });
  }, Math.max(12, take.frames.findIndex((frame) => marked.has(frame)) + 2));
}

/** @param {Take | undefined} take */
function tallyOf(take) {
  if (!take) return "not recorded";
  return `${take.hasGap ? "at least " : ""}${counted(take.frames.length, "frame")}`;
}

/** @param {Scene} scene @param {Set<Frame>} marked */
function sceneParts({ takes, rule }, marked) {
  const span = Math.max(1, ...takes.map((take) => (take ? take.end - take.origin : 0)));
  const lanes = takes.flatMap((take, side) => [
    el("div", "lane-name", el("b", "", sides[side]), el("span", "muted", tallyOf(take))),
    el("div", "strip", take && strip(take, span, marked, rule?.rule)),
  ]);
  const axis = el("div", "axis", ...[0, 1, 2, 3, 4].map((quarter) => el("span", "", duration((span * quarter) / 4000))));
  const lists = takes.map((take, side) => el("div", "", el("h4", "", sides[side]), take && frameList(take, marked, side === 0 ? "missing with the mutant" : "extra")));
  return [el("div", "lanes", ...lanes, el("span", ""), axis), el("div", "beside", ...lists)];
}

export class Timeline {
  /** @param {Scene[]} scenes @param {(scene: Scene) => void} onChoose */
  constructor(scenes, onChoose) {
    const labels = scenes.map((scene) => scene.label + (differs(scene) ? ` (${scene.takes.map((take) => take?.frames.length).join(" → ")})` : ""));
    const legend = el("span", "legend", "Above the line: to the server",
      ...[["blue", "passed"], ["amber", "held or delayed"], ["red", "dropped or closed"], ["purple", "duplicated"]]
        .map(([tone, text]) => el("span", "", el("i", `dot ${tone}`), text)));
    this.scenes = scenes;
    this.chooser = chooser("Proxy and window", labels, (index) => onChoose(scenes[index]));
    this.body = el("div", "");
    this.element = el("div", "card timeline", el("div", "card-head", this.chooser, legend), this.body);
  }

  /** @param {Scene} scene @param {Set<Frame>} marked */
  show(scene, marked) {
    this.chooser.selectedIndex = this.scenes.indexOf(scene);
    fill(this.body, ...sceneParts(scene, marked));
  }
}
