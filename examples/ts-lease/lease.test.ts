import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import { startRelay } from "reproof";
import "reproof/vitest";
import { afterAll, beforeEach, expect, test } from "vitest";
import { Lease } from "./lease.js";

const upstream = process.env.REDIS_ADDRESS ?? "127.0.0.1:6379";
const relay = await startRelay({ protocol: "redis", upstream });
// A request fails with its connection, and is not sent again.
const redis = new Redis(relay.address, { maxRetriesPerRequest: 0 }).on("error", () => {});
const observer = new Redis(upstream);
afterAll(() => [redis, observer].forEach((client) => client.disconnect()));

let key: string;
let lease: Lease;
beforeEach(async () => {
  key = `example-lease:${randomUUID()}`;
  lease = new Lease(redis, key, "me", 600_000);
  await lease.acquire();
  return () => observer.del(key);
});

test("a renewal in flight is not overlapped", async () => {
  const renewals = await relay.count({ verb: "EVAL" });
  const stall = await relay.hold({ direction: "downstream" });
  const first = lease.tick();
  await stall.waitFor(1);
  const second = lease.tick();
  await stall.end();
  await Promise.all([first, second]);

  // An overlapping renewal would lose, re-read and carry on. Only the count shows it.
  expect(await observer.get(key)).toBe("me:1");
  expect(await renewals.end()).toHaveFrames(1);
});

test("a renewal whose answer is lost is adopted", async () => {
  const cut = await relay.arm({ action: "close", direction: "downstream", limit: 1 });
  await lease.tick();
  await cut.waitFor(1);
  await lease.tick();
  expect(await observer.get(key)).toBe("me:2");
});

test("a server that does not answer does not end the lease", async () => {
  await relay.arm({ action: "close", verb: "EVAL" });
  const rereads = await relay.arm({ action: "close", verb: "GET" });
  await lease.tick();
  expect(await rereads.end()).toHaveFrames(1);
  expect(lease.held).toBe(true);
});

test("a lease that has expired is taken again", async () => {
  await observer.del(key);
  await lease.tick();
  expect(await observer.get(key)).toBe("me:0");
});

test("another's lease is left alone", async () => {
  await observer.set(key, "other:7");
  const renewals = await relay.count({ verb: "EVAL" });
  await lease.tick();
  await lease.tick();
  expect(await renewals.end()).toHaveFrames(1);
  expect(await observer.get(key)).toBe("other:7");
});
