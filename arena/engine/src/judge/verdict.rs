//! What the judge makes of one move that was played.

use anyhow::Result;
use game_api::position::{Move, Position};
use games::Phase;
use solver::Goal;

use super::LuckSource;
use super::session::{Purpose, Session};

pub(super) struct Verdict {
    /// The mover's chance to win after it.
    pub value: f64,
    pub best: Move,
    pub loss: f64,
    /// Whether the value is exact, and whether the loss is too.
    pub value_proved: bool,
    pub proved: bool,
    /// Whether the mover could have forced a win, and now cannot.
    pub threw_away_win: bool,
}

impl Verdict {
    fn proved(value: f64, best: Move, best_value: f64) -> Self {
        Self {
            value,
            best,
            loss: best_value - value,
            value_proved: true,
            proved: true,
            threw_away_win: best_value == 1.0 && value < 1.0,
        }
    }
}

/// The index of the highest value, and of equals the first.
pub(super) fn best_index(values: impl Iterator<Item = f64>) -> usize {
    let higher = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values
        .enumerate()
        .reduce(higher)
        .map_or(0, |(index, _)| index)
}

impl Session<'_> {
    pub(super) fn verdict(
        &mut self,
        before: &Position,
        history: &[Move],
        played: Move,
    ) -> Result<Verdict> {
        if let Some(verdict) = self.verdict_by_proof(before, played) {
            return Ok(verdict);
        }
        let (moves, values) = (
            before.moves(),
            self.ask(Purpose::Moves, before, history, 0)?,
        );
        let played = moves.iter().position(|&legal| legal == played);
        let value = values[played.expect("a recorded move is legal")];
        let best = best_index(values.iter().map(|value| value.chance));
        let verdict = Verdict::proved(value.chance, moves[best], values[best].chance);
        // No estimate is as high as a win, and no other move can be better than one.
        let proved =
            value.proved && (values[best].chance == 1.0 || values.iter().all(|other| other.proved));
        Ok(Verdict {
            value_proved: value.proved,
            proved,
            // With dice, a win is forced only in the last move or two.
            threw_away_win: verdict.threw_away_win
                && proved
                && self.judge.about.luck == LuckSource::None,
            ..verdict
        })
    }

    /// No bot chose the move, so only its value matters. That is far cheaper to prove.
    pub(super) fn verdict_in_opening(
        &mut self,
        before: &Position,
        history: &[Move],
        played: Move,
    ) -> Result<Verdict> {
        match self.prove(before, played, 0) {
            Some(value) => Ok(Verdict::proved(value, played, value)),
            None => self.verdict(before, history, played),
        }
    }

    /// Asks only whether something better was to be had, which spares most moves a proof.
    fn verdict_by_proof(&mut self, before: &Position, played: Move) -> Option<Verdict> {
        let (Some(proofs), Phase::Move(seat)) = (&mut self.proofs, before.phase()) else {
            return None;
        };
        let budget = proofs.budget(before);
        let value = proofs.score(&before.after(played), seat, budget)?;
        let mut missed = None;
        for goal in [Goal::Draw, Goal::Win] {
            if goal.score() > value {
                if !proofs.can_force(before, seat, goal, budget)? {
                    break;
                }
                missed = Some(goal);
            }
        }
        let Some(goal) = missed else {
            return Some(Verdict::proved(value, played, value));
        };
        // A move that ends the game is the plainest to show.
        let mut moves = before.moves();
        moves.sort_by_key(|&legal| before.after(legal).phase() != Phase::Over);
        let keeps_it = |&legal: &Move| {
            proofs.can_force(&before.after(legal), seat, goal, budget) == Some(true)
        };
        Some(Verdict::proved(
            value,
            moves.into_iter().find(keeps_it)?,
            goal.score(),
        ))
    }

    /// The first seat's exact chance to win, in any phase, if that can be had.
    pub(super) fn exact_value(&mut self, game: &Position) -> Option<f64> {
        if let Some(solution) = self.solution() {
            return Some(solution.win_chance(game, 0));
        }
        let proofs = self.proofs.as_mut()?;
        proofs.score(game, 0, proofs.budget(game))
    }
}
