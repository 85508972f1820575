"""Records what a release does, for the tests that hold every later release to it.

    python3 scripts/freeze_release.py ARENA arena/cli/tests/releases/VERSION [PART...]

It records every part, unless some are named. The folder must already hold `bots/`.
See arena/cli/tests/releases/README.md. This needs numpy.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GAMES = ["ur", "backgammon", "quoridor", "oware", "oware-abapa", "dominoes"]
GAMES += ["connect-four", "othello", "kalah"]
FILE_BOTS = "bots/ann/bot.py bots/greedy.py bots/trained.py exec:bots/first_move.sh"
THREE = "builtin:simple builtin:random builtin:random"
FOUR = f"{THREE} builtin:heuristic"
SBATCH = '#!/bin/sh\necho "41"\n'


def duel(bot: str, game: str, flags: str = "--games 4") -> str:
    return f"run {bot} builtin:random --game {game} {flags} --seed 1 --strict"


def template_duels(path: str) -> list[str]:
    return [duel(path.format(game), game) for game in GAMES]


# Each is played into a new folder, and its games.csv and moves.bin are kept.
SEEDED_RUNS = {
    "builtin": [duel("builtin:simple", game, "--games 20") for game in GAMES]
    + [
        duel("builtin:simple", "ur", "--games 6 --set pieces=3"),
        duel("builtin:simple", "backgammon", "--games 6 --set larger-die=false"),
        duel("builtin:simple", "quoridor", "--games 6 --set size=5 --opening-moves 1"),
        duel("builtin:simple", "dominoes", "--games 6 --set hand=5 --set max-pip=6"),
        duel("builtin:simple builtin:random builtin:simple", "ur"),
        duel("builtin:simple builtin:random", "oware", "--games 4 --gauntlet simple"),
    ],
    "plugin": [duel("bots/heuristic.so", game, "--games 10") for game in GAMES]
    + [duel("bots/heuristic.so", "ur", "--games 10 --in-process")],
    "python": [duel("bots/ann/bot.py:shift=1", game, "--games 2") for game in GAMES]
    + [duel("bots/greedy.py:explore=0.1", game, "--games 2") for game in ["ur", "dominoes"]],
    "course": [duel("bots/course/agent.py", "backgammon", "--games 2")],
    "exec": [duel("exec:bots/first_move.sh", game, "--games 2") for game in ["ur", "oware"]],
    "python-templates": template_duels("templates/{}.py"),
    "c-templates": template_duels("templates/c/{}.so"),
}

# In order, in one folder.
JSON_COMMANDS = [
    "games",
    "moves --game ur --position 2,w,w,w,w,w,h/4,5,w,w,w,w,h/3",
    "moves --game backgammon --seed 1",
    "moves --game quoridor --set size=3 --after b2",
    "moves --game oware",
    "moves --game oware-abapa",
    "moves --game dominoes --seed 1",
    "solve ur --set pieces=2",
    "solve ur --set pieces=2 --value 2,w/4,5",
    "run builtin:simple builtin:random --game ur --set pieces=2 --games 40 --seed 1 --out two",
    "review two --worst 1",
    "stats two --sprt 0,5",
    "stats runs/dominoes",
    "stats runs/backgammon/games.csv",
    "compare builtin:simple builtin:random --game ur --seed 1 --out compared",
    "compare builtin:simple builtin:random --game ur --set pieces=2 --adjusted --games 40 --seed 1",
    "check builtin:simple --game ur",
    "check missing.so --game ur",
    "merge runs/shard-1 runs/shard-2 --out merged",
]

# Each is kept whole, and also cut back as a kill would leave it.
STORED_RUNS = {
    "files": f"run {FILE_BOTS} --game ur --games 4",
    "odd": f"run {THREE} --game connect-four --games 15",
    "three-seats": f"run {FOUR} --game dominoes --set players=3 --games 6",
    "compare": "compare builtin:simple builtin:random --game oware --sprt 0,100",
    "swiss": f"run {FOUR} {THREE} --game ur --games 2 --format swiss",
    "knockout": f"run {FOUR} --game othello --games 4 --format knockout",
    "tuning": "tune bots/greedy.py --game ur --set pieces=2 --param explore=0.0..1.0 --games 200",
    "plugin-game": "run builtin:random builtin:mcts:nodes=20 --game games/pig.so --games 6",
}

# Each is submitted as two shards, of which the first is played.
JOBS = {
    "files": f"{FILE_BOTS} --game ur --games 4",
    "odd": f"{THREE} --game connect-four --games 15",
    "three-seats": f"{THREE} --game dominoes --set players=3 --games 12",
}


class Recorder:
    """Runs the release in a scratch copy of its folder."""

    def __init__(self, arena: Path, release: Path, scratch: Path) -> None:
        self.arena, self.release, self.scratch = arena, release, scratch
        shutil.copytree(release, scratch, dirs_exist_ok=True)
        for made in ["templates", "finished", "unfinished", "jobs", "expected"]:
            shutil.rmtree(scratch / made, ignore_errors=True)
            shutil.rmtree(release / made, ignore_errors=True)
        (scratch / "sbatch").write_text(SBATCH)
        (scratch / "sbatch").chmod(0o755)
        os.environ["PATH"] = f"{scratch}:{os.environ['PATH']}"
        os.environ["ARENA_DATA"] = str(scratch / "data")
        os.chdir(scratch)

    def call(self, command: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        words = [str(self.arena), *shlex.split(command)]
        return subprocess.run(words, check=check, stdout=subprocess.PIPE, text=True)

    def portable(self, content: bytes) -> bytes:
        content = content.replace(bytes(self.arena), b"@ARENA@")
        return content.replace(bytes(self.scratch), b"@FOLDER@")

    def write(self, name: str | Path, content: bytes) -> None:
        (self.release / name).parent.mkdir(parents=True, exist_ok=True)
        (self.release / name).write_bytes(self.portable(content))

    def keep(self, folder: str) -> None:
        for path in Path(folder).rglob("*"):
            if path.is_file():
                self.write(path, path.read_bytes())

    def expect(self, name: str, cases: list[dict[str, object]]) -> None:
        lines = ",\n".join(json.dumps(case) for case in cases)
        self.write(f"expected/{name}.json", f"[\n{lines}\n]\n".encode())

    def played(self, command: str, out: str) -> dict[str, object]:
        self.call(f"{command} --out {out}")
        return {
            "command": f"{command} --out {out}",
            "out": out,
            "games.csv": Path(out, "games.csv").read_text(),
            "moves.bin": Path(out, "moves.bin").read_bytes().hex(),
        }

    def templates(self) -> None:
        for game in GAMES:
            self.call(f"new templates/{game}.py --game {game}")
            self.write(f"templates/{game}.py", Path(f"templates/{game}.py").read_bytes())
            self.call(f"new templates/c/{game} --game {game} --lang c")
            self.write(f"templates/{game}.c", Path(f"templates/c/{game}/bot.c").read_bytes())
            self.call(f"new rust-{game} --game {game}")
            self.write(f"templates/{game}.rs", Path(f"rust-{game}/src/lib.rs").read_bytes())
        self.write("templates/Cargo.toml.txt", Path("rust-ur/Cargo.toml").read_bytes())
        self.call("build templates/c")

    def seeded_runs(self) -> None:
        for name, commands in SEEDED_RUNS.items():
            cases = [self.played(line, f"{name}-{index}") for index, line in enumerate(commands)]
            self.expect(name, cases)

    def json_commands(self) -> None:
        cases: list[dict[str, object]] = []
        for command in JSON_COMMANDS:
            ran = self.call(f"{command} --json", check=False)
            cases.append(
                {"command": command, "status": ran.returncode, "json": json.loads(ran.stdout)}
            )
        self.expect("json", cases)

    def stored_runs(self) -> None:
        cases = []
        for name, command in STORED_RUNS.items():
            out = Path("unfinished", name)
            cases.append(self.played(f"{command} --seed 1", str(out)))
            shutil.copytree(out, Path("finished", name))
            for file, share in [("moves.bin", 0.45), ("games.csv", 0.35)]:
                os.truncate(out / file, int((out / file).stat().st_size * share))
            for file in ["standings.csv", "pairings.csv", "thinking.json"]:
                (out / file).unlink()
        self.keep("finished")
        self.keep("unfinished")
        self.expect("unfinished", cases)

    def jobs(self) -> None:
        cases = []
        for name, arguments in JOBS.items():
            submit = f"submit {arguments} --seed 1 --shards 2 --out jobs/{name}"
            self.call(submit)
            first_task = {**os.environ, "SLURM_ARRAY_TASK_ID": "1"}
            subprocess.run(["sh", f"jobs/{name}/job.slurm"], env=first_task, check=True)
            whole = self.played(f"run {arguments} --seed 1", f"whole-{name}")
            cases.append({**whole, "command": submit, "out": f"jobs/{name}"})
        self.keep("jobs")
        self.expect("jobs", cases)


PARTS = ["templates", "seeded_runs", "json_commands", "stored_runs", "jobs"]


def main() -> None:
    arena, release = (Path(argument).resolve() for argument in sys.argv[1:3])
    with tempfile.TemporaryDirectory() as scratch:
        recorder = Recorder(arena, release, Path(scratch).resolve())
        for part in sys.argv[3:] or PARTS:
            getattr(recorder, part)()


if __name__ == "__main__":
    main()
