//! What a tournament reports as it goes.

use serde::{Deserialize, Serialize};

/// Takes each event, on the thread that plays the tournament.
pub type Events<'a> = &'a mut dyn FnMut(Event);

/// Something that happened in a tournament. Later releases may add kinds and fields.
///
/// As JSON it is an object whose `event` field names the kind, such as `left_out`. Names and
/// messages hold no control characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A bot cannot play, and the run goes on without it.
    #[non_exhaustive]
    LeftOut {
        /// The bot, as it was named.
        bot: String,
        /// The cause and the remedy.
        cause: String,
        /// Whether it is sound, and only plays other games.
        other_game: bool,
    },
    /// Something that the user should know.
    #[non_exhaustive]
    Warning { message: String },
    /// The folder is open, and play begins.
    #[non_exhaustive]
    Started {
        folder: String,
        /// The names of the bots that play.
        bots: Vec<String>,
        /// The games that the folder already holds.
        played: u64,
        planned: u64,
    },
    /// The counts have changed. A format that plays in rounds plans one round at a time.
    #[non_exhaustive]
    Progress { played: u64, planned: u64 },
    /// Consecutive games of one pairing or table are on disk. How a run is cut into these varies.
    #[non_exhaustive]
    Games {
        bots: Vec<String>,
        /// For each of `bots`, its shares of the wins, added up.
        scores: Vec<f64>,
        first_game_id: u64,
        games: u64,
    },
    /// A bot failed in a game. This is a row of `faults.csv`.
    #[non_exhaustive]
    Fault {
        game_id: u64,
        bot: String,
        kind: String,
        /// `false` if the fault did not recur when its game was played alone.
        forfeit: bool,
        message: String,
    },
    /// A bot has failed too often, and forfeits all its games after this one.
    #[non_exhaustive]
    Disqualified { game_id: u64, bot: String },
    /// Play has ended, and the files are written.
    #[non_exhaustive]
    Ended {
        played: u64,
        planned: u64,
        /// `false` after a cancel or an error.
        finished: bool,
    },
}
