"""Games of the user's own, written in Python."""

from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import arena

EXAMPLES = Path(__file__).parents[3] / "examples/games"
NOUGHTS, TRICKS, TRON = (str(EXAMPLES / f"{name}.py") for name in ("noughts", "tricks", "tron"))


def test_one_python_holds_several_games_and_several_versions_of_one():
    noughts, tron = arena.State(NOUGHTS), arena.State(TRON, size=5)
    for move in "03142":
        noughts.play(move)
    assert noughts.scores == [1, 0]
    assert [move.text for move in tron.moves] == ["up", "down", "left", "right"]

    source = Path(NOUGHTS).read_text()
    Path("mine.py").write_text(source)
    first = arena.State("mine.py")
    Path("mine.py").write_text(
        source.replace("if not self.cells[cell]]", "if not self.cells[cell]][:8]")
    )
    assert (len(first.moves), len(arena.State("mine.py").moves)) == (9, 8)


@pytest.mark.parametrize("file", [NOUGHTS, TRICKS, TRON])
def test_a_game_is_an_environment(file):
    check_env(arena.gym_env(file))
    env = arena.vector_env(file, 16, "builtin:mcts:nodes=20")
    env.reset(seed=1)
    env.action_space.seed(1)
    rewards = [env.step(env.action_space.sample())[1] for _ in range(60)]
    assert np.count_nonzero(rewards) > 20 and np.sum(rewards) < 0


def test_an_observation_comes_from_the_board():
    state = arena.State(NOUGHTS)
    state.play("4")
    planes = state.observation()[:27].reshape(3, 9)
    assert planes.sum(axis=1).tolist() == [8, 0, 1] and planes[2, 4] == 1
    assert state.action_mask().tolist() == [1, 1, 1, 1, 0, 1, 1, 1, 1]


def test_a_game_without_a_board_can_be_played_but_says_what_training_needs():
    Path("bare.py").write_text(Path(NOUGHTS).read_text().replace("def board", "def unused"))
    assert len(arena.run(["builtin:random", "builtin:simple"], game="bare.py", games=4).games) == 4
    assert arena.State("bare.py").view().cells == [""] * 9
    with pytest.raises(ValueError, match="`board` or `observation`"):
        arena.gym_env("bare.py")


def test_a_bug_in_a_game_is_an_exception_with_its_line():
    source = Path(NOUGHTS).read_text().replace("def board", "def unused")
    Path("buggy.py").write_text(source.replace('"XO"[self.to_move()]', '"XO"[move]'))
    state = arena.State("buggy.py")
    with pytest.raises(RuntimeError, match=r'(?s)IndexError.*"buggy.py", line 15'):
        state.play("5")
    state.play("1")
    assert len(state.moves) == 8
