"""These tests run against an installed wheel: see scripts/test-python."""

import os
import sys
import textwrap

import pytest

import arena

# The matrices are small, so more threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_generate_tests(metafunc):
    if "game" in metafunc.fixturenames:
        metafunc.parametrize("game", arena.games())


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_bot(tmp_path):
    def write(source, name="mine"):
        path = tmp_path / "bots" / f"{name}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(source))
        return path

    return write


@pytest.fixture
def cores():
    """Reads the cores that this thread may use. Only Linux can pin a thread."""
    return lambda: os.sched_getaffinity(0) if sys.platform == "linux" else None
