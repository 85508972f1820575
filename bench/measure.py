"""Runs programs, and prints what they cost."""

from __future__ import annotations

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target/release"
ARENA = RELEASE / "arena"
SCRATCH = ROOT / "target/bench"
RUN = SCRATCH / "run"
ROUNDS = 5


@dataclass
class Cost:
    """Of a program and all the processes that it waited for."""

    cpu: float
    wall: float
    peak_mb: float
    """Of the largest process."""
    output: str


def cost(*words: object) -> Cost:
    environment = {**os.environ, "ARENA_DATA": str(SCRATCH / "data")}
    command = [str(word) for word in words]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.monotonic()
        child = subprocess.Popen(command, stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - began
        child.returncode = status
        output.seek(0)
        errors.seek(0)
        if status != 0:
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1000, output.read())


def plugin(name: str, options: str = "") -> str:
    # A copy, as the arena looks through a bot's folder, and cargo's holds thousands of files.
    library = SCRATCH / "plugins" / f"lib{name}.so"
    library.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(RELEASE / library.name, library)
    return f"{library}{':' if options else ''}{options}"


def tournament(bots: list[str], game: str, games: int, *flags: object) -> Cost:
    """A fresh run, into `RUN`, with every file written."""
    shutil.rmtree(RUN, ignore_errors=True)
    settings = ["--game", game, "--games", games, "--seed", 1, "--out", RUN]
    return cost(ARENA, "run", *bots, *settings, *flags)


def rows(file: str) -> list[dict[str, str]]:
    """Of one of the last run's files."""
    with open(RUN / file, newline="") as text:
        return list(csv.DictReader(text))


def in_turn(*trials: Callable[[], Cost], rounds: int = ROUNDS) -> list[Cost]:
    """Runs the trials in turn, so that noise falls on all alike, and gives each one's median."""
    results = zip(*([trial() for trial in trials] for _ in range(rounds)))
    return [sorted(costs, key=lambda each: each.cpu)[rounds // 2] for costs in results]


def show(
    what: str,
    figure: float,
    unit: str,
    basis: str = "",
    least: float | None = None,
    most: float | None = None,
) -> None:
    target = ""
    if least is not None:
        target = f">= {least:g}" + ("" if figure >= least else " MISSED")
    elif most is not None:
        target = f"<= {most:g}" + ("" if figure <= most else " MISSED")
    print(f"{what:<58} {figure:>8.2f} {unit:<6} {target:<15} {basis}", flush=True)
