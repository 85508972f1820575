//! The walk through the tree, to one depth.

use games::{Game, MoveList, Phase};

use super::table::{Bound, Entry, Table};
use super::{Guide, MAX_EVALUATION, WIN};
use crate::Meter;

/// The budget ran out.
pub(super) struct Spent;

/// A question: what is `game` worth to `seat`, looking `depth` moves ahead? Outside the window from
/// `alpha` to `beta`, a bound will do.
pub(super) struct Node<'a, G> {
    game: &'a G,
    seat: usize,
    depth: u32,
    alpha: i32,
    beta: i32,
}

impl<'a, G> Node<'a, G> {
    pub fn root(game: &'a G, seat: usize, depth: u32) -> Self {
        let (alpha, beta) = (-i32::MAX, i32::MAX);
        Self {
            game,
            seat,
            depth,
            alpha,
            beta,
        }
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

pub(super) struct Tree<'a, G: Game, H> {
    guide: &'a H,
    pub meter: Meter,
    table: Table<G::Move>,
}

impl<'a, G: Game, H: Guide<G>> Tree<'a, G, H> {
    pub fn new(guide: &'a H, meter: Meter) -> Self {
        let table = Table::new();
        Self {
            guide,
            meter,
            table,
        }
    }

    pub fn evaluate(&self, game: &G, seat: usize) -> i32 {
        self.guide
            .evaluate(game, seat)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Answers for either seat, by turning the question round if the other is to move.
    fn value(&mut self, node: Node<G>, plies: &mut [Ply<G>]) -> Result<i32, Spent> {
        if !self.meter.spend() {
            return Err(Spent);
        }
        match node.game.phase() {
            Phase::Move(seat) if seat == node.seat => self.value_for_mover(node, plies),
            Phase::Move(seat) => {
                let (alpha, beta) = (-node.beta, -node.alpha);
                Ok(-self.value_for_mover(
                    Node {
                        seat,
                        alpha,
                        beta,
                        ..node
                    },
                    plies,
                )?)
            }
            // The depth to spare makes an early win worth more.
            _ => Ok(
                match node.game.outcome().and_then(|outcome| outcome.winner()) {
                    Some(winner) if winner == node.seat => WIN + node.depth as i32,
                    Some(_) => -WIN - node.depth as i32,
                    None => 0,
                },
            ),
        }
    }

    fn value_for_mover(&mut self, node: Node<G>, plies: &mut [Ply<G>]) -> Result<i32, Spent> {
        let Node {
            game,
            depth,
            alpha,
            beta,
            ..
        } = node;
        if depth == 0 {
            return Ok(self.evaluate(game, node.seat));
        }
        let key = self.guide.key(game);
        let known = self.table.get(key);
        if let Some(value) = known.and_then(|entry| entry.settles(depth, alpha, beta)) {
            return Ok(value);
        }
        let mut best = None;
        self.try_moves(
            Node { ..node },
            known.map(|entry| entry.best),
            plies,
            &mut best,
        )?;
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
            value,
            bound,
            depth: depth as u8,
            best,
        });
        Ok(value)
    }

    fn value_after(
        &mut self,
        node: Node<G>,
        plies: &mut [Ply<G>],
        step: impl FnOnce(&mut G),
    ) -> Result<i32, Spent> {
        let (Ply { child, .. }, deeper) =
            plies.split_first_mut().expect("a ply for each move ahead");
        child.clone_from(node.game);
        step(child);
        self.value(
            Node {
                game: child,
                depth: node.depth - 1,
                ..node
            },
            deeper,
        )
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
        let moves = ply.moves.fill_distinct(node.game);
        let wanted = self.guide.arrange(node.game, moves).max(1).min(moves.len());
        let count = promote(moves, wanted, [remembered, ply.killers[0], ply.killers[1]]);
        for (tried, &candidate) in moves[..count].iter().enumerate() {
            ply.child.clone_from(node.game);
            ply.child.play(candidate);
            let child = Node {
                game: &ply.child,
                depth: node.depth - 1,
                ..node
            };
            let value = match tried {
                0 => self.value(child, deeper)?,
                _ => self.value_if_better(child, deeper)?,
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

    /// The exact value of one move, to the node's depth.
    pub fn value_of_move(
        &mut self,
        node: Node<G>,
        legal: G::Move,
        plies: &mut [Ply<G>],
    ) -> Result<i32, Spent> {
        self.value_after(node, plies, |game| game.play(legal))
    }

    /// Most later moves are no better than `alpha`, which a closed window proves cheaply.
    fn value_if_better(&mut self, node: Node<G>, plies: &mut [Ply<G>]) -> Result<i32, Spent> {
        if node.depth > 0 {
            let beta = node.alpha + 1;
            let bound = self.value(Node { beta, ..node }, plies)?;
            if bound <= node.alpha || bound >= node.beta {
                return Ok(bound);
            }
        }
        self.value(node, plies)
    }
}

/// Brings the favourites that are legal to the front, in order, and returns how many moves it now
/// takes to cover both them and the `wanted` that were first.
fn promote<M: Copy + Eq>(moves: &mut [M], mut wanted: usize, favourites: [Option<M>; 3]) -> usize {
    for favourite in favourites.into_iter().rev().flatten() {
        if let Some(index) = moves.iter().position(|&legal| legal == favourite) {
            moves[..=index].rotate_right(1);
            wanted += usize::from(index >= wanted);
        }
    }
    wanted
}
