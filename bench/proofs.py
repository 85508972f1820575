"""What the provers cost, and how `negamax` does against that of another commit."""

from __future__ import annotations

import json
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

from measure import ARENA, RELEASE, ROOT, RUN, SCRATCH, cost, plugin, show, tournament
from strength import duel

# The last release. ARENA_BASELINE names another commit.
BASELINE = os.environ.get("ARENA_BASELINE", "b2b423e")


def proved(game: str, lines: list[str], *flags: str) -> list[tuple[str, float]]:
    """Each position's result for its mover, and the CPU seconds that it took."""
    command = [str(RELEASE / "examples/prove"), game, *flags]
    said = subprocess.run(
        command, input="\n".join(lines), capture_output=True, text=True, check=True
    )
    return [(line.split()[0], float(line.split()[2])) for line in said.stdout.splitlines()]


def connect_four(count: int = 20) -> None:
    """Won, drawn or lost after 8, 14 and 20 random moves, beside BitBully with no book."""
    from bitbully import bitbully_core  # type: ignore[import-not-found,unused-ignore]

    chance = random.Random(1)
    for discs in (8, 14, 20):
        boards = []
        lines: list[str] = []
        while len(lines) < count:
            board, columns = bitbully_core.BoardCore(), chance.choices(range(7), k=discs)
            if all(board.play(column) and not board.canWin() for column in columns):
                boards.append(board)
                lines.append(" ".join(str(column + 1) for column in columns))
        ours = proved("connect-four", lines)
        solver = bitbully_core.BitBullyCore()
        began = time.process_time()
        # With this window it too is asked only for the result, and not for the distance to it.
        scores = [solver.negamax(board, -1, 1, 0) for board in boards]
        theirs = time.process_time() - began
        if [float(result) for result, _ in ours] != [(1 + (s > 0) - (s < 0)) / 2 for s in scores]:
            raise SystemExit(f"BitBully has other results for some of {lines}")
        seconds = sum(seconds for _, seconds in ours)
        basis = f"{count} positions, at {1000 * seconds / count:.1f} ms each"
        show(
            f"Connect Four, {discs} discs: BitBully's CPU over ours",
            theirs / seconds,
            "times",
            basis,
            least=1,
        )


def proved_review(games: int = 10) -> None:
    """The CPU time to review a game in which the judge proves."""
    for game, most in [
        ("connect-four", 5),
        ("othello", None),
        ("kalah", None),
        ("oware-abapa", None),
    ]:
        tournament(["builtin:negamax", "builtin:mcts"], game, games, "--strict")
        run = cost(ARENA, "review", RUN, "--json")
        show(f"{game}: review of a game", run.cpu / games, "CPU-s", f"{games} games", most=most)


def othello_ending(games: int = 20) -> None:
    """Won, drawn or lost with 20 empty squares, in games between two searchers."""
    tournament(["builtin:negamax", "builtin:negamax:nodes=3000,name=other"], "othello", games)
    lines = []
    for game in range(games):
        turns = json.loads(cost(ARENA, "replay", RUN, game, "--no-judge", "--json").output)["turns"]
        moves = [turn["move"] for turn in turns if turn["move"]]
        lines += [" ".join(moves[:40])] if len(moves) > 40 else []
    for what, flags, most in [("the position", [], 2), ("every move", ["moves"], None)]:
        results = proved("othello", lines, *flags)
        unproved = sum("?" in result for result, _ in results)
        mean = sum(seconds for _, seconds in results) / len(lines)
        basis = f"{len(lines)} positions, {unproved} not proved"
        show(f"Othello, 20 empty squares: {what}", mean, "CPU-s", basis, most=most)


def baseline_source() -> Path:
    source = SCRATCH / f"source-{BASELINE}"
    if not source.exists():
        files = subprocess.check_output(["git", "archive", BASELINE], cwd=ROOT)
        source.mkdir(parents=True)
        subprocess.run(["tar", "-x"], input=files, cwd=source, check=True)
    return source


def baseline_negamax() -> str:
    library = SCRATCH / f"baseline-{BASELINE}/baseline.so"
    if not library.exists():
        source = baseline_source()
        build = [
            "cargo",
            "build",
            "--quiet",
            "--release",
            "-p",
            "negamax",
            "--target-dir",
            "target",
        ]
        subprocess.run(build, cwd=source, check=True)
        library.parent.mkdir(exist_ok=True)
        shutil.copy2(source / "target/release/libnegamax.so", library)
    return str(library)


def searcher(games: int = 200) -> None:
    """`negamax` against the baseline commit's, at 10 ms a move. Leave the machine idle."""
    bots = [plugin("negamax"), baseline_negamax()]
    for game in ("othello", "kalah", "oware", "oware-abapa"):
        duel(f"negamax v that of {BASELINE}", bots, game, games, 60, "--move-time", "10ms")
