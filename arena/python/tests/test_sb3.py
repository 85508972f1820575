"""Stable-Baselines3, by the commands of the manual. `scripts/test-python --torch` runs these."""

import copy
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arena

MANUAL = Path(__file__).parents[3] / "docs/training.md"

pytestmark = pytest.mark.torch


def python(source):
    return subprocess.check_output([sys.executable, "-c", source], text=True)


def test_both_algorithms_learn_by_the_manual_and_their_models_load_without_the_package():
    section = MANUAL.read_text().partition("## Stable-Baselines3")[2]
    source = re.search(r"```python\n(.*?)```", section, re.S)[1]
    python(f"import torch; torch.set_num_threads(1)\n{source}")
    python(
        "import sys; sys.modules['arena'] = None\n"
        "import sb3_contrib, stable_baselines3\n"
        "sb3_contrib.MaskablePPO.load('masked'), stable_baselines3.PPO.load('plain')"
    )

    from sb3_contrib import MaskablePPO
    from stable_baselines3 import PPO
    from stable_baselines3.common.evaluation import evaluate_policy

    env = arena.sb3_env("connect-four", 50, on_illegal="lose")
    env.seed(1)
    assert evaluate_policy(PPO.load("plain"), env, 500)[0] > 0.4
    run = arena.run([MaskablePPO.load("masked"), "builtin:random"], "connect-four", 200, seed=1)
    assert next(row for row in run.standings if row["bot"] == "MaskablePPO")["score_low"] > 0.6


def test_a_model_that_was_trained_on_one_game_at_a_time_loads_without_the_package():
    from sb3_contrib import MaskablePPO

    MaskablePPO("MlpPolicy", arena.gym_env("ur"), n_steps=64).learn(64).save("single")
    python(
        "import sys; sys.modules['arena'] = None\n"
        "import sb3_contrib; sb3_contrib.MaskablePPO.load('single')"
    )


def test_a_game_that_ends_starts_anew_in_the_same_step():
    env = arena.sb3_env("quoridor", 2, seat=0, max_moves=2)
    start = env.reset()
    observations, _, ended, infos = env.step(np.array([13, 13]))
    assert ended.all() and np.array_equal(observations, start)
    assert infos[1]["terminal_observation"][13] == 1 and infos[1]["TimeLimit.truncated"]
    assert infos[1]["episode"]["l"] == 1
    with pytest.raises(ValueError, match="not legal.*on_illegal"):
        env.step(np.array([0, 0]))


def test_a_copy_goes_on_as_the_original_does():
    def trace(env, steps):
        seen = []
        for _ in range(steps):
            observations, _, _, infos = env.step(env.action_masks().argmax(axis=1))
            seen.append([observations.tolist(), [i["episode"]["l"] for i in infos if i]])
        return seen

    env = arena.sb3_env("connect-four", 3)
    env.seed(1)
    env.reset()
    trace(env, 2)
    copies = [copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = trace(env, 30)
    assert any(lengths for _, lengths in expected)
    assert all(trace(each, 30) == expected for each in copies)
