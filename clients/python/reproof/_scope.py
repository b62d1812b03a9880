"""What the client knows of the running test: when it times out, and what must end with it."""

from __future__ import annotations

import os
from contextlib import ExitStack, contextmanager, suppress
from typing import Callable, Iterator

from ._api import RelayError

DEFAULT_WAIT_SECONDS = 10.0


def _now() -> float:
    """Libraries that freeze time leave this clock alone."""
    return os.times().elapsed


def _end_quietly(end: Callable[[], object]) -> None:
    with suppress(RelayError):
        end()


class RunningTest:
    def __init__(self) -> None:
        self._deadline: float | None = None
        self._scope: ExitStack | None = None

    def set_timeout(self, seconds: float | None) -> None:
        # The margin is for the refusal to arrive and be reported.
        self._deadline = _now() + seconds - min(seconds / 5, 1) if seconds else None

    def wait_limit(self, wanted: float | None) -> float:
        if self._deadline is None:
            return DEFAULT_WAIT_SECONDS if wanted is None else wanted
        left = max(0.0, self._deadline - _now())
        return left if wanted is None else min(wanted, left)

    @contextmanager
    def collecting(self, scope: ExitStack) -> Iterator[None]:
        """What is armed in this block ends when `scope` is closed."""
        outer, self._scope = self._scope, scope
        try:
            yield
        finally:
            self._scope = outer

    def at_end(self, end: Callable[[], object]) -> None:
        if self._scope is not None:
            self._scope.callback(_end_quietly, end)


running_test = RunningTest()
