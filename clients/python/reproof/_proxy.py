from __future__ import annotations

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields
from typing import Any, Iterator, Literal

from ._api import RelayError, Route
from ._frames import Direction, Frame, Match
from ._rule import Rule
from ._scope import running_test

Action = Literal["count", "hold", "drop", "duplicate", "delay", "close", "explore"]
ToxicType = Literal[
    "latency", "bandwidth", "slow_close", "timeout", "reset_peer", "slicer", "limit_data", "noop"
]


class Toxic:
    """It ends as a rule does."""

    def __init__(self, toxics: Route, name: str) -> None:
        self.name = name
        self._route = toxics.at(name)
        self._ended = False

    def read(self) -> dict[str, Any]:
        return dict(self._route.call("GET"))

    def update(self, attributes: dict[str, int] | None = None, *, toxicity: float | None = None) -> None:
        self._route.call("PATCH", {"attributes": attributes, "toxicity": toxicity})

    def end(self) -> None:
        if not self._ended:
            self._ended = True
            self._route.call("DELETE")

    def __enter__(self) -> Toxic:
        return self

    def __exit__(self, *_: object) -> None:
        # It fails only if the toxic, or the relay, is gone already.
        with suppress(RelayError):
            self.end()


class Proxy:
    """Stands in front of one server. In `verb` and `subject`, `*` matches any text."""

    def __init__(self, root: Route, state: dict[str, Any]) -> None:
        self.name: str = state["name"]
        self.address: str = state["listen"]
        """Where clients connect, as HOST:PORT."""
        self._route = root.at("proxies", self.name)
        self._arming = threading.Lock()

    @property
    def host(self) -> str:
        return self.address.rpartition(":")[0].strip("[]")

    @property
    def port(self) -> int:
        return int(self.address.rpartition(":")[2])

    def arm(
        self,
        action: Action,
        *,
        verb: str = "*",
        subject: str = "*",
        direction: Direction | None = None,
        name: str | None = None,
        limit: int | None = None,
        ms: int | None = None,
    ) -> Rule:
        """The action ends after `limit` frames, and `ms` is for `delay`. Keep `name` the same in all runs."""
        match = Match(direction, verb, subject)
        with self._arming:
            name = name or self._free_name(action if verb == "*" else f"{action} {verb}")
            before = max((frame.sequence for frame in self.frames()), default=0)
            body = {"name": name, "action": action, "limit": limit, "ms": ms, **vars(match)}
            self._route.at("rules").call("POST", body)
        route = self._route.at("rules", name)
        rule = Rule(name, route, match, lambda: [frame for frame in self.frames() if frame.sequence > before])
        running_test.at_end(rule.end)
        return rule

    def count(
        self,
        *,
        verb: str = "*",
        subject: str = "*",
        direction: Direction | None = None,
        name: str | None = None,
    ) -> Rule:
        return self.arm("count", verb=verb, subject=subject, direction=direction, name=name)

    def hold(
        self,
        *,
        verb: str = "*",
        subject: str = "*",
        direction: Direction | None = None,
        name: str | None = None,
        limit: int | None = None,
    ) -> Rule:
        return self.arm("hold", verb=verb, subject=subject, direction=direction, name=name, limit=limit)

    @contextmanager
    def barrier(
        self,
        frames: int,
        *,
        verb: str = "*",
        subject: str = "*",
        direction: Direction | None = None,
        name: str | None = None,
        timeout: float | None = None,
    ) -> Iterator[None]:
        """Holds matching frames until that many have come from the block's threads or tasks.

        If they do not come in time, it releases the others, and the block ends in WaitTimeout.
        """
        rule = self.hold(verb=verb, subject=subject, direction=direction, name=name, limit=frames)
        gave_up = threading.Event()

        def open_when_full() -> None:
            with rule:
                try:
                    rule.wait_for(frames, timeout=timeout)
                except RelayError:
                    gave_up.set()
                    raise

        # The rule ends first, which ends the wait if the block has failed.
        with ThreadPoolExecutor(1) as waiter, rule:
            opened = waiter.submit(open_when_full)
            try:
                yield
            except Exception:
                # What failed in a race that was never staged says nothing.
                if not gave_up.is_set():
                    raise
            opened.result()

    def rules(self) -> list[dict[str, Any]]:
        return list(self._route.at("rules").call("GET"))

    def frames(self) -> list[Frame]:
        """The last 1,024, oldest first."""
        listed = self._route.at("frames").call("GET")
        return [Frame(*(frame[each.name] for each in fields(Frame))) for frame in listed]

    def warnings(self) -> list[str]:
        return list(self._route.at("warnings").call("GET"))

    def add_toxic(
        self,
        type: ToxicType,
        attributes: dict[str, int] | None = None,
        *,
        stream: Direction = "downstream",
        toxicity: float = 1,
        name: str | None = None,
    ) -> Toxic:
        toxics = self._route.at("toxics")
        body = {"type": type, "attributes": attributes, "stream": stream, "toxicity": toxicity, "name": name}
        toxic = Toxic(toxics, toxics.call("POST", body)["name"])
        running_test.at_end(toxic.end)
        return toxic

    def toxics(self) -> list[dict[str, Any]]:
        return list(self._route.at("toxics").call("GET"))

    def read(self) -> dict[str, Any]:
        return dict(self._route.call("GET"))

    def update(
        self, *, listen: str | None = None, upstream: str | None = None, enabled: bool | None = None
    ) -> None:
        """Disabling it, or changing an address, drops its connections."""
        state = self._route.call("PATCH", {"listen": listen, "upstream": upstream, "enabled": enabled})
        self.address = state["listen"]

    def delete(self) -> None:
        self._route.call("DELETE")

    def _free_name(self, stem: str) -> str:
        """Reports hold names, so the subject, which may be secret or differ between runs, is left out."""
        taken = {rule["name"] for rule in self.rules()}
        names = itertools.chain([stem], (f"{stem} {n}" for n in itertools.count(2)))
        return next(name for name in names if name not in taken)
