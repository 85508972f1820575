"""Lets the host act when the bot imports a module, wherever and whenever it does."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Callable

    # Takes the module, and a function that runs its code.
    Wrapper = Callable[[ModuleType, Callable[[], None]], None]


class Interceptor:
    """Finds modules through the other finders, and wraps the running of some."""

    def __init__(self, names: Callable[[str], bool], wrapper: Wrapper) -> None:
        self._names, self._wrapper = names, wrapper

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not self._names(name):
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                # Only a file's loader is its own. Others serve many modules.
                if getattr(spec.loader, "name", None) == name:
                    self._wrap(spec.loader)
                return spec
        return None

    def _wrap(self, loader: Any) -> None:
        run = loader.exec_module
        loader.exec_module = lambda module: self._wrapper(module, lambda: run(module))


def around_import(names: Callable[[str], bool], wrapper: Wrapper) -> None:
    """Has `wrapper` run the code of each module that is imported from now on under such a name."""
    sys.meta_path.insert(0, Interceptor(names, wrapper))


def when_imported(name: str, action: Callable[[Any], None]) -> None:
    """Calls `action` with a module: now if it is imported, and otherwise as soon as it is."""

    def wrapper(module: ModuleType, run: Callable[[], None]) -> None:
        run()
        action(module)

    if name in sys.modules:
        action(sys.modules[name])
    else:
        around_import(lambda other: other == name, wrapper)
