"""A fork server. The suite runs with no mutant, and waits before each step for what the runner asks.

Until a mutant first differs, its run is the run with no mutant. So a fork that turns it on before that step,
and goes on through the suite, is in the very state that the whole command would be in.
runner/execution/warm_messages.hpp has the other end.
"""

from __future__ import annotations

import atexit
import os
import re
import sys
from json import dumps, loads
from mmap import mmap
from os import _exit, close, fork, kill, pipe, read, waitpid, write  # Taken before any test can mock them.
from select import select
from shutil import rmtree
from signal import ITIMER_PROF, SIGKILL, SIGPROF, setitimer
from time import perf_counter, time
from typing import Any

import reproof_results
from reproof_fork import ForkGuard, NamelessFiles
from reproof_results import FOLDER, Failure

# As in mutator/generate/switch_table.hpp.
MODE, HIT_LIMIT, HITS, LOADED, HEADER_WORDS = 1, 2, 3, 4, 6
IDLE, PROBING, FIRST_SLOT = 0, 1, 2
NO_LIMIT = 2**64 - 1
# Most of the table stays zero in a step, and a comparison passes over that faster than a search.
BLOCK = 1024
ZEROS, NOT_ZERO = bytes(BLOCK), re.compile(b"[^\0]")
# The words in which a fork leaves its progress.
STEP, PASSED, FAILED = range(3)

Message = dict[str, Any]


