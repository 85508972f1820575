"""How much variance a review takes out, and whether its judge agrees with GNU Backgammon.

The runs are small, so that each benchmark takes under a minute. A variance cut from n deals is
itself uncertain, by about 200 / sqrt(n) percent.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from typing import Any

from measure import ARENA, RUN, cost, show, tournament

FIVE_BOTS = [
    "builtin:neural",
    "builtin:neural:plies=0,name=neural0",
    "builtin:heuristic",
    "builtin:simple",
    "builtin:random",
]
GNUBG_SETTINGS = """\
set jacoby off
set cube use off
set analysis cube off
set analysis luck off
set analysis chequerplay evaluation cubeful off
set analysis chequerplay evaluation plies 0
"""


def reviewed(bots: list[str], game: str, games: int) -> tuple[Any, float]:
    """The review of a fresh run, and its CPU time for a game in milliseconds."""
    tournament(bots, game, games, "--strict")
    run = cost(ARENA, "review", RUN, "--json")
    review = json.loads(run.output)
    return review, 1000 * run.cpu / review["games"]


def variance_cut(title: str, bots: list[str], game: str, games: int, least: float) -> None:
    """The raw error already has the gain from mirror games, so this is the cut beyond them."""
    review, milliseconds = reviewed(bots, game, games)
    (pairing,) = review["pairings"]
    cut = (pairing["score_error"] / pairing["adjusted_error"]) ** 2
    basis = f"{games:,} games, reviewed at {milliseconds:.0f} ms a game"
    show(f"{title}: raw variance over adjusted", cut, "times", basis, least=least)


def dice_luck(games: int = 300) -> None:
    """The variance that a review takes out of backgammon."""
    variance_cut("neural v neural:plies=0", FIVE_BOTS[:2], "backgammon", games, 20)


def tile_luck(games: int = 1000) -> None:
    """The variance that a review takes out of dominoes."""
    bots = ["builtin:mcts", "builtin:heuristic"]
    variance_cut("dominoes, mcts v heuristic", bots, "dominoes", games, 2)


def gnubg_errors(path: str) -> tuple[float, float]:
    """The cubeless equity that each side of a match file gave away, by GNU Backgammon."""
    program = shutil.which("gnubg", path=f"{os.environ['PATH']}:/usr/games")
    if program is None:
        sys.exit("this benchmark needs GNU Backgammon: apt-get install gnubg")
    said = subprocess.run(
        [program, "--tty", "--quiet", "--no-rc"],
        input=f"{GNUBG_SETTINGS}import mat {path}\nanalyse session\nshow statistics session\n",
        env={**os.environ, "HOME": str(RUN), "LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    totals = re.search(r"^Error total.*?([-+][\d.]+) +\(.*?\) +([-+][\d.]+)", said, re.M)
    if totals is None:
        sys.exit(f"gnubg gave no totals for {path}:\n{said[-2000:]}")
    return -float(totals[1]), -float(totals[2])


def ranking(games: int = 20) -> None:
    """Five bots by their loss, as `neural` and as GNU Backgammon judge the same games."""
    review, _ = reviewed(FIVE_BOTS, "backgammon", games)
    errors: Counter[str] = Counter()
    for file in json.loads(cost(ARENA, "export", RUN, "--json").output)["files"]:
        errors.update(dict(zip([file["a"], file["b"]], gnubg_errors(file["path"]))))
    for bot in review["bots"]:
        theirs = errors[bot["bot"]] / bot["games"]
        basis = f"gnubg: {theirs:.3f} points a game; {bot['games']} games"
        show(f"{bot['bot']}: loss a game, by neural", 100 * bot["loss_per_game"], "%", basis)
    ours = [bot["bot"] for bot in review["bots"]]
    alike = sum(a == b for a, b in zip(ours, sorted(ours, key=errors.__getitem__)))
    show("bots that neural and gnubg rank alike", alike, "of 5", least=5)
