"""Prints the CPU seconds of a peer's work, less its start: `GAME COUNT`, or `pandas FILE`."""

import sys
import time


def open_spiel(name: str, games: int) -> float:
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(2)]
    began = time.process_time()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return time.process_time() - began


def read_csv(file: str) -> float:
    import pandas

    began = time.process_time()
    pandas.read_csv(file)
    return time.process_time() - began


if __name__ == "__main__":
    _, peer, argument = sys.argv
    print(read_csv(argument) if peer == "pandas" else open_spiel(peer, int(argument)))
