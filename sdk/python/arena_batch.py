"""Calls `choose_batch` with the arrays of many decisions."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from arena_channel import Channel, IllegalMove, Record


class Batch:
    """What `choose_batch` is given. Each array has a row for each decision, and is the bot's to keep."""

    def __init__(self, setup: Record, arrays: list[Any]) -> None:
        self.game: str = setup.game
        self.game_options: dict[str, str] = setup.game_options
        self.seats: int = setup.seats
        self.seat: int = setup.seat
        self.encoding_version: int = setup.encoding_version
        self.game_ids, self.random, self.masks, self.observations = arrays

    def __len__(self) -> int:
        return len(self.masks)


class Batcher:
    """Answers the frames of arrays for one player."""

    def __init__(self, player: Any, setup: Record, channel: Channel) -> None:
        self._player, self._setup, self._channel = player, setup, channel
        self._columns = [
            ((), np.int64),
            ((), np.float64),
            ((setup.action_count,), np.int8),
            ((setup.observation_size,), np.float32),
        ]

    def answer(self, rows: int) -> None:
        arrays = [np.empty((rows, *shape), kind) for shape, kind in self._columns]
        for array in arrays:
            self._channel.receive_array(array)
        try:
            # The bot gets copies, which it may write to, as a failure needs the rows as they came.
            actions = self._choose([array.copy() for array in arrays])
        except Exception:
            if rows > 1:
                self._raise_for_first_row_that_fails(arrays)
            raise
        self._channel.send_line(f'{{"answers":{actions}}}')

    def _raise_for_first_row_that_fails(self, arrays: list[Any]) -> None:
        """Tries the rows one at a time, to pin the failure on its game."""
        for row in range(len(arrays[0])):
            os.write(self._channel.progress, b".")
            try:
                self._choose([array[row : row + 1] for array in arrays])
            except Exception as error:
                error.__context__ = None
                raise

    def _choose(self, arrays: list[Any]) -> list[int]:
        rows = len(arrays[0])
        answer = self._player.choose_batch(Batch(self._setup, arrays))
        try:
            actions = np.asarray(answer)
        except (TypeError, ValueError):
            actions = np.empty(0)
        if actions.shape != (rows,) or actions.dtype.kind not in "iu":
            given = f"{answer!r:.100}"
            if hasattr(answer, "shape"):
                given = f"an array of {actions.dtype} with shape {actions.shape}"
            raise IllegalMove(
                f"`choose_batch` returned {given}; "
                f"return one whole number for each row, in the shape ({rows},)"
            )
        listed: list[int] = actions.tolist()
        return listed
