"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { mkdtempSync, readFileSync, readdirSync } = require("node:fs");
const net = require("node:net");
const { test } = require("node:test");
const { setTimeout } = require("node:timers/promises");
const vm = require("node:vm");
const Redis = require("ioredis");
const reproof = require("reproof");

const { RelayError, UnreliableCount, WaitTimeout, assertFrames, connect, startRelay } = reproof;
const upstream = process.env.REDIS;

/** A test with a relay of its own, and two clients of it. */
function relayTest(name, body) {
  test(name, async (context) => {
    const relay = await startRelay({ protocol: "redis", upstream });
    const clients = [0, 1].map(() => new Redis(relay.port, relay.host).on("error", () => {}));
    context.after(() => {
      clients.forEach((client) => client.disconnect());
      return relay.stop();
    });
    await Promise.all(clients.map((client) => client.flushall()));
    await body(relay, ...clients);
  });
}

async function sendGarbage(relay) {
  const socket = net.connect(relay.port, relay.host).on("error", () => {});
  await once(socket.end("*x\r\n").resume(), "close");
}

test("import and require give the same things", async () => {
  assert.deepEqual({ ...(await import("reproof")) }, reproof);
});

test("a sandbox gets the symbol of `await using`", () => {
  const source = readFileSync("node_modules/reproof/scope.cjs", "utf8");
  assert.equal(vm.runInNewContext(`${source}; Symbol.asyncDispose`, { require, module: {} }), Symbol.asyncDispose);
});

relayTest("a barrier makes two updates overlap", async (relay, a, b) => {
  const increment = async (client) => client.set("n", Number(await client.get("n")) + 1);
  const late = () => setTimeout(50).then(() => increment(b));
  assert.deepEqual(await relay.barrier(2, { verb: "SET" }, () => Promise.all([increment(a), late()])), ["OK", "OK"]);
  assert.equal(await a.get("n"), "1");
  assert.deepEqual(await relay.rules(), []);
});

relayTest("a barrier that is not met lists the frames, and lets them go", async (relay, a) => {
  const steps = () => a.set("k", 1);
  await assert.rejects(relay.barrier(2, { verb: "SET", timeoutMs: 50 }, steps), WaitTimeout);
  assert.equal(await a.get("k"), "1");

  const hold = await relay.hold({ verb: "SET" });
  steps().catch(() => {});
  await hold.waitFor(1);
  await assert.rejects(hold.waitFor(2, { timeoutMs: 0 }), /matched 1 of 2 .*\n\* connection \d -> SET k \(held\)$/);
});

relayTest("a barrier gives the error of its steps", async (relay) => {
  await assert.rejects(relay.barrier(2, { timeoutMs: 3_600_000 }, () => assert.fail("from the steps")), /from the steps/);
  assert.deepEqual(await relay.rules(), []);
});

relayTest("a rule ends with its scope, and keeps its count", async (relay, a) => {
  const rule = await relay.during({ action: "count", verb: "GET" }, async (armed) => (await a.get("k"), armed));
  await a.get("k");
  assertFrames(await rule.read(), 1);
  await assert.rejects(rule.release(), /has ended/);
  await (await relay.hold())[Symbol.asyncDispose]();
  assert.deepEqual(await relay.rules(), []);
});

relayTest("held frames go on one at a time", async (relay, a, b) => {
  const hold = await relay.hold({ name: "a/b ?é", verb: "INCR" });
  const first = a.incr("n");
  await hold.waitFor(1);
  const second = b.incr("n");
  await hold.waitFor(2);
  assert.equal(await hold.release(1), 1);
  assert.equal(await first, 1);
  assert.equal((await hold.read()).held, 1);
  assert.equal(await hold.release(), 1);
  assert.equal(await second, 2);
});

relayTest("default names differ, hold no subject, and are used again", async (relay) => {
  const match = { verb: "GET", subject: "secret" };
  const rules = await Promise.all([relay.count(match), relay.count(match)]);
  assert.deepEqual(rules.map((rule) => rule.name), ["count GET", "count GET 2"]);
  await rules[0].end();
  assert.equal((await relay.count(match)).name, "count GET");
  await assert.rejects(relay.count({ name: "count GET" }), { name: "RelayError", status: 409 });
  await assert.rejects(relay.count({ subjct: "k" }), /the nearest is "subject"/);
});

