"""A league's final, for a class of Python bots that use their clocks and have known strengths.

The whole benchmark takes half an hour, and some minutes more for the true scores. For a smaller
one: python3 bench/final.py TEAMS SECONDS REFERENCE_GAMES
"""

from __future__ import annotations

import json
import re
import shutil
import sys

from measure import ARENA, RUN, cost, show

LEAGUE = RUN / "league"
THRESHOLDS = {"random": [60, 75], "simple": [20, 35, 50]}
# A real class has 40 teams and 12 hours, and thinks for 3 s in a game against a quick staff bot.
REAL_SECONDS_A_TEAM = 12 * 3600 / 40
REAL_SECONDS_A_GAME = 3
DECISIONS_A_GAME = 50
BOT = """import os, random, time

class Bot:
    def __init__(self, think={think}):
        self.think = think

    def choose(self, turn):
        if os.path.exists(os.path.dirname(__file__) + "/broken"):
            {fault}
        end = time.process_time() + self.think
        while time.process_time() < end:
            pass
        if random.random() >= {skill}:
            return random.choice(turn.moves)
        theirs = turn.view.theirs
        return max(turn.moves, key=lambda m: 20 * (4 <= m.to <= 11 and m.to in theirs) + m.to)
"""
FAULTS = ["time.sleep(999)", "raise ValueError", "return 99"]


def enter_class(teams: int, seconds: int) -> None:
    """The first teams' bots break once they have passed their checks."""
    shutil.rmtree(RUN, ignore_errors=True)
    cost(ARENA, "league", "init", LEAGUE, "--game", "ur")
    settings = (LEAGUE / "league.toml").read_text()
    settings = settings.replace('"12h"', f'"{seconds}s"').replace('"200ms"', '"40ms"')
    settings = settings.replace("# threads = 2", "threads = 2")
    for staff, percents in THRESHOLDS.items():
        steps = ", ".join(f"{{ percent = {p}, marks = {n} }}" for n, p in enumerate(percents, 1))
        settings = re.sub(f'(against = "{staff}"\nthresholds = ).*', rf"\1[{steps}]", settings)
    (LEAGUE / "league.toml").write_text(settings)
    think = seconds / teams / REAL_SECONDS_A_TEAM * REAL_SECONDS_A_GAME / DECISIONS_A_GAME
    for team in range(teams):
        bot = RUN / f"export/team{team:03}/bot.py"
        bot.parent.mkdir(parents=True)
        skill = (team - len(FAULTS)) / (teams - len(FAULTS) - 1)
        bot.write_text(BOT.format(think=think, skill=skill, fault=FAULTS[team % len(FAULTS)]))
    imported = json.loads(cost(ARENA, "league", "import", LEAGUE, RUN / "export", "--json").output)
    assert all(row["state"] == "accepted" for row in imported["submissions"]), imported
    for row in imported["submissions"][: len(FAULTS)]:
        (LEAGUE / f"bots/{row['id']}/broken").touch()


def true_score(team: int, staff: str, games: int) -> float:
    """In percent. Thinking changes no move, so it is measured without."""
    if team < len(FAULTS):
        return 0
    bot, out = f"{RUN}/export/team{team:03}/bot.py:think=0", RUN / f"true/{team}-{staff}"
    flags = ["--game", "ur", "--games", games, "--seed", 1, "--out", out, "--json"]
    results = json.loads(cost(ARENA, "run", bot, f"builtin:{staff}", *flags).output)
    return 100 * float(next(line for line in results["standings"] if line["bot"] != staff)["score"])


def class_final(teams: int = 40, seconds: int = 1800, reference: int = 5000) -> None:
    """The final of 40 bots that use their clocks, 3 of them broken: its time and its marks."""
    enter_class(teams, seconds)
    estimate = json.loads(cost(ARENA, "league", "final", LEAGUE, "--estimate", "--json").output)
    played = cost(ARENA, "league", "final", LEAGUE, "--json")
    runs = len(json.loads(played.output)["runs"])
    what, basis = f"Final of {teams}", f"{runs} runs, {played.cpu:.0f} CPU-s"
    show(f"{what}: time taken", played.wall, "s", basis, most=seconds)
    error = 100 * abs(estimate["seconds"] - played.wall) / played.wall
    show(f"{what}: error of the first estimate", error, "%", f"{estimate['seconds']} s", most=25)

    marks = json.loads(cost(ARENA, "league", "marks", LEAGUE, "--json").output)
    are_right = []
    for team, line in enumerate(marks["teams"]):
        for part in line["against"]:
            score, percents = true_score(team, part["bot"], reference), THRESHOLDS[part["bot"]]
            if all(abs(score - percent) > 5 for percent in percents):
                are_right.append(part["marks"] == sum(score >= percent for percent in percents))
    basis = f"{sum(are_right)} of {len(are_right)} that are over 5 points from a threshold"
    show(f"{what}: marks right", 100 * sum(are_right) / len(are_right), "%", basis, least=99)


if __name__ == "__main__":
    class_final(*map(int, sys.argv[1:]))
