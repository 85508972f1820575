"""The build backend that `pip` calls: maturin, after building the `arena` command.

Built first, the command shares its compiled crates with the module. `ARENA_COMMAND` names a command
that is already built.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from typing import Any

import maturin
from maturin import (
    build_sdist,
    get_requires_for_build_sdist,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

BUILD = (
    "cargo build --locked --release --message-format=json-render-diagnostics --bin arena"
    " --package arena --package arena-python --features arena-python/extension"
)


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    """pip calls this first, so here it says what is missing."""
    if shutil.which("cargo") is None:
        sys.exit("Building the arena needs Rust (https://rustup.rs). A built wheel needs none.")
    return []


def build_command() -> str:
    output = subprocess.check_output(BUILD.split(), encoding="utf-8")
    paths = [json.loads(line).get("executable") for line in output.splitlines()]
    return str(next(filter(None, paths)))


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    if "ARENA_COMMAND" not in os.environ:
        os.environ["ARENA_COMMAND"] = build_command()
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
