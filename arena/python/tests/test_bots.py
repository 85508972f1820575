"""The package in a bot's process, the examples, and the package's types."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"

pytestmark = pytest.mark.filterwarnings("error")


def example(name):
    """A copy, as it writes its weights beside itself."""
    Path("examples").mkdir()
    return shutil.copy(EXAMPLES / name, "examples")


def run_script(*words):
    return subprocess.check_output([sys.executable, *map(str, words)], text=True)


def lead(run, bot):
    """The least that the bot's score may be, with 95% confidence, less a half."""
    return next(row["score_low"] for row in run.standings if row["bot"] == bot) - 0.5


def test_a_turns_state_is_at_the_turn(game, write_bot):
    bot = write_bot("""
        import random

        class Bot:
            def choose(self, turn):
                state = turn.state()
                assert (state.seat, state.view()) == (turn.seat, turn.view)
                assert [move.text for move in state.moves] == [move.text for move in turn.moves]
                state.copy().play(turn.moves[-1])
                return random.choice(state.moves[:4])
    """)
    assert arena.run([bot, "builtin:random"], game, 2, seed=1).faults == []


def test_a_batch_holds_what_a_state_observes(game, write_bot):
    source = """
        import numpy as np

        def pick(observation, mask):
            legal = np.flatnonzero(mask)
            return legal[int(observation @ np.arange(len(observation)) * 7) % min(len(legal), 4)]

        class Bot:
    """
    by_state = """
            def choose(self, turn):
                state, actions, move = turn.state(), [], None
                while move is None:
                    actions += [pick(state.observation(None, actions), state.action_mask(actions))]
                    move = state.move_for(actions)
                return move
    """
    by_batch = """
            def choose_batch(self, batch):
                return list(map(pick, batch.observations, batch.masks))
    """
    first, second = [
        arena.run(
            [f"{write_bot(source + method, name)}:name=x", "builtin:random"], game, 2, 1, name
        )
        for name, method in [("state", by_state), ("batch", by_batch)]
    ]
    assert first.games == second.games


def test_the_alpha_beta_example_beats_a_one_move_search():
    run = arena.run(
        [example("alpha_beta.py") + ":depth=3", "builtin:simple"], "oware-abapa", 12, seed=1
    )
    assert lead(run, "alpha_beta") > 0


def test_the_td_example_learns_and_enters_a_tournament():
    script = example("td_backgammon.py")
    assert "heuristic" in run_script(script, "--games", 600, "--match", 2)
    assert (
        lead(arena.run([script, "builtin:random"], "backgammon", 20, seed=1), "td_backgammon") > 0
    )


def test_the_alpha_zero_example_is_short_and_beats_its_untrained_self():
    script = Path(example("alpha_zero.py"))
    assert len(script.read_text().splitlines()) < 150
    Path("untrained").mkdir()
    untrained = shutil.copy(script, "untrained/untrained.py")
    flags = ["--game", "kalah", "--match", 2, "--rounds"]
    run_script(untrained, *flags, 0)
    assert "heuristic" in run_script(script, *flags, 1)
    bots = [f"{each}:simulations=8" for each in (script, untrained)]
    assert lead(arena.run(bots, "kalah", 80, seed=1), "alpha_zero") > 0


@pytest.mark.torch
def test_the_ppo_example_learns_and_enters_a_tournament():
    script = example("ppo_dominoes.py")
    assert "heuristic" in run_script(script, "--steps", 200_000, "--match", 2)
    run = arena.run([script, "builtin:random"], "dominoes", 20_000, seed=1)
    assert lead(run, "ppo_dominoes") > 0


def test_the_strategies_example_plays_each_strategy():
    assert run_script(example("dominoes_strategies.py"), 20).count("mean reward") == 3


def test_the_stubs_match_the_native_module():
    Path("mypy.ini").write_text(
        "[mypy]\n[mypy-arena._gymnasium,arena._pettingzoo,arena._tournaments,arena._sb3]\nfollow_imports = skip"
    )
    # PyO3 makes this method a part of `__getattribute__`.
    Path("allowed").write_text("arena._native.Move.__getattr__")
    flags = ["--mypy-config-file", "mypy.ini", "--allowlist", "allowed"]
    assert "Success" in run_script("-m", "mypy.stubtest", "arena._native", *flags)


def test_an_opponent_remembers_its_own_game_among_many(write_bot):
    bot = write_bot(
        """
        import os

        class Bot:
            turns = 0

            def choose(self, turn):
                self.turns += 1
                discs = sum(cell != 0 for column in turn.view.cells for cell in column)
                assert discs == 2 * self.turns - 1, os.getpid()
                return self.turns % len(turn.moves)
        """
    )
    env = arena.vector_env("connect-four", 300, bot, seat=0)
    env.reset(seed=1)
    ended = sum(env.step(env.action_space.sample())[2].sum() for _ in range(9))
    assert ended > 0


def test_a_program_gets_a_process_for_each_game_up_to_a_limit():
    program = f"exec:{Path(__file__).parents[3] / 'examples/first_move.sh'}"
    env = arena.vector_env("kalah", 3, program)
    env.reset(seed=1)
    assert env.step(env.action_space.sample())[0].shape[0] == 3
    with pytest.raises(ValueError, match="more than 64 games"):
        arena.vector_env("kalah", 65, program)
