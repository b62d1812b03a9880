"""PYTHONPATH loads this into every Python of a suite. It waits for a test framework to be imported."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

HERE = os.path.dirname(os.path.abspath(__file__))
# By a framework's module: ours, whose `attach` is given that module once it has run.
ADAPTERS = {"_pytest.config": "reproof_pytest", "unittest.suite": "reproof_unittest"}
# The module at which a framework's fork server is attached, if it is to have one.
WARM = {"pytest": "_pytest.config", "unittest": "unittest.main"}.get(os.environ.get("REPROOF_WARM", ""))


def load(name: str, folders: Sequence[str]) -> ModuleType | None:
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec(name, folders)
    if spec is None or spec.loader is None:
        return None
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class FrameworkFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in ADAPTERS and name != WARM:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_attach(module: ModuleType) -> None:
            execute(module)
            if module.__name__ != name:  # The loader of an archive serves all of its modules.
                return
            if "reproof_results" not in sys.modules:
                load("reproof_results", [HERE])
            adapter = load(ADAPTERS[name], [HERE]) if name in ADAPTERS else None
            if adapter is not None:
                adapter.attach(module)
            if name == WARM:
                for part in ("reproof_fork", "reproof_warm", "reproof_warm_suites"):
                    load(part, [HERE])
                sys.modules["reproof_warm_suites"].ATTACH[name](module)

        setattr(spec.loader, "exec_module", execute_and_attach)
        return spec


if os.environ.get("REPROOF_IN_TEST") != os.path.dirname(HERE):
    sys.meta_path.insert(0, FrameworkFinder())

# The suite sees the path that it would have had, and the module that this one hides.
sys.path[:] = [folder for folder in sys.path if folder != HERE]
THIS = sys.modules[__name__]
if any(os.path.exists(os.path.join(f, __name__ + end)) for f in sys.path for end in (".py", "")):
    load(__name__, sys.path)
