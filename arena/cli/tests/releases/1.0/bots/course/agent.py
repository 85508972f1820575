"""A backgammon course agent that plays at random, always as player 1."""

from typing import Any

import Backgammon
import flipped_agent
import numpy as np


def action(board: Any, dice: Any, player: int, i: int) -> Any:
    if player == -1:
        board = flipped_agent.flip_board(board)
    moves, _boards = Backgammon.legal_moves(board, dice, 1)
    if len(moves) == 0:
        return []
    move = moves[np.random.randint(len(moves))]
    return flipped_agent.flip_move(move) if player == -1 else move