class Table:
    """The switch table, which the suite's other processes use too."""

    def __init__(self) -> None:
        with open(FOLDER + "/switch", "r+b") as file:
            self.bytes = mmap(file.fileno(), 0)
        self.words = memoryview(self.bytes).cast("Q")
        self.words[HIT_LIMIT] = NO_LIMIT
        self.reached: set[int] = set()
        self.differed: set[int] = set()

    def take_differing(self) -> list[int]:
        """Those since the last call."""
        start = 8 * HEADER_WORDS
        counts = self.bytes[start:]
        blocks = (at for at in range(0, len(counts), BLOCK) if not counts.startswith(ZEROS, at))
        words = {found.start() // 8 for at in blocks for found in NOT_ZERO.finditer(counts, at, at + BLOCK)}
        slots = {word // 2 for word in words if word % 2}
        self.bytes[start:] = bytes(len(counts))
        self.reached.update(word // 2 for word in words)
        self.differed.update(slots)
        switch = sys.modules.get("_reproof_switch")
        if switch is not None:
            for slot in slots:
                switch.live[slot] = True
            switch.settings["mostHits"] = 1  # Nothing here needs a count.
        return sorted(slots)

    def turn_on(self, slot: int | None) -> None:
        self.words[MODE] = IDLE if slot is None else FIRST_SLOT + slot
        switch: Any = sys.modules.get("_reproof_switch")
        if switch is not None:
            switch.live[:] = [False] * len(switch.live)
            if slot is not None:
                switch.live[slot] = True
            switch.on = switch.mutate


def write_texts(texts: list[Message]) -> str:
    """Says why a fork would not run them, or nothing."""
    if "_reproof_switch" in sys.modules:
        return "the framework itself imports a file that has a mutant"
    for text in texts:
        with open(text["from"], "rb") as file:
            source = file.read()
        with open(text["to"], "wb") as file:
            file.write(source)
        # Bytecode is taken for any source of its size and second, whichever worker or run has written it.
        date = time() + int.from_bytes(os.urandom(3), "big")
        os.utime(text["to"], (date, date))
        try:
            if text["isMutant"]:
                compile(source, text["to"], "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            return "the mutant does not parse"
    return ""


class Server:
    def __init__(self) -> None:
        self.requests = os.open(FOLDER + "/requests", os.O_RDONLY)
        self.answers = os.open(FOLDER + "/answers", os.O_WRONLY)
        self.unread = b""
        self.table = Table()
        self.progress = memoryview(mmap(-1, 8 * 3)).cast("Q")
        self.guard = ForkGuard()
        self.pid = os.getpid()
        # The last of them is under way.
        self.steps: list[Message] = [{"canStart": False, "isTest": False}]
        self.step_began = perf_counter()
        self.has_mutant_text = False
        self.passed = self.failed = 0
        # The request that it is on its way to answer.
        self.pending: Message | None = None
        # In a fork: its round.
        self.round: Message | None = None
        # The framework's, once it has ended.
        self.exit_code: int | None = None
        reproof_results.filters.append(self.take_result)
        if not os.environ.get("REPROOF_WARM_MUST_CLEAN_UP"):
            # All that it writes is thrown away. Each fork that imports would otherwise compile.
            sys.dont_write_bytecode = False
            atexit.register(self.leave_at_once)

    def leave_at_once(self) -> None:
        """The last handler to run. To free every object would copy every page."""
        if self.round is not None and self.exit_code is not None:
            _exit(self.exit_code)

    def take_result(self, outcome: str | Failure) -> bool:
        """True for a result that need not be written."""
        self.passed += outcome == "passed"
        self.failed += isinstance(outcome, Failure)
        if self.round is not None:
            self.progress[PASSED], self.progress[FAILED] = self.passed, self.failed
            if self.round["runsOn"]:
                return False
            if isinstance(outcome, Failure) and outcome.is_red():
                self.round["isRed"] = True
        return not isinstance(outcome, Failure)

    def begin_step(self, is_test: bool, file: str = "") -> bool:
        """False if the test is to be left out."""
        if self.round is None and os.getpid() == self.pid:
            self.end_step()
            self.steps.append({"canStart": False, "isTest": is_test, "file": file})
            self.serve()
            self.step_began = perf_counter()
        elif self.round is not None:
            self.end_round_if_due()
            self.progress[STEP] += 1
        if self.round is not None and "cpuMs" in self.round:
            setitimer(ITIMER_PROF, self.round["cpuMs"] / 1000)
        return self.round is None or self.progress[STEP] not in self.round["skipped"]

    def end_round_if_due(self) -> None:
        assert self.round is not None
        if "isRed" in self.round or self.progress[STEP] == self.round.get("last"):
            _exit(1 if self.failed else 0)

    def stops_at_failure(self) -> bool:
        return self.round is not None and not self.round["runsOn"]

    def end_if_red(self) -> None:
        if self.round is not None and "isRed" in self.round:
            _exit(1)

    def end_suite(self) -> None:
        if self.round is not None:
            self.end_round_if_due()
            return
        self.end_step()
        unit = {"name": "the suite", "passed": self.passed, "steps": self.steps}
        is_probe = self.pending is not None and self.pending["do"] == "probe"
        doubt = "a test failed with no mutant" if self.failed else "" if is_probe else "the suite ended early"
        slots = {"reached": sorted(self.table.reached), "differed": sorted(self.table.differed)}
        was_loaded = self.table.words[LOADED] > 0
        self.answer({"units": [unit], **slots, "wasLoaded": was_loaded, "doubt": doubt, "isSpent": True})

    def end_step(self) -> None:
        slots = self.table.take_differing()
        self.steps[-1].update(slots=slots, microseconds=int(1e6 * (perf_counter() - self.step_began)))

    def serve(self) -> None:
        """Returns in a fork, or when the runner wants a later step."""
        while self.round is None:
            request, self.pending = self.pending or self.next_request(), None
            if request["do"] == "probe":
                self.steps[-1]["canStart"] = self.guard.can_fork()
            if request["do"] == "probe" or request.get("start", 0) >= len(self.steps):
                self.pending = request
                return
            if request["do"] == "prepare":
                self.answer(self.prepare(request))
            elif request["do"] == "write":
                self.has_mutant_text = any(text["isMutant"] for text in request["texts"])
                self.answer({"doubt": write_texts(request["texts"])})
            elif request["do"] == "round":
                self.start_round(request)

    def prepare(self, request: Message) -> Message:
        for path in request["remove"]:
            if os.path.isdir(path) and not os.path.islink(path):
                rmtree(path)
            else:
                os.remove(path)
        if self.failed or not self.guard.can_fork():
            return {"doubt": "it cannot fork where it could before", "isSpent": True}
        self.nameless_files = NamelessFiles()
        return {"forks": True}

    def start_round(self, request: Message) -> None:
        if request.get("slot") in self.table.differed:
            self.answer({"doubt": "the mutant differed earlier than in the probe"})
            return
        self.progress[STEP] = len(self.steps) - 1
        self.progress[PASSED], self.progress[FAILED] = self.passed, 0
        self.table.words[HITS] = 0
        random = sys.modules.get("random")
        random_state = random.getstate() if random else None
        ended, alive = pipe()
        child = fork()
        if child == 0:
            close(ended)
            if random:  # A fork seeds it anew.
                random.setstate(random_state)
            self.round = {**request, "skipped": set(request["skipped"])}
            self.table.turn_on(request.get("slot"))
            return
        close(alive)
        status = self.wait_for(child, ended)
        close(ended)
        self.table.words[MODE] = PROBING
        self.nameless_files.restore()
        self.answer(self.outcome_of(status))

    def wait_for(self, child: int, ended: int) -> int | None:
        """Its status, or None if the runner stopped it."""
        while True:
            # A process that the child has forked may keep the pipe open.
            ready = select([ended, self.requests], [], [], 0.05)[0]
            if self.requests in ready:
                self.next_request()
                kill(child, SIGKILL)
                waitpid(child, 0)
                return None
            pid, status = waitpid(child, os.WNOHANG)
            if pid:
                return status
            if ready:
                select([], [], [], 0.0002)

    def outcome_of(self, status: int | None) -> Message:
        if status is not None and os.WIFSIGNALED(status) and os.WTERMSIG(status) == SIGPROF:
            return {"wasCut": True, "lastStep": self.progress[STEP]}
        if status is not None and not os.WIFEXITED(status):
            return {"doubt": "a signal ended the tests"}
        exit_code = os.WEXITSTATUS(status or 0)
        if status == 0 and self.progress[FAILED]:
            return {"doubt": "a test failed and the suite passed"}
        return {
            "exitCode": exit_code,
            "passed": self.progress[PASSED],
            "lastStep": self.progress[STEP],
            "wasHit": self.has_mutant_text or self.table.words[HITS] > 0,
        }

    def next_request(self) -> Message:
        while b"\n" not in self.unread:
            self.unread += read(self.requests, 65536) or _exit(0)
        line, _, self.unread = self.unread.partition(b"\n")
        request: Message = loads(line)
        return request

    def answer(self, message: Message) -> None:
        rest = dumps(message).encode() + b"\n"
        while rest:
            rest = rest[write(self.answers, rest):]
