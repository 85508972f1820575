"""Plays backgammon through `pip install gnubg-nn`: GNU Backgammon's nets, or Tesauro's pubeval.

arena run --game backgammon examples/gnubg.py examples/gnubg.py:pubeval=true,name=pubeval
"""

from typing import Any

import gnubg_nn


class Gnubg:
    GAMES = ("backgammon",)

    def __init__(self, pubeval: bool = False, plies: int = 0) -> None:
        self.pubeval = pubeval
        self.plies = plies

    def choose(self, turn: Any) -> str:
        # gnubg counts each side's checkers from its own point 1 to its bar, the mover's last.
        board = turn.view.board
        mine = [max(count, 0) for count in board[1:26]]
        theirs = [max(-count, 0) for count in [*board[24:0:-1], board[26]]]
        if self.pubeval:
            places = [
                index + 1 for index in gnubg_nn.pub_best_move([theirs, mine], *turn.view.dice)
            ]
            steps = zip(places[::2], places[1::2])
        else:
            steps = gnubg_nn.best_move([theirs, mine], *turn.view.dice, self.plies)
        # The arena reads a move's text in any order, and checks it.
        return " ".join(f"{name(start)}/{name(end)}" for start, end in steps)


def name(place: int) -> str:
    return "bar" if place == 25 else "off" if place <= 0 else str(place)
