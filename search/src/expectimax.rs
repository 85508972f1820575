//! Expectimax: minimax that averages over rolls and draws.

use games::{Game, MoveList, Phase};

use crate::{Budget, Meter};

/// Deep enough for any clock, and shallow enough for the stack.
const MAX_DEPTH: u32 = 64;

/// A search for games with chance. The seat to move maximises its expected score, and every other
/// seat minimises it. Depth counts moves and passes.
///
/// ```
/// use games::{Game, Options, ur::Ur};
/// use search::{Budget, expectimax::Expectimax};
///
/// let game = Ur::new(&Options::default())?.with_position("12,2/13,h/2")?;
/// let lead = |game: &Ur, seat| 0.5 + 0.1 * f64::from(game.points(seat) - game.points(1 - seat));
/// let (best, _score) = Expectimax::new().search(&game, Budget::depth(2), lead).unwrap();
/// assert_eq!(best.to_string(), "1:12-h");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expectimax<G: Game> {
    /// Room that searches reuse, so that they do not allocate.
    lists: Vec<MoveList<G>>,
    games: Vec<G>,
}

impl<G: Game> Default for Expectimax<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Expectimax<G> {
    /// A search, to be kept from move to move.
    pub fn new() -> Self {
        Self {
            lists: Vec::new(),
            games: Vec::new(),
        }
    }

    /// The best move and its expected score; `None` if there is no legal move.
    ///
    /// `evaluate` estimates a seat's score, from 0 to 1, in an unfinished game just after a move
    /// or a pass. Under a limit on nodes or time the search deepens step by step, and the deepest
    /// one that finished decides. It always looks one move ahead.
    pub fn search(
        &mut self,
        game: &G,
        budget: Budget,
        evaluate: impl Fn(&G, usize) -> f64,
    ) -> Option<(G::Move, f64)> {
        self.deepen(game, budget, evaluate, |walk, depth| {
            walk.best_move(game, depth, 1.0)
        })?
    }

    /// The expected score of each legal move, in the order of [`Game::moves`]. It searches as
    /// [`search`](Self::search) does.
    pub fn move_values(
        &mut self,
        game: &G,
        budget: Budget,
        evaluate: impl Fn(&G, usize) -> f64,
    ) -> Vec<f64> {
        let moves = game.moves();
        let values = self.deepen(game, budget, evaluate, |walk, depth| {
            let value = |&legal| walk.value_after(game, depth - 1, |g| g.play(legal));
            moves.iter().map(value).collect()
        });
        values.unwrap_or_default()
    }

    /// The answer of the deepest round that the budget allows; `None` unless a seat is to move.
    fn deepen<E: Fn(&G, usize) -> f64, T>(
        &mut self,
        game: &G,
        budget: Budget,
        evaluate: E,
        round: impl Fn(&mut Walk<G, E>, u32) -> T,
    ) -> Option<T> {
        let Phase::Move(seat) = game.phase() else {
            return None;
        };
        let deepest = budget.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        let may_run_out = budget.nodes.is_some() || budget.time.is_some();
        let shallowest = if may_run_out { 1 } else { deepest };
        let mut walk = Walk {
            room: self,
            evaluate,
            seat,
            meter: budget.start(),
            ran_out: false,
            guessed: false,
        };
        let mut best = None;
        for depth in shallowest..=deepest {
            walk.guessed = false;
            let found = round(&mut walk, depth);
            if walk.ran_out {
                break;
            }
            best = Some(found);
            if !walk.guessed {
                break;
            }
        }
        best
    }
}

/// One search in progress. Values are the searching seat's expected score.
struct Walk<'a, G: Game, E> {
    room: &'a mut Expectimax<G>,
    evaluate: E,
    seat: usize,
    meter: Meter,
    ran_out: bool,
    /// Whether some line stopped short of the game's end, so that going deeper could help.
    guessed: bool,
}

impl<G: Game, E: Fn(&G, usize) -> f64> Walk<'_, G, E> {
    fn value(&mut self, game: &G, depth: u32) -> f64 {
        match game.phase() {
            Phase::Over => game.outcome().map_or(0.0, |end| end.score(self.seat)),
            _ if depth == 0 => {
                self.guessed = true;
                (self.evaluate)(game, self.seat)
            }
            _ if !self.meter.spend() => {
                self.ran_out = true;
                0.0
            }
            Phase::Chance(_) => {
                let mut mean = 0.0;
                game.for_each_chance(|chance, probability| {
                    mean += probability * self.value_after(game, depth, |g| g.resolve(chance));
                });
                mean
            }
            Phase::Move(mover) => {
                let sign = if mover == self.seat { 1.0 } else { -1.0 };
                match self.best_move(game, depth, sign) {
                    Some((_, value)) => value,
                    None => self.value_after(game, depth - 1, G::pass),
                }
            }
        }
    }

    /// The first move with the highest value times `sign`.
    fn best_move(&mut self, game: &G, depth: u32, sign: f64) -> Option<(G::Move, f64)> {
        let mut moves = self.room.lists.pop().unwrap_or_default();
        let mut best = None;
        for &mut legal in moves.fill_distinct(game) {
            let value = self.value_after(game, depth - 1, |g| g.play(legal));
            if best.is_none_or(|(_, most)| sign * value > sign * most) {
                best = Some((legal, value));
            }
        }
        self.room.lists.push(moves);
        best
    }

    fn value_after(&mut self, game: &G, depth: u32, step: impl FnOnce(&mut G)) -> f64 {
        let mut next = self.room.games.pop().unwrap_or_else(|| game.clone());
        next.clone_from(game);
        step(&mut next);
        let value = self.value(&next, depth);
        self.room.games.push(next);
        value
    }
}
