"""What Gymnasium and the libraries built on it expect of an environment."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import arena


def trace(env, steps):
    """Plays on with the actions that the environment samples, and gives all that it shows."""
    seen = []
    for _ in range(steps):
        observation, reward, terminated, truncated, _ = env.step(env.action_space.sample())
        seen.append([np.asarray(each).tolist() for each in (observation, reward, terminated)])
        if isinstance(env, arena.GymEnv) and (terminated or truncated):
            env.reset()
    return seen


def through_pickle(env):
    return pickle.loads(pickle.dumps(env))


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


@pytest.mark.parametrize("opponent", ["builtin:random", None, [last_legal, "builtin:simple"]])
def test_a_copy_goes_on_as_the_original_does(game, opponent):
    for env in arena.gym_env(game, opponent), arena.vector_env(game, 3, opponent, opening_moves=2):
        env.reset(seed=1)
        env.action_space.seed(1)
        trace(env, 25)
        copies = [make(env) for make in (copy.copy, copy.deepcopy, through_pickle)]
        expected = trace(env, 30)
        assert all(trace(each, 30) == expected for each in copies)


def test_a_copy_gives_the_opponent_back_its_memory():
    class Counting:
        turns = 0

        def choose(self, turn):
            self.turns += 1
            assert len(turn.history) == 2 * self.turns - 1
            return self.turns

    env = arena.gym_env("connect-four", Counting, seat=0)
    env.reset(seed=1)
    env.step(0)
    env.step(0)
    assert np.array_equal(copy.deepcopy(env).step(6)[0], env.step(6)[0])


def test_an_environment_is_copied_before_its_first_reset_too():
    twin = through_pickle(arena.gym_env("ur", pieces=3))
    assert np.array_equal(twin.reset(seed=1)[0], arena.gym_env("ur", pieces=3).reset(seed=1)[0])


def test_a_pettingzoo_environment_is_copied():
    env = arena.env("dominoes")
    env.reset(seed=1)
    twin, seen = through_pickle(env), env.last()[0]
    env.step(seen["action_mask"].argmax())
    assert np.array_equal(twin.last()[0]["observation"], seen["observation"])


def test_each_game_follows_its_own_seed(game):
    def first_steps(env, seed):
        seen = [env.reset(seed=seed)[0]]
        seen += [env.step(env.action_masks().argmax(axis=-1))[0] for _ in range(3)]
        return np.concatenate(seen, axis=-1).tolist()

    vector, single = arena.vector_env(game, 3), arena.gym_env(game)
    assert first_steps(vector, [7, 5, 7]) == [first_steps(single, seed) for seed in (7, 5, 7)]
    assert first_steps(vector, 5) == first_steps(vector, np.array([5, 6, 7]))
    assert first_steps(vector, [None, 5, None])[1] == first_steps(single, 5)


@pytest.mark.parametrize("seed", [[1], [1, -1], [1, 0.5], -1, 1.5])
def test_wrong_seeds_are_refused(seed):
    with pytest.raises(ValueError, match="seed"):
        arena.vector_env("ur", 2).reset(seed=seed)


def test_options_of_a_reset_are_refused():
    for env in arena.gym_env("ur"), arena.vector_env("ur", 2), arena.env("ur"):
        env.reset(options={})
        with pytest.raises(ValueError, match="no options.*seat"):
            env.reset(options={"seat": 1})


def test_masks_for_a_learner_are_boolean():
    for env in arena.gym_env("ur"), arena.vector_env("ur", 2):
        info = env.reset(seed=1)[1]
        assert env.action_masks().dtype == np.bool_
        assert np.array_equal(env.action_masks(), info["action_mask"])


def test_a_sample_that_a_reset_has_made_illegal_is_refused():
    env = arena.gym_env("dominoes")
    env.reset(seed=1)
    action = env.action_space.sample()
    next(seed for seed in range(100) if not env.reset(seed=seed)[1]["action_mask"][action])
    with pytest.raises(ValueError, match=f"action {action} is not legal"):
        env.step(action)


def test_an_illegal_action_can_lose_the_game():
    env = arena.vector_env("connect-four", 2, seat=0, on_illegal="lose")
    start = env.reset(seed=1)[0]
    _, rewards, terminated, _, info = env.step([7, 3])
    assert rewards.tolist() == [-1, 0]
    assert terminated.tolist() == info["illegal_action"].tolist() == [True, False]
    for each in copy.deepcopy(env), env:
        observations, rewards, _, _, info = each.step([0, 3])
        assert np.array_equal(observations[0], start[0])
        assert not rewards.any() and not info["illegal_action"].any()

    env = arena.gym_env("dominoes", None, players=3, on_illegal="lose")
    seat = env.reset(seed=1)[1]["seat"]
    _, reward, terminated, _, info = env.step(-1)
    assert (reward, terminated, info["rewards"][seat], info["rewards"].sum()) == (-0.5, 1, -0.5, 0)


def python(source):
    return subprocess.check_output([sys.executable, "-c", source], text=True).strip()


def test_a_pickled_space_loads_without_the_package():
    spaces = [arena.gym_env("ur").action_space, arena.vector_env("ur", 2).action_space]
    source = f"import pickle, sys; sys.modules['arena'] = None; s = {pickle.dumps(spaces)!r}"
    assert python(f"{source}; print(*pickle.loads(s))") == "Discrete(15) MultiDiscrete([15 15])"


@pytest.mark.parametrize("imports", ["gymnasium", "arena, gymnasium"])
def test_an_id_is_registered_whichever_package_comes_first(imports):
    make = "gymnasium.make('arena:arena/connect-four-v1', columns=8)"
    assert python(f"import {imports}; print({make}.action_space)") == "Discrete(8)"


def test_importing_the_package_loads_no_library():
    assert python("import arena, sys; print({'gymnasium', 'numpy'} & {*sys.modules})") == "set()"


def test_every_game_has_an_id(game):
    name = arena.gym_env(game).spec.id
    assert gymnasium.make(name, opponent="builtin:simple").reset(seed=1)[1]["action_mask"].any()
    assert isinstance(gymnasium.make_vec(name, 2), arena.VectorEnv)
