"""The switch of reproof. The first instrumented module of a process runs this, and the others share it."""

from __future__ import annotations

import mmap
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Switch(type(sys)):  # type: ignore[misc]
    """A module, since it lives in sys.modules."""

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__("_reproof_switch")
        self.settings = settings
        descriptor = os.open(settings["table"], os.O_RDWR)
        self.words = memoryview(mmap.mmap(descriptor, 0)).cast("Q")
        os.close(descriptor)
        self.words[settings["loaded"]] = 1
        mode = self.words[settings["mode"]]
        # By slot, whether a hit has work to do. Each module has this very list as a global.
        self.live = [mode == settings["probing"]] * settings["slots"]
        if mode >= settings["firstSlot"]:
            self.live[mode - settings["firstSlot"]] = True
        self.on = self.record if mode == settings["probing"] else self.mutate

    def record(self, slot: int, differs: bool) -> bool:
        words, at = self.words, self.settings["header"] + 2 * slot
        words[at] += 1
        if differs:
            words[at + 1] += 1
        if words[at] >= self.settings["mostHits"] and words[at + 1]:
            self.live[slot] = False
        return False

    def mutate(self, slot: int, differs: bool) -> bool:
        words, settings = self.words, self.settings
        words[settings["hits"]] += 1
        if words[settings["hits"]] > words[settings["limit"]]:
            words[settings["alarm"]] = 1
        return True

    @staticmethod
    def may_be_equal(left: object, right: object) -> bool:
        """Other types may define `<` and `<=` as they like."""
        return type(left) not in (int, float) or type(right) not in (int, float) or left == right


def install(settings: dict[str, Any]) -> Any:
    return sys.modules.setdefault("_reproof_switch", Switch(settings))