relayTest("a refused count is no number, however it is asked for", async (relay) => {
  const [rule, unread] = [await relay.count({ verb: "DEL" }), await relay.count()];
  await sendGarbage(relay);
  for (const ask of ["read", "end", "end", "read"]) await assert.rejects(rule[ask](), UnreliableCount);
  await assert.rejects(unread[Symbol.asyncDispose](), UnreliableCount);
  assert.match((await relay.warnings())[0], /cannot be framed/);
  await assert.rejects(relay.during({ action: "drop", verb: "DEL" }, () => sendGarbage(relay)), UnreliableCount);
});

test("a paused count is refused, and the runner learns of it", async (context) => {
  const wire = (process.env.REPROOF_WIRE_DIR = mkdtempSync("wire"));
  const relay = await startRelay({ protocol: "redis", upstream }).finally(() => delete process.env.REPROOF_WIRE_DIR);
  const socket = net.connect(relay.port, relay.host).on("error", () => {});
  context.after(() => socket.destroy() && relay.stop());
  const hold = await relay.hold({ verb: "ECHO" });
  socket.write(`*2\r\n$4\r\nECHO\r\n$1000000\r\n${"x".repeat(1e6)}\r\n`.repeat(40));
  await assert.rejects(async () => {
    for (let tries = 0; tries < 2000; tries++) await hold.read().then(() => setTimeout(10));
  }, UnreliableCount);
  assert.ok(readdirSync(wire).some((file) => file.endsWith(".refusal")));
});

relayTest("a failed assertion shows the rule's frames first, and none from before it", async (relay, a) => {
  await a.get("before");
  const rule = await relay.count({ verb: "get", subject: "k[*" });
  for (let n = 0; n < 15; n++) await a.ping();
  await a.get("k[\n1");
  const count = await rule.end();
  assert.throws(() => assertFrames(count, 2), ({ message }) => {
    assert.match(message, /^rule "count get" matched 1 of 32 frames, expected 2\n {2}connection \d -> PING/);
    assert.match(message, /\n\* connection \d -> GET k\[ 1 \(forwarded\)\n {2}and 12 more$/);
    return !message.includes("before");
  });
  assert.throws(() => assertFrames(count, 0), /expected 0\n\* .*\n {2}and 31 more$/);
  assert.throws(() => assertFrames(rule.end(), 1), TypeError);
});

relayTest("toxics", async (relay) => {
  const toxic = await relay.addToxic({ type: "latency", attributes: { latency: 5 } });
  await toxic.update({ attributes: { jitter: 2 } });
  assert.deepEqual((await toxic.read()).attributes, { latency: 5, jitter: 2 });
  await toxic[Symbol.asyncDispose]();
  assert.deepEqual(await relay.toxics(), []);
  await relay.addToxic({ type: "noop" });
  await relay.control.reset();
  assert.deepEqual(await relay.toxics(), []);
});

relayTest("proxies", async (relay) => {
  const control = connect(relay.control.address);
  assert.equal(await control.version(), "2.12.0");
  assert.equal((await control.proxy()).port, relay.port);
  const [more] = await control.populate([{ name: "more", protocol: "lines", upstream }]);
  await more.update({ enabled: false });
  assert.equal((await more.read()).enabled, false);
  assert.equal((await control.proxies()).length, 2);
  await more.delete();
  await assert.rejects(control.proxy("more"), { status: 404 });
});

relayTest("a stopped relay gives no count, and leaves no rule to end", async (relay) => {
  const [read, unread] = [await relay.count(), await relay.count()];
  await relay[Symbol.asyncDispose]();
  await assert.rejects(read.read(), /no relay answers/);
  await unread[Symbol.asyncDispose]();
});

test("a relay that cannot start says why", async () => {
  await assert.rejects(startRelay({ protocol: "reddis", upstream }), /reddis/);
  await assert.rejects(startRelay({ protocol: "redis", upstream, program: "./absent" }), /cannot start .\/absent/);
  await assert.rejects(startRelay({ protocol: "redis", upstream, program: "false" }), RelayError);
});

for (const [how, ending] of [["ends", ""], ["is killed", "process.kill(process.pid, 'SIGKILL')"]]) {
  test(`a relay ends when the process that forgot it ${how}`, { timeout: 60_000 }, async () => {
    const script = `require("reproof").startRelay({protocol: "raw", upstream: "${upstream}"})
      .then(() => { require("fs").writeSync(1, "started"); ${ending} })`;
    const child = spawn(process.execPath, ["-e", script]);
    const printed = once(child.stdout, "data");
    // The relay holds the child's standard error open.
    await once(child.stderr.resume(), "close");
    assert.equal(String(await printed), "started");
  });
}
