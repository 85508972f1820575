//! The walk through the tree, to one depth.

use games::{Game, MoveList, Phase};

use super::table::{Bound, Entry, Table};
use super::{Guide, MAX_EVALUATION, WIN};
use crate::Meter;

/// Among so few moves, a guide's order is a better bet than what refuted a sibling.
const FEW_MOVES: usize = 32;

/// The budget ran out.
pub(super) struct Spent;

/// A question: what is `game` worth to `seat`, looking `depth` moves ahead? Outside the window from
/// `alpha` to `beta`, a bound will do.
pub(super) struct Node<'a, G> {
    game: &'a G,
    seat: usize,
    depth: i32,
    /// The moves since the root.
    played: i32,
    alpha: i32,
    beta: i32,
}

impl<'a, G> Node<'a, G> {
    pub fn root(game: &'a G, seat: usize, depth: u32) -> Self {
        Self {
            game,
            seat,
            depth: depth as i32,
            played: 0,
            alpha: -i32::MAX,
            beta: i32::MAX,
        }
    }

    fn child<'b>(&self, game: &'b G) -> Node<'b, G> {
        Node {
            game,
            seat: self.seat,
            depth: self.depth - 1,
            played: self.played + 1,
            alpha: self.alpha,
            beta: self.beta,
        }
    }

    /// Whether only a bound is wanted, which is so everywhere off the line of best play.
    fn is_side_line(&self) -> bool {
        self.alpha + 1 == self.beta
    }
}

/// The room that one level of the tree reuses.
pub(super) struct Ply<G: Game> {
    moves: MoveList<G>,
    child: G,
    /// The last two moves that were too good for the opponent to allow.
    killers: [Option<G::Move>; 2],
}

impl<G: Game> Ply<G> {
    pub fn new(game: &G) -> Self {
        Self {
            moves: MoveList::new(),
            child: game.clone(),
            killers: [None; 2],
        }
    }
}

/// With `SELECTIVE`, lines are searched to different depths, and values are not those of minimax.
pub(super) struct Tree<'a, G: Game, H, const SELECTIVE: bool> {
    pub guide: &'a H,
    pub meter: Meter,
    pub table: &'a mut Table<G::Move>,
}

