"""How well the house bots play, and what solving Ur gives."""

from __future__ import annotations

import json
import shutil

from measure import ARENA, RELEASE, ROOT, RUN, SCRATCH, cost, plugin, show, tournament


def duel(
    title: str, bots: list[str], game: str, games: int, least: float | None, *flags: str
) -> None:
    """Shows the first bot's score."""
    run = tournament(bots, game, games, "--strict", *flags)
    (pairing,) = json.loads(cost(ARENA, "stats", RUN, "--json").output)["pairings"]
    low, high = 100 * pairing["score_low"], 100 * pairing["score_high"]
    basis = f"[{low:.1f}, {high:.1f}], {games:,} games, {1000 * run.cpu / games:.2f} ms a game"
    show(f"{game}: {title}", 100 * pairing["score"], "%", basis, least=least)


def house() -> None:
    """The house bots at their defaults, against the next weaker."""
    for strong, weak, game, games, least in [
        ("simple", "random", "ur", 1_000_000, None),
        ("heuristic", "simple", "ur", 100_000, 89),
        ("expectimax", "simple", "ur", 10_000, 97.2),
        ("negamax", "heuristic", "quoridor", 400, 90),
        ("negamax", "heuristic", "oware", 400, 90),
        ("negamax", "heuristic", "oware-abapa", 400, 90),
        ("negamax", "heuristic", "connect-four", 400, 90),
        ("negamax", "heuristic", "othello", 200, 90),
        ("negamax", "heuristic", "kalah", 400, 90),
        ("mcts", "heuristic", "dominoes", 4000, 58),
    ]:
        duel(f"{strong} v {weak}", [plugin(strong), plugin(weak)], game, games, least)


def gnubg() -> None:
    """`neural` against GNU Backgammon at 0 plies and at 2, with the luck taken out."""
    for ours, theirs, games, least in [(0, 0, 6000, 50), (1, 2, 300, 48)]:
        bots = [f"builtin:neural:plies={ours}", f"{ROOT}/examples/gnubg.py:plies={theirs}"]
        tournament(bots, "backgammon", games, "--strict")
        review = cost(ARENA, "review", RUN, "--judge", "builtin:neural:plies=0", "--json")
        (pairing,) = json.loads(review.output)["pairings"]
        basis = f"{games:,} games; standard error {100 * pairing['adjusted_error']:.2f}"
        title = f"neural at {ours} plies v gnubg at {theirs}"
        show(title, 100 * pairing["adjusted_score"], "%", basis, least=least)


def quoridor() -> None:
    """`negamax` at 100 ms a move, against the reference evaluation at depth 3."""
    bots = [plugin("negamax"), plugin("negamax", "eval=reference,depth=3,name=reference")]
    duel("negamax at 100 ms v reference", bots, "quoridor", 100, 80, "--move-time", "100ms")
    print(cost(RELEASE / "examples/speed").output, end="")


def solver() -> None:
    """Solves seven pieces, then plays and reviews every house bot of Ur."""
    shutil.rmtree(SCRATCH / "data", ignore_errors=True)
    run = cost(ARENA, "solve", "ur")
    show("solve ur: CPU", run.cpu, "CPU-s", "plain value iteration, not run here: 269", most=269)
    show("solve ur: peak memory", run.peak_mb, "MB", most=700)

    names = ["expectimax", "heuristic", "perfect", "random", "simple"]
    run = tournament([plugin(name) for name in names], "ur", 10_000, "--strict")
    show("every house bot of Ur, 10,000 games a pairing", run.wall, "s", most=60)
    pairings = json.loads(cost(ARENA, "review", RUN, "--json").output)["pairings"]
    (close,) = (each for each in pairings if (each["a"], each["b"]) == ("expectimax", "perfect"))
    basis = f"luck taken out; standard error {100 * close['adjusted_error']:.2f}"
    show("expectimax v perfect", 100 * close["adjusted_score"], "%", basis, least=48)
    cuts = {
        (each["a"], each["b"]): (each["score_error"] / each["adjusted_error"]) ** 2
        for each in pairings
    }
    best = cuts["expectimax", "perfect"]
    show("expectimax v perfect: raw variance over adjusted", best, "times", least=10)
    show("the least of any pairing", min(cuts.values()), "times", least=1)
