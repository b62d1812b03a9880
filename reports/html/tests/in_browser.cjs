// Usage: node in_browser.cjs chrome|firefox PROGRAM FOLDER. Uses the pages that page_test.cpp wrote there, as a reader would.

/* global document, getComputedStyle, getSelection, scrollTo, scrollY */
const assert = require("node:assert/strict");
const { after, before, describe, it } = require("node:test");
const { desktop, launch, newTab, phone } = require("./browser.cjs");
const { readerOf } = require("./reader.cjs");

const [kind, program, folder] = process.argv.slice(2);
const rows = ".row .name";
const title = ".detail h2";

const uses = {
  async "a survivor and a kill can be read in full"({ open, text, texts, press, filter }) {
    await open("run");
    assert.equal(await text("h1"), "1 cell needs action");
    assert.deepEqual(await texts(rows), ["harmless"]);
    assert.match(await text(".detail"), /control-file: .*Guardadmits up to 10Whyqueues overflow.*reproof run/s);
    assert.deepEqual(await texts(".line .number"), ["2", "3", "4", "5", "6", ""]);
    assert.equal(await text(".line:nth-child(3) .text"), "  return 0");
    assert.deepEqual(await texts(".line mark"), ["1", "2"]);
    assert.deepEqual(await texts(".frame .what"), ["SET unused-1", "SET unused-2"]);
    await press("f", "j");
    assert.equal(await text(title), "breaks");
    assert.deepEqual(await texts(".reds .message"), ["admitted 11"]);
    assert.deepEqual(await texts(".lane-name .muted"), ["1 frame", "1 frame"]);
    await filter("SURVIVED rules.sh");
    assert.deepEqual(await texts(rows), ["harmless"]);
    await filter("no such thing");
    assert.match(await text(".detail"), /Nothing here matches/);
  },

  async "a scan opens on its worst places, and narrows to a marked source"({ open, text, texts, click, back, count }) {
    await open("scan");
    assert.deepEqual(await texts(".folders tbody tr"), ["src/2222%", "lib/030%"]);
    assert.deepEqual(await texts(".files tbody code"), ["src/worst.c", "lib/idle.c", "src/fine.c"]);
    assert.deepEqual(await texts(".functions tbody code"), ["admit", "idle", "spare", "known"]);
    assert.deepEqual(await texts(".gap-row code"), ["n > 40", "n > 30", "n > 1", "n > 2", "n > 3"]);
    await click(".files thead a", "Unreached");
    assert.equal((await texts(".files tbody code"))[0], "lib/idle.c");
    await click(".folders tbody a", "src/");
    assert.deepEqual(await texts(".files tbody code"), ["worst.c", "fine.c"]);
    await click(".files tbody a", "worst.c");
    assert.deepEqual(await texts(".mutated .number"), ["30", "40", "150", "160"]);
    assert.deepEqual(await texts(".mutated[open] .text"), ["if (n > 30) return;", "if (n > 40) return;"]);
    assert.equal(await text(".unmutated"), "Not mutated: inside a macro");
    const lines = await count(".line");
    await click(".fold", "⋯Show 24 lines");
    assert.equal(await count(".line"), lines + 23);
    await click(".functions tbody a", "admit");
    assert.deepEqual(await texts(".mutated .number"), ["30", "40"]);
    await click(".mutant", "SURVIVED");
    assert.equal(await text(title), "gt_to_ge n > 30");
    assert.equal(await text(`${title} code`), "n > 30");
    assert.deepEqual(await texts(rows), ["never_fire n > 40", "gt_to_ge n > 30"]);
    assert.match(await text(".detail"), /Rank2 of 7: the boundary could move/);
    await back();
    assert.equal(await text(".crumbs"), "All files / src / worst.c / admit");
    await open("scan", "#view=files&path=gone.c");
    assert.match(await text("#view"), /no mutant here/);
  },

  async "view, filter and cell live in the address and the history"({ page, open, text, texts, press, filter, click, back, forward, address }) {
    await open("run");
    const start = await address();
    await click(".facts a", "breaks");
    assert.equal(await text(title), "breaks");
    const breaks = (await address()).cell;
    await back();
    assert.deepEqual([await text(title), await address()], ["harmless", start]);

    await press("2");
    await click(".matrix thead a", "breaks");
    assert.equal(await text(title), "breaks");
    await press("k");
    assert.equal((await address()).cell, start.cell);
    await back();
    await back();
    assert.equal(await text("[aria-current=page]"), "Matrix");
    await forward();
    await filter("harm");
    await click(".permalink");
    assert.deepEqual(await address(), { view: "cells", q: "harm", group: "all", cell: start.cell });
    await page.reload();
    assert.deepEqual([await texts(rows), await page.$eval("#search", (box) => box.value)], [["harmless"], "harm"]);
    await back();
    assert.deepEqual([await text(title), await texts(rows)], ["breaks", ["harmless", "breaks"]]);

    await open("run", `#${breaks}`);
    assert.equal(await text(title), "breaks");
    await open("run", `#q=harm&cell=${breaks}`);
    assert.equal(await text(title), "breaks");
    await open("run", "#0123456789ab");
    assert.match(await text(".detail"), /^This report has no cell with the id 0123456789ab/);
    assert.deepEqual([await texts("[aria-selected=true]"), (await address()).cell], [[], "0123456789ab"]);
  },

  async "Never red lists no check that went red, and says what did not run"({ open, text, texts }) {
    await open("run", "#view=never-red");
    assert.deepEqual(await texts(".never-red li"), ["small", "limit zero"]);
    assert.equal(await text(".sheet .callout"), "");
    await open("only", "#view=never-red");
    assert.match(await text(".sheet"), /chose only 1 of 3 cells.*2 of 4 checks never red under 1 cell/s);
  },

  async "the matrix keeps its headers, and a check gives exactly its cells"({ page, open, text, texts, press, filter, click, back, sees, count }) {
    await open("run", "#view=matrix");
    assert.deepEqual(await texts("tbody th"), ["bound holds (port 4711)", "small", "limit", "limit zero"]);
    assert.deepEqual(await page.$$eval("tbody .mark", (all) => all.map((mark) => mark.className)), ["mark other", "mark named", "mark missed"]);
    await click("a:has(> .mark.missed)");
    assert.equal(await text(title), "harmless");

    await open("large", "#view=matrix");
    await filter("check 44");
    assert.deepEqual((await texts("tbody th")).filter((name) => !name.includes("44")), []);
    await click("tbody th a", "check 44");
    assert.equal(await text(".chip[aria-pressed=true]"), "All20");
    await press("End");
    assert.equal(await text(title), "mutant jfee");
    await press("3");
    assert.deepEqual([await texts("tbody th"), await count("thead a")], [["check 44"], 20]);
    await back();
    await click("#narrowing a");
    await filter("4");
    assert.equal(await text(".chip[aria-pressed=true]"), "All3,240");

    await page.setViewport(phone);
    await open("large", "#view=matrix");
    await page.$eval(".scroller", (box) => [box.scrollIntoView(), box.scrollTo(9999, 9999)]);
    assert.ok(await sees("thead th:last-child a"));
    assert.ok(await sees("tbody tr:last-child th"));
    await open("gate", "#view=matrix");
    assert.deepEqual(await texts("thead a"), ["inheritedold", "newfresh"]);
    assert.ok(await page.$eval("tbody th", (name) => name.scrollWidth <= name.clientWidth && name.offsetHeight > 40));
  },

  async "wire evidence opens on the first difference, in words, and marks its frame"({ page, open, text, texts, click }) {
    await open("wire");
    assert.deepEqual(await texts(".lead > :first-child"), [
      "One more publish than without the mutant, during stall and renews",
      "2 fewer GET requests than without the mutant, during blackout",
      "One more message than without the mutant, during stall",
    ]);
    assert.equal(await text("option:checked"), "broker: during stall (2 → 4)");
    assert.deepEqual(await texts(".frame .when"), ["1 ms", "1.5 ms", "1 ms", "1.5 ms", "2 ms", "3 ms"]);
    assert.deepEqual(await texts(".frame.marked :is(.when, .solid)"), ["2 ms", "extra"]);
    assert.deepEqual(await page.$$eval(".tick.marked", (ticks) => ticks.map((tick) => tick.style.left)), ["50%"]);
    await click(".lead", "One more message");
    assert.deepEqual(await texts(".frame.marked .what"), ["MSG _INBOX.y.2"]);
    await click(".lead", "2 fewer");
    assert.match(await text("option:checked"), /during blackout/);
    assert.deepEqual(await texts(".beside > :first-child .solid"), ["missing with the mutant", "missing with the mutant"]);
    assert.deepEqual(await texts(".band b"), ["blackout", "blackout"]);
    await page.select("select", "broker: whole run");
    assert.deepEqual(await texts(".lane-name .muted"), ["4 frames", "at least 4 frames"]);
    assert.deepEqual(await texts(".marked"), []);
  },

  async "the keys scroll each view"({ page, open, press }) {
    const scrolls = (selector) => page.waitForFunction((found) => document.querySelector(found).scrollTop > 0, {}, selector);
    await page.setViewport({ width: 1280, height: 400 });
    await open("large");
    await press("PageDown");
    await scrolls(".pane");
    await press("3", "ArrowDown");
    await scrolls(".scroller");
    await press("4", "End");
    await scrolls(".pane");
    await page.click(".tab:last-child");
    await page.click(".tab:last-child");
    await press("PageDown");
    await scrolls(".pane");
  },

  async "copying says what came of it"({ page, open, text, press }) {
    const copies = async (sentence) => {
      await press("c");
      await page.waitForFunction((wanted) => document.querySelector("#toast").textContent.startsWith(wanted), {}, sentence);
    };
    await open("run");
    await copies("Copied the command");
    await open("run");
    await page.evaluate(() => {
      Object.defineProperty(navigator, "clipboard", { value: undefined });
      document.addEventListener("copy", () => (globalThis.copied = String(getSelection())));
    });
    await copies("Copied the command");
    assert.equal(await page.evaluate(() => globalThis.copied), await text(".rerun code"));
    await page.evaluate(() => void (document.execCommand = () => false));
    await copies("The browser refused");
    await open("gate");
    await copies("There is no command");
  },

  async "context comes and goes around a change that stays in sight"({ page, open, click, count, sees, top }) {
    for (const size of [desktop, phone]) {
      await page.setViewport(size);
      await open("scan", "#src/worst.c:150");
      await page.$eval(".removed", (line) => line.scrollIntoView({ block: "center" }));
      const [lines, place] = [await count(".line"), await top(".removed")];
      for (const step of ["More", "More", "More"]) await click(".diff button", step);
      assert.equal(await count(".line"), 301);
      assert.ok(Math.abs((await top(".removed")) - place) <= 2);
      for (const step of ["Less", "Less", "Less"]) await click(".diff button", step);
      assert.equal(await count(".line"), lines);
      assert.ok(await sees(".removed"));
    }
  },

  async "on a phone, a change of cell is seen"({ page, open, press, sees }) {
    await page.setViewport(phone);
    await open("run", "#group=all");
    await page.evaluate(() => scrollTo(0, 9999));
    assert.ok((await page.evaluate(() => scrollY)) > 0 && !(await sees(title)));
    await press("j");
    assert.ok((await sees(title)) && (await sees("[aria-selected=true]")));
  },

  async "a gate opens on what fails it"({ open, text, texts, click }) {
    await open("gate");
    assert.equal(await text("h1"), "The gate fails: 1 new finding");
    assert.equal(await text(".chip[aria-pressed=true]"), "Needs action1");
    assert.match(await text(".detail"), /freshnew.*At base: it was KILLED/s);
    await click(".chip", "To review");
    assert.deepEqual(await texts(".row-head .badge"), ["REMOVED", "LOOSENED"]);
    await click(".chip", "Inherited");
    assert.deepEqual(await texts(rows), ["old"]);
    await open("cut");
    assert.equal(await text("h1"), "Incomplete. The deadline cut the run");
    assert.deepEqual(await texts(".row-head .badge"), ["INCOMPLETE", "RED BASELINE", "FAULT"]);
  },

  async "the theme outlives a reload"({ page, open, press }) {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await open("run");
    const first = await background();
    await press("t");
    const second = await background();
    assert.notEqual(second, first);
    await page.reload();
    assert.equal(await background(), second);
    await press("t");
    assert.equal(await background(), first);
    assert.equal(await page.$eval(".badge", (badge) => getComputedStyle(badge).fontSize), "12px");
  },

  async "accepted findings, skipped places, the worth of tests and schedules are shown"({ page, open, text, texts, press, click }) {
    await open("scan", "#view=cells");
    await click(".chip", "Accepted");
    assert.match(await text(".detail"), /accepted.*Accepted: only a log line/s);
    assert.ok(!(await text("#view")).includes("`"));
    await click(".chip", "Killed");
    assert.match(await text(".detail"), /Every test that kills itbroadnarrow/);
    await press("4");
    assert.deepEqual(await texts(".kills-nothing li"), ["idle"]);
    assert.deepEqual(await texts(".covered li"), ["narrowKills 1 mutant, covered by broad"]);
    await press("5");
    assert.deepEqual(await texts(".places li"), ["src/worst.c:60"]);
    assert.match(await text(".sheet"), /no longer apply.*it is killed now/s);

    await open("wire", "#explored");
    assert.deepEqual(await texts(".order td"), ["GET n", "", "", "GET nmoved ahead of client 1's SET", "SET n", ""]);
    const saved = await page.$eval("a[download]", (link) => link.href);
    assert.deepEqual(JSON.parse(decodeURIComponent(saved.slice(saved.indexOf(",") + 1))), { scheduleVersion: 1 });
  },

  async "text stays text, and no page is wider than a phone"({ page, open, text, press, click, count }) {
    const shown = "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)>\\x00\ufffd\\x1b[31m\\u202e{{script}}&lt;";
    const staysText = async (where) => {
      assert.ok((await text("#view")).includes(shown), where);
      assert.equal(await count("img, #view script"), 0);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), where);
    };
    await page.setViewport(phone);
    await open("hostile");
    assert.match(await text("h1"), /^The gate fails: 1 fault in the fixtures/);
    await press("End");
    await page.reload();
    assert.equal(await text(title), shown);
    assert.equal(await text(".line:first-child .text"), shown);
    for (const key of ["End", "k", "k", "f", "2", "3", "4"]) {
      await press(key);
      await staysText(`after ${key}`);
    }
    await open("hostile-scan", "#view=files");
    await staysText("the files");
    await click(".files tbody a");
    for (const key of ["1", "2", "3", "4", "5"]) {
      await press(key);
      await staysText(`after ${key} in a scan`);
    }
  },

  async "10,000 mutants take few elements"({ open, text, texts, press, filter, count }) {
    await open("large");
    assert.equal(await text("h1"), "1,000 mutants need action");
    assert.ok((await count("*")) < 1000);
    await press("2", "f", "End");
    assert.equal(await text("[aria-selected=true] .name"), "mutant jjjj");
    assert.ok((await count("*")) < 500);
    await press("3", "l");
    assert.match(await text(".pager"), /mutants 31–60 of 10,000/);
    assert.ok((await count("*")) < 3000);
    await press("4");
    assert.match(await text(".sheet"), /only a lower bound.*550 of 1,000 checks never red/s);
    assert.ok((await count("*")) < 500);
    await press("2");
    await filter("mutant bcde");
    assert.deepEqual(await texts(rows), ["mutant bcde"]);
    await filter("bc.c:35");
    assert.deepEqual(await texts(rows), ["mutant bcde"]);
  },

  async "an empty report takes every key"({ open, text, press }) {
    await open("empty");
    assert.equal(await text("h1"), "Nothing was graded");
    await press("j", "f", "c", "2", "l", "3", "4", "5");
  },

  async "axe-core finds nothing serious in either theme"({ open, press, seriousViolations }) {
    const places = {
      scan: ["", "#view=files&path=src/worst.c", "#view=cells&path=src/&group=all", "#view=never-red", "#view=run"],
      gate: ["#view=matrix", "#group=all"],
      wire: ["", "#explored"],
      cut: ["#group=all"],
      run: ["#group=killed", "#view=matrix"],
    };
    for (const [name, hashes] of Object.entries(places)) {
      for (const hash of hashes) {
        await open(name, hash);
        const first = await seriousViolations();
        await press("t");
        assert.deepEqual([...first, ...(await seriousViolations())], [], name + hash);
      }
    }
  },
};

describe(kind, () => {
  let browser;
  before(async () => (browser = await launch(kind, program)));
  after(() => browser.close());
  for (const [name, use] of Object.entries(uses)) {
    it(name, async () => {
      const tab = await newTab(browser);
      try {
        await use(readerOf(tab, folder));
      } finally {
        await tab.page.close();
        assert.deepEqual(tab.trouble, []);
      }
    });
  }
});
