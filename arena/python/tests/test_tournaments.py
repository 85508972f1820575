import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

import arena

PAIR = ["builtin:simple", "builtin:random"]
COMMAND = Path(sys.executable).with_name("arena")


def command(*words):
    """Runs the installed command with nothing on PATH: no Rust, and no Python."""
    return subprocess.run(
        [COMMAND, *map(str, words)], env={"PATH": ""}, capture_output=True, text=True, check=True
    ).stdout


def test_the_command_and_the_function_play_the_same_run(write_bot):
    bot = write_bot("""
        import numpy

        class Bot:
            def choose(self, turn):
                return numpy.random.randint(len(turn.moves))
    """)
    flags = "--game dominoes --set max-pip=6 --games 20 --seed 7 --out theirs --json".split()
    printed = json.loads(command("run", bot, "builtin:heuristic", *flags))
    run = arena.run([bot, "builtin:heuristic"], "dominoes", 20, seed=7, out="ours", max_pip=6)
    assert run.folder == Path("ours").absolute()
    assert (run.folder / "games.csv").read_text() == Path("theirs/games.csv").read_text()
    assert run.pairings == printed["pairings"]
    assert command("--version").split() == ["arena", arena.__version__]


def test_pandas_takes_the_results(capfd):
    run = arena.run([*PAIR, "builtin:heuristic"], game="ur", games=40, seed=1)
    games, standings = pandas.DataFrame(run.games), pandas.DataFrame(run.standings)
    assert len(games) == 120 and (games.score_1 + games.score_2 == 1).all()
    assert games.turns.dtype == games.points_1.dtype == games.game_id.dtype == "int64"
    wins = games.winner.value_counts() / 80
    assert dict(wins) == pytest.approx(dict(zip(standings.bot, standings.score)))
    assert "simple" in str(run)
    assert capfd.readouterr() == ("", "")


def test_a_progress_bar_counts_the_games(capfd):
    arena.run(PAIR, game="ur", games=10, progress=True)
    assert " games" in capfd.readouterr().err


def test_a_knockout_and_a_gauntlet_play_only_their_pairings():
    bots = [f"builtin:random:name={name}" for name in "abcd"]
    knockout = arena.run(bots, "ur", 10, seed=1, out="cup", format="knockout")
    assert len(knockout.pairings) == 3 and len(knockout.json["rounds"]) == 2
    gauntlet = arena.run(bots, "ur", 10, out="gauntlet", gauntlet="a")
    assert all("a" in (game["bot_1"], game["bot_2"]) for game in gauntlet.games)


def test_compare_gives_a_verdict():
    better = arena.compare(*PAIR, game="ur", seed=1, sprt=(0, 50), out="better")
    assert better.verdict == "better" and 0 < better.elo_low < better.elo < better.elo_high
    assert len(better.games) == better.json["games"]
    assert arena.compare(*PAIR[::-1], game="ur", seed=1, out="worse").verdict == "not_better"


def test_compare_takes_out_the_luck():
    plain, adjusted = [
        arena.compare(*PAIR, "ur", 20, seed=1, out=str(way), adjusted=way, pieces=2)
        for way in [False, True]
    ]
    assert plain.games == adjusted.games and "judge" not in plain.json
    assert adjusted.json["adjusted_score"] != adjusted.json["score"]
    assert adjusted.json["judge"]["name"] in str(adjusted)


def test_stats_reads_runs_and_other_tools_files():
    runs = [arena.run(PAIR, "ur", 10, seed, f"run{seed}") for seed in [1, 2]]
    assert arena.stats(runs[0]).pairings == runs[0].pairings
    assert arena.stats(runs).standings[0]["games"] == 20
    Path("club.csv").write_text("P,Q,R\nann,bob,1-0\nbob,ann,0-1\n")
    club = arena.stats("club.csv", columns={"a": "P", "b": "Q", "result": "R"})
    assert [(row["bot"], row["score"]) for row in club.standings] == [("ann", 1), ("bob", 0)]


