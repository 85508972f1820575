"""What the arena gives to `python3 -c`: makes its own modules importable, and starts one.

The arguments are that module, and what its `main` is given.
The first line of standard input is a JSON object with each module's source. They come before any
file of the same name, so a bot's folder cannot replace them.
"""

from __future__ import annotations

import sys

# The working folder is the bot's, where a file such as random.py would pass for the standard one.
sys.path[:] = [folder for folder in sys.path if folder]

import json  # noqa: E402
from importlib.machinery import ModuleSpec  # noqa: E402
from types import ModuleType  # noqa: E402


class Supplier:
    """Finds and loads modules whose source is held in memory."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.sources else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        exec(compile(self.sources[name], f"<{name}>", "exec"), vars(module))


if __name__ == "__main__":
    # The arena sends nothing more until it has an answer, so no later line is read by mistake.
    sys.meta_path.insert(0, Supplier(json.loads(sys.stdin.buffer.readline())))
    __import__(sys.argv.pop(1)).main(sys.argv.pop())
