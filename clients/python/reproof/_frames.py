"""Frames, and how they are shown when a check fails."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal, Sequence

Direction = Literal["upstream", "downstream"]

MOST_LINES = 20


@dataclass(frozen=True)
class Frame:
    sequence: int
    connection: int
    direction: Direction
    verb: str
    subject: str
    size: int
    time: int
    """Milliseconds since the epoch."""
    fate: Literal["forwarded", "held", "released", "dropped", "duplicated", "delayed", "closed"]
    exchange: int

    def __str__(self) -> str:
        what = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", f"{self.verb} {self.subject}").strip()
        arrow = "->" if self.direction == "upstream" else "<-"
        return f"connection {self.connection} {arrow} {what} ({self.fate})"


@dataclass(frozen=True)
class Match:
    direction: Direction | None
    verb: str
    subject: str

    def _seems_to_match(self, frame: Frame) -> bool:
        """Only for marking frames. The count is the relay's."""

        def fits(pattern: str, text: str) -> bool:
            return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text, re.DOTALL) is not None

        return (
            self.direction in (None, frame.direction)
            and fits(self.verb.upper(), frame.verb.upper())
            and fits(self.subject, frame.subject)
        )

    def list_frames(self, frames: Sequence[Frame], too_many: bool = False) -> str:
        """Unless there are too many, the frames that did not match may show why."""
        if not frames:
            return "No frame crossed the relay while the rule was armed."
        matching = set(filter(self._seems_to_match, frames))
        most = min(len(matching), MOST_LINES) if too_many and matching else MOST_LINES
        shown = sorted(frames, key=lambda frame: frame not in matching)[:most]
        lines = [f"{'*' if frame in matching else ' '} {frame}" for frame in frames if frame in shown]
        if len(shown) < len(frames):
            lines.append(f"  and {len(frames) - len(shown)} more")
        return "\n".join(lines)
