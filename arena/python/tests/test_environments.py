import concurrent.futures
import signal

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import arena

FIRST_MOVE = """
    class Bot:
        def choose(self, turn):
            return 0
"""


def play_one(env, seed):
    """Plays a game at random, and gives the last step."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    while True:
        step = env.step(env.action_space.sample())
        if step[2] or step[3]:
            return step


def rewards_of(env, steps, seed=1):
    """Plays at random, and gives the reward of each game that ends."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    found = []
    for _ in range(steps):
        _, rewards, terminated, truncated, _ = env.step(env.action_space.sample())
        assert not rewards[~(terminated | truncated)].any()
        found += rewards[terminated | truncated].tolist()
    return found


def test_a_vector_environment_samples_each_legal_action_alike(game):
    env = arena.vector_env(game, 3)
    masks = env.reset(seed=1)[1]["action_mask"]
    env.action_space.seed(1)
    samples = np.array([env.action_space.sample() for _ in range(5000)])
    for mask, actions in zip(masks, samples.T):
        shares = np.bincount(actions, minlength=len(mask)) / len(actions)
        assert np.array_equal(shares > 0, mask)
        assert np.allclose(shares, mask / mask.sum(), atol=0.03)


# PettingZoo wants a plain array from all but its own games, yet reads the mask from this dict.
@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
def test_pettingzoo_accepts(game):
    api_test(arena.env(game), num_cycles=300)
    seed_test(lambda: arena.env(game), num_cycles=100)


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts(game):
    check_env(arena.gym_env(game))
    # Its check that a step repeats draws an action before the reset, so that may be illegal.
    repeatable = arena.gym_env(game, on_illegal="lose")
    repeatable.spec.nondeterministic = False
    check_env(repeatable)


def test_pettingzoo_gives_every_seat_its_reward():
    env, rewards = arena.env("dominoes", players=3), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, _, _ = env.last()
        assert seen["action_mask"].dtype == np.int8
        env.step(None if terminated else seen["action_mask"].argmax())
    assert sorted(rewards.values()) == [-0.5, -0.5, 1]
    assert rewards[f"player_{np.argmax(env.game_state.scores)}"] == 1


def test_a_move_limit_truncates():
    _, reward, terminated, truncated, info = play_one(arena.gym_env("quoridor", max_moves=4), 1)
    assert (reward, terminated, truncated, info["action_mask"].any()) == (0, False, True, False)
    env = arena.env("quoridor", max_moves=1)
    env.reset()
    env.step(13)
    assert env.last()[1:4] == (0, False, True)


def test_the_environments_observe_what_a_state_does():
    state, env = arena.State("quoridor"), arena.gym_env("quoridor", seat=0)
    observation, info = env.reset()
    assert np.array_equal(observation, state.observation())
    assert np.array_equal(info["action_mask"], state.action_mask())
    assert np.array_equal(env.action_masks(), state.action_mask())


def test_a_vector_environment_keeps_to_its_spaces_and_its_seed(game):
    env = arena.vector_env(game, 5)
    assert env.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    assert env.action_space == gymnasium.vector.utils.batch_space(env.single_action_space, 5)

    def trace(seed):
        observations, info = env.reset(seed=seed)
        seen = []
        for _ in range(60):
            assert observations in env.observation_space
            assert info["action_mask"].dtype == np.int8 and info["action_mask"].any(axis=1).all()
            seen.append(observations.tobytes())
            observations, _, _, _, info = env.step(info["action_mask"].argmax(axis=1))
        return seen

    assert trace(1) == trace(1) != trace(2)


def test_a_game_that_ends_starts_anew_at_the_next_step():
    env = arena.vector_env("quoridor", 2, seat=0, max_moves=2)
    start, _ = env.reset(seed=1)
    last, _, _, truncated, _ = env.step([13, 13])
    assert truncated.all() and (last[:, 13] == 1).all()
    again, rewards, _, truncated, _ = env.step([0, 0])
    assert np.array_equal(again, start) and not truncated.any() and not rewards.any()


def test_gymnasiums_wrappers_count_the_games():
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(arena.vector_env("dominoes", 8))
    assert len(rewards_of(env, 100)) == env.episode_count > 8


def test_random_play_draws_with_random_and_loses_to_a_house_bot():
    def mean(opponent):
        return np.mean(rewards_of(arena.vector_env("ur", 100, opponent), 400))

    assert abs(mean("builtin:random")) < 0.2
    assert mean("builtin:simple") < -0.6


def test_opening_moves_vary_the_start():
    observations, _ = arena.vector_env("oware-abapa", 50, seat=0, opening_moves=4).reset(seed=1)
    assert len(np.unique(observations, axis=0)) > 40


def test_more_games_than_a_seat_holds_are_played():
    observations, _ = arena.vector_env("oware-abapa", 5000, seat=1).reset(seed=1)
    assert len(np.unique(observations[4096:], axis=0)) == 6


@pytest.mark.parametrize("num_envs", [1, 3])
def test_a_python_bot_is_an_opponent_and_is_told_its_own_game(write_bot, num_envs):
    bot = write_bot("""
        import arena

        class Bot:
            def choose(self, turn):
                state = arena.State(turn.game)
                for text in turn.history:
                    state.play(text)
                assert (state.seat, state.view()) == (turn.seat, turn.view)
                return max(turn.moves, key=lambda move: turn.after(move).points[turn.seat])
    """)
    assert np.mean(rewards_of(arena.vector_env("oware-abapa", num_envs, bot), 80)) < 0


