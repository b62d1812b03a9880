// Builds elements. All text of the report enters the page through `el`, as text nodes.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** Control characters, and those that reorder the text around them. */
const invisible = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

/** @param {string} text */
export function visible(text) {
  return text.replace(invisible, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** @param {Child[]} children */
function nodesOf(children) {
  return children.flatMap((child) => {
    if (child === false || child === null || child === undefined || child === "") return [];
    return child instanceof Node ? child : document.createTextNode(visible(String(child)));
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function el(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...nodesOf(children));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | boolean>} attributes
 */
export function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, visible(String(value)));
  return element;
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
export function button(classes, action, ...children) {
  const element = having(el("button", classes, ...children), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

/** Marks the one button of a group that is in force. @param {Element} group @param {number} index */
export function markPressed(group, index) {
  [...group.children].forEach((child, i) => having(child, { "aria-pressed": i === index }));
}

/** @param {string} label @param {string[]} options @param {(index: number) => void} choose */
export function chooser(label, options, choose) {
  const select = having(el("select", ""), { "aria-label": label });
  for (const option of options) select.append(el("option", "", clipped(option, 120)));
  select.addEventListener("change", () => choose(select.selectedIndex));
  return select;
}

/** @param {string} tone @param {string} text */
export function badge(tone, text) {
  return el("span", `badge ${tone}`, text);
}

/** @param {string} title @param {Child[]} children */
export function section(title, ...children) {
  return el("section", "", el("h3", "", title), ...children);
}

/** What scrolls needs the focus for the keys to scroll it. @param {string} classes @param {string} label @param {Child} content */
function focusable(classes, label, content) {
  return having(el("div", classes, content), { tabindex: 0, role: "group", "aria-label": label });
}

/** A whole view that scrolls. @param {string} label @param {Child} content */
export function pane(label, content) {
  return focusable("pane", label, content);
}

/** A card for what may be too large for it. @param {string} label @param {Child} [content] */
export function scroller(label, content) {
  return focusable("card scroller", label, content);
}

/** Leaves out the labels that have no value. @param {[string, Child][]} pairs */
export function facts(pairs) {
  const rows = pairs.flatMap(([label, value]) => (value ? [el("dt", "", label), el("dd", "", value)] : []));
  return el("dl", "facts", ...rows);
}

/** @param {?string | undefined} text */
export function code(text) {
  return text ? el("code", "", text) : null;
}

/** One of reproof's own sentences, which quote code in backticks. @param {string} text */
export function prose(text, quote = /`([^`]+)`/) {
  return text.split(quote).map((part, i) => (i % 2 === 1 ? code(part) : part));
}

/**
 * Adds the first items to `parent`, and returns the button that adds more.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => Node} render
 * @param {number} step
 */
export function growing(parent, items, render, step) {
  let shown = 0;
  const more = button("more", () => grow(Math.max(step, 50)));
  const grow = (/** @type {number} */ count) => {
    parent.append(...items.slice(shown, (shown += count)).map(render));
    fill(more, `Show more (${number(items.length - shown)} left)`);
    if (shown >= items.length) more.remove();
  };
  grow(step);
  return shown < items.length && more;
}

/**
 * A list that shows its first items, and more on request.
 * @template T
 * @param {string} classes
 * @param {T[]} items
 * @param {(item: T) => Child} render
 */
export function growingList(classes, items, render, step = 50) {
  const list = el("ul", classes);
  return el("div", "", list, growing(list, items, (item) => el("li", "", render(item)), step));
}

const numbers = new Intl.NumberFormat("en");

/** @param {number} value */
export function number(value) {
  return numbers.format(value);
}

/** Rounded down, so that only a perfect run reads 100%. @param {?number} score */
export function percent(score) {
  return score === null ? "–" : `${Math.floor(score)}%`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text @param {number} limit */
export function clipped(text, limit) {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** @param {number} ms */
export function duration(ms) {
  const size = Math.abs(ms);
  if (size < 1000) return `${Number(ms.toFixed(size < 10 ? 2 : 0))} ms`;
  return size < 120000 ? `${Number((ms / 1000).toFixed(size < 10000 ? 2 : 0))} s` : `${Math.round(ms / 60000)} min`;
}
