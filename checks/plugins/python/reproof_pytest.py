"""pytest: a plug-in. Under xdist the workers say what kind a failure is, and the controller reports it."""

from __future__ import annotations

from collections.abc import Iterator
from time import time
from typing import Any, TypeVar

from reproof_results import Failure, failure_of, is_inside_test, report, running_tests

Hook = TypeVar("Hook")


def outermost_wrapper(hook: Hook) -> Hook:
    """What `pytest.hookimpl` would do, had pytest finished loading."""
    setattr(hook, "pytest_impl", {"hookwrapper": True, "tryfirst": True})
    return hook


def report_test(node_id: str, outcome: str | Failure, times: tuple[float, float] | None = None) -> None:
    path, bracket, parameters = node_id.partition("[")
    file, *names = path.split("::")
    if names:
        names[-1] += bracket + parameters
    report(file if names else node_id, names, "::", outcome, times)


class Plugin:
    def __init__(self, config: Any) -> None:
        self.config = config
        # Of each test that has begun: its result so far, and when it began.
        self.outcomes: dict[str, str | Failure] = {}
        self.starts: dict[str, float] = {}

    @outermost_wrapper
    def pytest_runtest_protocol(self) -> Iterator[None]:
        with running_tests():
            yield

    @outermost_wrapper
    def pytest_runtest_makereport(self, call: Any) -> Any:
        made = (yield).get_result()
        if call.excinfo is None:
            return
        failure = failure_of(call.excinfo.value, call.excinfo.tb, {"call": "body"}.get(call.when, call.when))
        if any(entry.frame.f_globals.get("__name__") == "pytest_timeout" for entry in call.excinfo.traceback):
            failure = failure._replace(error="timeout")
        made.reproof_failure = list(failure)

    def pytest_collectreport(self, report: Any) -> None:
        if hasattr(self.config, "workerinput"):
            return
        if report.skipped:
            report_test(report.nodeid, "skipped")
        elif report.failed:
            last_line = str(report.longrepr).strip().rpartition("\n")[2]
            report_test(report.nodeid, Failure("load", "load", last_line.lstrip("E ")))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if hasattr(self.config, "workerinput"):
            return
        test = report.nodeid
        start = self.starts.setdefault(test, getattr(report, "start", None) or time() - report.duration - 1)
        earlier = self.outcomes.get(test)
        if report.failed:
            failure = self.failure_in(report)
            if not isinstance(earlier, Failure) or (failure.is_red() and not earlier.is_red()):
                self.outcomes[test] = failure
        elif not report.passed and not report.skipped:  # An attempt that a plug-in will repeat.
            self.outcomes.pop(test, None)
        elif not isinstance(earlier, Failure) and not hasattr(report, "context"):  # Not of a subtest.
            if report.skipped or hasattr(report, "wasxfail"):
                self.outcomes[test] = "skipped"
            elif report.when == "call":
                self.outcomes[test] = "passed"
        if report.when not in ("setup", "call") and test in self.outcomes:
            del self.starts[test]
            report_test(test, self.outcomes.pop(test), (start, time()))

    def pytest_sessionfinish(self) -> None:
        for test, outcome in self.outcomes.items():
            report_test(test, outcome)

    @staticmethod
    def failure_in(report: Any) -> Failure:
        if hasattr(report, "reproof_failure"):
            return Failure(*report.reproof_failure)
        # A strict xfail that passed, or else a worker that died.
        return Failure("body", "thrown" if report.when == "call" else "cancelled", str(report.longrepr))


def attach(module: Any) -> None:
    get_config = module.get_config

    def get_config_with_plugin(*args: Any, **options: Any) -> Any:
        config = get_config(*args, **options)
        if not is_inside_test():
            config.pluginmanager.register(Plugin(config))
        return config

    module.get_config = get_config_with_plugin
