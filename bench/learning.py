"""How strong `arena train` gets in a given CPU time. All of it takes about an hour of that."""

from __future__ import annotations

import json
import shutil

from measure import ARENA, ROOT, RUN, SCRATCH, cost, show, tournament
from proofs import BASELINE, baseline_negamax
from strength import duel

GAMES, TRIAL_GAMES = 1000, 60
NAME = "learned"


def trained(title: str, game: str, minutes: int, *flags: str) -> str:
    folder = SCRATCH / "learning" / title / NAME
    shutil.rmtree(folder, ignore_errors=True)
    cost(ARENA, "train", "--game", game, "--time", f"{minutes}m", "--out", folder, *flags)
    return str(folder)


def against_negamax(game: str, minutes: int, least: float, *flags: str) -> str:
    """`negamax` is at its defaults, and the learner gets the nodes that take no longer a move."""
    title = " ".join([game, *flags[1:]])
    folder, nodes = trained(title.replace(" ", "-").replace("=", "-"), game, minutes, *flags), 500
    games = TRIAL_GAMES
    while True:
        bot = f"{folder}:nodes={nodes},name={NAME}"
        tournament([bot, baseline_negamax()], game, games, "--strict", *flags)
        standings = json.loads(cost(ARENA, "stats", RUN, "--json").output)["standings"]
        ours, theirs = sorted(standings, key=lambda row: row["bot"] != NAME)
        if games == GAMES and ours["think_ms"] <= theirs["think_ms"]:
            break
        nodes, games = int(0.97 * nodes * theirs["think_ms"] / ours["think_ms"]), GAMES
    basis = (
        f"[{100 * ours['score_low']:.1f}, {100 * ours['score_high']:.1f}], {games:,} games, "
        f"{nodes} nodes, {ours['think_ms']:.2f} and {theirs['think_ms']:.2f} ms a move"
    )
    title = f"{title}: {minutes} min v negamax of {BASELINE}"
    show(title, 100 * ours["score"], "%", basis, least=least)
    return bot


def learn_connect_four() -> None:
    """Five minutes of learning: its score at equal time, and its mistakes in solved positions."""
    bot = against_negamax("connect-four", 5, 75)
    positions = ROOT / "solver/tests/data/connect-four-values.jsonl"
    flags = ["--game", "connect-four", "--positions", positions, "--no-judge"]
    marks = json.loads(cost(ARENA, "analyse", bot, *flags, "--json").output)
    mistakes, basis = marks["scored"] - marks["right"], f"of {marks['scored']}, at the same nodes"
    show("connect-four: mistakes", mistakes, "", basis, most=30)
    against_negamax("connect-four", 5, 70, "--set", "columns=8")


def learn_others() -> None:
    """Ten minutes each of Othello, Kalah and classic Oware, and their scores at equal time."""
    for game in ("othello", "kalah", "oware-abapa"):
        against_negamax(game, 10, 55)


def learn_ur() -> None:
    """Five minutes of Ur, against `perfect`."""
    cost(ARENA, "solve", "ur")
    tournament([trained("ur", "ur", 5), "builtin:perfect"], "ur", GAMES, "--strict")
    (pairing,) = json.loads(cost(ARENA, "review", RUN, "--json").output)["pairings"]
    score = pairing["adjusted_score"] if pairing["a"] == NAME else 1 - pairing["adjusted_score"]
    basis = f"luck taken out; standard error {100 * pairing['adjusted_error']:.2f}, {GAMES:,} games"
    show("ur: 5 min v perfect", 100 * score, "%", basis, least=48)


def learn_python() -> None:
    """Ten minutes of the example grid game in Python, against `mcts` at equal time."""
    game = str(ROOT / "examples/games/four_in_a_row.py")
    bots = [trained("python", game, 10), "builtin:mcts"]
    duel("10 min v mcts", bots, game, 400, 65, "--move-time", "30ms")
