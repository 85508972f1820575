from typing import Any


def value(turn: Any, move: Any) -> int:
    """Ends in its store if it can, which earns another move, or else sows nearest the store.

    `view.pits[seat]` counts the seeds in a seat's pits, in the order of sowing, and
    `view.stores` is what each seat has stored. A move is the `pit` to sow.
    """
    pit: int = move.pit
    seeds = turn.view.pits[turn.seat][pit]
    return 100 * int(pit + seeds == turn.view.pit_count) + pit
