import copy
import pickle
import random
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import arena


def positions(game, seed=1, limit=300, **options):
    """Each position of a random game, its end included."""
    state, chooser = arena.State(game, seed, **options), random.Random(seed)
    for _ in range(limit):
        yield state.copy()
        if state.over:
            return
        state.play(chooser.choice(state.moves))


def facts(state):
    return state.seat, state.moves, state.points, state.scores, state.draw()


def test_a_game_is_played_to_its_end(game):
    *earlier, last = positions(game, limit=10_000)
    assert all(state.moves and state.scores is None and not state.over for state in earlier)
    assert (last.over, last.seat, last.moves, sum(last.scores)) == (True, None, [], 1)
    assert last.end and len(last.points) == last.seats
    with pytest.raises(ValueError, match="the game is over"):
        last.play(0)


def test_a_seed_decides_the_dice():
    def game(seed):
        return [state.position for state in positions("backgammon", seed, 20)]

    assert game(5) == game(5) != game(6)
    random.seed(1)
    first = arena.State("dominoes").view()
    assert arena.State("dominoes").view() != first
    random.seed(1)
    assert arena.State("dominoes").view() == first


def test_undo_restores_the_position_and_a_copy_is_independent(game):
    for state in positions(game, limit=30):
        if state.over:
            continue
        before, other = facts(state), state.copy()
        state.play(state.moves[-1])
        after = facts(state)
        assert facts(other) == before != after
        state.undo()
        assert facts(state) == before
        other.play(other.moves[-1])
        assert facts(other) == after


def test_a_move_can_be_named_in_every_way(game):
    for state in positions(game, limit=30):
        for index, move in list(enumerate(state.moves))[-2:]:
            results = []
            unpickled = pickle.loads(pickle.dumps(move))
            for name in [move, index, np.int64(index), move.text, {"text": move.text}, unpickled]:
                after = state.copy()
                after.play(name)
                results.append(facts(after))
            assert results == [results[0]] * 6
            assert unpickled == move and hash(unpickled) == hash(move)


def test_moves_and_views_have_the_fields_of_the_games_page():
    state = arena.State("ur", position="2,w/4,h/2")
    move = state.moves[0]
    assert (move.text, move["from"], move.to, str(move)) == ("1:2-4", 2, 4, "1:2-4")
    assert (state.view().roll, state.view(0).mine[:2], state.view(1).mine[:2]) == (
        2,
        [2, -1],
        [4, 14],
    )
    assert state.options == {"pieces": "2"}
    with pytest.raises(AttributeError, match="pit"):
        _ = move.pit


def test_a_pickle_keeps_the_dice_and_the_way_back(game):
    *_, state = positions(game, limit=6)
    state = state.sample(3)
    state.play(0)
    for other in [pickle.loads(pickle.dumps(state)), copy.deepcopy(state), copy.copy(state)]:
        assert facts(other) == facts(state)
        ours = state.copy()
        for step in [lambda each: each.undo(), lambda each: each.play(0)]:
            step(ours)
            step(other)
            assert facts(other) == facts(ours)


def test_a_pickle_of_the_first_format_loads():
    stored = (
        '{"format":1,"origin":{"rules":{"game":"ur","options":[["pieces","2"]]},"seed":1,'
        '"start":{"position":"2,w/4,h/2"}},'
        '"events":[{"play":{"code":0,"roll":false}},{"resolve":3}]}'
    )
    assert arena.State._load(stored).position == "w,h/4,w/3"
    with pytest.raises(ValueError, match="newer release"):
        arena.State._load(stored.replace('"format":1', '"format":2'))


def test_a_search_can_enumerate_the_dice():
    state = arena.State("ur", position="2,w/4,h/2")
    state.play("1:2-4", roll=False)
    assert (state.seat, state.moves) == (1, [])
    assert [(each.text, each.probability * 16) for each in state.chances] == [
        (f"rolls {roll}", ways) for roll, ways in enumerate([1, 4, 6, 4, 1])
    ]
    with pytest.raises(ValueError, match="waits for a roll"):
        state.play(0)
    chances = state.chances
    state.resolve(chances[3])
    assert (state.view().roll, state.chances) == (3, [])
    with pytest.raises(ValueError, match="`rolls 3` is not among the chances"):
        state.resolve(chances[3])
    state.undo()
    # A roll of 0 is a pass, so the other seat rolls next.
    state.resolve(chances[0])
    assert (state.seat, len(state.chances)) == (0, 5)
    state.roll()
    assert state.moves


