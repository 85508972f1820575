"""`arena.mcts` and `arena.Bot`."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import arena

GAMES = Path(__file__).parents[3] / "examples/games"


def uniform(observations, masks):
    return masks, np.zeros(len(masks))


def after(game, moves, **options):
    state = arena.State(game, 1, **options)
    for move in moves:
        state.play(move)
    return state


def test_shares_are_of_legal_actions_and_repeat_by_the_seed(game):
    states = [after(game, [0] * count) for count in range(4)]
    keys = [state.key() for state in states]
    shares = arena.mcts(states, uniform, simulations=40, noise=0.25, seed=1)
    assert np.allclose(shares.sum(axis=1), 1)
    assert not shares[np.array([state.action_mask() for state in states]) == 0].any()
    assert np.array_equal(shares, arena.mcts(states, uniform, 40, noise=0.25, seed=1))
    assert keys == [state.key() for state in states]


def test_a_search_takes_a_win_and_stops_a_loss():
    wins, blocks = (
        after("connect-four", [2, 5, 2, 5, 2, 5]),
        after("connect-four", [0, 4, 6, 4, 0, 4]),
    )
    assert arena.mcts([wins, blocks], uniform, 400).argmax(axis=1).tolist() == [2, 4]
    assert arena.mcts([after(str(GAMES / "noughts.py"), "031")], uniform, 200).argmax() == 2


@pytest.mark.parametrize("name", ["tricks", "tron"])
def test_games_with_secrets_in_python_are_searched(name):
    shares = arena.mcts([arena.State(str(GAMES / f"{name}.py"), 1)], uniform, 30)
    assert shares.sum() == pytest.approx(1)


def test_a_value_is_for_the_seat_to_move_even_when_it_moves_again():
    start = arena.State("kalah")
    children = [after("kalah", [index]) for index in range(6)]
    again = [child.seat for child in children].index(0)
    rewarded = children[again].observation()

    def evaluate(observations, masks):
        return masks, (observations == rewarded).all(axis=1) * 1.0

    assert arena.mcts([start], evaluate, 7).argmax() == again


def test_the_network_gets_a_batch_and_its_priors_guide_the_search():
    sizes = []

    def evaluate(observations, masks):
        sizes.append(len(masks))
        return masks * np.array([1, 1, 1, 1, 1, 94, 1]), np.zeros((len(masks), 1))

    assert (arena.mcts([arena.State("connect-four")] * 5, evaluate, 4)[:, 5] == 1).all()
    assert sizes == [5] * 5


def test_a_search_does_not_see_hidden_hands_or_coming_dice():
    for game in "dominoes", "ur":
        state = after(game, [0] * 4)
        while state.action_mask().sum() < 2:
            state.play(0)
        rows = [arena.mcts([state.sample(seed)], uniform, 500, seed=1) for seed in range(3)]
        assert np.array_equal(rows[0], rows[1]) and np.array_equal(rows[0], rows[2])


def test_a_move_of_several_actions_is_searched_an_action_at_a_time():
    state, taken = arena.State("backgammon", 1), []
    while not taken or state.move_for(taken) is None:
        taken.append(arena.mcts([state], uniform, 20, actions=[taken]).argmax())
    assert len(taken) > 1


START = [arena.State("connect-four")]


@pytest.mark.parametrize(
    ("states", "evaluate", "simulations", "words"),
    [
        ([], uniform, 1, "empty"),
        (START, uniform, 0, "simulations=0"),
        (START * 1000, uniform, 10**6, "1 to 10,000"),
        ([*START, arena.State("connect-four", columns=8)], uniform, 1, "state 1.*options"),
        ([after("connect-four", [0, 1] * 3 + [0])], uniform, 1, "state 0, the game is over"),
        (START, lambda rows, masks: (masks[0], [0]), 1, r"\(7,\) and \(1,\), not \(1, 7\)"),
        (START, lambda rows, masks: (masks - 2.0, [0]), 1, "not logits"),
        (START, lambda rows, masks: (masks, [np.nan]), 1, "NaN"),
    ],
)
def test_a_wrong_search_is_an_error(states, evaluate, simulations, words):
    with pytest.raises(ValueError, match=words):
        arena.mcts(states, evaluate, simulations)


def test_a_bot_answers_in_every_game(game):
    bot, state = arena.Bot("heuristic"), after(game, [0] * 4)
    assert bot.choose(state, seed=1) in state.moves
    assert pickle.loads(pickle.dumps(bot)).choose(state, seed=1) == bot.choose(state, seed=1)


def test_a_bot_sees_the_win_and_gives_chances_in_the_order_of_the_moves():
    bot, state = arena.Bot("builtin:negamax"), after("connect-four", [2, 5, 2, 5, 2, 5])
    assert bot.choose(state) == state.moves[2]
    assert np.argmax(bot.win_chances(state)) == 2
    assert arena.Bot("random").win_chances(state) is None
    with pytest.raises(arena.BotError, match="nobody"):
        arena.Bot("nobody").choose(state)


def test_a_bot_is_told_the_moves_so_far(write_bot):
    bot = write_bot("""
        class Bot:
            def choose(self, turn):
                return turn.history[0]
    """)
    assert arena.Bot(bot).choose(after("connect-four", ["6", "2", "3"])).text == "6"


def test_a_bot_in_the_sandbox_cannot_ask_a_house_bot(write_bot):
    bot = write_bot("""
        import os

        import arena

        os.environ.clear()

        class Bot:
            def choose(self, turn):
                return arena.Bot("builtin:heuristic").choose(turn.state())
    """)
    bots = [bot, "builtin:random"]
    assert not arena.run(bots, "connect-four", 2, sandbox=False).faults
    with pytest.warns(UserWarning, match="cannot call on a house bot"):
        arena.run(bots, "connect-four", 2)
