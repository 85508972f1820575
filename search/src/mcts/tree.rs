//! The tree of moves, and the bandit that picks among a node's children.

use games::{Random, Rng};

/// A node's index in its tree.
pub(super) type NodeId = u32;

/// The root is nobody's child or sibling, so it also stands for "none" in those links.
pub(super) const ROOT: NodeId = 0;

/// A seat's move, after the moves of its ancestors and whatever chance and passes came between.
#[derive(Clone, Debug)]
struct Node<M> {
    played: M,
    seat: u8,
    visits: u32,
    /// How often the move could have been picked. With chance or hidden state, not always.
    offers: u32,
    /// The sum of its seat's scores.
    scored: f64,
    first_child: NodeId,
    next_sibling: NodeId,
}

#[derive(Clone, Debug)]
pub(super) struct Tree<M> {
    nodes: Vec<Node<M>>,
    /// The children that are on offer at the node being passed.
    offered: Vec<NodeId>,
}

impl<M: Copy + Eq> Tree<M> {
    /// Bounds the memory of a long search, at about 32 bytes a node.
    const MAX_NODES: usize = 1 << 20;

    /// A root alone. It needs some move as a filler.
    pub fn new(filler: M) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            offered: Vec::new(),
        };
        tree.push(0, filler, ROOT);
        tree
    }

    pub fn is_new(&self, id: NodeId) -> bool {
        self.node(id).visits == 0
    }

    pub fn played(&self, id: NodeId) -> M {
        self.node(id).played
    }

    /// Offers every child that a node has, and says whether they are moves of this seat. If they are
    /// another's, this seat must pass first.
    pub fn offer_children(&mut self, parent: NodeId, seat: usize) -> bool {
        self.offered.clear();
        self.offered.extend(children(&self.nodes, parent));
        (self.offered.first()).is_some_and(|&id| usize::from(self.node(id).seat) == seat)
    }

    /// Offers these moves of a seat, adding any that are missing unless the tree is full. Says
    /// whether any is on offer.
    pub fn offer(&mut self, parent: NodeId, seat: usize, moves: &[M]) -> bool {
        self.offered.clear();
        let (seat, earlier) = (seat as u8, self.node(parent).first_child);
        let has_room = self.nodes.len() < Self::MAX_NODES;
        for &played in moves {
            let is_it = |&id: &NodeId| (self.node(id).seat, self.node(id).played) == (seat, played);
            let known = siblings(&self.nodes, earlier).find(is_it);
            let child = known.or_else(|| has_room.then(|| self.adopt(parent, seat, played)));
            self.offered.extend(child);
        }
        !self.offered.is_empty()
    }

    /// Of the children on offer, one not yet visited, or else that with the highest bound (UCB1).
    pub fn select(&mut self, exploration: f64, rng: &mut Rng) -> NodeId {
        let mut best = (f64::MIN, ROOT);
        // Siblings mostly have the same count of offers, and a logarithm is slow.
        let mut reach = (0, 0.0);
        for &id in &self.offered {
            let node = &mut self.nodes[id as usize];
            node.offers += 1;
            let bound = if node.visits == 0 {
                1e6 + rng.unit()
            } else {
                if reach.0 != node.offers {
                    reach = (
                        node.offers,
                        exploration * f64::from(node.offers).ln().sqrt(),
                    );
                }
                let visits = f64::from(node.visits);
                (node.scored + reach.1 * visits.sqrt()) / visits
            };
            if bound > best.0 {
                best = (bound, id);
            }
        }
        best.1
    }

    /// Gives each node on a path the score of the seat whose move it is.
    pub fn credit(&mut self, path: &[NodeId], scores: &[f64]) {
        for &id in path {
            let node = &mut self.nodes[id as usize];
            node.visits += 1;
            node.scored += scores[usize::from(node.seat)];
        }
    }

    /// The root's most visited move and its mean score.
    pub fn best(&self) -> Option<(M, f64)> {
        let nodes = children(&self.nodes, ROOT).map(|id| self.node(id));
        let best =
            nodes.max_by(|a, b| a.visits.cmp(&b.visits).then(a.scored.total_cmp(&b.scored)))?;
        Some((best.played, best.scored / f64::from(best.visits.max(1))))
    }

    fn node(&self, id: NodeId) -> &Node<M> {
        &self.nodes[id as usize]
    }

    fn adopt(&mut self, parent: NodeId, seat: u8, played: M) -> NodeId {
        let child = self.push(seat, played, self.node(parent).first_child);
        self.nodes[parent as usize].first_child = child;
        child
    }

    fn push(&mut self, seat: u8, played: M, next_sibling: NodeId) -> NodeId {
        self.nodes.push(Node {
            played,
            seat,
            visits: 0,
            offers: 0,
            scored: 0.0,
            first_child: ROOT,
            next_sibling,
        });
        self.nodes.len() as NodeId - 1
    }
}

fn children<M>(nodes: &[Node<M>], parent: NodeId) -> impl Iterator<Item = NodeId> {
    siblings(nodes, nodes[parent as usize].first_child)
}

fn siblings<M>(nodes: &[Node<M>], first: NodeId) -> impl Iterator<Item = NodeId> {
    let next = |&id: &NodeId| Some(nodes[id as usize].next_sibling);
    std::iter::successors(Some(first), next).take_while(|&id| id != ROOT)
}