def test_an_opponent_that_follows_its_game_is_told_of_it(write_bot):
    bot = write_bot("""
        class Bot:
            def __init__(self):
                self.moves = []

            def on_event(self, event):
                self.moves += [event] if event.kind == "move" else []

            def choose(self, turn):
                home = [event.seat for event in self.moves if event.text.endswith("-h")]
                assert home.count(turn.seat) == turn.view.mine.count(14)
                assert home.count(1 - turn.seat) == turn.view.theirs.count(14)
                return 0
    """)
    assert len(rewards_of(arena.vector_env("ur", 2, bot), 200)) >= 2


def test_an_opponent_is_told_the_last_moves_and_the_result(write_bot, tmp_path):
    bot = write_bot(f"""
        class Bot:
            def on_event(self, event):
                self.last = event

            def on_game_over(self, result):
                with open({str(tmp_path / "told")!r}, "a") as file:
                    print(result.scores[self.last.seat], 1 - 2 * result.score, file=file)

            def choose(self, turn):
                return 0
    """)
    rewards = rewards_of(arena.vector_env("ur", 1, bot, sandbox=False), 500)
    assert len(rewards) >= 4
    assert np.loadtxt("told").tolist() == [[1, reward] for reward in rewards]


def test_an_opponent_outlives_the_thread_that_made_it_and_pins_no_thread(write_bot, cores):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        env = pool.submit(arena.gym_env, "ur", write_bot(FIRST_MOVE), seat=0).result()
    before = cores()
    assert play_one(env, 1)[2]
    assert cores() == before
    env.close()
    with pytest.raises(RuntimeError, match="closed"):
        env.reset()


def test_an_opponents_fault_raises_and_a_reset_recovers(write_bot):
    bot = write_bot("""
        class Bot:
            def choose(self, turn):
                if turn.history == ["1"]:
                    raise KeyError("no plan")
                return 0
    """)
    env = arena.gym_env("oware-abapa", bot, seat=0)
    env.reset()
    with pytest.raises(arena.BotError, match="(?s)mine.py.*no plan"):
        env.step(0)
    with pytest.raises(RuntimeError, match="call `reset`"):
        env.step(1)
    env.reset()
    assert env.step(1)[1] == 0


def test_a_signal_stops_a_long_step(write_bot):
    bot = write_bot("""
        import time

        class Bot:
            def choose(self, turn):
                time.sleep(0.1)
                return 0
    """)
    # To the end, this reset would take over ten minutes.
    env = arena.vector_env("oware-abapa", 10_000, bot, seat=1)
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        env.reset()
    signal.signal(signal.SIGALRM, earlier)


def test_an_illegal_action_is_named_and_changes_nothing(game):
    single, vector, aec = arena.gym_env(game), arena.vector_env(game, 3), arena.env(game)
    count = single.action_space.n
    mask = single.reset(seed=1)[1]["action_mask"]
    masks = vector.reset(seed=1)[1]["action_mask"]
    aec.reset(seed=1)
    for action in [-1, count, *np.flatnonzero(mask == 0)[:3]]:
        with pytest.raises(ValueError, match=f"action {action} is not legal"):
            single.step(action)
    with pytest.raises(ValueError, match=f"action {count} is not legal"):
        aec.step(count)
    legal = masks.argmax(axis=1)
    with pytest.raises(ValueError, match=f"environment 2, action {count} is not legal"):
        vector.step([*legal[:2], count])
    after = vector.step(legal)[0]
    vector.reset(seed=1)
    assert np.array_equal(after, vector.step(legal)[0])


def started(env):
    env.reset(seed=1)
    return env


def finished(env):
    play_one(env, 1)
    return env


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: arena.env("chess"), ValueError, "chess"),
        (lambda: arena.env("ur", render_mode="rgb_array"), ValueError, "rgb_array"),
        (lambda: arena.env("ur").step(0), RuntimeError, "reset"),
        (lambda: started(arena.env("ur")).step(None), TypeError, "None"),
        (lambda: started(arena.env("ur")).observe("me"), ValueError, "'me'"),
        (lambda: arena.gym_env("ur", pieces=0), ValueError, "pieces=0"),
        (lambda: arena.gym_env("ur", oponent="x"), ValueError, "oponent"),
        (lambda: arena.gym_env("ur", seat=2), ValueError, "no seat 2"),
        (lambda: arena.gym_env("ur", opening_moves=-1), ValueError, "opening_moves=-1"),
        (lambda: arena.gym_env("ur", "missing.py"), arena.BotError, "missing.py: no such file"),
        (lambda: arena.gym_env("ur", "builtin:nobody"), arena.BotError, "nobody"),
        (lambda: arena.gym_env("ur", "builtin:random:depth=1"), arena.BotError, "depth"),
        (lambda: arena.gym_env("ur").step(0), RuntimeError, "reset"),
        (lambda: finished(arena.gym_env("ur")).step(0), RuntimeError, "over"),
        (lambda: started(arena.gym_env("ur")).step([0, 0]), ValueError, r"shape \(2,\)"),
        (lambda: arena.gym_env("quoridor", seat=1, max_moves=1).reset(), ValueError, "first move"),
        (lambda: arena.vector_env("ur", 0), ValueError, "num_envs=0"),
        (lambda: arena.vector_env("ur", 10**9), ValueError, "num_envs=1000000000"),
        (lambda: started(arena.vector_env("ur", 2)).step([0]), ValueError, r"\(1,\).*\(2,\)"),
        (lambda: started(arena.vector_env("ur", 2)).step([0.0, 0.0]), TypeError, "float64"),
    ],
)
def test_a_wrong_call_raises_an_exception_that_names_it(call, error, words):
    with pytest.raises(error, match=words):
        call()
