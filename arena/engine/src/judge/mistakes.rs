//! The chance to win that each seat's moves gave away in one game.

use anyhow::Result;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use game_api::position::{Move, Position};

use super::session::{Session, Timeline};
use super::solved::Solution;
use super::verdict::best_index;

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
    /// The part of it that is proved.
    pub proved_loss: f64,
    /// In the order of the game.
    pub mistakes: Vec<Mistake>,
}

/// A move that the judge rates below another.
#[derive(Clone)]
pub struct Mistake {
    /// From 1.
    pub turn: u32,
    pub before: Position,
    pub played: Move,
    pub best: Move,
    pub loss: f64,
    /// Whether the loss is exact.
    pub proved: bool,
    /// Whether the mover could have forced a win, and now cannot.
    pub threw_away_win: bool,
}

impl SeatLoss {
    fn none(seats: usize) -> Vec<Self> {
        let none = |_| Self {
            loss: 0.0,
            proved_loss: 0.0,
            mistakes: Vec::new(),
        };
        (0..seats).map(none).collect()
    }
}

impl Session<'_> {
    /// Judges a recorded game. A seat's mistakes are listed if they lose more than its floor, or
    /// are proved by search. No bot chose the moves of a random opening, so they lose nothing.
    pub fn assess(
        &mut self,
        rules: &Rules,
        deal: u64,
        record: &GameRecord,
        floors: &[f64],
    ) -> Result<Assessment> {
        let rules = &*rules.of_deal(deal);
        if let Some(solution) = self.solution() {
            return assess_solved(solution, rules, deal, record, floors);
        }
        let timeline = Timeline::of(rules, deal, record)?;
        let luck = self.estimate_luck(rules, deal, &timeline)?;
        let mut seats = SeatLoss::none(rules.start.seats());
        // Proving a late position helps with the earlier ones that lead to it.
        for timed in timeline.steps.iter().rev() {
            if let Step::Move { seat, played } = timed.step
                && timed.turns >= rules.opening_moves
                && timed.before.moves().len() > 1
            {
                let verdict = self.verdict(&timed.before, timeline.history(timed), played)?;
                let (best, loss, proved) = (verdict.best, verdict.loss, verdict.proved);
                seats[seat].loss += loss;
                seats[seat].proved_loss += if proved { loss } else { 0.0 };
                if loss > if proved { 0.0 } else { floors[seat] } {
                    seats[seat].mistakes.push(Mistake {
                        proved,
                        threw_away_win: verdict.threw_away_win,
                        turn: timed.turns + 1,
                        before: timed.before.clone(),
                        played,
                        best,
                        loss,
                    });
                }
            }
        }
        seats.iter_mut().for_each(|seat| seat.mistakes.reverse());
        Ok(Assessment { luck, seats })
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
                seats[seat].proved_loss += loss;
                if loss > floors[seat] {
                    let moves = before.moves();
                    let chance = |&legal| solution.win_chance(&before.after(legal), seat);
                    seats[seat].mistakes.push(Mistake {
                        proved: true,
                        threw_away_win: false,
                        turn,
                        before: before.clone(),
                        played,
                        best: moves[best_index(moves.iter().map(chance))],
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
