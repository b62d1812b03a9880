"use strict";

const { once } = require("node:events");
const { createServer } = require("node:http");
const { startRelay } = require("reproof");
const { Prices } = require("./prices.cjs");

/** @typedef {import("reproof").Relay} Relay */

/**
 * @param {string} name
 * @param {unknown} actual
 * @param {unknown} expected
 */
function check(name, actual, expected) {
  if (actual === expected) {
    console.log(`  ok   ${name}`);
  } else {
    console.log(`  FAIL ${name}: got ${actual}, expected ${expected}`);
    process.exitCode = 1;
  }
}

/**
 * @param {Relay} relay
 * @param {Prices} prices
 */
async function overlappingLookups(relay, prices) {
  const lookups = await relay.count({ verb: "GET", subject: "/prices/tea" });
  const stall = await relay.hold({ direction: "downstream" });
  const first = prices.of("tea");
  await stall.waitFor(1);
  const second = prices.of("tea");
  await stall.end();

  check("both callers get the price", String(await Promise.all([first, second])), "250,250");
  check("overlapping lookups share one request", (await lookups.end()).matched, 1);
}

/**
 * @param {Relay} relay
 * @param {Prices} prices
 */
async function repeatedLookup(relay, prices) {
  // Counting the first request too shows that the service goes through the relay.
  const lookups = await relay.count({ verb: "GET", subject: "/prices/rice" });
  await prices.of("rice");
  check("a known price is right", await prices.of("rice"), 250);
  check("a known price is not requested again", (await lookups.end()).matched, 1);
}

async function main() {
  const catalogue = createServer((_request, response) => response.end("250"));
  await once(catalogue.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (catalogue.address());

  const relay = await startRelay({ protocol: "http", upstream: `127.0.0.1:${port}` });
  const prices = new Prices(`http://${relay.address}`);
  await overlappingLookups(relay, prices);
  await repeatedLookup(relay, prices);
  console.log("prices smoke finished");
  await relay.stop();
}

main();
