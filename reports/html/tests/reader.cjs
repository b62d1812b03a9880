// What a reader does with the page, and sees on it.

/* global addEventListener, axe, document, history, innerHeight, innerWidth, location */
const path = require("node:path");
const axeSource = require("axe-core").source;

function readerOf({ page, open }, folder) {
  const texts = (selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const travel = (steps) => page.evaluate((by) => new Promise((done) => {
    addEventListener("popstate", () => done(), { once: true });
    history.go(by);
  }), steps);
  return {
    page,
    texts,
    press,
    open: (name, hash) => open(path.join(folder, `${name}.html`), hash),
    text: async (selector) => (await texts(selector)).join("\n"),
    count: async (selector) => (await texts(selector)).length,
    address: async () => Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.hash.slice(1)))),
    back: () => travel(-1),
    forward: () => travel(1),
    top: (selector) => page.$eval(selector, (found) => Math.round(found.getBoundingClientRect().top)),

    async filter(words) {
      await press("/");
      await page.keyboard.type(words);
      await press("Enter");
    },

    /** With the mouse, on the first whose text opens so. */
    async click(selector, opening = "") {
      const index = (await texts(selector)).findIndex((text) => text.startsWith(opening));
      if (index < 0) throw new Error(`no ${selector} opens with "${opening}"`);
      await (await page.$$(selector))[index].click();
    },

    /** Its middle is on the screen, and nothing covers it. */
    sees: (selector) => page.$eval(selector, (found) => {
      const box = found.getBoundingClientRect();
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
      return x >= 0 && x < innerWidth && y >= 0 && y < innerHeight && found.contains(document.elementFromPoint(x, y));
    }),

    async seriousViolations() {
      if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axeSource);
      return page.evaluate(async () => (await axe.run({ preload: false, resultTypes: ["violations"] })).violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.target} ${node.failureSummary}`)));
    },
  };
}

module.exports = { readerOf };
