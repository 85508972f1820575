"""Connects `breakpoint()` and `pdb.set_trace()` to the user's terminal, where the arena offers one."""

from __future__ import annotations

import json
import os
import sys

from arena_imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Console:
    """The debugger's input and output. To read a line, it sends all that it has to show."""

    def __init__(self, file: int) -> None:
        self._file = file
        self._typed = os.fdopen(file, encoding="utf-8", errors="replace")
        self._unshown = ""
        self.has_ended = False

    def write(self, text: str) -> None:
        self._unshown += text

    def flush(self) -> None:
        pass

    def readline(self) -> str:
        if not self.has_ended:
            shown = self._unshown.encode(errors="replace").decode()
            with open(self._file, "w", closefd=False) as output:
                print(json.dumps(shown), file=output)
            self._unshown = ""
            line = json.loads(self._typed.readline() or "null")
            if line is not None:
                return f"{line}\n"
        # With no more input, the bot plays on.
        self.has_ended = True
        return "continue\n"


def install(file: int | None) -> None:
    console = None if file is None else Console(file)

    def patch(pdb: Any) -> None:
        def set_trace(*_: object, **__: object) -> None:
            if console is None:
                raise RuntimeError(
                    "a breakpoint stops only under `arena analyse` and `arena replay --rerun`"
                )
            if not console.has_ended:
                debugger = pdb.Pdb(
                    stdin=console, stdout=console, skip=["arena_*"], nosigint=True, readrc=False
                )
                debugger.set_trace(sys._getframe(1))

        pdb.set_trace = set_trace

    when_imported("pdb", patch)
