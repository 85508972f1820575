//! Prints a game as it goes.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};
use std::sync::{Arc, Mutex, PoisonError};

use arena_core::record::GameRecord;
use arena_core::text::printable;
use arena_engine::judge::TurnReview;
use arena_seat::Log;
use arena_view::gnubg::GnubgId;
use arena_view::replay::{Moment, SeatNames};
use game_api::position::Position;

/// Where text for people goes. Under `--json`, standard output holds only the JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Standard,
    Error,
    Nowhere,
}

impl Output {
    pub fn say(self, line: impl Display) {
        match self {
            Self::Standard => println!("{line}"),
            Self::Error => eprintln!("{line}"),
            Self::Nowhere => {}
        }
    }

    /// Writes at once, with no line feed. A closed output is no error, as it must not cost a game.
    pub fn write(self, text: &str) {
        _ = match self {
            Self::Standard => stdout()
                .write_all(text.as_bytes())
                .and_then(|()| stdout().flush()),
            Self::Error => stderr().write_all(text.as_bytes()),
            Self::Nowhere => Ok(()),
        };
    }
}

/// The lines that bots print, each with its bot's name. A [`Log`] bounds their size.
#[derive(Clone, Default)]
pub struct Prints(Arc<Mutex<Vec<(String, String)>>>);

impl Prints {
    /// A log for one bot, which keeps each line here and shows it on `output`.
    pub fn log(&self, bot: &str, output: Output) -> Arc<Log> {
        let (kept, bot) = (self.0.clone(), printable(bot));
        Arc::new(Log::lines(move |line| {
            output.write(&format!("[{bot}] {line}\n"));
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            kept.push((bot.clone(), line.to_owned()));
        }))
    }

    /// The lines since the last call.
    pub fn take(&self) -> Vec<(String, String)> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The board as `viewer` may see it, between empty lines, with its ID if it has one.
pub fn board(game: &Position, viewer: Option<usize>) -> String {
    let id = GnubgId::of(game).map(|id| format!("GNU Backgammon ID: {id}\n"));
    format!(
        "\n{}\n{}",
        game.draw(viewer).trim_end(),
        id.unwrap_or_default()
    )
}

pub struct Terminal {
    pub seat_names: SeatNames,
    /// Whether the board follows each turn.
    pub boards: bool,
    pub output: Output,
}

impl Terminal {
    pub fn show_board(&self, game: &Position) {
        if self.boards {
            self.output.say(board(game, None));
        }
    }

    /// With a review, a turn comes with its seat's chance to win.
    pub fn show(&self, moment: &Moment, review: Option<&TurnReview>) {
        let (who, words) = (self.seat_names.who(moment.seat), &moment.words);
        let Some(turn) = moment.turn else {
            return self.output.say(format_args!("     {who} {words}"));
        };
        let odds = review.map(odds).unwrap_or_default();
        self.output
            .say(format_args!("{turn:>3}. {who} {words}{odds}"));
        self.show_board(&moment.after);
    }

    pub fn show_result(&self, record: &GameRecord, fault_message: Option<&str>) {
        let result = self.seat_names.result(record, fault_message);
        self.output.say(result.join("\n"));
    }
}

fn odds(review: &TurnReview) -> String {
    let (chance, loss) = (100.0 * review.chances[review.seat], 100.0 * review.loss);
    let mark = |is_proved: bool| {
        if is_proved && !review.judge_is_exact {
            " (proved)"
        } else {
            ""
        }
    };
    let verdict = match review.threw_away_win {
        true => " and with it a won game",
        false => mark(review.loss_proved),
    };
    let mistake = (review.better.as_ref())
        .map(|(_, better)| format!(", gave away {loss:.1}{verdict}; better is {better}"));
    format!(
        "  [chance to win {chance:.1} %{}{}]",
        mark(review.proved),
        mistake.unwrap_or_default()
    )
}
