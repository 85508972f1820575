"""`arena export --format npz`, as numpy reads it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arena


def export(run, *flags):
    command = [sys.executable, "-m", "arena", "export", run.folder, "--format", "npz", *flags]
    return subprocess.run(command, capture_output=True, text=True)


def test_every_row_has_a_legal_action_and_its_seats_result(game):
    run = arena.run(["builtin:simple", "builtin:random"], game, 4, seed=1)
    told = json.loads(export(run, "--json").stdout)
    data, state = dict(np.load(told["path"])), arena.State(game)
    assert data["observations"].shape == (told["rows"], len(state.observation()))
    assert data["masks"].dtype == np.bool_
    assert data["masks"][range(told["rows"]), data["actions"]].all()
    assert set(data["game_ids"]) == {row["game_id"] for row in run.games}
    for row in run.games:
        mine = data["game_ids"] == row["game_id"]
        scores = np.array([row["score_1"], row["score_2"]])
        assert np.array_equal(data["returns"][mine], 2 * scores[data["seats"][mine]] - 1)


def test_the_rows_of_a_game_play_it_again_and_leave_out_its_opening():
    bots = ["builtin:simple", "builtin:random"]
    run = arena.run(bots, "connect-four", 2, seed=1, opening_moves=0)
    export(run, "--out", "data/one.npz", "--game-id", str(run.games[1]["game_id"]))
    data, state = dict(np.load("data/one.npz")), arena.State("connect-four")
    for observation, action in zip(data["observations"], data["actions"]):
        assert np.array_equal(observation, state.observation())
        state.play(state.move_for([action]))
    assert state.over

    run = arena.run(bots, "connect-four", 2, seed=1, opening_moves=4)
    export(run, "--out", "data/one.npz")
    assert len(np.load("data/one.npz")["actions"]) == sum(row["turns"] - 4 for row in run.games)


def test_forfeits_are_left_out_and_another_file_is_not_replaced():
    with pytest.warns(UserWarning, match="forfeited"):
        run = arena.run([lambda turn: 99, "builtin:simple", "builtin:random"], "connect-four", 2)
    done = export(run, "--out", "data.npz")
    assert "left out: 4" in done.stderr and "2 games" in done.stdout

    np.savez("weights.npz", [1])
    before = Path("weights.npz").read_bytes()
    assert "not an export" in export(run, "--out", "weights.npz").stderr
    assert Path("weights.npz").read_bytes() == before
