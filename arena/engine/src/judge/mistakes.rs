//! The chance to win that each seat's moves gave away in one game.

use anyhow::Result;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use game_api::position::{Move, Position};

use super::session::{Session, Timeline, best_index, solved_values};
use super::solved::Solution;

/// The same chance, worked out from each side, can differ by this much.
const ROUNDING: f64 = 1e-12;

/// Every seat's luck and mistakes in one game.
pub struct Assessment {
    /// By seat, what all rolls and draws together added to its chance to win.
    pub luck: Vec<f64>,
    pub seats: Vec<SeatLoss>,
}

/// What one seat gave away in one game.
pub struct SeatLoss {
    pub loss: f64,
    pub mistakes: Vec<Mistake>,
}

/// A move that the judge rates below another.
pub struct Mistake {
    /// From 1.
    pub turn: u32,
    pub before: Position,
    pub played: Move,
    pub best: Move,
    pub loss: f64,
}

impl SeatLoss {
    fn none(seats: usize) -> Vec<Self> {
        let none = |_| Self {
            loss: 0.0,
            mistakes: Vec::new(),
        };
        (0..seats).map(none).collect()
    }
}

/// What the judge makes of one move.
pub(super) struct Verdict {
    /// The mover's chance to win after it.
    pub value: f64,
    pub best: Move,
    pub loss: f64,
}

impl Session<'_> {
    /// Judges a recorded game. A seat's mistakes are listed only if they lose more than its floor.
    /// No bot chose the moves of a random opening, so they lose nothing.
    pub fn assess(
        &mut self,
        rules: &Rules,
        deal: u64,
        record: &GameRecord,
        floors: &[f64],
    ) -> Result<Assessment> {
        if let Some(solution) = self.solution() {
            return assess_solved(solution, rules, deal, record, floors);
        }
        let timeline = Timeline::of(rules, deal, record)?;
        let luck = self.estimate_luck(rules, deal, &timeline)?;
        let mut seats = SeatLoss::none(rules.start.seats());
        for timed in &timeline.steps {
            if let Step::Move { seat, played } = timed.step
                && timed.turns >= rules.opening_moves
                && timed.before.moves().len() > 1
            {
                let Verdict { best, loss, .. } =
                    self.verdict(&timed.before, timeline.history(timed), played)?;
                seats[seat].loss += loss;
                if loss > floors[seat] {
                    seats[seat].mistakes.push(Mistake {
                        turn: timed.turns + 1,
                        before: timed.before.clone(),
                        played,
                        best,
                        loss,
                    });
                }
            }
        }
        Ok(Assessment { luck, seats })
    }

    pub(super) fn verdict(
        &mut self,
        before: &Position,
        history: &[Move],
        played: Move,
    ) -> Result<Verdict> {
        let (moves, values) = (before.moves(), self.move_values(before, history)?);
        let played = moves.iter().position(|&legal| legal == played);
        let (value, best) = (
            values[played.expect("a recorded move is legal")],
            best_index(&values),
        );
        Ok(Verdict {
            value,
            best: moves[best],
            loss: values[best] - value,
        })
    }
}

/// With exact values, one look at the table for each step gives both luck and loss: the value before
/// a roll is the mean of those after it, and the value before a move is that of the best move.
fn assess_solved(
    solution: &dyn Solution,
    rules: &Rules,
    deal: u64,
    record: &GameRecord,
    floors: &[f64],
) -> Result<Assessment> {
    let (mut luck, mut turn, mut seats) = (0.0, 0, SeatLoss::none(2));
    let mut after = rules.start.clone();
    // The first seat's chance in the position that the next step starts from.
    let mut chance = solution.win_chance(&after, 0);
    retrace(rules, deal, record, |before, step| {
        step.take(&mut after);
        let earlier = std::mem::replace(&mut chance, solution.win_chance(&after, 0));
        turn += u32::from(!matches!(step, Step::Chance { .. }));
        match step {
            Step::Chance { .. } => luck += chance - earlier,
            Step::Move { seat, played } if turn > rules.opening_moves => {
                let loss = [earlier - chance, chance - earlier][seat];
                let loss = if loss > ROUNDING { loss } else { 0.0 };
                seats[seat].loss += loss;
                if loss > floors[seat] {
                    seats[seat].mistakes.push(Mistake {
                        turn,
                        before: before.clone(),
                        played,
                        best: before.moves()[best_index(&solved_values(solution, before))],
                        loss,
                    });
                }
            }
            _ => {}
        }
    })?;
    let luck = vec![luck, -luck];
    Ok(Assessment { luck, seats })
}
