//! Monte Carlo tree search, for any number of seats, with chance and hidden state.

mod guide;
mod searched;
mod tree;

use games::{Game, MAX_SEATS, Random, Rng};

use crate::Budget;
pub use guide::{Guide, Unguided};
use searched::Guided;
#[doc(hidden)]
pub use searched::Searched;
use tree::{NodeId, ROOT, Tree};

/// The playouts of a search whose budget limits neither nodes nor time.
const DEFAULT_PLAYOUTS: u64 = 1000;

/// Monte Carlo tree search, in which every seat plays for its own score.
///
/// One tree of moves serves all rolls and all guesses at what is hidden: each playout draws them
/// anew, and chooses among the moves that they allow. A budget's nodes are playouts, and its depth
/// limits the tree. Nothing is kept between searches.
///
/// ```
/// use games::{Game, Options, Rng, quoridor::Quoridor};
/// use search::Budget;
/// use search::mcts::{Mcts, Unguided};
///
/// let mut game = Quoridor::new(&Options::parse(["size=3"])?)?;
/// game.play(game.parse_move("b2")?);
/// let mut rng = Rng::from_number(1);
/// let (best, score) = Mcts::new(Unguided).search(&game, Budget::nodes(200), &mut rng).unwrap();
/// assert_eq!((best.to_string().as_str(), score), ("b3", 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mcts<K> {
    guide: K,
    exploration: f64,
}

impl<K> Mcts<K> {
    /// A search with this [`Guide`], and an exploration of 0.7.
    pub fn new(guide: K) -> Self {
        let exploration = 0.7;
        Self { guide, exploration }
    }

    /// Sets the weight of `sqrt(ln offers / visits)` beside a move's mean score. With less, the
    /// search goes deeper into fewer moves.
    #[must_use]
    pub fn with_exploration(mut self, exploration: f64) -> Self {
        self.exploration = exploration;
        self
    }

    /// That weight.
    pub fn exploration(&self) -> f64 {
        self.exploration
    }

    /// The best move in a game that is wholly known, and its mean score for the mover; `None` if
    /// there is no legal move. It makes at least one playout, and no more if there is no choice.
    pub fn search<G: Game>(&self, game: &G, budget: Budget, rng: &mut Rng) -> Option<(G::Move, f64)>
    where
        K: Guide<G>,
    {
        let game = Guided::new(game.clone(), &self.guide);
        Walk::new(self.exploration, &game, budget)?.run(game.clone(), budget, rng, |state, _| {
            state.clone_from(&game)
        })
    }

    /// Like [`search`](Self::search), from a view. Each playout draws what the view hides, through
    /// [`Game::from_view`].
    pub fn search_view<G: Game>(
        &self,
        view: &G::View,
        seat: usize,
        history: &[G::Move],
        budget: Budget,
        rng: &mut Rng,
    ) -> Option<(G::Move, f64)>
    where
        K: Guide<G>,
    {
        let guess =
            |rng: &mut Rng| Guided::new(G::from_view(view, seat, history, rng), &self.guide);
        self.best_in(guess, budget, rng)
    }

    /// [`search_view`](Self::search_view), in the games that `guess` makes from a view.
    #[doc(hidden)]
    pub fn best_in<S: Searched>(
        &self,
        guess: impl Fn(&mut Rng) -> S,
        budget: Budget,
        rng: &mut Rng,
    ) -> Option<(S::Move, f64)> {
        let game = guess(rng);
        let walk = Walk::new(self.exploration, &game, budget)?;
        walk.run(game.clone(), budget, rng, |state, rng| {
            restart(state, &game, || guess(rng))
        })
    }

    /// The mover's mean score after each legal move, in the order of [`Game::moves`]. Each move
    /// gets an equal share of the budget, and meets the same guesses at what the view hides.
    pub fn move_values<G: Game>(
        &self,
        view: &G::View,
        seat: usize,
        history: &[G::Move],
        budget: Budget,
        rng: &mut Rng,
    ) -> Vec<f64>
    where
        K: Guide<G>,
    {
        let guess =
            |rng: &mut Rng| Guided::new(G::from_view(view, seat, history, rng), &self.guide);
        self.values_in(guess, budget, rng)
    }

