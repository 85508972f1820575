//! Monte Carlo tree search, for any number of seats, with chance and hidden state.

mod guide;
mod tree;

use games::{Game, MAX_SEATS, Phase, Random, Rng};

use crate::Budget;
pub use guide::{Guide, Unguided};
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

    /// The best move in a game that is wholly known, and its mean score for the mover; `None` if
    /// there is no legal move. It makes at least one playout, and no more if there is no choice.
    pub fn search<G: Game>(&self, game: &G, budget: Budget, rng: &mut Rng) -> Option<(G::Move, f64)>
    where
        K: Guide<G>,
    {
        Walk::new(self, game, budget)?
            .run(game.clone(), budget, rng, |state, _| state.clone_from(game))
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
        let game = G::from_view(view, seat, history, rng);
        if G::info().shares_history {
            // Such a game hides nothing.
            return self.search(&game, budget, rng);
        }
        let redraw = |state: &mut G, rng: &mut Rng| *state = G::from_view(view, seat, history, rng);
        Walk::new(self, &game, budget)?.run(game, budget, rng, redraw)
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
        let game = G::from_view(view, seat, history, rng);
        let (moves, mut share) = (game.moves(), budget);
        let parts = moves.len().max(1) as u32;
        share.nodes = budget.nodes.map(|nodes| nodes / u64::from(parts));
        share.time = budget.time.map(|time| time / parts);
        let guesses = Rng::from_number(rng.bits(32).into());
        let value = |legal| {
            let (mut walk, mut guesses) = (Walk::new(self, &game, share)?, guesses.clone());
            (walk.first_move, walk.has_choice) = (Some(legal), true);
            let found = walk.run(game.clone(), share, rng, |state, _| {
                if G::info().shares_history {
                    state.clone_from(&game);
                } else {
                    *state = G::from_view(view, seat, history, &mut guesses);
                }
            });
            found.map(|(_, score)| score)
        };
        moves.into_iter().filter_map(value).collect()
    }
}

/// One search in progress.
struct Walk<'a, G: Game, K> {
    mcts: &'a Mcts<K>,
    tree: Tree<G::Move>,
    /// The nodes that this playout has passed, the root left out.
    path: Vec<NodeId>,
    moves: Vec<G::Move>,
    /// The only move to try at the root, when that move's value is wanted.
    first_move: Option<G::Move>,
    has_choice: bool,
    deepest: usize,
}

impl<'a, G: Game, K: Guide<G>> Walk<'a, G, K> {
    fn new(mcts: &'a Mcts<K>, game: &G, budget: Budget) -> Option<Self> {
        let filler = *game.moves().first()?;
        let mut moves = vec![filler; G::info().max_moves];
        Some(Self {
            mcts,
            tree: Tree::new(filler),
            path: Vec::new(),
            first_move: None,
            has_choice: mcts.guide.write_candidates(game, &mut moves) > 1,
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
        let mut node = ROOT;
        while self.path.len() < self.deepest {
            let Some(seat) = next_turn(game, rng) else {
                return;
            };
            if let (ROOT, Some(first)) = (node, self.first_move) {
                self.tree.offer(ROOT, seat, &[first]);
            } else if !(G::info().shares_history && self.tree.offer_children(node)) {
                // Only with chance, passes or secrets can a node's moves vary between playouts.
                let count = self.mcts.guide.write_candidates(game, &mut self.moves);
                if count == 0 {
                    game.pass();
                    continue;
                }
                if !self.tree.offer(node, seat, &self.moves[..count]) {
                    return;
                }
            }
            node = self.tree.select(self.mcts.exploration, rng);
            self.path.push(node);
            game.play(self.tree.played(node));
            if self.tree.is_new(node) {
                return;
            }
        }
    }

    /// Plays on until the game ends or the guide judges it, and writes each seat's score.
    fn play_out(&mut self, game: &mut G, rng: &mut Rng, scores: &mut [f64]) {
        let (guide, mut turns) = (&self.mcts.guide, 0);
        while next_turn(game, rng).is_some() {
            if guide.estimate(game, turns, scores) {
                return;
            }
            match game.write_moves(&mut self.moves) {
                0 => game.pass(),
                count => game.play(self.moves[guide.playout_move(game, &self.moves[..count], rng)]),
            }
            turns += 1;
        }
        let outcome = game.outcome().expect("a game without a turn is over");
        for (seat, score) in scores.iter_mut().enumerate() {
            *score = outcome.score(seat);
        }
    }
}

/// Draws chances until a seat has the turn, and returns it; `None` if the game is over.
#[inline]
fn next_turn<G: Game>(game: &mut G, rng: &mut Rng) -> Option<usize> {
    loop {
        match game.phase() {
            Phase::Chance(_) => game.resolve(game.sample_chance(rng)),
            Phase::Move(seat) => return Some(seat),
            Phase::Over => return None,
        }
    }
}
