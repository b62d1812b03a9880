# mypy: ignore-errors
"""These depend on their order."""

import os
import socket

import pytest

import reproof

started = []


@pytest.fixture(scope="module")
def shared():
    with reproof.start_relay("redis", os.environ["REDIS"]) as relay, relay.count(name="for the module"):
        yield relay


@pytest.fixture
def connection(shared):
    with socket.create_connection((shared.host, shared.port), timeout=60) as connected:
        yield connected
        assert connected.recv(100) == b"+PONG\r\n"


def test_a_test_leaves_a_relay_a_held_frame_and_a_toxic(start_relay, shared, connection):
    started.append(start_relay("raw", os.environ["REDIS"]))
    shared.add_toxic("noop")
    hold = shared.hold(verb="PING")
    connection.sendall(b"PING\r\n")
    hold.wait_for(1)
    assert hold.read().held == 1


def test_the_next_test_has_none_of_them(shared):
    assert [rule["name"] for rule in shared.rules()] == ["for the module"]
    assert shared.toxics() == []
    with pytest.raises(reproof.RelayError, match="no relay answers"):
        started[0].rules()


@pytest.fixture
def armed(shared):
    rule = shared.hold(name="for one test")
    yield rule
    assert not rule.ended


def test_a_fixture_leaves_a_rule_armed(armed):
    assert not armed.ended


def test_that_rule_ended_with_its_fixture(shared):
    assert [rule["name"] for rule in shared.rules()] == ["for the module"]


@pytest.mark.timeout(3)
def test_a_wait_ends_before_its_test_does(shared):
    with pytest.raises(reproof.WaitTimeout):
        shared.count().wait_for(1, timeout=60)


def test_that_deadline_is_gone_afterwards(shared):
    with pytest.raises(reproof.WaitTimeout, match="in 100 ms"):
        shared.count().wait_for(1, timeout=0.1)