    /// [`move_values`](Self::move_values), in the games that `guess` makes from a view.
    #[doc(hidden)]
    pub fn values_in<S: Searched>(
        &self,
        guess: impl Fn(&mut Rng) -> S,
        budget: Budget,
        rng: &mut Rng,
    ) -> Vec<f64> {
        let game = guess(rng);
        let (moves, mut share) = (game.moves(), budget);
        let parts = moves.len().max(1) as u32;
        share.nodes = budget.nodes.map(|nodes| nodes / u64::from(parts));
        share.time = budget.time.map(|time| time / parts);
        let guesses = Rng::from_number(rng.bits(32).into());
        let value = |legal| {
            let (mut walk, mut guesses) =
                (Walk::new(self.exploration, &game, share)?, guesses.clone());
            (walk.first_move, walk.has_choice) = (Some(legal), true);
            let found = walk.run(game.clone(), share, rng, |state, _| {
                restart(state, &game, || guess(&mut guesses));
            });
            found.map(|(_, score)| score)
        };
        moves.into_iter().filter_map(value).collect()
    }
}

/// Sets a game back to the root for the next playout. One that shares its history hides nothing.
#[inline]
fn restart<S: Searched>(state: &mut S, root: &S, guess: impl FnOnce() -> S) {
    if root.info().shares_history {
        state.clone_from(root);
    } else {
        *state = guess();
    }
}

/// One search in progress.
struct Walk<G: Searched> {
    exploration: f64,
    tree: Tree<G::Move>,
    /// The nodes that this playout has passed, the root left out.
    path: Vec<NodeId>,
    moves: Vec<G::Move>,
    /// The only move to try at the root, when that move's value is wanted.
    first_move: Option<G::Move>,
    has_choice: bool,
    deepest: usize,
}

impl<G: Searched> Walk<G> {
    fn new(exploration: f64, game: &G, budget: Budget) -> Option<Self> {
        let filler = *game.moves().first()?;
        let mut moves = vec![filler; game.info().max_moves];
        Some(Self {
            exploration,
            tree: Tree::new(filler),
            path: Vec::new(),
            first_move: None,
            has_choice: game.write_candidates(&mut moves) > 1,
            moves,
            deepest: budget
                .depth
                .map_or(usize::MAX, |depth| depth.max(1) as usize),
        })
    }

    fn run(
        mut self,
        mut game: G,
        mut budget: Budget,
        rng: &mut Rng,
        mut restart: impl FnMut(&mut G, &mut Rng),
    ) -> Option<(G::Move, f64)> {
        // A node counts its visits in 32 bits.
        let most = budget.time.map_or(DEFAULT_PLAYOUTS, |_| u64::MAX);
        budget.nodes = Some(budget.nodes.unwrap_or(most).min(u32::MAX.into()));
        let mut meter = budget.start();
        meter.spend();
        let scores = &mut [0.0; MAX_SEATS][..game.seats()];
        loop {
            self.descend(&mut game, rng);
            self.play_out(&mut game, rng, scores);
            self.tree.credit(&self.path, scores);
            if !(self.has_choice && meter.spend()) {
                return self.tree.best();
            }
            restart(&mut game, rng);
        }
    }

    /// Plays down the tree, as far as a move that it has not tried before.
    fn descend(&mut self, game: &mut G, rng: &mut Rng) {
        self.path.clear();
        let reuses_moves = game.info().shares_history && game.lists_candidates_once();
        let mut node = ROOT;
        while self.path.len() < self.deepest {
            let Some(seat) = game.next_turn(rng) else {
                return;
            };
            if let (ROOT, Some(first)) = (node, self.first_move) {
                self.tree.offer(ROOT, seat, &[first]);
            } else if !(reuses_moves && self.tree.offer_children(node, seat)) {
                // Only with chance or secrets can a node's moves vary between playouts.
                let count = game.write_candidates(&mut self.moves);
                if count == 0 {
                    game.pass();
                    continue;
                }
                if !self.tree.offer(node, seat, &self.moves[..count]) {
                    return;
                }
            }
            node = self.tree.select(self.exploration, rng);
            self.path.push(node);
            game.play(self.tree.played(node));
            if self.tree.is_new(node) {
                return;
            }
        }
    }

    /// Plays on until the game ends or the guide judges it, and writes each seat's score.
    fn play_out(&mut self, game: &mut G, rng: &mut Rng, scores: &mut [f64]) {
        let mut turns = 0;
        while game.next_turn(rng).is_some() {
            if game.estimate(turns, scores) {
                return;
            }
            match game.write_moves(&mut self.moves) {
                0 => game.pass(),
                count => game.play(self.moves[game.playout_move(&self.moves[..count], rng)]),
            }
            turns += 1;
        }
        let outcome = game.outcome().expect("a game without a turn is over");
        for (seat, score) in scores.iter_mut().enumerate() {
            *score = outcome.score(seat);
        }
    }
}
