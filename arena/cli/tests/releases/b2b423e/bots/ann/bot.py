"""Its move depends on all that it is told, on a module and on a data file beside it."""

import json
import os
import random

from digest import digest

with open(os.path.join(os.path.dirname(__file__), "salt.txt")) as file:
    SALT = file.read()

VIEW = {
    "ur": ["mine", "roll", "theirs", "pieces"],
    "backgammon": ["board", "dice", "larger_die"],
    "quoridor": ["pawns", "walls_left", "size", "walls_each", "moves_played", "max_moves", "walls"],
    "oware": ["red", "black", "special", "points", "mover", "unplaced"],
    "oware-abapa": ["pits", "points", "mover", "sowable"],
    "dominoes": ["hand", "ends", "mover", "drew", "boneyard", "players", "dealt", "max_pip", "leader", "lead_draws", "played", "sizes", "history"],
}


class Bot:
    def __init__(self, shift=0):
        self.shift = shift

    def choose(self, turn):
        told = [
            [turn.view[field] for field in VIEW[turn.game]],
            [move.text for move in turn.moves],
            list(turn.history),
            [turn.seat, turn.seats, turn.move_time, turn.time_left],
        ]
        number = digest(SALT + json.dumps(told, sort_keys=True)) + random.randrange(9)
        return turn.moves[(number + self.shift) % len(turn.moves)]
