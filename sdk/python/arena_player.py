"""Serves a class with a `choose` method over the JSON-lines protocol."""

from __future__ import annotations

import operator
import random
import sys

from arena_channel import Channel, Declined, IllegalMove, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Turn:
    """What `choose` is given: one decision."""

    def __init__(self, setup: Record, message: Record, channel: Channel) -> None:
        self.game: str = setup.game
        self.game_options: dict[str, str] = setup.game_options
        self.seats: int = setup.seats
        self.seat: int = setup.seat
        self.move_time: float | None = setup.move_time
        self.time_left: float | None = message.time_left
        self.view: Record = message.view
        self.moves: list[Record] = message.moves
        self.history: list[str] = message.history
        # The bot may sort or shorten `moves`.
        self._indices = {move["text"]: index for index, move in enumerate(self.moves)}
        self._channel: Channel | None = channel
        self._results: list[Record] = []

    def after(self, move: Record) -> Record:
        """Where one of the legal moves leads. The arena works it out at the first call."""
        if not self._results:
            if self._channel is None:
                raise RuntimeError("this turn is over; call `after` while choosing its move")
            self._channel.send(ask="after")
            self._results = self._channel.receive().after
        return self._results[self._indices[move["text"]]]

    def _finish(self, choice: Any) -> int | str:
        """What `choose` returned, as the index or the text of a move."""
        self._channel = None
        if isinstance(choice, dict) and choice.get("text") in self._indices:
            return self._indices[choice["text"]]
        if isinstance(choice, str):
            return choice[:200]
        if hasattr(choice, "__index__") and not isinstance(choice, bool):
            return operator.index(choice)
        raise IllegalMove(
            f"`choose` returned {choice!r:.200}; return one of `turn.moves`, its index or its text"
        )


def serve(bot: type, setup: Record, channel: Channel) -> None:
    games = getattr(bot, "GAMES", [setup.game])
    games = [games] if isinstance(games, str) else games
    if setup.game not in games:
        raise Declined(f"it plays {', '.join(games)}, not {setup.game}")
    options = read_options(bot, setup.options)
    # A bot that cannot be made is left out, rather than losing every game.
    player = bot(**options)
    channel.send(ready=True)
    while True:
        message = channel.receive()
        if message.type == "turn":
            turn = Turn(setup, message, channel)
            channel.send(move=turn._finish(player.choose(turn)))
        else:
            del player
            random.seed(message.seed)
            if "numpy" in sys.modules:
                sys.modules["numpy"].random.seed(message.seed % 2**32)
            player = bot(**options)
            channel.send()


def read_options(bot: type, given: dict[str, str]) -> dict[str, object]:
    """The options as arguments of the class, each of the type of its default."""
    if not given:
        return {}
    import inspect

    parameters = inspect.signature(bot).parameters.values()
    defaults = {each.name: each.default for each in parameters}
    if not any(each.kind == each.VAR_KEYWORD for each in parameters):
        for key in (key for key in given if key not in defaults):
            valid = (
                f"the valid ones are {', '.join(defaults)}" if defaults else "there are no options"
            )
            raise Declined(f"unknown option `{key}`; {valid}")
    return {key: convert(key, text, defaults.get(key)) for key, text in given.items()}


def convert(key: str, text: str, default: object) -> object:
    try:
        if isinstance(default, bool):
            return {"true": True, "false": False}[text.lower()]
        return type(default)(text) if isinstance(default, (int, float)) else text
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number"}.get(type(default), "a number")
        raise Declined(f"`{key}={text}` is not allowed: it takes {wanted}") from None
