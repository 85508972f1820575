"""How near `arena tune` comes to a known optimum, and what it costs."""

from __future__ import annotations

import json
import shutil
from functools import partial

from measure import ARENA, ROOT, RUN, SCRATCH, Cost, cost, in_turn, show, tournament

BOT = SCRATCH / "tunable.so"
GAMES = {2: 10_000, 8: 60_000, 32: 400_000}
"""By the number of parameters."""
OPTUNA_TRIALS = 128
"""Its sampler slows down as trials add up, and more of them would each have too few games."""
PYTHON_BOT = """import random

import numpy

class Bot:
    def __init__(self, x=0.5):
        self.x = x

    def choose(self, turn):
        return turn.moves[-1] if random.random() < self.x else random.choice(turn.moves)
"""


def build() -> None:
    folder = BOT.with_suffix("")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "arena/cli/tests/fixtures/tunable.c", folder / "bot.c")
    cost(ARENA, "build", folder)


def bot(values: list[float]) -> str:
    return f"{BOT}:" + ",".join(f"x{index}={value:.2f}" for index, value in enumerate(values))


def lead(a: list[float], b: list[float], games: int, seed: int) -> tuple[float, float]:
    """The Elo of one set of values over another, and half the width of its interval."""
    shutil.rmtree(RUN, ignore_errors=True)
    flags = ["--game", "ur", "--games", games, "--seed", seed, "--out", RUN]
    run = cost(ARENA, "run", bot(a), bot(b), *flags, "--json")
    (pairing,) = json.loads(run.output)["pairings"]
    return pairing["elo"], (pairing["elo_high"] - pairing["elo_low"]) / 2


def tune(parameters: int, games: int, *flags: object) -> Cost:
    shutil.rmtree(RUN, ignore_errors=True)
    ranges = [f"--param=x{index}=0.0..100.0" for index in range(parameters)]
    settings = ["--game", "ur", "--games", games, "--seed", 1, "--out", RUN, "--unadjusted"]
    return cost(ARENA, "tune", BOT, *ranges, *settings, "--json", *flags)


def with_optuna(parameters: int, games: int) -> list[float]:
    """Optuna's default sampler, with each trial played against the start."""
    import optuna

    def objective(trial: optuna.Trial) -> float:
        values = [trial.suggest_float(f"x{index}", 0, 100) for index in range(parameters)]
        return lead(values, [50.0] * parameters, games // OPTUNA_TRIALS // 2 * 2, trial.number)[0]

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(objective, n_trials=OPTUNA_TRIALS)
    return [study.best_params[f"x{index}"] for index in range(parameters)]


def optimum() -> None:
    """The Elo by which tuning falls short of a known optimum, beside Optuna with as many games."""
    build()
    for parameters, games in GAMES.items():
        best = [20 + 60 * ((index * 5 + 7) % 8) / 7 for index in range(parameters)]
        found = json.loads(tune(parameters, games, "--test-games", 2).output)["best"]
        answers = [[found[f"x{index}"] for index in range(parameters)]]
        answers += [with_optuna(parameters, games), [50.0] * parameters]
        (ours, error), (theirs, _), (start, _) = (lead(best, each, 100_000, 0) for each in answers)
        basis = f"within {error:.1f}; Optuna {theirs:.1f}; the start {start:.0f}"
        title = f"tune, {parameters} parameters, {games:,} games: short by"
        show(title, ours, "Elo", basis, most=5)


def python_tuning_cost() -> None:
    """The CPU that tuning takes for a game of a Python bot with numpy, beside `run`."""
    file = SCRATCH / "tunable-python/bot.py"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(PYTHON_BOT)

    def tune_file() -> Cost:
        shutil.rmtree(RUN, ignore_errors=True)
        flags = ["--game", "ur", "--games", 10_000, "--test-games", 2, "--unadjusted"]
        return cost(ARENA, "tune", file, "--param=x=0..1", *flags, "--seed", 1, "--out", RUN)

    run = partial(tournament, [f"{file}:x=0.3", f"{file}:x=0.7"], "ur", 10_000)
    tuned, played = in_turn(tune_file, run, rounds=3)
    basis = f"{tuned.cpu:.2f} and {played.cpu:.2f} CPU-s"
    title = "tune, 10,000 games of a Python bot: CPU over run's"
    show(title, tuned.cpu / played.cpu, "times", basis, most=1.5)


def tuning_cost() -> None:
    """The CPU that tuning takes for a game, beside `run`."""
    build()
    for games in [100_000, 500_000]:
        tuned, played = in_turn(
            partial(tune, 2, games, "--test-games", 2),
            partial(tournament, [bot([60, 60]), bot([90, 40])], "ur", games),
            rounds=3,
        )
        basis = f"{tuned.cpu:.2f} and {played.cpu:.2f} CPU-s"
        title = f"tune, {games:,} games: CPU over run's"
        show(title, tuned.cpu / played.cpu, "times", basis, most=1.5)