def test_a_sample_changes_only_what_the_mover_cannot_see():
    *_, state = positions("dominoes", limit=5, players=3)
    samples, other = [state.sample() for _ in range(10)], (state.seat + 1) % 3
    for sample in samples:
        assert (sample.view(), sample.moves, sample.key()) == (
            state.view(),
            state.moves,
            state.key(),
        )
        assert np.array_equal(sample.observation(), state.observation())
    assert len({str(sample.view(other).hand) for sample in samples}) > 5
    assert state.sample(1).draw() == state.sample(1).draw()
    with pytest.raises(ValueError, match="nothing to undo"):
        samples[0].undo()


def test_the_masks_lead_to_the_legal_moves(game):
    def reached(state, actions):
        for action in np.flatnonzero(state.action_mask(actions)):
            move = state.move_for([*actions, action])
            yield from [move] if move else reached(state, [*actions, action])

    for state in positions(game, limit=8):
        # In Ur, one action stands for every waiting token.
        effect = (lambda move: move["from"]) if game == "ur" else str
        assert set(map(effect, reached(state, []))) == set(map(effect, state.moves))


def test_an_afterstate_is_the_movers_observation_after_its_move(game):
    *_, state = positions(game, limit=4)
    rows = state.afterstates()
    assert rows.dtype == np.float32 and len(rows) == len(state.moves)
    for row, move in zip(rows, state.moves):
        after = state.copy()
        after.play(move, roll=False)
        assert np.array_equal(row, after.observation(state.seat))


def test_a_state_is_drawn_as_text_and_as_svg(game):
    state = arena.State(game, 1)
    assert len(str(state).splitlines()) > 2 and game in repr(state)
    assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")


def test_a_seat_is_not_shown_the_other_hand():
    state = arena.State("dominoes", 1)
    assert state.sample().draw(state.seat) == state.draw(state.seat) != state.draw()


def test_a_long_game_is_freed_without_overflowing_the_stack():
    state = arena.State("quoridor", walls=0, max_moves=200_000)
    for _ in range(10_000):
        for text in ["e8", "e2", "e9", "e1"]:
            state.play(text)
    assert state.view().moves_played == 40_000
    del state


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: arena.State("chess"), ValueError, "chess.*backgammon"),
        (lambda: arena.State("ur", colour=3), ValueError, "`colour`.*pieces"),
        (lambda: arena.State("ur", pieces=8), ValueError, "pieces=8"),
        (lambda: arena.State("dominoes", max_pip=10), ValueError, "max-pip=10"),
        (lambda: arena.State("ur", seed=-1), ValueError, "seed=-1"),
        (lambda: arena.State("ur", position="nonsense"), ValueError, "nonsense"),
        (lambda: arena.State("oware-abapa").play("7"), ValueError, "`7` is not a legal move"),
        (lambda: arena.State("oware-abapa").play(6), ValueError, "no move 6"),
        (lambda: arena.State("oware-abapa").play(-1), ValueError, "no move -1"),
        (lambda: arena.State("oware-abapa").play(None), TypeError, "None is not a move"),
        (lambda: arena.State("oware").play(arena.State("ur").moves[0]), ValueError, "legal"),
        (lambda: arena.State("ur").view(2), ValueError, "no seat 2"),
        (lambda: arena.State("ur").undo(), ValueError, "nothing to undo"),
        (lambda: arena.State("ur").move_for([99]), ValueError, "action 99"),
        (lambda: arena.State("oware").move_for([0, 0]), ValueError, "complete"),
        (lambda: arena.State("oware").observation(0, [0]), ValueError, "complete"),
    ],
)
def test_a_wrong_call_raises_an_exception_that_names_it(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_bot_that_imports_the_package_does_not_wait_for_numpy():
    code = "import arena, sys; arena.State('ur').view(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
