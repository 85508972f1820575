"""What `choose` is given in a game that is written in Python: the game's own class to search on."""

from __future__ import annotations

import random

from arena_channel import IllegalMove, Record, decode
from arena_game import (
    Live,
    Rules,
    clone,
    deep_copy,
    has,
    load_class,
    outcomes_of,
    points_of,
    shares_of,
    view_of,
)
from arena_turn import VIEW, Turn, lazy, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Follower:
    """The game's class, which is loaded when a bot first asks for it, and the last game it followed."""

    def __init__(self, setup: Record) -> None:
        self._setup = setup
        self._path: list[Any] = []
        self._live: Live | None = None

    @lazy
    def rules(self) -> Rules:
        game_class = load_class(self._setup.game_source, f"{self._setup.game}.py")
        if not has(game_class, "copy"):
            game_class.copy = deep_copy
        return Rules(game_class, self._setup.game_options)

    def after(self, path: list[Any]) -> Any:
        if self._live is None or path[: len(self._path)] != self._path:
            self._live, self._path = Live(self.rules.new(), self.rules.seats).look(), []
        for step in path[len(self._path) :]:
            self._live.take(step)
        self._path = path
        return clone(self._live.game)


class GameTurn(Turn):
    follower: Follower
    # The legal moves as the game's own values, once the bot has had those.
    _own_moves: list[Any] | None = None

    def state(self) -> Any:
        """An instance of the game's class. Each call draws what is hidden anew."""
        game = self._guess()
        if self._own_moves is None:
            self._own_moves = list(game.moves(self.seat))
        return game

    def _guess(self) -> Any:
        rules = self.follower.rules
        if rules.has_secrets:
            generator = random.Random(random.getrandbits(64))
            return rules.guess(decode(self._fields[VIEW]), self.seat, generator)
        return self.follower.after(self._path)

    @lazy
    def _path(self) -> Any:
        return self._ask("state").path

    def after(self, move: Any) -> Record:
        """Where a move leads. The moves that other seats make at the same time are made up."""
        live = Live(self._guess(), self.seats).look()
        game, step = live.game, live.random_step(random.Random(random.getrandbits(64)))
        index = [str(legal) for legal in live.moves(self.seat)].index(text_of(move) or str(move))
        if type(step) is list:
            step[live.movers().index(self.seat)] = index
        live.take(step if type(step) is list else index)
        after = Record(position=None, points=points_of(game, self.seats), seat=None, view=None)
        after["scores"] = None if live.scores is None else shares_of(live.scores, self.seats)
        while live.scores is None and live.who is None:
            game.play(random.choices(*outcomes_of(game))[0])
            live.look()
        for seat in live.movers()[:1]:
            view = view_of(game, seat)
            after.update(seat=seat, view=Record(view) if isinstance(view, dict) else view)
        return after

    def _answer(self, choice: Any) -> str:
        """One of the game's own values means that move. A number does so only after `state`."""
        is_number = hasattr(choice, "__index__")
        if is_number and any(hasattr(move, "__index__") for move in self._own_moves or []):
            if str(choice) not in self._indices:
                raise IllegalMove(
                    f"`choose` returned {choice}, which is not a legal move; after `turn.state()`, "
                    "a number is one of the game's own moves, and not an index"
                )
        elif is_number or isinstance(choice, Record) or str(choice) not in self._indices:
            return super()._answer(choice)
        self._is_over = True
        return str(self._indices[str(choice)])
