"""What a game costs, beside a peer or a bare loop."""

from __future__ import annotations

import sys
from functools import partial

from measure import ARENA, RELEASE, ROOT, RUN, cost, in_turn, plugin, show, tournament

RANDOMS = [plugin("random"), plugin("random")]


def ur() -> None:
    """A million games of Ur, against the bare loop."""
    games = 1_000_000
    bare, isolated, local = in_turn(
        lambda: cost(ROOT / "target/native/release/examples/bare-ur", games),
        lambda: tournament(RANDOMS, "ur", games, "--threads", 1),
        lambda: tournament(RANDOMS, "ur", games, "--threads", 1, "--in-process"),
    )
    for name, run, most in [("isolated", isolated, 4.5), ("in-process", local, 2.5)]:
        basis = f"{run.cpu:.2f} CPU-s, bare loop {bare.cpu:.2f}"
        show(f"ur, {name}: CPU over the bare loop's", run.cpu / bare.cpu, "times", basis, most=most)


def open_spiel() -> None:
    """The games that OpenSpiel also has, against its own loop."""
    for game, games, their_game, their_games, least in [
        ("backgammon", 200_000, "backgammon", 500, 80),
        ("quoridor", 200_000, "quoridor", 3000, 12),
        ("oware-abapa", 600_000, "oware", 20_000, 10),
        ("connect-four", 1_000_000, "connect_four", 50_000, 5),
        ("othello", 300_000, "othello", 2000, 5),
        ("kalah", 1_000_000, "mancala", 50_000, 5),
    ]:
        ours, theirs = in_turn(
            partial(tournament, RANDOMS, game, games),
            partial(cost, sys.executable, ROOT / "bench/peers.py", their_game, their_games),
            rounds=3,
        )
        rate, their_rate = games / ours.cpu, their_games / float(theirs.output)
        basis = f"{rate:,.0f} games a CPU-s, OpenSpiel {their_rate:,.0f}"
        show(f"{game}: games over OpenSpiel's", rate / their_rate, "times", basis, least=least)


def rules_only() -> None:
    """Two-colour Oware and dominoes, against their rules alone."""
    for game, games in [("oware", 200_000), ("dominoes", 1_000_000)]:
        ours, bare = in_turn(
            partial(tournament, RANDOMS, game, games),
            partial(cost, RELEASE / "examples/rules-only", game, games),
            rounds=3,
        )
        basis = f"{games / ours.cpu:,.0f} games a CPU-s, rules alone {games / bare.cpu:,.0f}"
        show(f"{game}: CPU over the rules' alone", ours.cpu / bare.cpu, "times", basis)


def stats() -> None:
    """`arena stats` on a million rows, against pandas reading them."""
    tournament(RANDOMS, "ur", 1_000_000, "--in-process")
    ours, theirs = in_turn(
        lambda: cost(ARENA, "stats", RUN / "games.csv"),
        lambda: cost(sys.executable, ROOT / "bench/peers.py", "pandas", RUN / "games.csv"),
    )
    basis = f"{ours.cpu:.2f} CPU-s, pandas.read_csv {float(theirs.output):.2f}"
    show("stats: CPU over pandas'", ours.cpu / float(theirs.output), "times", basis, most=1)
    show("stats: peak memory", ours.peak_mb, "MB", most=100)


def course() -> None:
    """A random course agent."""
    bots = [str(ROOT / "examples/course/agent.py"), "builtin:random"]
    (run,) = in_turn(lambda: tournament(bots, "backgammon", 1000, "--strict"), rounds=3)
    show("course agent, 1,000 games: CPU a game", run.cpu, "ms", "no fault", most=5.6)


def perft() -> None:
    """Deep counts of move sequences, against known ones."""
    for game, depth, known in [
        ("oware", 6, 14_764_192),
        ("oware-abapa", 9, 3_592_872),
        ("quoridor", 4, 247_569_030),
        ("connect-four", 8, 5_673_234),
        ("othello", 9, 3_005_288),
        ("kalah", 8, 563_055),
    ]:
        run = cost(ARENA, "perft", "--game", game, "--depth", depth)
        if run.output.split()[-1] != str(known):
            sys.exit(f"perft of {game} is not {known}:\n{run.output}")
        show(f"{game}: perft to depth {depth}", run.cpu, "CPU-s", f"{known:,}, as known")
