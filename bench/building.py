"""What building the arena and a bot costs, beside the last release."""

from __future__ import annotations

import shutil
from pathlib import Path

from measure import ROOT, SCRATCH, Cost, cost, show

HOME = SCRATCH / "building"
RELEASE = "b2b423e"
FIRST_COMMAND = "cargo run --release -- run bots --build --game ur --games 10000"


def first_command(clone: Path, commit: str) -> Cost:
    """The README's first command in a fresh clone, without its downloads."""
    cost("git", "clone", ROOT, clone)
    cost("git", "-C", clone, "checkout", commit)
    cost("cargo", "fetch", "--manifest-path", clone / "Cargo.toml")
    return cost("env", "-C", clone, *FIRST_COMMAND.split())


def bot_builds(clone: Path) -> tuple[Cost, Cost]:
    """A new Rust bot's first build, and its rebuild after one edit, each with a short run."""
    arena, bot = clone / "target/release/arena", clone.with_name(f"{clone.name}-bot")
    cost(arena, "new", bot, "--game", "ur")
    cost("cargo", "fetch", "--manifest-path", bot / "Cargo.toml")
    run = [arena, "run", bot, "builtin:random", "--build", "--game", "ur", "--games", 2, "--out"]
    first, source = cost(*run, bot / "first"), bot / "src/lib.rs"
    source.write_text(source.read_text() + "\n// An edit.\n")
    return first, cost(*run, bot / "second")


def builds() -> None:
    """The README's first command at HEAD, and a Rust bot's builds. This takes half an hour."""
    shutil.rmtree(HOME, ignore_errors=True)
    jobs = ["The README's first command", "A Rust bot's first build", "Its rebuild after one edit"]
    ours, theirs = (
        (first_command(HOME / name, commit), *bot_builds(HOME / name))
        for name, commit in [("today", "HEAD"), ("release", RELEASE)]
    )
    for job, now, then in zip(jobs, ours, theirs):
        basis = f"{now.cpu:.1f} CPU-s, {RELEASE}: {then.cpu:.1f}"
        show(f"{job}: CPU over the release's", now.cpu / then.cpu, "times", basis, most=1.3)
    shutil.rmtree(HOME)
