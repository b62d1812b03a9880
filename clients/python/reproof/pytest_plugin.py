"""The `start_relay` fixture. It also ends rules with their test or fixture, and fits waits in the timeout."""
# The pluggy of Debian 12 has no types.
# mypy: allow-untyped-decorators

from __future__ import annotations

from contextlib import ExitStack
from typing import Any, Callable, Iterator

import pytest

from . import _relay
from ._scope import running_test


@pytest.fixture
def start_relay() -> Iterator[Callable[..., _relay.Relay]]:
    """`reproof.start_relay`, for relays that stop when the test ends."""
    with ExitStack() as relays:
        yield lambda *arguments, **options: relays.enter_context(_relay.start_relay(*arguments, **options))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call() -> Iterator[None]:
    # Before any fixture's teardown, where closing a client would wait for its held frames.
    with ExitStack() as scope, running_test.collecting(scope):
        yield


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(request: pytest.FixtureRequest) -> Iterator[None]:
    # Added first, so it runs after the fixture's own teardown, which may still use its rules.
    scope = ExitStack()
    request.addfinalizer(scope.close)
    with running_test.collecting(scope):
        yield


# These two are pytest-timeout's. Returning None leaves the timer to it.
@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_timeout_set_timer(settings: Any) -> None:
    running_test.set_timeout(settings.timeout)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_timeout_cancel_timer() -> None:
    running_test.set_timeout(None)
