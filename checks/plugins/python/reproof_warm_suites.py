"""Tells the fork server where the steps of pytest and unittest begin."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from reproof_warm import Server

RETRYING_PLUGINS = ("rerunfailures", "flaky", "pytest-retry")

Hook = TypeVar("Hook", bound=Callable[..., Any])


def first_hook(is_wrapper: bool) -> Callable[[Hook], Hook]:
    """What `pytest.hookimpl` would do, had pytest finished loading."""

    def mark(hook: Hook) -> Hook:
        setattr(hook, "pytest_impl", {"hookwrapper": is_wrapper, "tryfirst": True})
        return hook

    return mark


def spare_reports(config: Any) -> None:
    """Nobody reads what pytest shows here, and that takes longer than many tests do."""
    config.option.tbstyle = "no"
    for plugin in map(config.pluginmanager.get_plugin, ("terminalreporter", "logging-plugin", "lfplugin")):
        for name in ("logstart", "logreport", "logfinish"):
            with suppress(AttributeError, ValueError):
                getattr(config.hook, "pytest_runtest_" + name)._remove_plugin(plugin)
    capture: Any = getattr(sys.modules.get("_pytest.capture"), "FDCapture", None)
    if capture is not None:
        take_output = capture.snap
        capture.snap = lambda self: take_output(self) if self.tmpfile.seek(0, os.SEEK_END) else ""
    case = getattr(sys.modules.get("_pytest.unittest"), "TestCaseFunction", None)
    add_subtest: Any = getattr(case, "addSubTest", None)
    if add_subtest is not None and sys.version_info >= (3, 11):

        def add_unless_passed(self: Any, test: Any, subtest: Any, error: Any) -> None:
            if error is not None:
                add_subtest(self, test, subtest, error)

        setattr(case, "addSubTest", add_unless_passed)


class PytestSteps:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.is_left_out = False
        self.may_retry = False
        self.ends_at_load_error = False

    @first_hook(is_wrapper=True)
    def pytest_cmdline_main(self) -> Any:
        outcome = yield
        if outcome.excinfo is None:
            self.server.exit_code = int(outcome.get_result())

    @first_hook(is_wrapper=True)
    def pytest_load_initial_conftests(self) -> Iterator[None]:
        # All of this is pytest's own, and a collection would copy each of its pages into every fork.
        gc.freeze()
        self.server.begin_step(is_test=False)
        yield

    @first_hook(is_wrapper=True)
    def pytest_collection(self, session: Any) -> Iterator[None]:
        spare_reports(session.config)
        self.ends_at_load_error = not session.config.getoption("continue_on_collection_errors", False)
        self.may_retry = any(map(session.config.pluginmanager.hasplugin, RETRYING_PLUGINS))
        if not self.may_retry:  # The failure is taken from the exception, so no traceback need be prepared.
            setattr(sys.modules["_pytest.python"].Function, "repr_failure", lambda _, error: error.exconly())
        cache = getattr(session.config, "cache", None)
        if cache is not None:  # The list of failed tests must not reach the next round.
            store = cache.set
            cache.set = lambda key, value: None if key.startswith("cache/") else store(key, value)
        self.server.begin_step(is_test=False)
        yield

    @first_hook(is_wrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        if isinstance(collector, sys.modules["_pytest.python"].Module):
            gc.freeze()
            self.server.begin_step(is_test=False)
        yield

    @first_hook(is_wrapper=True)
    def pytest_collectreport(self, report: Any) -> Iterator[None]:
        yield
        if report.failed and self.ends_at_load_error and self.server.stops_at_failure():
            os._exit(2)

    @first_hook(is_wrapper=True)
    def pytest_runtestloop(self, session: Any) -> Iterator[None]:
        for item in session.items:  # To find a test's line, pytest would read its source.
            vars(item).setdefault("location", (item.nodeid.partition("::")[0], 0, item.name))
        gc.freeze()
        yield
        self.server.end_suite()

    @first_hook(is_wrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        self.is_left_out = not self.server.begin_step(is_test=True, file=item.nodeid.partition("::")[0])
        yield

    def pytest_runtest_logreport(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if not is_subtest or self.may_retry or not self.server.stops_at_failure():
            return
        results = sys.modules["reproof_pytest"]
        if report.failed and (failure := results.Plugin.failure_in(report)).is_red():
            results.report_test(report.nodeid, failure)
        self.server.end_if_red()


class PytestOmissions:
    def __init__(self, steps: PytestSteps) -> None:
        self.steps = steps

    @first_hook(is_wrapper=False)
    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> bool | None:
        if not self.steps.is_left_out:
            return None
        # The test before it has kept the fixtures that the two share.
        item.session._setupstate.teardown_exact(nextitem)
        return True


def attach_to_pytest(module: Any) -> None:
    get_config = module.get_config

    def get_config_with_steps(*args: Any, **options: Any) -> Any:
        config = get_config(*args, **options)
        if os.environ.pop("REPROOF_WARM", None):
            steps = PytestSteps(Server())
            config.pluginmanager.register(steps)
            config.pluginmanager.register(PytestOmissions(steps))
        return config

    module.get_config = get_config_with_steps


def attach_to_unittest(module: Any) -> None:
    program, case = module.TestProgram, __import__("unittest.case").case.TestCase
    run_program, run_case = program.__init__, case.__call__

    def run_program_in_steps(*args: Any, **options: Any) -> None:
        program.__init__ = run_program
        del os.environ["REPROOF_WARM"]
        server = Server()

        def run_case_as_step(test: Any, *args: Any, **options: Any) -> Any:
            # A test may run others.
            case.__call__ = run_case
            try:
                is_wanted = server.begin_step(is_test=True, file=type(test).__module__)
                return run_case(test, *args, **options) if is_wanted else None
            finally:
                case.__call__ = run_case_as_step

        case.__call__ = run_case_as_step
        gc.freeze()
        server.begin_step(is_test=False)
        try:
            run_program(*args, **options)
        finally:
            server.end_suite()

    program.__init__ = run_program_in_steps


ATTACH = {"_pytest.config": attach_to_pytest, "unittest.main": attach_to_unittest}