def test_a_bot_that_is_left_out_or_forfeits_gives_a_warning(write_bot):
    bot = write_bot("""
        class Bot:
            def choose(self, turn):
                raise KeyError("no plan")
    """)
    with pytest.warns(UserWarning) as caught:
        run = arena.run([bot, "missing.py", "builtin:random"], "oware", 2, move_time=2)
    *_, left_out, forfeit = [str(each.message) for each in caught]
    assert "missing.py is left out" in left_out and "no plan" in forfeit
    assert [row["bot"] for row in run.left_out] == ["missing.py"]
    assert [(row["game_id"], row["kind"], row["forfeit"]) for row in run.faults] == [
        (0, "panic", True),
        (1, "panic", True),
    ]


def test_ctrl_c_keeps_the_games_and_the_same_call_goes_on(write_bot):
    # It waits for as long as the first run lasts, which only Ctrl-C can end.
    bot = write_bot("""
        import os, signal, time

        class Bot:
            def choose(self, turn):
                if os.path.exists("../cut/run.json") and os.path.exists("../interrupt"):
                    pid = int(open("../interrupt").read())
                    os.remove("../interrupt")
                    os.kill(pid, signal.SIGINT)
                    time.sleep(600)
                return 0
    """)
    Path("interrupt").write_text(str(os.getpid()))
    call = {"bots": [bot, "builtin:random"], "game": "ur", "games": 6, "seed": 1, "sandbox": False}
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt, match="out='cut'"):
        arena.run(**call, out="cut", threads=1)
    signal.signal(signal.SIGINT, earlier)
    assert arena.run(**call, out="cut").games == arena.run(**call, out="whole").games


def test_a_run_leaves_its_caller_as_it_was(write_bot, cores):
    bot = write_bot("class Bot:\n def choose(self, turn): return 0")
    before = cores(), signal.getsignal(signal.SIGINT), os.getcwd()
    child = subprocess.Popen([sys.executable, "-c", "exit(3)"])
    arena.run([bot, "builtin:random"], "ur", 20)
    assert (cores(), signal.getsignal(signal.SIGINT), os.getcwd()) == before
    assert child.wait() == 3


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: arena.run(PAIR, "chess"), "chess"),
        (lambda: arena.run(PAIR, "ur", pieces=9), "pieces=9"),
        (lambda: arena.run(PAIR, "ur", gmes=9), "gmes"),
        (lambda: arena.run(PAIR, "ur", games=0), "games=0"),
        (lambda: arena.run(PAIR, "ur", games=1.5), "games=1.5"),
        (lambda: arena.run(PAIR, "ur", move_time="1s"), "move_time='1s'.*seconds"),
        (lambda: arena.run(PAIR, "ur", move_time=float("nan")), "move_time=nan"),
        (lambda: arena.run(PAIR, "ur", format="ladder"), "ladder"),
        (lambda: arena.run(PAIR, "ur", rounds=3), "swiss"),
        (lambda: arena.run(["missing.py", "builtin:random"], "ur"), "missing.py.*no such file"),
        (lambda: arena.compare(*PAIR, "ur", sprt=(5, 0)), r"sprt=\(5, 0\)"),
        (lambda: arena.compare(*PAIR, "ur", alpha=0), "alpha=0"),
        (lambda: arena.compare(*PAIR, "ur", judge="builtin:random"), "cannot be the judge"),
        (lambda: arena.compare("missing.py", PAIR[0], "ur"), "missing.py"),
        (lambda: arena.stats("missing.csv"), "missing.csv"),
        (lambda: arena.stats("a.csv", columns={"who": "P"}), "`columns`"),
        (lambda: arena.stats(), "name a run"),
    ],
)
def test_a_wrong_call_raises_an_exception_that_names_it(call, words):
    with pytest.raises(ValueError, match=words):
        call()
