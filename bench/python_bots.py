"""What a Python bot costs: a decision, a network's batch, and its imports."""

from __future__ import annotations

import json
import os
import shutil

from measure import ARENA, RUN, SCRATCH, cost, show

FOLDER = SCRATCH / "python-bots"
# Scales the number of games, for a quick try.
SCALE = float(os.environ.get("ARENA_BENCH_SCALE", "1"))

TRIVIAL = """import random
class Bot:
    def choose(self, turn):
        return random.choice(turn.moves)
"""

NETWORK = """import numpy as np
HIDDEN, OUT = np.random.randn(37, 64).astype("f"), np.random.randn(64, 15).astype("f")
def values(observations):
    return np.maximum(observations @ HIDDEN, 0) @ OUT
class Bot:
"""
BY_BATCH = """    def choose_batch(self, batch):
        return np.where(batch.masks, values(batch.observations), -np.inf).argmax(1)
"""
# It builds the same observation from the view, and so plays the same moves.
BY_TURN = """    def choose(self, turn):
        view, row = turn.view, [0.0] * 37
        for start, tokens in (1, view["mine"]), (17, view["theirs"]):
            for place in tokens:
                row[start + place] += 1 if 0 <= place < 14 else 1 / 7
        row[32 + view["roll"]] = 1
        worth = values(np.array(row, "f")).tolist()
        return max(turn.moves, key=lambda move: worth[move["from"] + 1])
"""


def write(name: str, source: str) -> str:
    path = FOLDER / name / "bot.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source)
    return f"{path}:name={name}"


def run_cpu(arena: object, bots: list[str], game: str, games: int) -> float:
    shutil.rmtree(RUN, ignore_errors=True)
    flags = ["--games", games, "--seed", 1, "--threads", 1, "--strict", "--out", RUN]
    return cost(arena, "run", *bots, "--game", game, *flags).cpu


def microseconds(arena: object, source: str, game: str, games: int) -> float:
    """The CPU time of a whole run against `builtin:random`, for each of the bot's decisions."""
    bots = [write("it", source), "builtin:random"]
    cpu = run_cpu(arena, bots, game, max(2, int(games * SCALE)))
    decisions: int = json.loads((RUN / "thinking.json").read_text())["it"]["decisions"]
    return 1e6 * cpu / decisions


def python_choose() -> None:
    """A trivial Python bot. ARENA_BASELINE names an older arena to set beside it."""
    baseline = os.environ.get("ARENA_BASELINE")
    for game, games in [("ur", 2000), ("dominoes", 15_000)]:
        theirs = baseline and microseconds(baseline, TRIVIAL, game, games)
        ours = microseconds(ARENA, TRIVIAL, game, games)
        basis = f"{ours / theirs:.2f} of the baseline's {theirs:.1f}" if theirs else ""
        show(f"Python, {game}: CPU a decision", ours, "us", basis)


def python_start() -> None:
    """A class's run up to its first games, and a bot with large weights that has played before."""
    baseline = os.environ.get("ARENA_BASELINE")

    def start(label: str, bots: list[str]) -> None:
        def cpu(arena: object) -> float:
            shutil.rmtree(RUN, ignore_errors=True)
            flags = ["--games", 1, "--seed", 1, "--shard", "1/1000", "--strict", "--out", RUN]
            return cost(arena, "run", *bots, "builtin:random", "--game", "ur", *flags).cpu

        first = cpu(ARENA)
        rounds = [(cpu(ARENA), cpu(baseline) if baseline else 0.0) for _ in range(3)]
        ours, theirs = (min(times) for times in zip(*rounds))
        basis = f"; {ours / theirs:.2f} of the baseline's {theirs:.2f}" if baseline else ""
        show(f"Python, {label}: CPU to start", ours, "s", f"{first:.2f} the first time{basis}")

    start("40 bots", [write(f"team{number}", f"{TRIVIAL}# {number}") for number in range(40)])
    heavy = write("heavy", TRIVIAL)
    weights = FOLDER / "heavy/weights.npy"
    with weights.open("wb") as file:
        file.truncate(1 << 30)
    start("1 GiB of weights", [heavy])
    weights.unlink()


def python_batch() -> None:
    """A small numpy network through `choose_batch`, against the same through `choose`."""
    by_turn = microseconds(ARENA, NETWORK + BY_TURN, "ur", 2000)
    by_batch = microseconds(ARENA, NETWORK + BY_BATCH, "ur", 60_000)
    basis = f"{by_batch:.2f} us a decision, choose {by_turn:.1f}"
    show("Python, ur: choose_batch's speed over choose's", by_turn / by_batch, "times", basis)


def python_imports() -> None:
    """A round robin of five bots that import torch, against importing it five times."""
    python = os.environ.get("ARENA_PYTHON", "python3")
    once = cost(python, "-c", "import torch").cpu
    bots = [write(f"torch{number}", f"import torch\n{TRIVIAL}") for number in range(5)]
    cpu = run_cpu(ARENA, bots, "ur", 10)
    basis = f"{cpu:.1f} CPU-s for 10 pairings, one import {once:.1f}"
    show("Python, torch: the run's CPU for each bot", cpu / len(bots) / once, "imports", basis)
