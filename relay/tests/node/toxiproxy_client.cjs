// Drives a relay with Toxiproxy's Node client. Usage: node toxiproxy_client.cjs CONTROL-ADDRESS
const assert = require("node:assert/strict");
const { once } = require("node:events");
const net = require("node:net");
const { Toxiproxy } = require("toxiproxy-node-client");

/** Sends `text` through the proxy to the echo server, and returns all that comes back. */
async function echo(proxy, text) {
  const [host, port] = proxy.listen.split(":");
  let reply = "";
  for await (const chunk of net.connect(Number(port), host).end(text)) reply += chunk;
  return reply;
}

async function main() {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => socket.on("error", () => {}).pipe(socket));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const settings = { name: "echo", listen: "127.0.0.1:0", upstream: `127.0.0.1:${server.address().port}` };
  const toxiproxy = new Toxiproxy(`http://${process.argv[2]}`);
  assert.match(JSON.stringify(await toxiproxy.getVersion()), /version/);

  const proxy = await toxiproxy.createProxy(settings);
  assert.equal(await echo(proxy, "abcdef"), "abcdef");
  await assert.rejects(toxiproxy.createProxy(settings), /409|already exists/);

  const limit = await proxy.addToxic({ type: "limit_data", attributes: { bytes: 3 } });
  assert.equal(limit.name, "limit_data_downstream");
  assert.equal(await echo(proxy, "abcdef"), "abc");
  await limit.update({ attributes: { bytes: 5 } });
  assert.equal(await echo(proxy, "abcdef"), "abcde");
  await limit.remove();

  await proxy.addToxic({ name: "slow", type: "latency", stream: "upstream", attributes: { latency: 100 } });
  assert.deepEqual((await proxy.getToxic("slow")).attributes, { latency: 100, jitter: 0 });
  const start = performance.now();
  assert.equal(await echo(proxy, "late"), "late");
  assert.ok(performance.now() - start >= 100);

  assert.equal((await proxy.update({ ...proxy.toJson(), enabled: false })).enabled, false);
  await assert.rejects(echo(proxy, "x"), /ECONNREFUSED/);
  await toxiproxy.reset();
  assert.equal(await echo(proxy, "back"), "back");
  await assert.rejects(proxy.getToxic("slow"), /404|not found/);

  const populated = await toxiproxy.populate([settings, { ...settings, name: "second" }]);
  assert.equal(populated.echo.listen, proxy.listen);
  assert.equal(await echo(populated.second, "two"), "two");
  await (await toxiproxy.get("echo")).remove();
  assert.deepEqual(Object.keys(await toxiproxy.getAll()), ["second"]);
  console.log("done");
}

main();