impl<G: Game, H: Guide<G>, const SELECTIVE: bool> Tree<'_, G, H, SELECTIVE> {
    pub fn evaluate(&self, game: &G, seat: usize) -> i32 {
        self.guide
            .evaluate(game, seat)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Answers for either seat, by turning the question round if the other is to move.
    #[inline]
    fn value(&mut self, node: Node<G>, plies: &mut [Ply<G>]) -> Result<i32, Spent> {
        if !self.meter.spend() {
            return Err(Spent);
        }
        match node.game.phase() {
            Phase::Move(seat) if seat == node.seat => {
                // A seat that moves again has not yet finished its turn.
                let depth = node.depth + i32::from(SELECTIVE);
                self.value_for_mover(Node { depth, ..node }, plies)
            }
            Phase::Move(seat) => {
                let (alpha, beta) = (-node.beta, -node.alpha);
                let turned = Node {
                    seat,
                    alpha,
                    beta,
                    ..node
                };
                Ok(-self.value_for_mover(turned, plies)?)
            }
            _ => Ok(
                match node.game.outcome().and_then(|outcome| outcome.winner()) {
                    Some(winner) if winner == node.seat => WIN - node.played,
                    Some(_) => node.played - WIN,
                    None => 0,
                },
            ),
        }
    }

    fn value_for_mover(&mut self, mut node: Node<G>, plies: &mut [Ply<G>]) -> Result<i32, Spent> {
        let Node {
            game,
            seat,
            played,
            alpha,
            beta,
            ..
        } = node;
        if node.depth <= 0 || plies.is_empty() {
            return Ok(self.evaluate(game, seat));
        }
        if SELECTIVE
            && node.is_side_line()
            && beta.abs() <= MAX_EVALUATION
            && let Some(margin) = self.guide.margin(game)
        {
            // The further a position is from mattering, the less likely that depth will change that.
            let glance = self.evaluate(game, seat);
            node.depth -= (glance - beta).abs() / margin.max(1);
            if node.depth <= 0 {
                return Ok(glance);
            }
        }
        let key = self.guide.key(game);
        let known = self.table.get(key);
        // A deeper entry would make the value depend on what the table happened to hold.
        let is_deep_enough = |entry: &Entry<_>| match SELECTIVE {
            true => i32::from(entry.depth) >= node.depth,
            false => i32::from(entry.depth) == node.depth,
        };
        if let Some(entry) = known.filter(is_deep_enough) {
            let value = delayed(entry.value, played);
            match entry.bound {
                Bound::AtLeast if value < beta => {}
                Bound::AtMost if value > alpha => {}
                _ => return Ok(value),
            }
        }
        let (remembered, mut best) = (known.map(|entry| entry.best), None);
        self.try_moves(Node { ..node }, remembered, plies, &mut best)?;
        let Some((best, value)) = best else {
            return self.value_after(node, plies, G::pass);
        };
        let bound = match value {
            _ if value <= alpha => Bound::AtMost,
            _ if value >= beta => Bound::AtLeast,
            _ => Bound::Exact,
        };
        self.table.put(Entry {
            key,
            value: delayed(value, -played),
            bound,
            depth: node.depth as u8,
            best: remembered
                .filter(|_| bound == Bound::AtMost)
                .unwrap_or(best),
        });
        Ok(value)
    }

    pub fn value_after(
        &mut self,
        node: Node<G>,
        plies: &mut [Ply<G>],
        step: impl FnOnce(&mut G),
    ) -> Result<i32, Spent> {
        let (Ply { child, .. }, deeper) =
            plies.split_first_mut().expect("a ply for each move ahead");
        child.clone_from(node.game);
        step(child);
        self.value(node.child(child), deeper)
    }

    /// Tries moves until one reaches `beta`, keeping the best so far and its value in `best`.
    pub fn try_moves(
        &mut self,
        mut node: Node<G>,
        remembered: Option<G::Move>,
        plies: &mut [Ply<G>],
        best: &mut Option<(G::Move, i32)>,
    ) -> Result<(), Spent> {
        let (ply, deeper) = plies.split_first_mut().expect("a ply for each move ahead");
        let (guide, game) = (self.guide, node.game);
        let moves = ply.moves.fill_distinct(game);
        // The remembered move usually settles it, so the rest are not arranged until it has failed.
        let remembered = remembered.filter(|first| moves.contains(first));
        let (mut places, killers) = (None, ply.killers);
        let rest = std::iter::from_fn(|| {
            let arrange = || 0..arrange::<G, SELECTIVE>(guide, game, moves, killers);
            let place = places.get_or_insert_with(arrange).next()?;
            Some(moves[place])
        });
        let rest = rest.filter(|&legal| Some(legal) != remembered);
        for (tried, candidate) in (0..).zip(remembered.into_iter().chain(rest)) {
            ply.child.clone_from(node.game);
            ply.child.play(candidate);
            let value = match tried {
                0 => self.value(node.child(&ply.child), deeper)?,
                _ => self.value_if_better(node.child(&ply.child), tried, deeper)?,
            };
            if best.is_none_or(|(_, most)| value > most) {
                *best = Some((candidate, value));
            }
            if value >= node.beta {
                if ply.killers[0] != Some(candidate) {
                    ply.killers = [Some(candidate), ply.killers[0]];
                }
                break;
            }
            node.alpha = node.alpha.max(value);
        }
        Ok(())
    }

    /// Most moves after the first are no better than `alpha`, which a closed window proves cheaply.
    /// A selective search first asks with less depth, the more moves it has `tried`.
    #[inline]
    fn value_if_better(
        &mut self,
        node: Node<G>,
        tried: u32,
        plies: &mut [Ply<G>],
    ) -> Result<i32, Spent> {
        let beta = node.alpha + 1;
        if SELECTIVE && node.depth >= 2 && reduction(node.depth, tried) > 0 {
            let depth = (node.depth - reduction(node.depth, tried)).max(1);
            let bound = self.value(
                Node {
                    beta,
                    depth,
                    ..node
                },
                plies,
            )?;
            if bound <= node.alpha {
                return Ok(bound);
            }
        }
        if node.depth > 0 && !node.is_side_line() {
            let bound = self.value(Node { beta, ..node }, plies)?;
            if bound <= node.alpha || bound >= node.beta {
                return Ok(bound);
            }
        }
        self.value(node, plies)
    }
}

/// A value, with any win or loss so many moves further off.
fn delayed(value: i32, moves: i32) -> i32 {
    match value.abs() > MAX_EVALUATION {
        true => value - value.signum() * moves,
        false => value,
    }
}

/// The depth to leave out after so many other moves: about half the product of both logarithms.
#[inline]
fn reduction(depth: i32, tried: u32) -> i32 {
    let twice_log = |count: u32| (count + 1).saturating_pow(2).ilog2();
    (twice_log(depth as u32) * twice_log(tried) * 12 / 100) as i32
}

/// Puts the moves in the guide's order, after any killers that are legal, and returns how many to search.
#[inline]
fn arrange<G: Game, const SELECTIVE: bool>(
    guide: &impl Guide<G>,
    game: &G,
    moves: &mut [G::Move],
    killers: [Option<G::Move>; 2],
) -> usize {
    let mut wanted = guide.arrange(game, moves).max(1).min(moves.len());
    if SELECTIVE && moves.len() <= FEW_MOVES {
        return wanted;
    }
    for killer in killers.into_iter().rev().flatten() {
        if let Some(index) = moves.iter().position(|&legal| legal == killer) {
            moves[..=index].rotate_right(1);
            wanted += usize::from(index >= wanted);
        }
    }
    wanted
}
