"""Appends what a framework says of each test to the trial's results file. docs/checks.md has the format."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from json import JSONEncoder
from os import O_APPEND, O_CREAT, O_WRONLY, close, write  # Taken before any test can mock them.
from os import open as open_file
from types import TracebackType
from typing import NamedTuple

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
LONGEST_MESSAGE = 2000
# unittest reports a failure in any of these as the test's own.
PHASE_OF_FRAME = {"_callSetUp": "setup", "_callTearDown": "teardown", "_callCleanup": "teardown"}


class Failure(NamedTuple):
    phase: str
    error: str
    message: str

    def is_red(self) -> bool:
        return self.phase == "body" and self.error == "thrown"


# Each sees an outcome first, and says whether it need not be written.
filters: list[Callable[[str | Failure], bool]] = []


def is_inside_test() -> bool:
    """Frameworks that a test starts are that test's business, so they do not report."""
    return os.environ.get("REPROOF_IN_TEST") == FOLDER


@contextmanager
def running_tests() -> Iterator[None]:
    os.environ["REPROOF_IN_TEST"] = FOLDER
    try:
        yield
    finally:
        os.environ.pop("REPROOF_IN_TEST", None)


def failure_of(error: BaseException, trace: TracebackType | None, phase: str = "body") -> Failure:
    is_importing = False
    while trace is not None:
        code, module = trace.tb_frame.f_code, trace.tb_frame.f_globals
        if code.co_name == "<module>" and module.get("__name__") != "__main__":
            is_importing = is_importing or module.get("__file__") == code.co_filename
        if "__unittest" in module:
            phase = PHASE_OF_FRAME.get(code.co_name, phase)
        trace = trace.tb_next
    is_source = isinstance(error, SyntaxError) and str(error.filename).endswith(".py")
    kind = "load" if is_importing or is_source or isinstance(error, ImportError) else "thrown"
    if isinstance(error, MemoryError):
        kind = "memory"
    elif type(error).__name__ in ("CancelledError", "KeyboardInterrupt"):
        kind = "cancelled"
    text = ""
    with suppress(Exception):
        text = str(error)
    if not text or not isinstance(error, AssertionError):
        text = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return Failure(phase, kind, text[:LONGEST_MESSAGE])


def report(
    file: str,
    names: list[str],
    separator: str,
    outcome: str | Failure,
    times: tuple[float, float] | None = None,
) -> None:
    """`outcome` is "passed", "skipped" or a failure, and `times` are its start and end as `time.time`."""
    if any(takes(outcome) for takes in filters):
        return
    result: dict[str, object] = {"file": file, "names": names, "separator": separator, "outcome": outcome}
    if isinstance(outcome, Failure):
        result.update(outcome._asdict(), outcome="failed")
        if times:
            result.update(start=times[0] * 1000, end=times[1] * 1000)
    append(result)


def append(result: Mapping[str, object]) -> None:
    line = JSONEncoder(ensure_ascii=False).encode(result) + "\n"
    with suppress(OSError):  # The console is read instead.
        descriptor = open_file(FOLDER + "/results.jsonl", O_WRONLY | O_APPEND | O_CREAT, 0o666)
        write(descriptor, line.encode(errors="replace"))
        close(descriptor)
