//! Python bots with `choose_batch`. These tests need numpy.

use crate::support::Scratch;

fn with_batch(body: &str) -> Scratch {
    let dir = Scratch::new();
    let source = format!(
        "import numpy as np
def sample(batch):
    counts = batch.masks.cumsum(1)
    return (counts > batch.random[:, None] * counts[:, -1:]).argmax(1)
class Bot:
    def choose_batch(self, batch):
        {body}\n"
    );
    dir.write("bot.py", source);
    dir
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn a_batch_bot_plays_every_game_and_its_results_do_not_depend_on_the_batch() {
    let dir = with_batch(
        "assert (batch.observations.dtype, batch.masks.dtype) == (np.float32, np.int8)
        assert len(batch.observations) == len(set(batch.game_ids)) == len(batch)
        print(len(batch))
        return sample(batch)",
    );
    for game in games::names() {
        let games = |batch| {
            dir.duel(
                "bot.py",
                &format!("--game {game} --games 8 --strict --batch {batch}"),
            )
            .ok();
            dir.text("run/games.csv")
        };
        assert_eq!(games(1), games(4), "{game}");
        let log = dir.text("run/logs/bot.log");
        assert!(log.lines().any(|rows| rows != "1"), "{game}");
    }
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn an_action_is_the_move_that_the_encoding_names() {
    let dir = with_batch("return batch.masks.argmax(1).tolist()");
    let flags = "--game oware-abapa --games 6 --strict";
    dir.duel("bot.py", flags).ok();
    let games = dir.text("run/games.csv");
    let first =
        "class Bot:\n    def choose(self, turn): return min(turn.moves, key=lambda m: m.pit)";
    dir.write("bot.py", first);
    dir.duel("bot.py", flags).ok();
    assert_eq!(dir.text("run/games.csv"), games);
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn a_fault_in_a_batch_is_pinned_on_its_game() {
    for (body, end, words) in [
        (
            "assert batch.random.min() > 0.003; return sample(batch)",
            "panic",
            "AssertionError",
        ),
        (
            "return np.where(batch.random > 0.003, sample(batch), 99)",
            "illegal_move",
            "action 99 is not legal",
        ),
    ] {
        let dir = with_batch(body);
        let games = |batch| {
            dir.duel("bot.py", &format!("--game ur --games 24 --batch {batch}"))
                .ok();
            let faults = dir.rows("run/faults.csv");
            assert!(!faults.is_empty());
            for row in faults {
                assert!(
                    row["forfeit"] == "true"
                        && row["kind"] == end
                        && row["message"].contains(words),
                    "{row:?}"
                );
            }
            dir.text("run/games.csv")
        };
        assert_eq!(games(12), games(1));
    }
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn an_answer_of_the_wrong_shape_is_named() {
    for (body, words) in [
        ("return batch.masks", "an array of int8 with shape (1, "),
        ("return batch.random", "an array of float64 with shape (1,)"),
        ("pass", "returned None"),
    ] {
        with_batch(body).forfeits("bot.py", "--game ur", "illegal_move", words);
    }
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn a_batch_bot_is_told_how_each_of_its_games_ended() {
    let dir = with_batch(
        "self.live |= set(batch.game_ids)
        return sample(batch)
    live = set()
    def on_game_over(self, result):
        self.live.remove(result.game_id)
        print(result.score)",
    );
    dir.duel("bot.py", "--game ur --games 12 --batch 6 --strict")
        .ok();
    let wins = dir
        .rows("run/games.csv")
        .into_iter()
        .filter(|row| row["winner"] == "bot");
    let log = dir.text("run/logs/bot.log");
    assert_eq!(
        (log.lines().count(), log.matches("1.0").count()),
        (12, wins.count())
    );
}
