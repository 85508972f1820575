"""Serves a course agent's `action`.

Once the agent is ready, requests are frames rather than JSON, whose parsing would cost a tenth of a
game: `S` and a seed of 32 bytes, or `T`, the board, the player and the dice as signed bytes. The
answers stay JSON lines, and the arena judges the steps.
"""

from __future__ import annotations

from typing import Any, Callable

import arena_seeding
import Backgammon
import numpy as np
from arena_channel import Channel, Declined, IllegalMove, Record

FRAME_BYTES = 33
START = ord("S")


def serve(action: Callable[..., Any], setup: Record, channel: Channel) -> None:
    if setup.game != "backgammon":
        raise Declined(f"a course agent plays backgammon, not {setup.game}")
    for key in setup.options:
        raise Declined(f"unknown option `{key}`; there are no options")
    Backgammon.LARGER_DIE = setup.game_options["larger-die"] == "true"
    channel.send()
    while True:
        frame = channel.receive_bytes(FRAME_BYTES)
        if frame[0] == START:
            arena_seeding.seed_game(frame, int.from_bytes(frame[1:5], "little"))
            channel.send_line("{}")
        else:
            channel.send_line(f'{{"steps":{play_turn(action, frame)}}}')


def play_turn(action: Callable[..., Any], frame: bytes) -> list[list[int]]:
    """The steps of a whole turn. The agent gets arrays of its own, which it may write to."""
    board = np.frombuffer(frame, np.int8, 29, 1)
    player, dice = 1 if frame[30] == 1 else -1, (frame[31], frame[32])
    steps = read_steps(action(board.astype(np.float64), np.array(dice, np.int64), player, 0))
    if dice[0] == dice[1]:
        halfway = Backgammon.after_steps(board, steps, dice[0], player)
        # After an illegal half there is no board to show, and the arena names the rule.
        if halfway is not None and not Backgammon.game_over(halfway):
            steps += read_steps(action(halfway, np.array(dice, np.int64), player, 1))
    return steps


def read_steps(answer: Any) -> list[list[int]]:
    try:
        pairs = answer.tolist() if isinstance(answer, np.ndarray) else answer
        steps = [[INDICES[start], INDICES[end]] for start, end in pairs]
    except KeyError as index:
        raise IllegalMove(f"impossible jump: {index!s:.40} is not an index of the board") from None
    except (TypeError, ValueError):
        raise IllegalMove(
            f"`action` returned {answer!r:.200}; return a list of up to two (from, to) pairs"
        ) from None
    if len(steps) > 2:
        raise IllegalMove(f"extra steps: one call of `action` makes at most 2, not {len(steps)}")
    return steps


# Turns any number that equals an index, such as numpy's 5.0, into that index.
INDICES = {index: index for index in range(29)}
