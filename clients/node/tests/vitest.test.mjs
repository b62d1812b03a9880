import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";
import * as reproof from "reproof";
import "reproof/vitest";
import * as vitest from "vitest";

createRequire(import.meta.url)("./framework.cjs")(vitest, vitest.vi, reproof);

const { afterAll, beforeAll, describe, expect, onTestFinished, test } = vitest;

describe("beside other scopes", () => {
  let relay;
  const names = async () => (await relay.rules()).map((rule) => rule.name);
  beforeAll(async () => void (relay = await reproof.startRelay({ protocol: "redis", upstream: process.env.REDIS })), 60_000);
  afterAll(() => relay[Symbol.asyncDispose]());

  test("a rule may be armed once the test has finished", () => {
    onTestFinished(async () => (await relay.count({ name: "late" }))[Symbol.asyncDispose](), 60_000);
  });
  test("a later test arms one", () => relay.count({ name: "plain" }), 60_000);
  test("and that has ended", async () => expect(await names()).toEqual([]), 60_000);

  const signal = () => {
    const made = {};
    made.given = new Promise((give) => (made.give = give));
    return made;
  };
  const [started, armed] = [signal(), signal()];
  test.concurrent("a rule outlives a concurrent test", async () => {
    await started.given;
    await relay.count({ name: "slow" });
    armed.give();
    await setTimeout(300);
    expect(await names()).toEqual(["slow"]);
  }, 60_000);
  test.concurrent("that started later", () => (started.give(), armed.given), 60_000);
});
