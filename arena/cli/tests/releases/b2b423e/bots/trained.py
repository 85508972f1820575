"""A bot that reads its weights from beside its file."""

import json

with open("trained.json") as file:
    WEIGHTS = json.load(file)


class Bot:
    def choose(self, turn):
        return max(turn.moves, key=lambda move: WEIGHTS[move.to])
