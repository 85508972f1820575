"""Any game of the `open_spiel` package that ends with winners: `--set name=breakthrough`."""

from __future__ import annotations

import copy
from functools import lru_cache
from typing import Any

import pyspiel

load_game = lru_cache(maxsize=None)(pyspiel.load_game)


class Game:
    def __init__(self, name: str = "tic_tac_toe") -> None:
        if name.split("(")[0] not in pyspiel.registered_names():
            raise ValueError("OpenSpiel has no such game")
        self._game = load_game(name)
        kind, self.seats = self._game.get_type(), self._game.num_players()
        if kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC or self.seats < 2:
            raise ValueError("it needs two seats or more, and chance that it can list")
        self._state = self._game.new_initial_state()
        # The arena looks for these methods, so a game has them only if it needs them.
        if kind.chance_mode == kind.ChanceMode.DETERMINISTIC:
            vars(self)["chances"] = None
        if kind.information == kind.Information.PERFECT_INFORMATION:
            vars(self)["view"] = None
            self.text = str(self._state)
        if not kind.provides_observation_tensor:
            vars(self)["observation"] = None

    def to_move(self) -> int | list[int] | None:
        if self._state.is_simultaneous_node():
            return list(range(self.seats))
        return None if self._state.is_chance_node() else int(self._state.current_player())

    def moves(self, seat: int) -> list[int]:
        return list(self._state.legal_actions(seat))

    def chances(self) -> dict[int, float]:
        return {action: weight for action, weight in self._state.chance_outcomes() if weight}

    def play(self, move: Any) -> None:
        if isinstance(move, list):
            self._state.apply_actions([pyspiel.INVALID_ACTION if n is None else n for n in move])
        else:
            self._state.apply_action(move)
        if hasattr(self, "text"):
            self.text = str(self._state)

    def scores(self) -> list[float] | None:
        returns = self._state.returns() if self._state.is_terminal() else None
        return returns and [(n == max(returns)) / returns.count(max(returns)) for n in returns]

    def view(self, seat: int) -> dict[str, str]:
        if self._game.get_type().provides_information_state_string:
            return {"text": self._state.information_state_string(seat)}
        return {"text": self._state.observation_string(seat)}

    def observation(self, seat: int) -> list[float]:
        if self._state.is_chance_node():
            return [0.0] * int(self._game.observation_tensor_size())
        return list(self._state.observation_tensor(seat))

    def actions(self) -> range:
        return range(self._game.num_distinct_actions())

    def copy(self) -> Game:
        other = copy.copy(self)
        other._state = self._state.clone()
        return other

    def __str__(self) -> str:
        return str(self._state)
