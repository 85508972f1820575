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
from collections import defaultdict
from pathlib import Path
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
set confirm new off
set cube use off
set analysis cube off
set analysis luck off
set analysis chequerplay evaluation cubeful off
set analysis chequerplay evaluation plies 1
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


def gnubg_losses(path: str) -> tuple[float, float]:
    """The chance to win that each side of a match file gave away, by GNU Backgammon.

    Each game becomes a match to one point, where gammons count for nothing, as in the arena.
    """
    program = shutil.which("gnubg", path=f"{os.environ['PATH']}:/usr/games")
    if program is None:
        sys.exit("this benchmark needs GNU Backgammon: apt-get install gnubg")
    games = re.split(r"^ Game \d+\n", Path(path).read_text(), flags=re.M)[1:]
    commands = GNUBG_SETTINGS
    for number, game in enumerate(games):
        unscored = re.sub(r" : \d+", " : 0", game, count=2)
        (RUN / f"{number}.mat").write_text(f" 1 point match\n\n Game 1\n{unscored}")
        commands += f"import mat {number}.mat\nanalyse match\nshow statistics match\n"
    said = subprocess.run(
        [program, "--tty", "--quiet", "--no-rc"],
        input=commands,
        cwd=RUN,
        env={**os.environ, "HOME": str(RUN), "LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    # The first totals of each game are those of its checker play.
    parts = said.split("Chequerplay statistics")[1:]
    totals = [re.search(r"^Error total.*\( *(\S+)%\).*\( *(\S+)%\)", part, re.M) for part in parts]
    found = [total for total in totals if total]
    if len(found) != len(games):
        sys.exit(f"gnubg gave no totals for some games of {path}:\n{said[-2000:]}")
    left, right = (-sum(float(total[side]) for total in found) / 100 for side in (1, 2))
    return left, right


def ranking(games: int = 8) -> None:
    """Five bots by their loss, as `neural` and as GNU Backgammon judge the same games."""
    review, _ = reviewed(FIVE_BOTS, "backgammon", games)
    losses: dict[str, float] = defaultdict(float)
    for file in json.loads(cost(ARENA, "export", RUN, "--json").output)["files"]:
        for bot, loss in zip([file["a"], file["b"]], gnubg_losses(file["path"])):
            losses[bot] += loss
    for bot in review["bots"]:
        theirs = losses[bot["bot"]] / bot["games"]
        basis = f"gnubg: {100 * theirs:.2f} %; {bot['games']} games"
        show(f"{bot['bot']}: loss a game, by neural", 100 * bot["loss_per_game"], "%", basis)
    ours = [bot["bot"] for bot in review["bots"]]
    alike = sum(a == b for a, b in zip(ours, sorted(ours, key=losses.__getitem__)))
    show("bots that neural and gnubg rank alike", alike, "of 5", least=5)
