"""What building a bot costs."""

from __future__ import annotations

import shutil

from measure import ARENA, SCRATCH, cost, show

# CPU seconds of release 1.0, on the machine that docs/performance.md names.
RELEASE_FIRST_BUILD = 67


def bot_build() -> None:
    """A new Rust bot's first build, and its rebuild after one edit."""
    home = SCRATCH / "building"
    shutil.rmtree(home, ignore_errors=True)
    bot, source = home / "bot", home / "bot/src/lib.rs"
    cost(ARENA, "new", bot, "--game", "ur")
    cost("cargo", "fetch", "--manifest-path", bot / "Cargo.toml")
    build = ["env", f"CARGO_TARGET_DIR={home / 'target'}", ARENA, "build", bot]
    basis = f"release 1.0: {RELEASE_FIRST_BUILD} CPU-s"
    show("A Rust bot's first build", cost(*build).cpu, "CPU-s", basis, most=RELEASE_FIRST_BUILD / 2)
    source.write_text(source.read_text() + "\n// An edit.\n")
    show("Its rebuild after one edit", cost(*build).wall, "s", "release 1.0: 2 to 4 s", most=4)
    shutil.rmtree(home)
