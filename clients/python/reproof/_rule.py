from __future__ import annotations

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Callable

from ._api import RelayError, Route, UnreliableCount, WaitTimeout
from ._frames import Frame, Match
from ._scope import running_test


@dataclass(frozen=True)
class Count:
    """A count that can be trusted."""

    matched: int
    """Matching frames, whatever became of them."""
    held: int
    seen: int
    """All frames while the rule was armed, in both directions."""
    frames: list[Frame] = field(repr=False)
    """Those of the `seen` frames that are among the relay's last 1,024."""


class Rule:
    """It ends at `end()`, with its `with` block, or under pytest with the test or fixture that armed it."""

    def __init__(self, name: str, route: Route, match: Match, frames: Callable[[], list[Frame]]) -> None:
        self.name = name
        self._route = route
        self._match = match
        self._frames_since_armed = frames
        self._ending = threading.Lock()
        self._final: Count | RelayError | None = None

    @property
    def ended(self) -> bool:
        return self._final is not None

    def read(self) -> Count:
        """The count so far, or the final one. Raises UnreliableCount rather than give one that is too low."""
        return self.end() if self.ended else self._count("GET")

    def end(self) -> Count:
        """Takes the final count, then releases what the rule held. Raises as `read` does."""
        with self._ending:
            if isinstance(self._final, RelayError):
                raise self._final
            try:
                self._final = self._final or self._count("DELETE")
            except RelayError as error:
                self._final = error
                raise
            return self._final

    def assert_frames(self, expected: int) -> None:
        """Raises an AssertionError that lists the frames, unless exactly that many have matched."""
        __tracebackhide__ = True
        count = self.read()
        if count.matched != expected:
            raise AssertionError(
                f'rule "{self.name}" matched {count.matched} of {count.seen} frames, expected {expected}\n'
                + self._match.list_frames(count.frames, too_many=count.matched > expected)
            )

    def wait_for(self, frames: int, *, timeout: float | None = None) -> None:
        """Returns once that many frames have matched, or raises WaitTimeout.

        Under pytest-timeout a wait ends just before its test would. Elsewhere the default is 10 seconds.
        """
        __tracebackhide__ = True
        milliseconds = int(running_test.wait_limit(timeout) * 1000)
        try:
            self._armed().call("GET", query=f"?wait={frames}&timeoutMs={milliseconds}")
        except WaitTimeout as error:
            listed = self._match.list_frames(self._frames_since_armed())
            raise WaitTimeout(f"{error}\n{listed}", error.status) from None

    def release(self, frames: int | None = None) -> int:
        """Lets the oldest held frames go on, by default all, and gives their number. The rule stays armed."""
        return int(self._armed().at("release").call("POST", {"count": frames})["released"])

    def __enter__(self) -> Rule:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """A rule without a count may not have acted either, so that is raised."""
        is_news = failure is None and not self.ended
        try:
            self.end()
        except RelayError as error:
            if is_news and isinstance(error, UnreliableCount):
                raise

    def _armed(self) -> Route:
        # A later rule may have taken the name.
        if self.ended:
            raise RelayError(f'rule "{self.name}" has ended')
        return self._route

    def _count(self, method: str) -> Count:
        status = self._route.call(method)
        if status["paused"]:
            # It answers while it holds frames, and only a refusal tells `reproof run` that this is no kill.
            with suppress(RelayError):
                self._route.call("GET", query=f"?wait={2**53}&timeoutMs=0")
            raise UnreliableCount(f'rule "{self.name}" has no count while the relay is paused', 409)
        seen = status["seen"]
        return Count(status["matched"], status["held"], seen, self._frames_since_armed()[:seen])
