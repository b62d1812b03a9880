// Headless Chromium or Firefox, for the page's tests and its benchmark.

const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const desktop = { width: 1280, height: 800 };
const phone = { width: 390, height: 700 };

/** `browser` is "chrome" or "firefox". */
function launch(browser, executablePath) {
  // Chromium's sandbox refuses root, and containers.
  const args = browser === "chrome" ? ["--no-sandbox", "--disable-gpu", "--disable-quic"] : [];
  return puppeteer.launch({ browser, executablePath, args, defaultViewport: desktop, timeout: 0, protocolTimeout: 600000 });
}

/** `trouble` gathers console messages, uncaught errors, dialogs, and requests for anything but a file that was opened. */
async function newTab(browser) {
  const page = await browser.newPage();
  const opened = ["about:blank", "data:,"];
  const trouble = [];
  page.setDefaultTimeout(120000);
  page.on("console", (message) => trouble.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => trouble.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => trouble.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => opened.includes(request.url().split("#")[0]) || trouble.push(`request: ${request.url()}`));
  async function open(file, hash = "") {
    opened.push(pathToFileURL(file).href);
    await page.goto("about:blank");
    await page.goto(opened.at(-1) + hash);
  }
  return { page, trouble, open };
}

module.exports = { desktop, launch, newTab, phone };
