// Run by bench/html_page. Times are the CPU time of the page's thread, and the median of the rounds.

/* global document, requestAnimationFrame */
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { launch, newTab } = require("../reports/html/tests/browser.cjs");

const [chromium, work, reproof, other] = process.argv.slice(2);
const subjects = [[reproof, 100], [reproof, 10000], ...(other ? [[other, 10000]] : [])];
const rounds = 3;

/** A scan with 100 mutants to a file and 200 checks, in which every fifth mutant survives. */
function reportOf(size) {
  const line = (n) => `  if (used[${n}] > limit) return false;`;
  const sources = {};
  const cells = Array.from({ length: size }, (_, n) => {
    const file = `src/part${Math.floor(n / 100)}.cpp`;
    const at = (n % 100) + 1;
    sources[file] = `${sources[file] ?? ""}${line(n)}\n`;
    const killed = n % 5 !== 0;
    return {
      id: `id${n}`, name: `${file}:${at} negate-condition`, file, line: at, operator: "negate-condition", command: "ctest",
      verdict: killed ? "KILLED" : "SURVIVED", marks: 200, redChecks: killed ? [`check ${n % 200}: got 3`] : [],
      diff: `--- a/${file}\n+++ b/${file}\n@@ -${at} +${at} @@\n-${line(n)}\n+${line(n).replace(">", "<=")}\n`,
      rerun: `reproof scan --only id${n}`,
    };
  });
  const baselines = [{ command: "ctest", checks: Array.from({ length: 200 }, (_, n) => `check ${n}`) }];
  return { schemaVersion: 1, complete: true, scan: {}, baselines, cells, sources };
}

function pageOf([program, size], index) {
  const [json, html] = ["json", "html"].map((ending) => path.join(work, `${index}.${ending}`));
  fs.writeFileSync(json, JSON.stringify(reportOf(size)));
  execFileSync(program, ["report", json, "--html", html], { stdio: ["ignore", "ignore", "inherit"] });
  return html;
}

async function measure(browser, file) {
  const { page, trouble, open } = await newTab(browser);
  await open(file);
  const session = await page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };
  // The first load also starts the thread, so the second is the one that counts.
  const loaded = await busy();
  await page.reload();
  const figures = { "Open, ms": (await busy()) - loaded };
  const timed = async (name, keys) => {
    const before = await busy();
    for (const key of keys) await page.keyboard.press(key);
    figures[name] = ((await busy()) - before) / keys.length;
  };
  const timedTab = async (name, label) => {
    const before = await busy();
    await page.evaluate((wanted) => [...document.querySelectorAll(".tab")].find((tab) => tab.firstChild.data === wanted).click(), label);
    figures[name] = (await busy()) - before;
  };
  await timedTab("Open the list, ms", "Mutants");
  await timed("Next cell, ms", [..."jjjjj"]);
  figures["Elements, list"] = await page.evaluate("document.querySelectorAll('*').length");
  await timed("Filter, ms a key", [..."/negate"]);
  await page.keyboard.press("Enter");
  await timedTab("Open the matrix, ms", "Matrix");
  figures["Elements, matrix"] = await page.evaluate("document.querySelectorAll('*').length");
  figures["File, kB"] = fs.statSync(file).size / 1000;
  await page.close();
  if (trouble.length > 0) throw new Error(trouble.join("\n"));
  return figures;
}

async function main() {
  const files = subjects.map(pageOf);
  const samples = subjects.map(() => []);
  const browser = await launch("chrome", chromium);
  try {
    for (let round = 0; round < rounds; ++round) {
      for (const [i, file] of files.entries()) samples[i].push(await measure(browser, file));
    }
  } finally {
    await browser.close();
  }
  const print = (name, ...columns) => console.log(name.padEnd(22) + columns.map((text) => String(text).padStart(10)).join(""));
  print("mutants", 100, 10000, "ratio", ...(other ? ["other", "ratio"] : []));
  for (const name of Object.keys(samples[0][0])) {
    const [small, large, others] = samples.map((all) => all.map((figures) => figures[name]).sort((a, b) => a - b)[rounds >> 1]);
    print(name, ...[small, large, large / small, ...(other ? [others, large / others] : [])].map((figure) => figure.toFixed(1)));
  }
}

main();
