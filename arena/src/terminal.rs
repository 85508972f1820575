//! Prints a game as it goes.

use arena_core::record::GameRecord;
use arena_view::replay::{Moment, SeatNames};
use arena_view::review::Evaluator;
use games::Game;

pub struct Terminal<G> {
    pub seat_names: SeatNames,
    /// Whether the board follows each turn.
    pub boards: bool,
    /// With one, each turn comes with its seat's chance to win.
    pub evaluator: Option<Box<dyn Evaluator<G>>>,
}

impl<G: Game> Terminal<G> {
    pub fn show_board(&self, game: &G) {
        if self.boards {
            println!("\n{}\n", game.draw(None).trim_end());
        }
    }

    pub fn show(&self, moments: &[Moment<G>]) {
        for moment in moments {
            let (who, words) = (self.seat_names.who(moment.seat), &moment.words);
            match moment.turn {
                Some(turn) => {
                    println!("{turn:>3}. {who} {words}{}", self.odds(moment));
                    self.show_board(&moment.after);
                }
                None => println!("     {who} {words}"),
            }
        }
    }

    pub fn show_result(&self, record: &GameRecord, fault_message: Option<&str>) {
        println!(
            "{}",
            self.seat_names.result(record, fault_message).join("\n")
        );
    }

    fn odds(&self, moment: &Moment<G>) -> String {
        let Some(evaluator) = self.evaluator.as_deref() else {
            return String::new();
        };
        let chance = 100.0 * evaluator.win_chance(&moment.after, moment.seat);
        let loss = moment.loss(evaluator);
        let loss = loss.map(|loss| format!(", gave away {:.1}", 100.0 * loss));
        format!(
            "  [chance to win {chance:.1} %{}]",
            loss.unwrap_or_default()
        )
    }
}
