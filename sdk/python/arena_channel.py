"""The line to the arena, and the ways in which a bot can fail on it."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would add a third to the time of every start.
if TYPE_CHECKING:
    from typing import Any


class Declined(Exception):
    """The bot cannot play. The message gives the cause and the remedy."""


class IllegalMove(Exception):
    """The bot's answer is not a move. The message names the rule."""


class Record(dict):  # type: ignore[type-arg]
    """A JSON object, whose fields can also be read as attributes."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            fields = ", ".join(self)
            raise AttributeError(f"no field `{name}`; there are {fields}") from None


class Channel:
    """Takes over standard input and output, so that `print` goes to the bot's log."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.dup(1)
        self._decode = json.JSONDecoder(object_hook=Record).decode
        os.dup2(2, 1)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)

    def receive(self) -> Record:
        """The next message. The process ends when there is none."""
        message: Record = self._decode((self._input.readline() or self._end()).decode())
        return message

    def receive_bytes(self, count: int) -> bytes:
        return self._input.read(count) or self._end()

    def send(self, **fields: object) -> None:
        self.send_line(json.dumps(fields))

    def send_line(self, line: str) -> None:
        os.write(self._output, f"{line}\n".encode())

    @staticmethod
    def _end() -> bytes:
        sys.stdout.flush()
        os._exit(0)
