// Headless Chromium, for the page's test and its benchmark.

const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

function launch(executablePath) {
  return chromium.launch({ executablePath, timeout: 0, args: ["--disable-gpu", "--disable-quic"] });
}

/** `trouble` gathers console messages, uncaught errors, dialogs, and requests for anything but the open file. */
async function newTab(browser) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
  let url;
  const trouble = [];
  page.setDefaultTimeout(120000);
  page.on("console", (message) => trouble.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => trouble.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => trouble.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(`request: ${request.url()}`));
  return { page, trouble, open: (file) => page.goto((url = pathToFileURL(file).href)) };
}

module.exports = { launch, newTab };
