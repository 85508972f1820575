"""Self-play, and bots that are classes, objects or functions."""

import copy
import subprocess
import sys
import threading

import numpy as np
import pytest

import arena

pytestmark = pytest.mark.filterwarnings("error")


def first_legal(observations, masks):
    return masks.argmax(axis=1)


class First:
    def choose(self, turn):
        return 0


class FirstOfBatch:
    def choose_batch(self, batch):
        assert len(batch) == len(batch.random) == len(set(batch.game_ids))
        assert (batch.game, batch.seats, batch.masks.dtype) == ("connect-four", 2, np.int8)
        return batch.masks.argmax(axis=1)


class Model:
    def predict(self, observations, action_masks=None, deterministic=False):
        return action_masks.argmax(axis=1), None


FIRSTS = [First, First(), FirstOfBatch, FirstOfBatch(), Model(), first_legal, lambda turn: 0]


def test_self_play_shows_each_seat_what_a_state_does():
    env, state = arena.vector_env("othello", 1, None), arena.State("othello")
    observations, info = env.reset(seed=1)
    env.action_space.seed(1)
    while not state.over:
        assert info["seat"][0] == (mover := state.seat)
        assert np.array_equal(observations[0], state.observation())
        actions = env.action_space.sample()
        state.play(state.move_for(actions.tolist()))
        observations, rewards, terminated, _, info = env.step(actions)
        assert terminated[0] == state.over
    assert info["rewards"][0].tolist() == [2 * score - 1 for score in state.scores]
    assert rewards[0] == 2 * state.scores[mover] - 1


def test_a_reward_in_self_play_is_for_the_seat_that_has_just_moved(game):
    env = arena.vector_env(game, 16, None)
    info, ended = env.reset(seed=1)[1], 0
    env.action_space.seed(1)
    while ended < 8:
        movers = info["seat"]
        _, rewards, terminated, truncated, info = env.step(env.action_space.sample())
        assert np.array_equal(rewards, info["rewards"][range(16), movers])
        assert np.allclose(info["rewards"].sum(axis=1), 0)
        assert not rewards[~(terminated | truncated)].any()
        ended += (terminated | truncated).sum()


@pytest.mark.parametrize("opponent", FIRSTS)
def test_every_kind_of_bot_is_an_opponent(opponent):
    env, state = arena.vector_env("connect-four", 3, opponent, seat=0), arena.State("connect-four")
    env.reset(seed=1)
    state.play(4)
    state.play(0)
    assert (env.step([4, 4, 4])[0] == state.observation()).all()


def test_every_kind_of_bot_plays_in_a_run():
    run = arena.run(FIRSTS, "connect-four", 2, seed=1, opening_moves=0)
    names = {"First", "First-2", "FirstOfBatch", "FirstOfBatch-2", "Model", "first_legal", "lambda"}
    assert {row["bot"] for row in run.standings} == names
    assert {row["turns"] for row in run.games} == {19} and not run.faults


def test_an_object_keeps_its_data_and_each_game_has_a_copy_of_it():
    class Column:
        def __init__(self, column):
            self.column, self.turns = column, []

        def choose(self, turn):
            self.turns.append(turn.history)
            assert len(self.turns) == len(turn.history) // 2 + 1
            return self.column

    mine = Column(3)
    run = arena.run([mine, Column(5)], "connect-four", 20, opening_moves=0, gauntlet=mine)
    assert {row["turns"] for row in run.games} == {7} and not run.faults and not mine.turns
    assert arena.compare(First, arena.Bot("heuristic"), "ur", seed=1).verdict == "not_better"


def test_a_function_of_arrays_is_called_as_it_is_now():
    column = [2]
    env = arena.gym_env("connect-four", lambda rows, masks: column * len(rows), seat=1)
    before = env.reset()[0]
    column[0] = 3
    assert not np.array_equal(env.reset()[0], before)


def test_a_function_of_arrays_plays_moves_of_several_actions(game):
    env = arena.vector_env(game, 4, first_legal)
    env.reset(seed=1)
    env.action_space.seed(1)
    assert any(env.step(env.action_space.sample())[1].any() for _ in range(2000))


def test_each_game_draws_one_opponent_from_a_list_and_keeps_it():
    class Noting:
        def __init__(self):
            self.games = set()

        def choose_batch(self, batch):
            self.games.update(batch.game_ids.tolist())
            return batch.masks.argmax(axis=1)

    one, other = Noting(), Noting()
    env = arena.vector_env("connect-four", 300, [one, "builtin:random", other], seat=0)
    env.reset(seed=1)
    for column in range(3):
        env.step([column] * 300)
    assert 70 < len(one.games) < 130 and 70 < len(other.games) < 130
    assert not one.games & other.games


@pytest.mark.parametrize(
    ("opponent", "error", "words"),
    [
        (lambda rows, masks: [9], arena.BotError, "action 9 is not legal"),
        (lambda rows, masks: masks, arena.BotError, r"shape \(1, 7\)"),
        (lambda rows, masks: {}["plan"], KeyError, "plan"),
        (lambda: 0, TypeError, "is not a bot"),
        (3, TypeError, "3 is not a bot"),
        ([], ValueError, "empty"),
        (None, ValueError, "every seat"),
        (lambda turn, lock=threading.Lock(): 0, TypeError, "cannot be copied.*lock"),  # noqa: B008
    ],
)
def test_a_wrong_opponent_is_an_error(opponent, error, words):
    with pytest.raises(error, match=words):
        arena.gym_env("connect-four", opponent, seat=1).reset()


def test_a_folder_that_arena_train_made_is_an_opponent_and_a_bot_to_ask():
    command = (
        "-m arena train --game connect-four --set columns=5 --games 3000 --threads 1 --out pupil"
    )
    subprocess.run([sys.executable, *command.split()], check=True, capture_output=True)
    env = arena.vector_env("connect-four", 100, "pupil:nodes=1", columns=5)
    env.reset(seed=1)
    env.action_space.seed(1)
    rewards = np.concatenate([env.step(env.action_space.sample())[1] for _ in range(30)])
    assert (rewards < 0).sum() > 8 * (rewards > 0).sum()
    assert copy.deepcopy(env).step(env.action_masks().argmax(axis=1))[0].any()

    state, pupil = arena.State("connect-four", columns=5), arena.Bot("pupil")
    for move in "12121":
        state.play(move)
    assert pupil.choose(state).text == "1"
    assert pupil.win_chances(state)[1:] == [0, 0, 0, 0]
    with pytest.raises(arena.BotError, match="it has learned connect-four columns=5"):
        arena.gym_env("connect-four", "pupil")
