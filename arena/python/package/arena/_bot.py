"""`arena.Bot`: asks a bot about single states."""

from __future__ import annotations

import os

from ._command import COMMAND, offer_this_python
from ._native import LoadedBot, Move, State

PROTOCOLS = ("exec", "qtp", "gtp")


class Bot:
    """A bot to ask about states. It is named as on the command line, as `builtin:mcts:nodes=100`.

    A house bot needs no `builtin:`. Each question goes to a new player. Without a seed, it
    takes one from Python's `random`.
    """

    def __init__(self, name: str | os.PathLike[str], *, sandbox: bool = True) -> None:
        self.name = os.fspath(name)
        word = self.name.partition(":")[0]
        is_bare = len(word) > 1 and word.isidentifier() and word not in ("builtin", *PROTOCOLS)
        if is_bare and not os.path.exists(word):
            self.name = f"builtin:{self.name}"
        self._sandbox = sandbox
        self._loaded: dict[object, LoadedBot] = {}

    def choose(self, state: State, seed: int | None = None) -> Move:
        """The one of `state.moves` that it would play."""
        return self._for(state).choose(state, seed)

    def win_chances(self, state: State, seed: int | None = None) -> list[float] | None:
        """The mover's chance to win after each of `state.moves`, or `None` if it offers none."""
        return self._for(state).win_chances(state, seed)

    def _for(self, state: State) -> LoadedBot:
        if not isinstance(state, State):
            raise TypeError(f"{state!r:.80} is not an `arena.State`; a turn's is `turn.state()`")
        rules = (state.game, *state.options.items())
        if rules not in self._loaded:
            offer_this_python()
            self._loaded[rules] = LoadedBot(self.name, state, self._sandbox, COMMAND)
        return self._loaded[rules]

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_loaded": {}}

    def __repr__(self) -> str:
        return f"arena.Bot({self.name!r})"
