// Usage: node in_browser.cjs CHROMIUM FOLDER. Uses the pages that page_test.cpp wrote there, as a reader would.

/* global document, getComputedStyle */
const assert = require("node:assert/strict");
const path = require("node:path");
const { launch, newTab } = require("./browser.cjs");

const texts = (page, selector) => page.locator(selector).allTextContents();
const text = async (page, selector) => (await texts(page, selector)).join("\n");
const elements = (page) => page.locator("*").count();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function filter(page, words) {
  await press(page, "/");
  await page.keyboard.insertText(words);
  await press(page, "Enter");
}

const pages = {
  async run(page) {
    assert.equal(await text(page, "h1"), "1 cell needs action");
    assert.deepEqual(await texts(page, ".row .name"), ["harmless"]);
    assert.match(await text(page, ".detail"), /control-file: .*Guardadmits up to 10Whyqueues overflow.*reproof run/s);
    assert.deepEqual(await texts(page, ".line .number"), ["2", "3", "4", "5", "6", ""]);
    assert.equal(await text(page, ".line:nth-child(3) .text"), "  return 0");
    assert.deepEqual(await texts(page, ".line mark"), ["1", "2"]);
    assert.deepEqual(await texts(page, ".frame .what"), ["SET unused-1", "SET unused-2"]);

    await press(page, "f", "j");
    assert.equal(await text(page, ".detail h2"), "breaks");
    assert.deepEqual(await texts(page, ".reds li"), ["limit"]);
    assert.deepEqual(await texts(page, ".lane-name .muted"), ["1 frame", "1 frame"]);
    await filter(page, "SURVIVED rules.sh");
    assert.deepEqual(await texts(page, ".row .name"), ["harmless"]);
    await filter(page, "no such thing");
    assert.match(await text(page, ".detail"), /Nothing here matches/);

    await press(page, "Escape", "3");
    assert.deepEqual(await texts(page, ".never-red li"), ["small", "limit zero"]);
    assert.equal(await text(page, ".sheet .callout"), "");
    await press(page, "2");
    assert.deepEqual(await texts(page, "tbody th"), ["small", "limit", "limit zero"]);
    const marks = await page.locator("tbody tr:nth-child(2) .mark").evaluateAll((all) => all.map((mark) => mark.className));
    assert.deepEqual(marks, ["mark named", "mark missed"]);
    await page.locator("thead button").first().press("Enter");
    assert.equal(await text(page, ".detail h2"), "breaks");
    await page.locator(".permalink").press("Enter");
    await page.reload();
    assert.equal(await text(page, ".detail h2"), "breaks");

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await press(page, "t");
    assert.notEqual(await background(), light);
    await press(page, "t");
    assert.equal(await background(), light);
  },

  async gate(page) {
    assert.equal(await text(page, "h1"), "Incomplete. The deadline cut the run");
    assert.deepEqual(await texts(page, ".row .badge:last-child"), ["INCOMPLETE", "RED BASELINE", "FAULT", "REMOVED", "SURVIVED"]);
    await press(page, "End");
    assert.match(await text(page, ".detail"), /freshnew.*At base: it was KILLED.*During stall on broker, upstream: PUB a 1 → 2/s);
    assert.equal(await text(page, "option:checked"), "broker: during stall (1 → 2)");
    assert.deepEqual(await texts(page, ".frame .when"), ["1 ms", "1 ms", "2 ms"]);
    assert.deepEqual(await page.locator(".tick").evaluateAll((ticks) => ticks.map((tick) => tick.style.left)), ["25%", "25%", "50%"]);
    await page.locator("select").selectOption({ index: 0 });
    assert.deepEqual(await texts(page, ".lane-name .muted"), ["2 frames", "at least 3 frames"]);
    await page.getByRole("button", { name: "Inherited" }).click();
    assert.deepEqual(await texts(page, ".row .name"), ["old"]);
  },

  async hostile(page) {
    const shown = "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)>\\x00\ufffd\\x1b[31m\\u202e{{script}}&lt;";
    assert.match(await text(page, "h1"), /^The gate fails: 1 fault in the fixtures/);
    await press(page, "End");
    assert.equal(await text(page, ".detail h2"), shown);
    assert.equal(await text(page, ".line:first-child .text"), shown);
    for (const key of ["k", "k", "k", "2", "3", "4"]) {
      await press(page, key);
      assert.ok((await text(page, "#view")).includes(shown), `after ${key}`);
      assert.equal(await page.locator("img, #view script").count(), 0);
    }
    await page.setViewportSize({ width: 360, height: 700 });
    for (const key of ["1", "End", "2", "3", "4"]) {
      await press(page, key);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, `after ${key}`);
    }
    await page.setViewportSize({ width: 1280, height: 800 });
  },

  async large(page) {
    assert.equal(await text(page, "h1"), "1,000 mutants need action");
    await press(page, "f", "End");
    assert.equal(await text(page, ".row[aria-selected=true] .name"), "mutant 9999");
    assert.ok((await elements(page)) < 500);
    await press(page, "2", "l");
    assert.match(await text(page, ".pager"), /mutants 31–60 of 10,000/);
    assert.ok((await elements(page)) < 3000);
    await press(page, "3");
    assert.match(await text(page, ".sheet"), /only a lower bound.*550 of 1,000 checks never red/s);
    assert.ok((await elements(page)) < 500);
    await press(page, "1");
    await filter(page, "mutant 1234");
    assert.deepEqual(await texts(page, ".row .name"), ["mutant 1234"]);
  },

  async empty(page) {
    assert.equal(await text(page, "h1"), "Nothing was graded");
    await press(page, "j", "c", "2", "l", "3", "4");
  },
};

async function main(chromium, folder) {
  const browser = await launch(chromium);
  try {
    const { page, trouble, open } = await newTab(browser);
    for (const [name, use] of Object.entries(pages)) {
      await open(path.join(folder, `${name}.html`));
      try {
        await use(page);
      } finally {
        assert.deepEqual(trouble, [], name);
      }
    }
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
