"""What a seat costs to start, and the memory of a whole run."""

from __future__ import annotations

import contextlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

from measure import ARENA, RUN, in_turn, plugin, show, tournament

SAMPLE_SECONDS = 0.02


def launch() -> None:
    """The CPU time of starting and ending one plugin's seat."""
    bots = [plugin("random", f"name=bot{number}") for number in range(30)]
    pairings = len(bots) * (len(bots) - 1) // 2
    flags = ["--set", "pieces=1", "--threads", 1]
    seated, local = in_turn(
        lambda: tournament(bots, "ur", 2, *flags),
        lambda: tournament(bots, "ur", 2, *flags, "--in-process"),
        rounds=3,
    )
    # Each pairing has two bots in each of two seats.
    each = 1000 * (seated.cpu - local.cpu) / (4 * pairings)
    basis = f"{4 * pairings} seats: {seated.cpu:.2f} CPU-s, and {local.cpu:.2f} in one process"
    show("a plugin's seat, from start to end", each, "ms", basis)


def memory() -> None:
    """The most memory that all of a run's processes hold at once, at two lengths."""
    for games in 300_000, 3_000_000:
        shutil.rmtree(RUN, ignore_errors=True)
        flags = ["--game", "ur", "--games", games, "--seed", 1, "--threads", 2, "--out", RUN]
        command = [str(word) for word in [ARENA, "run", *[plugin("random")] * 2, *flags]]
        run = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peak = 0
        while run.poll() is None:
            peak = max(peak, kibibytes_under(run.pid))
            time.sleep(SAMPLE_SECONDS)
        if run.returncode != 0:
            sys.exit(f"{' '.join(command)} failed")
        basis = "shared pages counted once"
        show(f"{games:,} games: peak memory of all processes", peak / 977, "MB", basis, most=100)


def kibibytes_under(process: int) -> int:
    """The memory of a process and its descendants, with each page divided among its users."""
    folder, total = Path(f"/proc/{process}"), 0
    # Any of them may end meanwhile.
    with contextlib.suppress(OSError):
        lines = (folder / "smaps_rollup").read_text().splitlines()
        total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in folder.glob("task/*/children"):
            total += sum(kibibytes_under(int(child)) for child in children.read_text().split())
    return total
