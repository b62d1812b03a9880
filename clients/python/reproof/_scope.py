"""What the client knows of the running test: when it times out, and what must end with it."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Callable

from ._api import RelayError

DEFAULT_WAIT_SECONDS = 10.0


def _now() -> float:
    """Libraries that freeze time leave this clock alone."""
    return os.times().elapsed


class RunningTest:
    def __init__(self) -> None:
        self._deadline: float | None = None
        self._endings: list[Callable[[], object]] | None = None

    def set_timeout(self, seconds: float | None) -> None:
        # The margin is for the refusal to arrive and be reported.
        self._deadline = _now() + seconds - min(seconds / 5, 1) if seconds else None

    def wait_limit(self, wanted: float | None) -> float:
        if self._deadline is None:
            return DEFAULT_WAIT_SECONDS if wanted is None else wanted
        left = max(0.0, self._deadline - _now())
        return left if wanted is None else min(wanted, left)

    def begin(self) -> None:
        self._endings = []

    def at_end(self, end: Callable[[], object]) -> None:
        if self._endings is not None:
            self._endings.append(end)

    def end(self) -> None:
        endings, self._endings = self._endings or [], None
        for end in reversed(endings):
            with suppress(RelayError):
                end()


running_test = RunningTest()
