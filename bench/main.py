"""The benchmarks. `scripts/bench` builds what they need, and runs this."""

from __future__ import annotations

import argparse
import shutil
from typing import Callable

import building
import final
import league
import learning
import package
import proofs
import python_bots
import python_games
import rating
import review
import rules
import scale
import seats
import speed
import strength
import students
import tuning
from measure import RUN

GROUPS: dict[str, list[Callable[[], None]]] = {
    "speed": [speed.ur, speed.open_spiel, speed.rules_only, speed.stats, speed.course, speed.perft],
    "scale": [scale.games, scale.threads, scale.bots, scale.busy],
    "building": [building.builds],
    "seats": [seats.launch, seats.memory],
    "package": [package.vector_env, package.self_play, package.alpha_beta, package.mcts],
    "python": [
        python_bots.python_choose,
        python_bots.python_batch,
        python_bots.python_imports,
        python_bots.python_start,
    ],
    "python_games": [python_games.python_game_play, python_games.python_game_search],
    "rating": [rating.players],
    "rules": [rules.agreement, rules.plugin_games],
    "league": [league.upload, league.large, league.overhead],
    "final": [final.class_final],
    "students": [students.one_trial, students.all_trials, students.clicks],
    "strength": [strength.house, strength.gnubg, strength.quoridor, strength.solver],
    "review": [review.dice_luck, review.tile_luck, review.ranking],
    "proofs": [proofs.connect_four, proofs.proved_review, proofs.othello_ending, proofs.searcher],
    "learning": [
        learning.learn_connect_four,
        learning.learn_others,
        learning.learn_ur,
        learning.learn_python,
    ],
    "tuning": [tuning.optimum, tuning.tuning_cost, tuning.python_tuning_cost],
}


def main() -> None:
    choices = {each.__name__: [each] for group in GROUPS.values() for each in group}
    listed = "\n".join(
        f"{name}:\n" + "\n".join(f"  {each.__name__:<12}{each.__doc__}" for each in group)
        for name, group in GROUPS.items()
    )
    choices.update(GROUPS)
    parser = argparse.ArgumentParser(
        "scripts/bench", epilog=listed, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="groups or benchmarks (default: speed scale)")
    names = parser.parse_args().names or ["speed", "scale"]
    for name in set(names) - set(choices):
        parser.error(f"there is no benchmark `{name}`; there are {', '.join(choices)}")
    chosen = [benchmark for name in names for benchmark in choices[name]]
    if any(benchmark in GROUPS["package"] for benchmark in chosen):
        package.install()
    for benchmark in chosen:
        benchmark()
    shutil.rmtree(RUN, ignore_errors=True)


if __name__ == "__main__":
    main()
