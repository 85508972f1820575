//! One game's luck and mistakes.

use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::retrace::{RecordMismatch, retrace};
use arena_core::rules::{Rules, Step};
use games::Game;

use super::Evaluator;
use super::mistakes::{Mistake, SeatLoss};

/// The same chance, worked out from each side, can differ by this much.
const ROUNDING: f64 = 1e-12;

/// What all rolls of a recorded game together added to a seat's chance to win.
pub fn luck<G: Game>(
    rules: &Rules<G>,
    scheduled: &ScheduledGame,
    record: &GameRecord,
    evaluator: &dyn Evaluator<G>,
    seat: usize,
) -> Result<f64, RecordMismatch> {
    Ok(Verdicts::of(rules, scheduled, record, evaluator, [f64::INFINITY; 2])?.luck_of(seat))
}

/// Both seats' luck and mistakes in one game.
pub struct Verdicts<G: Game> {
    /// What all rolls together added to the first seat's chance to win.
    luck: f64,
    pub seats: [SeatLoss<G>; 2],
}

impl<G: Game> Verdicts<G> {
    /// Judges a recorded game. A seat's mistakes are listed if they lose more than its floor.
    pub fn of(
        rules: &Rules<G>,
        scheduled: &ScheduledGame,
        record: &GameRecord,
        evaluator: &dyn Evaluator<G>,
        floors: [f64; 2],
    ) -> Result<Self, RecordMismatch> {
        let (mut luck, mut turn) = (0.0, 0);
        let mut seats = [SeatLoss::new(), SeatLoss::new()];
        let mut after = rules.start.clone();
        // The first seat's chance in the position that the next step starts from.
        let mut chance = evaluator.win_chance(&after, 0);
        retrace(rules, scheduled.deal, record, |before, step| {
            match step {
                Step::Chance { chance, .. } => after.resolve(chance),
                Step::Move { played, .. } => after.play(played),
                Step::Pass { .. } => after.pass(),
            }
            let earlier = std::mem::replace(&mut chance, evaluator.win_chance(&after, 0));
            turn += u32::from(!matches!(step, Step::Chance { .. }));
            match step {
                Step::Chance { .. } => luck += chance - earlier,
                // No bot chose the moves of a random opening.
                Step::Move { seat, played } if turn > rules.opening_moves => {
                    let loss = [earlier - chance, chance - earlier][seat];
                    let loss = if loss > ROUNDING { loss } else { 0.0 };
                    seats[seat].loss += loss;
                    if loss > floors[seat] {
                        seats[seat].mistakes.push(Mistake {
                            game_id: scheduled.id,
                            turn,
                            seat,
                            before: before.clone(),
                            played,
                            loss,
                        });
                    }
                }
                _ => {}
            }
        })?;
        Ok(Self { luck, seats })
    }

    /// What all rolls together added to a seat's chance to win.
    pub fn luck_of(&self, seat: usize) -> f64 {
        [self.luck, -self.luck][seat]
    }
}
