"""unittest: listens to the result that a suite is run with, whichever runner made it."""

from __future__ import annotations

import re
from collections.abc import Callable
from time import time
from typing import Any

from reproof_results import Failure, append, failure_of, is_inside_test, report, running_tests

EVENTS = (
    "startTest stopTest addSuccess addFailure addError addSkip addSubTest"
    " addExpectedFailure addUnexpectedSuccess"
)


def tests_in(suite: Any) -> list[Any]:
    return [test for inner in suite for test in tests_in(inner)] if hasattr(suite, "__iter__") else [suite]


def report_test(test: Any, outcome: str | Failure, times: tuple[float, float] | None = None) -> None:
    module, name = type(test).__module__, test.id()
    if name.startswith(module + "."):
        report(module, name[len(module) + 1:].split(".", 1), ".", outcome, times)
    else:  # A doctest.
        report("", name.split("."), ".", outcome, times)


class Listener:
    """Its methods have the names and arguments of a TestResult's."""

    def __init__(self, suite: Any) -> None:
        self.waiting = {id(test): test for test in tests_in(suite)}
        self.outcome: str | Failure | None = None
        self.start = 0.0

    def startTest(self, test: Any) -> None:
        self.waiting.pop(id(test), None)
        self.outcome, self.start = None, time()

    def stopTest(self, test: Any) -> None:
        # A test with a skipped subtest has no outcome of its own.
        report_test(test, self.outcome or "passed", (self.start, time()))

    def addSuccess(self, test: Any) -> None:
        self.outcome = "passed"

    def addFailure(self, test: Any, err: Any) -> None:
        failure = failure_of(err[1], err[2])
        if type(test).__name__ == "_FailedTest":
            failure = Failure("load", "load", failure.message.strip().rpartition("\n")[2])
        if type(test).__name__ == "_ErrorHolder":
            self.settle_group(test.id(), failure)
        elif not isinstance(self.outcome, Failure) or (failure.is_red() and not self.outcome.is_red()):
            self.outcome = failure

    addError = addFailure

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.addFailure(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        if type(test).__name__ == "_ErrorHolder":
            self.settle_group(test.id(), "skipped")
        elif self.outcome is None and type(test).__name__ != "_SubTest":
            self.outcome = "skipped"

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.outcome = "skipped"

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.outcome = Failure("body", "thrown", "it was expected to fail, and passed")

    def settle_group(self, description: str, outcome: str | Failure) -> None:
        """For `setUpClass (module.Class)` and the like. After a set-up, its tests are never started."""
        match = re.fullmatch(r"(setUp|tearDown)\w+ \((.*)\)", description)
        is_setup, group = (match[1] == "setUp", match[2]) if match else (False, description)
        if isinstance(outcome, Failure):
            outcome = outcome._replace(phase="setup" if is_setup else "teardown")
        tests = [test for test in self.waiting.values() if is_setup and test.id().startswith(group + ".")]
        for test in tests:
            report_test(self.waiting.pop(id(test)), outcome)
        if not tests:
            report(group, [], ".", outcome)


def both(first: Callable[..., Any], second: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        first(*args, **options)
        return second(*args, **options)

    return call


def attach(module: Any) -> None:
    run = module.TestSuite.run
    is_running = False

    def run_with_listener(suite: Any, result: Any, *args: Any, **options: Any) -> Any:
        nonlocal is_running
        if is_running or is_inside_test() or not hasattr(result, "__dict__"):
            return run(suite, result, *args, **options)
        listener = Listener(suite)
        events = [event for event in EVENTS.split() if hasattr(result, event) and event not in vars(result)]
        for event in events:
            setattr(result, event, both(getattr(listener, event), getattr(result, event)))
        is_running = True
        try:
            with running_tests():
                return run(suite, result, *args, **options)
        finally:
            is_running = False
            if getattr(result, "failfast", False) and result.shouldStop:
                append({"stop": "unittest's `failfast`"})
            for event in events:  # A runner may pickle its result.
                delattr(result, event)

    module.TestSuite.run = run_with_listener
