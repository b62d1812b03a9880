// Tells the reader what a key or a button did.

import { button, byId, el, fill } from "./dom.js";

let toastTimer = 0;

/** @param {string} text */
export function announce(text) {
  fill(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 4000);
}

/** A page that is served over plain HTTP has no clipboard API. @param {string} text */
function copyBySelection(text) {
  const holder = document.body.appendChild(el("pre", "unseen", text));
  getSelection()?.selectAllChildren(holder);
  const isCopied = document.execCommand("copy");
  holder.remove();
  return isCopied;
}

/** @param {string} classes @param {string} label @param {string} what @param {() => string} textOf */
export function copyButton(classes, label, what, textOf) {
  return button(classes, async () => {
    const text = textOf();
    const isCopied = (await navigator.clipboard?.writeText(text).then(() => true, () => false)) || copyBySelection(text);
    announce(isCopied ? `Copied ${what}` : `The browser refused to copy ${what}. Select it, and copy it by hand`);
  }, label);
}
