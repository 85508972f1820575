"""Notes in the bot's log each file beside it that it may not read.

A bot that catches the error would otherwise play on without its data, and nothing would say so.
"""

from __future__ import annotations

import builtins
import io
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class NotingOpen:
    """Stands in for `open`. Like that, and unlike a function, it does not become a method."""

    def __init__(self, folder: str) -> None:
        self._open, self._folder = builtins.open, os.path.join(folder, "")
        self._noted: set[str] = set()

    def __call__(self, file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        try:
            return self._open(file, mode, *more, **named)
        except PermissionError:
            if not isinstance(file, int) and not set(mode) & set("wax+"):
                self._note(os.fsdecode(file))
            raise

    def _note(self, path: str) -> None:
        # Libraries look for their settings elsewhere, and do without them.
        if path not in self._noted and (not os.path.isabs(path) or path.startswith(self._folder)):
            self._noted.add(path)
            note = f"arena: {path} is not one of this bot's files; to read it, add :with={path}\n"
            os.write(2, note.encode(errors="replace"))


def install(folder: str) -> None:
    # Only the sandbox sets this.
    if "ARENA_TEMP" in os.environ:
        vars(builtins)["open"] = vars(io)["open"] = NotingOpen(folder)
