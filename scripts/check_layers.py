#!/usr/bin/env python3
"""Fails if a crate under arena/ does another's job, or its modules form a cycle.

Only `cli` knows the terminal, `site` serves HTTP, and `os` knows the operating system.
A module may use what its parent defines. A cycle is among modules that share a parent.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator, Tuple

from graphlib import CycleError, TopologicalSorter

ARENA = Path(__file__).resolve().parent.parent / "arena"
# The one crate of ours that may depend on each of these.
OWNERS = {
    "cli": {"clap", "indicatif"},
    "site": {"axum", "hyper", "tower-http"},
    "os": {"libc", "libloading", "rustix", "sendfd", "signal-hook", "windows-sys"},
}
# The last gives paths on Windows that few programs can use. `RealPath` stands in for it.
SYSTEM_WORDS = ("std::os::", "(unix)", "(windows)", "target_os", "canonicalize")
USE = re.compile(r"^(?:pub(?:\(\w+\))? )?use ([^;]+);", re.MULTILINE)

Module = Tuple[str, ...]


def expand(tree: str) -> list[str]:
    """`a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`."""
    tree = "".join(tree.split())
    while found := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = (found[1] + leaf for leaf in found[2].split(",") if leaf)
        tree = tree[: found.start()] + ",".join(paths) + tree[found.end() :]
    return tree.split(",")


def imports(module: Module, source: str) -> Iterator[Module]:
    """Each path that a module imports, from the root of its crate."""
    for tree in USE.findall(source):
        for path in expand(tree):
            base, parts = module, path.split("::")
            while parts and parts[0] in ("crate", "super"):
                base = () if parts.pop(0) == "crate" else base[:-1]
            yield (*base, *parts)


def cycle(folder: Path) -> str | None:
    used: dict[Module, list[Module]] = {}
    for file in folder.rglob("*.rs"):
        parts = file.relative_to(folder).with_suffix("").parts
        module = parts[:-1] if parts[-1] in ("lib", "mod") else parts
        used[module] = list(imports(module, file.read_text(encoding="utf-8")))
    # A name that a module imports from its child is that child's.
    origins = {
        (*module, path[-1]): path
        for module, paths in used.items()
        for path in paths
        if path[: len(module)] == module and path[: len(module) + 1] in used
    }
    graph: dict[Module, set[Module]] = defaultdict(set)
    for module, paths in used.items():
        for path in paths:
            path = origins.get(path, path)
            depth = next((n + 1 for n, (a, b) in enumerate(zip(module, path)) if a != b), 0)
            if depth and path[:depth] in used:
                graph[module[:depth]].add(path[:depth])
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " -> ".join("::".join(module) for module in reversed(error.args[1]))
    return None


def problems() -> Iterator[str]:
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    for package in json.loads(subprocess.check_output(command, cwd=ARENA))["packages"]:
        folder = Path(package["manifest_path"]).parent
        if folder.parent != ARENA:
            continue
        names = {used["name"] for used in package["dependencies"] if used["kind"] is None}
        for owner, crates in OWNERS.items():
            if folder.name != owner and names & crates:
                yield f"{package['name']} depends on {', '.join(names & crates)}"
        for file in (folder / "src").rglob("*.rs") if folder.name != "os" else ():
            source = file.read_text(encoding="utf-8")
            for word in (word for word in SYSTEM_WORDS if word in source):
                yield f"{file} has `{word}`, which is for arena/os"
        if found := cycle(folder / "src"):
            yield f"{package['name']} has a cycle of modules: {found}"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
