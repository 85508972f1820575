"""What `arena stats` costs on the results of thousands of players."""

from __future__ import annotations

import json
import os
import random
from pathlib import Path

from measure import ARENA, SCRATCH, cost, show

PLAYERS = 2000
GAMES = 100_000


def write_ladder(path: Path, players: int = PLAYERS, games: int = GAMES) -> None:
    """Games as on a server: players mostly meet their like, and some play far more than others."""
    rng = random.Random(1)
    elos = sorted(rng.gauss(0, 250) for _ in range(players))
    activity = [rng.lognormvariate(0, 1) for _ in range(players)]
    firsts = [*range(players), *rng.choices(range(players), activity, k=games - players)]
    lines = ["bot_1,bot_2,score_1,score_2"]
    for a in firsts:
        b = a
        while b == a or not 0 <= b < players:
            b = round(rng.gauss(a, players / 10))
        expected = 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400))
        score = (int(rng.random() < expected) + int(rng.random() < expected)) / 2
        lines.append(f"p{a},p{b},{score},{1 - score}")
    path.write_text("\n".join(lines) + "\n")


def players() -> None:
    """`arena stats` on 2,000 players, beside the older arena that ARENA_BEFORE names, if any."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    results = SCRATCH / "ladder.csv"
    write_ladder(results)
    now = cost(ARENA, "stats", results, "--json")
    basis = f"{GAMES:,} games, {now.peak_mb:.0f} MB"
    show(f"stats on {PLAYERS:,} players, with intervals", now.cpu, "CPU-s", basis)
    if "ARENA_BEFORE" not in os.environ:
        return
    before = cost(os.environ["ARENA_BEFORE"], "stats", results, "--json")
    basis = f"{before.cpu:.1f} CPU-s before"
    show("the same: speed over the older arena's", before.cpu / now.cpu, "times", basis, least=20)
    old = {line["bot"]: line for line in json.loads(before.output)["standings"]}
    gap = max(
        abs(line[field] - old[line["bot"]][field])
        for line in json.loads(now.output)["standings"]
        for field in ["elo", "elo_low", "elo_high"]
    )
    show("the same: largest change in a rating or its interval", gap, "Elo", most=0.01)
