//! A game turn by turn: each seat's chance to win, and what each move gave away.

use anyhow::Result;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use game_api::position::{Move, Position};
use games::Rng;

use super::session::{DOUBT, Purpose, Session};
use super::{LuckSource, playouts};

/// A smaller loss would show as 0.0 %.
const LEAST_SHOWN: f64 = 0.0005;

/// What the judge makes of one move or pass.
pub struct TurnReview {
    pub seat: usize,
    /// By seat, the chance to win after the turn.
    pub chances: Vec<f64>,
    /// The chance that the move gave away. It is 0 if no bot chose it.
    pub loss: f64,
    /// The judge's own move with its text, unless the loss is too small to show.
    pub better: Option<(Move, String)>,
    /// Whether the chances are exact, and whether the loss is too.
    pub proved: bool,
    pub loss_proved: bool,
    /// Whether the judge proves every turn, so that none needs a mark.
    pub judge_is_exact: bool,
    /// Whether the mover could have forced a win, and now cannot.
    pub threw_away_win: bool,
}

/// Reviews a game step by step, as it is played or retraced.
pub struct Commentary {
    game: Position,
    history: Vec<Move>,
    turns: u32,
    opening_moves: u32,
    /// By seat, after the last turn.
    chances: Vec<f64>,
    rng: Rng,
}

impl Session<'_> {
    /// Reviews each turn of a recorded game, passes included.
    pub fn turns(
        &mut self,
        rules: &Rules,
        deal: u64,
        record: &GameRecord,
    ) -> Result<Vec<TurnReview>> {
        let (mut steps, mut commentary) = (Vec::new(), Commentary::new(rules, deal));
        retrace(rules, deal, record, |_, step| steps.push(step))?;
        let reviews = steps.iter().map(|step| commentary.follow(self, step));
        reviews.filter_map(Result::transpose).collect()
    }
}

impl Commentary {
    pub fn new(rules: &Rules, deal: u64) -> Self {
        let (seats, rules) = (rules.start.seats(), rules.of_deal(deal));
        Self {
            game: rules.start.clone(),
            history: Vec::new(),
            turns: 0,
            opening_moves: rules.opening_moves,
            chances: vec![1.0 / seats as f64; seats],
            rng: Rng::from_seed(rules.deals.playout_seed(deal)),
        }
    }

    /// Takes the game's next step. A move or a pass gets a review.
    pub fn follow(&mut self, session: &mut Session, step: &Step) -> Result<Option<TurnReview>> {
        // A mover that sees only part of the game, or has several opponents, cannot speak for them.
        let plays_out = self.game.seats() > 2 || session.judge.about.luck == LuckSource::Playouts;
        let mut better = None;
        let (seat, verdict) = match *step {
            Step::Chance { chance, .. } => {
                self.game.resolve(chance);
                return Ok(None);
            }
            Step::Pass { seat } => {
                self.game.pass();
                (seat, None)
            }
            Step::Move { seat, played } => {
                let is_needed = !plays_out || self.game.moves().len() > 1;
                let verdict = is_needed.then(|| match self.turns < self.opening_moves {
                    true => session.verdict_in_opening(&self.game, &self.history, played),
                    false => session.verdict(&self.game, &self.history, played),
                });
                let verdict = verdict.transpose()?;
                better = verdict
                    .as_ref()
                    .map(|it| (it.best, self.game.move_text(it.best)));
                self.game.play(played);
                self.history.push(played);
                (seat, verdict)
            }
        };
        self.turns += 1;
        let mut proved = verdict.as_ref().is_some_and(|verdict| verdict.value_proved);
        if let Some(outcome) = self.game.outcome() {
            self.chances = playouts::scores(outcome, self.game.seats());
            proved = true;
        } else if plays_out {
            self.chances = playouts::values(&self.game, self.turns, &mut self.rng);
            // Playouts that all end alike are still only a sample.
            let doubt = DOUBT * self.chances.len() as f64;
            self.chances
                .iter_mut()
                .for_each(|chance| *chance = DOUBT + (1.0 - doubt) * *chance);
            proved = false;
        } else {
            let first = if let Some(verdict) = &verdict {
                [verdict.value, 1.0 - verdict.value][seat]
            } else if let Some(exact) = session.exact_value(&self.game) {
                proved = true;
                exact
            } else {
                let estimate = session.value(Purpose::Moves, &self.game)?;
                estimate
                    .unwrap_or(self.chances[0])
                    .clamp(DOUBT, 1.0 - DOUBT)
            };
            self.chances = vec![first, 1.0 - first];
        }
        let chosen = verdict.filter(|_| self.turns > self.opening_moves);
        let loss = chosen.as_ref().map_or(0.0, |verdict| verdict.loss);
        Ok(Some(TurnReview {
            seat,
            chances: self.chances.clone(),
            loss,
            better: better.filter(|_| loss >= LEAST_SHOWN),
            proved,
            loss_proved: proved && chosen.as_ref().is_none_or(|verdict| verdict.proved),
            judge_is_exact: session.judge.about.exact,
            threw_away_win: chosen.is_some_and(|verdict| verdict.threw_away_win),
        }))
    }
}
