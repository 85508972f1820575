//! What the tests of Python bots, `exec:` and `qtp:` share.

use std::fs;

use crate::support::{Ran, Row, Scratch, repository};

impl Scratch {
    /// Copies a file of the repository in, with its permissions.
    pub fn copy_in(&self, from: &str, name: &str) {
        self.write(name, "");
        fs::copy(repository().join(from), self.path(name)).unwrap();
    }

    /// Plays a bot against `builtin:random` on one thread, into `run`.
    pub fn duel(&self, bot: &str, flags: &str) -> Ran {
        let _ = fs::remove_dir_all(self.path("run"));
        let bot = shlex::try_quote(bot).unwrap();
        self.arena(&format!(
            "run {bot} builtin:random --seed 1 --threads 1 --out run {flags}"
        ))
    }

    /// Asserts that a bot forfeits one game in this way, and with these words.
    #[track_caller]
    pub fn forfeits(&self, bot: &str, flags: &str, end: &str, words: &str) -> Row {
        self.duel(bot, &format!("--games 1 {flags}")).ok();
        let (game, fault) = (
            &self.rows("run/games.csv")[0],
            self.rows("run/faults.csv").pop(),
        );
        assert_eq!(
            (&*game["end"], &*game["winner"]),
            (end, "random"),
            "{bot}: {fault:?}"
        );
        let fault = fault.unwrap();
        assert!(fault["message"].contains(words), "{bot}: {fault:?}");
        fault
    }

    /// Asserts that a bot is left out, with these words, before any game.
    #[track_caller]
    pub fn leaves_out(&self, bot: &str, game: &str, words: &str) {
        let ran = self.duel(bot, &format!("--game {game}"));
        ran.exits(2).warns("left out").warns(words);
        assert!(!self.path("run/games.csv").exists());
    }

    /// The names in the last duel's standings, sorted.
    pub fn entrants(&self) -> Vec<String> {
        let rows = self.rows("run/standings.csv").into_iter();
        let mut names: Vec<String> = rows.map(|row| row["bot"].clone()).collect();
        names.sort();
        names
    }
}
