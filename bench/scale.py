"""How a run's cost grows with its games, threads and bots, and with its faults."""

from __future__ import annotations

import os
import subprocess
import sys

from measure import in_turn, plugin, rows, show, tournament

BROKEN = ["illegal", "panic", "segfault", "abort", "exit", "loop", "sleep", "hog"]


def games() -> None:
    """Ten million games of Ur, against one million."""
    bots = [plugin("random")] * 2
    before = tournament(bots, "ur", 1_000_000)
    many = tournament(bots, "ur", 10_000_000)
    after = tournament(bots, "ur", 1_000_000)
    cpu, memory = (before.cpu + after.cpu) / 2, max(before.peak_mb, after.peak_mb)
    basis = f"{many.cpu / 10:.2f} and {cpu:.2f} microseconds"
    show("10 million games: CPU a game over 1 million's", many.cpu / 10 / cpu, "times", basis)
    show("10 million games: peak memory", many.peak_mb, "MB", f"1 million: {memory:.0f}", most=100)


def threads() -> None:
    """Two threads against one, with a search bot."""
    bots = [plugin("expectimax"), plugin("heuristic")]
    one, two = in_turn(
        lambda: tournament(bots, "ur", 5000, "--threads", 1),
        lambda: tournament(bots, "ur", 5000, "--threads", 2),
        rounds=3,
    )
    basis = f"{one.wall:.1f} s and {two.wall:.1f} s"
    show("2 threads: speed over 1 thread's", one.wall / two.wall, "times", basis, least=1.8)


def bots() -> None:
    """Forty bots against two, and forty of which eight are broken."""
    sound = [plugin("random", f"name=bot{number}") for number in range(40)]
    broken = [plugin("faulty", f"fault={fault},name={fault}") for fault in BROKEN]
    two = tournament(sound[:2], "ur", 780_000)
    forty = tournament(sound, "ur", 1000)
    basis = f"780,000 games: {forty.cpu:.1f} and {two.cpu:.1f} CPU-s"
    show(
        "40 bots, 1,000 games a pairing: CPU over 2 bots'",
        forty.cpu / two.cpu,
        "times",
        basis,
        most=1.5,
    )
    for clock in [[], ["--move-time", "100ms"]]:
        mixed = tournament(sound[:32] + broken, "ur", 1000, *clock)
        out = sum(row["kind"] == "disqualified" for row in rows("faults.csv"))
        title = f"8 of 40 broken, {' '.join(clock) or 'no clock'}: time over 40 sound"
        basis = f"{mixed.wall:.1f} and {forty.wall:.1f} s; {out} disqualified"
        show(title, mixed.wall / forty.wall, "times", basis, most=3)


def busy() -> None:
    """A bot that uses half its clock, while every core is kept busy."""
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(2 * (os.cpu_count() or 1))]
    try:
        thinker = plugin("faulty", "fault=think,amount=10,at=moves")
        tournament([thinker, plugin("random")], "ur", 20, "--move-time", "20ms")
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    faults = len(rows("faults.csv"))
    show("half of a 20 ms clock, on a busy machine", faults, "faults", "20 games", most=0)
