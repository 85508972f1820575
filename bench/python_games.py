"""What a game in Python costs in the arena, beside a plain loop over its class."""

from __future__ import annotations

import sys
from functools import partial

from measure import ROOT, SCRATCH, cost, in_turn, rows, show, tournament

EXAMPLES = ROOT / "examples/games"
PLAIN_LOOP = """
import random, runpy, sys
Game = runpy.run_path(sys.argv[1])["Game"]
for _ in range(int(sys.argv[2])):
    game = Game()
    while game.scores() is None:
        game.play(random.choice(game.moves(game.to_move())))
"""
# The playouts of searches from each position of random games, with no tree.
PLAIN_PLAYOUTS = """
import pickle, random, sys
exec(open(sys.argv[1]).read())
searches = int(sys.argv[2])
while searches > 0:
    root = Game()
    while root.scores() is None and searches > 0:
        for _ in range(int(sys.argv[3])):
            game = pickle.loads(pickle.dumps(root))
            while game.scores() is None:
                game.play(random.choice(game.moves(game.to_move())))
        root.play(random.choice(root.moves(root.to_move())))
        searches -= 1
"""
RANDOM_BOT = """
import random

class Bot:
    def choose(self, turn):
        return random.choice(turn.moves)
"""


def python_game_play() -> None:
    """Random play of two grid games, by house bots and by sandboxed Python bots."""
    bot = SCRATCH / "python_games/lucky.py"
    bot.parent.mkdir(parents=True, exist_ok=True)
    bot.write_text(RANDOM_BOT)
    for name, games in [("noughts", 40_000), ("four_in_a_row", 10_000)]:
        for kind, player, share in [("house", "builtin:random", 1), ("Python", str(bot), 4)]:
            file, count = EXAMPLES / f"{name}.py", games // share
            ours, plain = in_turn(
                partial(tournament, [player, player], str(file), count, "--threads", 1),
                partial(cost, sys.executable, "-c", PLAIN_LOOP, file, count),
                rounds=3,
            )
            basis = f"{count / ours.cpu:,.0f} games a CPU-s; plain: {count / plain.cpu:,.0f}"
            what = f"{name}.py, {kind} bots: CPU over a plain loop"
            show(what, ours.cpu / plain.cpu, "times", basis, most=4)


def python_game_search() -> None:
    """`mcts` against itself, beside as many playouts with no tree."""
    playouts = 400
    for name, games in [("noughts", 40), ("four_in_a_row", 4)]:
        file, bot = EXAMPLES / f"{name}.py", f"builtin:mcts:nodes={playouts}"
        ours = tournament([bot, bot], str(file), games, "--threads", 1, "--opening-moves", 0)
        searches = sum(int(game["turns"]) for game in rows("games.csv"))
        plain = cost(sys.executable, "-c", PLAIN_PLAYOUTS, file, searches, playouts)
        basis = f"{searches * playouts / ours.cpu:,.0f} playouts a CPU-s"
        show(
            f"{name}.py, mcts: CPU over its playouts",
            ours.cpu / plain.cpu,
            "times",
            basis,
            most=1.5,
        )
