# mypy: ignore-errors

import asyncio
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
import redis.asyncio

import reproof
from reproof import RelayError, UnreliableCount, WaitTimeout

UPSTREAM = os.environ["REDIS"]


@pytest.fixture
def relay(start_relay):
    return start_relay("redis", UPSTREAM)


@pytest.fixture
def client(relay):
    connected = redis.Redis(relay.host, relay.port)
    connected.flushall()
    yield connected
    connected.connection_pool.disconnect()


def send_garbage(relay):
    with socket.create_connection((relay.host, relay.port)) as connection:
        connection.sendall(b"*x\r\n")
        connection.recv(100)


def test_a_barrier_makes_two_threads_overlap(relay, client):
    def increment(delay):
        time.sleep(delay)
        client.set("n", int(client.get("n") or 0) + 1)

    with relay.barrier(2, verb="SET"), ThreadPoolExecutor(2) as pool:
        list(pool.map(increment, [0, 0.05]))
    assert client.get("n") == b"1"
    assert relay.rules() == []


def test_a_barrier_makes_two_tasks_overlap(relay, client):
    async def increment(delay):
        await asyncio.sleep(delay)
        async with redis.asyncio.Redis(host=relay.host, port=relay.port) as own:
            await own.set("n", int(await own.get("n") or 0) + 1)

    async def race():
        with relay.barrier(2, verb="SET"):
            await asyncio.gather(increment(0), increment(0.05))

    asyncio.run(race())
    assert client.get("n") == b"1"


def test_a_barrier_that_is_not_met_lets_go_and_says_so_whatever_the_block_found(relay, client):
    with pytest.raises(WaitTimeout), relay.barrier(2, verb="SET", timeout=0.05):
        client.set("k", 1)
    assert client.get("k") == b"1"
    with pytest.raises(WaitTimeout), relay.barrier(2, verb="SET", timeout=0.5):
        client.set("k", 2)
        raise AssertionError("no race was lost")


def test_a_barrier_gives_the_error_of_its_block(relay):
    with pytest.raises(KeyError), relay.barrier(2, timeout=3600):
        raise KeyError
    assert relay.rules() == []


def test_a_rule_ends_with_its_block_and_keeps_its_count(relay, client):
    with relay.count(verb="GET") as rule:
        client.get("k")
    client.get("k")
    rule.assert_frames(1)
    assert relay.rules() == []
    with pytest.raises(RelayError, match="has ended"):
        rule.release()


def test_held_frames_go_on_one_at_a_time(relay, client):
    with ThreadPoolExecutor(2) as pool, relay.hold(name="a/b ?é", verb="INCRBY") as hold:
        first = pool.submit(client.incr, "n")
        hold.wait_for(1)
        second = pool.submit(client.incr, "n")
        hold.wait_for(2)
        with pytest.raises(WaitTimeout, match=r"matched 2 of 3 .*\n\* connection \d -> INCRBY n \(held\)"):
            hold.wait_for(3, timeout=0)
        assert (hold.release(1), first.result(), hold.read().held) == (1, 1, 1)
        assert (hold.release(), second.result()) == (1, 2)


def test_default_names_differ_hold_no_subject_and_are_used_again(relay):
    rules = [relay.count(verb="GET", subject="secret") for _ in range(2)]
    assert [rule.name for rule in rules] == ["count GET", "count GET 2"]
    rules[0].end()
    assert relay.count(verb="GET").name == "count GET"
    with pytest.raises(RelayError, match="armed already") as taken:
        relay.arm("delay", ms=1, name="count GET")
    assert taken.type is RelayError


def test_a_refused_count_is_no_number_however_it_is_asked_for(relay):
    rule = relay.count(verb="DEL")
    with pytest.raises(UnreliableCount), relay.arm("drop", verb="DEL"):
        send_garbage(relay)
    for ask in rule.read, rule.end, rule.end, rule.read, lambda: rule.assert_frames(0):
        with pytest.raises(UnreliableCount):
            ask()
    assert "cannot be framed" in relay.warnings()[0]


def test_a_paused_count_is_refused_and_the_runner_learns_of_it(start_relay, monkeypatch, tmp_path):
    monkeypatch.setenv("REPROOF_WIRE_DIR", str(tmp_path))
    relay = start_relay("redis", UPSTREAM)
    hold = relay.hold(verb="ECHO")
    with socket.create_connection((relay.host, relay.port)) as connection:
        connection.sendall(b"*2\r\n$4\r\nECHO\r\n$1048576\r\n%b\r\n" % (b"x" * 2**20) * 16)
        with pytest.raises(UnreliableCount):
            for _ in range(2000):
                hold.read()
                time.sleep(0.01)
    assert list(tmp_path.glob("*.refusal"))


def test_a_failed_assertion_shows_the_rules_frames_first_and_none_from_before_it(relay, client):
    client.get("before")
    rule = relay.count(verb="get", subject="k[*")
    for _ in range(15):
        client.ping()
    client.get("k[\n1")
    with pytest.raises(AssertionError) as failure:
        rule.assert_frames(2)
    failure.match(r'^rule "count get" matched 1 of 32 frames, expected 2\n  connection \d -> PING')
    failure.match(r"\n\* connection \d -> GET k\[ 1 \(forwarded\)\n  and 12 more$")
    assert "before" not in str(failure.value)
    with pytest.raises(AssertionError, match=r"expected 0\n\* .*\n  and 31 more$"):
        rule.assert_frames(0)


def test_toxics(relay):
    with relay.add_toxic("latency", {"latency": 5}) as toxic:
        toxic.update({"jitter": 2})
        assert toxic.read()["attributes"] == {"latency": 5, "jitter": 2}
    assert relay.toxics() == []
    relay.add_toxic("noop")
    relay.control.reset()
    assert relay.toxics() == []


def test_proxies(relay):
    control = reproof.Control(relay.control.address)
    assert control.version() == "2.12.0"
    assert control.proxy().port == relay.port
    [more] = control.populate([{"name": "more", "upstream": UPSTREAM}])
    more.update(enabled=False)
    assert more.read()["enabled"] is False
    assert len(control.proxies()) == 2
    more.delete()
    with pytest.raises(RelayError, match="not found"):
        control.proxy("more")


def test_a_stopped_relay_gives_no_count_and_leaves_no_rule_to_end(relay):
    with relay.count() as rule:
        relay.stop()
    with pytest.raises(RelayError, match="no relay answers"):
        rule.assert_frames(0)


@pytest.mark.parametrize(
    "protocol, program, message",
    [("reddis", None, "reddis"), ("redis", "./absent", "cannot start"), ("redis", "false", "ended before")],
)
def test_a_relay_that_cannot_start_says_why(protocol, program, message):
    with pytest.raises(RelayError, match=message):
        reproof.start_relay(protocol, UPSTREAM, program=program)


def test_a_relay_ends_when_its_process_is_killed():
    script = f"import os, reproof; relay = reproof.start_relay('raw', '{UPSTREAM}'); os.kill(os.getpid(), 9)"
    # The relay holds the child's standard error open.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode == -9
