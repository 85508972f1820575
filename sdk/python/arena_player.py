"""Serves a class with a `choose` or a `choose_batch` method.

The arena sends frames: a kind, a number, and a body. `ARRAYS` is a call of `choose_batch` with that
many rows. Any other has that many bytes of text, with a line for each request and tabs between its
fields. The answer to a frame is one line of JSON.
"""

from __future__ import annotations

import os
import struct

import arena_seeding
from arena_channel import Channel, Declined, Record, decode
from arena_options import read_options
from arena_turn import EVENTS, KIND, SLOT, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER = struct.Struct("<cI")
ARRAYS, SEVERAL_LINES = b"A", b"L"
# The kinds of line. `NEWS` has only events, and the last field of `START` is the game's seed.
START, CHOOSE, WIN_CHANCES, NEWS, GAME_OVER = "S", "C", "W", "N", "O"


class Server:
    """The players of one process, by the slot of their game."""

    def __init__(self, bot: type, setup: Record, channel: Channel) -> None:
        games = getattr(bot, "GAMES", [setup.game])
        games = [games] if isinstance(games, str) else games
        if setup.game not in games:
            raise Declined(f"it plays {', '.join(games)}, not {setup.game}")
        self._bot, self._channel = bot, channel
        self._options = read_options(bot, setup.options)
        Turn.set_up(setup, channel)
        self._turn = Turn
        if setup.game_source:
            from arena_game_turn import Follower, GameTurn

            self._turn, GameTurn.follower = GameTurn, Follower(setup)
        # A bot that cannot be made is left out, rather than losing every game.
        self._players: dict[str, Any] = {"0": bot(**self._options)}

        self._batcher = None
        self._shared: Any = None
        if has_method(bot, "choose_batch"):
            from arena_batch import Batcher

            self._shared = self._players["0"]
            self._batcher = Batcher(self._shared, setup, channel)

    def serve(self) -> None:
        channel = self._channel
        wants = [name for name in ("event", "game_over") if has_method(self._bot, f"on_{name}")]
        channel.send(style="batch" if self._batcher else "one_game", wants=wants)
        while True:
            kind, count = HEADER.unpack(channel.receive_bytes(HEADER.size))
            if self._batcher and kind == ARRAYS:
                self._batcher.answer(count)
                continue
            answers = []
            for line in channel.receive_bytes(count).decode().split("\n"):
                if kind == SEVERAL_LINES:
                    os.write(channel.progress, b".")
                answers.append(self._answer(line.split("\t")))
            channel.send_line(f'{{"answers":[{",".join(answers)}]}}')

    def _answer(self, fields: list[str]) -> str:
        kind, slot = fields[KIND], fields[SLOT]
        if kind == START:
            self._start(slot, int(fields[-1]))
            return "null"
        player = self._shared if self._batcher else self._players[slot]
        if fields[EVENTS]:
            for event in decode(fields[EVENTS]):
                player.on_event(event)
        if kind == CHOOSE:
            turn = self._turn(fields)
            return turn._answer(player.choose(turn))
        if kind == WIN_CHANCES and has_method(player, "win_chances"):
            turn = self._turn(fields)
            return turn._answer_chances(player.win_chances(turn))
        if kind == GAME_OVER:
            player.on_game_over(decode(fields[-1]))
        return "null"

    def _start(self, slot: str, seed: int) -> None:
        self._players.pop(slot, None)
        arena_seeding.seed_game(seed, seed)
        self._players[slot] = self._bot(**self._options)


def has_method(bot: object, name: str) -> bool:
    return callable(getattr(bot, name, None))
