//! One search for the endgames of several games. Like the solver of Connect Four, it asks only
//! whether the mover can win, or whether it can at least draw.

mod connect_four;
mod othello;
mod sowing;
mod table;

use games::{Game, MoveList, Phase};
use search::{Budget, Meter};

use crate::prover::Engine;
use table::{Key, Table};

/// The positions to expand near the end of a game. Nearly every question there takes far fewer.
const NODES_NEAR_THE_END: u64 = 20_000_000;
/// Elsewhere only a quick win can be found, and a search that finds none is wasted.
const NODES_ELSEWHERE: u64 = 400;
/// The furthest that such a search looks, in moves.
const MAX_HORIZON: u32 = 64;

/// What the search must be told about a game.
pub(crate) trait Endgame: Game {
    /// Whether a search to the very end is likely to finish. It must be false where a game can go
    /// on for thousands of moves.
    fn is_near_the_end(&self) -> bool;

    /// The positions worth expanding in a search that does not go to the end.
    fn nodes_for_a_quick_win(&self) -> u64 {
        NODES_ELSEWHERE
    }

    /// All that the future depends on, as the mover sees it, except its [`lead`](Self::lead).
    /// `None` if that includes the past, or if the position is not worth keeping.
    fn key(&self) -> Option<Key>;

    /// The points by which the mover is ahead, where points are never lost again.
    fn lead(&self) -> i32 {
        0
    }

    /// The answer for the mover of an unfinished game, if it takes little or no search.
    fn at_a_glance(&self, must_win: bool) -> Option<bool>;

    /// How good the move to `after` looks. The highest is searched first.
    fn promise(&self, played: Self::Move, after: &Self) -> i32;
}

#[derive(Clone, Copy)]
struct Answer {
    succeeds: bool,
    /// Unset if it rests on a position at the horizon.
    is_proved: bool,
}

impl Answer {
    fn proved(succeeds: bool) -> Self {
        let is_proved = true;
        Self {
            succeeds,
            is_proved,
        }
    }
}

/// Can `seat` win, or with `must_win` unset at least draw?
#[derive(Clone, Copy)]
struct Question {
    seat: usize,
    must_win: bool,
    /// The moves that may still be looked at, and the seat that is taken to fail after them.
    horizon: u32,
    doubted: usize,
}

impl Question {
    /// The question that has the opposite answer.
    fn turned(self) -> Self {
        let (seat, must_win) = (1 - self.seat, !self.must_win);
        Self {
            seat,
            must_win,
            ..self
        }
    }

    /// The points that the mover must yet gain on its opponent.
    fn needed(self, game: &impl Endgame) -> i32 {
        i32::from(self.must_win) - game.lead()
    }
}

pub(crate) struct Endgames<G: Game> {
    table: Table,
    moves: MoveList<G>,
    /// The moves still to search, of every position on the way from the first. The next is last.
    pending: Vec<(i32, G)>,
}

impl<G: Endgame> Engine<G> for Endgames<G> {
    fn mover_succeeds(&mut self, game: &G, must_win: bool, meter: &mut Meter) -> Option<bool> {
        let Phase::Move(seat) = game.phase() else {
            return None;
        };
        // A search that ran out left some.
        self.pending.clear();
        let mut horizon = if game.is_near_the_end() { u32::MAX } else { 2 };
        loop {
            for doubted in [seat, 1 - seat] {
                let question = Question {
                    seat,
                    must_win,
                    horizon,
                    doubted,
                };
                let answer = match self.known(game, question) {
                    Some(succeeds) => Answer::proved(succeeds),
                    None => self.search(game, question, meter)?,
                };
                if answer.is_proved {
                    return Some(answer.succeeds);
                }
            }
            horizon = (horizon < MAX_HORIZON).then(|| horizon + 2)?;
        }
    }

    fn budget(&self, game: &G) -> Budget {
        Budget::nodes(match game.is_near_the_end() {
            true => NODES_NEAR_THE_END,
            false => game.nodes_for_a_quick_win(),
        })
    }
}

impl<G: Endgame> Endgames<G> {
    pub fn new() -> Self {
        Self {
            table: Table::new(),
            moves: MoveList::new(),
            pending: Vec::new(),
        }
    }

    /// The answer, if it takes no search.
    #[inline]
    fn known(&self, game: &G, question: Question) -> Option<bool> {
        let Phase::Move(mover) = game.phase() else {
            let score = game.outcome()?.score(question.seat);
            return Some(score > if question.must_win { 0.5 } else { 0.0 });
        };
        let is_mover = mover == question.seat;
        let asked = if is_mover {
            question
        } else {
            question.turned()
        };
        let kept = || self.table.get(game.key()?, asked.needed(game));
        Some(game.at_a_glance(asked.must_win).or_else(kept)? == is_mover)
    }

    /// The game is unfinished. `None` if the meter runs out.
    fn search(&mut self, game: &G, question: Question, meter: &mut Meter) -> Option<Answer> {
        if game.phase() != Phase::Move(question.seat) {
            let answer = self.search(game, question.turned(), meter)?;
            let succeeds = !answer.succeeds;
            return Some(Answer { succeeds, ..answer });
        }
        if question.horizon == 0 {
            let (succeeds, is_proved) = (question.seat != question.doubted, false);
            return Some(Answer {
                succeeds,
                is_proved,
            });
        }
        let (nodes, others) = (meter.nodes(), self.pending.len());
        meter.spend().then_some(())?;
        let answer = self.try_moves(game, question, meter)?;
        self.pending.truncate(others);
        if answer.is_proved
            && let Some(key) = game.key()
        {
            let work = meter.nodes() - nodes;
            (self.table).put(key, question.needed(game), answer.succeeds, work);
        }
        Some(answer)
    }

    #[inline]
    fn try_moves(&mut self, game: &G, question: Question, meter: &mut Meter) -> Option<Answer> {
        let (others, count) = (self.pending.len(), self.moves.fill_distinct(game).len());
        // All are looked at before any is searched, as one may settle it.
        for index in 0..count.max(1) {
            let (played, mut after) = (self.moves.get(index).copied(), game.clone());
            match played {
                Some(legal) => after.play(legal),
                None => after.pass(),
            }
            match self.known(&after, question) {
                Some(true) => return Some(Answer::proved(true)),
                Some(false) => {}
                None => {
                    let promise = played.map_or(0, |legal| game.promise(legal, &after));
                    self.pending.push((promise, after));
                }
            }
        }
        self.pending[others..].sort_by_key(|&(promise, _)| promise);
        let (horizon, mut failure) = (question.horizon - 1, Answer::proved(false));
        while self.pending.len() > others {
            let (_, after) = self.pending.pop()?;
            let answer = self.search(
                &after,
                Question {
                    horizon,
                    ..question
                },
                meter,
            )?;
            if answer.succeeds {
                return Some(answer);
            }
            failure.is_proved &= answer.is_proved;
        }
        Some(failure)
    }
}
