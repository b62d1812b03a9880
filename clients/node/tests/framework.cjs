"use strict";
// What Vitest and Jest both get.

const { setTimeout } = require("node:timers/promises");
const Redis = require("ioredis");

module.exports = ({ afterAll, afterEach, beforeAll, beforeEach, describe, expect, test }, timers, reproof) => {
  let relay, redis;
  beforeAll(async () => {
    relay = await reproof.startRelay({ protocol: "redis", upstream: process.env.REDIS });
    redis = new Redis(relay.port, relay.host);
    await redis.ping();
    await relay.count({ name: "for the whole file" });
  }, 60_000);
  afterAll(() => redis.disconnect());

  test("toHaveFrames lists the frames when it fails", async () => {
    const rule = await relay.count({ verb: "GET" });
    await redis.get("k");
    const count = await rule.read();
    expect(count).toHaveFrames(1);
    expect(count).not.toHaveFrames(0);
    expect(() => expect(count).toHaveFrames(0)).toThrow(/expected 0\n\* connection \d -> GET k \(forwarded\)/);
    expect(() => expect(count).not.toHaveFrames(1)).toThrow(/expected any other number/);
    expect(() => expect(rule).not.toHaveFrames(1)).toThrow(/expected a count/);
  }, 60_000);

  describe("with an afterEach that needs the connection", () => {
    afterEach(() => redis.ping(), 60_000);

    test("a test leaves a frame held, and a toxic", async () => {
      const hold = await relay.hold({ verb: "GET" });
      await relay.addToxic({ type: "noop" });
      redis.get("k");
      await hold.waitFor(1);
      expect((await hold.read()).held).toBe(1);
    }, 60_000);
  });

  test("the next test has neither", async () => {
    expect((await relay.rules()).map((rule) => rule.name)).toEqual(["for the whole file"]);
    expect(await relay.toxics()).toEqual([]);
  }, 60_000);

  describe("after a slow hook", () => {
    beforeEach(() => setTimeout(1500));

    test("a wait gets most of the test's time, and no more, even with fake timers", async () => {
      timers.useFakeTimers();
      const rule = await relay.count({ verb: "NONE" });
      const error = await rule.waitFor(1, { timeoutMs: 60_000 }).catch((thrown) => thrown);
      timers.useRealTimers();
      expect(error).toBeInstanceOf(reproof.WaitTimeout);
      expect(Number(/in (\d+) ms/.exec(error.message)[1])).toBeGreaterThan(1700);
    }, 4000);
  });
};
