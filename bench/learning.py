"""How strong `arena train` gets in a given CPU time. All of it takes about an hour of that."""

from __future__ import annotations

import json
import shutil

from measure import ARENA, ROOT, RUN, SCRATCH, cost, show, tournament
from proofs import BASELINE, baseline_negamax
from strength import duel

EQUAL_TIME = ("--move-time", "10ms")


def trained(game: str, minutes: int, *flags: str) -> str:
    folder = SCRATCH / "learned"
    shutil.rmtree(folder, ignore_errors=True)
    cost(ARENA, "train", "--game", game, "--time", f"{minutes}m", "--out", folder, *flags)
    return str(folder)


def against_negamax(game: str, minutes: int, least: float, *flags: str) -> str:
    bot = trained(game, minutes, *flags)
    title = " ".join([*flags[1:], f"{minutes} min v negamax of {BASELINE}"])
    duel(title, [bot, baseline_negamax()], game, 400, least, *flags, *EQUAL_TIME)
    return bot


def learn_connect_four() -> None:
    """Five minutes of learning: its score at equal time, and its mistakes in solved positions."""
    bot = against_negamax("connect-four", 5, 75)
    positions = ROOT / "solver/tests/data/connect-four-values.jsonl"
    flags = ["--game", "connect-four", "--positions", positions, "--judge", "builtin:heuristic"]
    marks = json.loads(cost(ARENA, "analyse", bot, *flags, "--json").output)
    mistakes, basis = marks["scored"] - marks["right"], f"of {marks['scored']}, at its usual nodes"
    show("connect-four: mistakes", mistakes, "", basis, most=30)
    against_negamax("connect-four", 5, 70, "--set", "columns=8")


def learn_others() -> None:
    """Ten minutes of Othello, Kalah and classic Oware, and five of Ur against `perfect`."""
    for game in ("othello", "kalah", "oware-abapa"):
        against_negamax(game, 10, 55)
    cost(ARENA, "solve", "ur")
    tournament([trained("ur", 5), "builtin:perfect"], "ur", 1000, "--strict")
    (pairing,) = json.loads(cost(ARENA, "review", RUN, "--json").output)["pairings"]
    score = (
        pairing["adjusted_score"] if pairing["a"] == "learned" else 1 - pairing["adjusted_score"]
    )
    basis = f"luck taken out; standard error {100 * pairing['adjusted_error']:.2f}"
    show("ur: 5 min v perfect", 100 * score, "%", basis, least=48)


def learn_python() -> None:
    """Ten minutes of the example grid game in Python, against `mcts` at equal time."""
    game = str(ROOT / "examples/games/four_in_a_row.py")
    bots = [trained(game, 10), "builtin:mcts"]
    duel("10 min v mcts", bots, game, 200, 65, "--move-time", "50ms")
