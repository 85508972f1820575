"""The connection to the arena, and the ways in which a bot can fail on it."""

from __future__ import annotations

import json
import os
import sys
from time import process_time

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


_raw_decode = json.JSONDecoder(object_hook=Record).raw_decode


def decode(text: str) -> Any:
    """The value of JSON that the arena wrote."""
    return _raw_decode(text)[0]


class Channel:
    """The pipes between the process that plays and the arena."""

    def __init__(self, requests: int, answers: int, progress: int) -> None:
        self._requests = os.fdopen(requests, "rb", 1 << 16)
        self._answers = os.fdopen(answers, "wb")
        # A byte written here says that the next request of a frame has begun, which pins a crash
        # or a hang on its game. Nothing waits on this pipe, so a write wakes no process.
        self.progress = progress
        # The CPU clock at the last answer. All that is spent since is charged to the next one.
        self.answered_at = process_time()

    def receive(self) -> Record:
        """The next line of JSON. The process ends when there is none."""
        message: Record = decode((self._requests.readline() or self._end()).decode())
        return message

    def receive_bytes(self, count: int) -> bytes:
        return self._requests.read(count) or self._end()

    def receive_array(self, array: Any) -> None:
        self._requests.readinto(array)  # type: ignore[attr-defined, unused-ignore]

    def send(self, **fields: object) -> None:
        self._write(json.dumps(fields))

    def send_line(self, line: str) -> None:
        """Sends the answers to a frame."""
        self.answered_at = process_time()
        self._write(line)

    def _write(self, line: str) -> None:
        self._answers.write(f"{line}\n".encode())
        self._answers.flush()

    @staticmethod
    def _end() -> bytes:
        sys.stdout.flush()
        os._exit(0)
