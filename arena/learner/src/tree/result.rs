//! What the last search found. A move is known by its index among the root's.

use game_api::position::Move;

use super::{Edge, Kind, Tree, WON};
use crate::model::{Model, Room};

/// The part of the most support that a move needs to be chosen for its share.
const MUCH_SUPPORT: f32 = 0.15;

impl Tree {
    fn root_seat(&self) -> usize {
        match self.nodes[self.root].kind {
            Kind::Turn(seat) => seat.into(),
            _ => unreachable!("the root is a decision"),
        }
    }

    pub fn root_move(&self, index: usize) -> Move {
        self.root_edges()[index].legal
    }

    pub fn root_move_count(&self) -> usize {
        self.root_edges().len()
    }

    /// The root as the network gets it.
    pub fn look_at_root(&mut self, model: &Model) -> &Room {
        let (seat, edges) = (self.root_seat(), self.nodes[self.root].edges());
        for (legal, edge) in self.moves.iter_mut().zip(&self.edges[edges.clone()]) {
            *legal = edge.legal;
        }
        let moves = &self.moves[..edges.len()];
        model.look(&*self.games[self.root], seat, moves, &mut self.room);
        &self.room
    }

    /// Each seat's share of the win by the network alone.
    pub fn first_opinion(&self) -> &[f32] {
        &self.opinions[self.root * self.seats..][..self.seats]
    }

    /// How much the search favours a move: its visits, or none if a proof rules it out.
    fn support(&self, edge: &Edge) -> f32 {
        let is_ruled_out = match self.is_root_proved() {
            true => {
                let proved = self.share_at(self.root, self.root_seat());
                !self.is_proved(edge) || edge.share < proved - (1.0 - WON)
            }
            false => edge.is_lost(),
        };
        // The weight settles ties, and stands in while every move that was tried is lost.
        f32::from(!is_ruled_out) * (edge.visits + 0.01 * edge.weight)
    }

    /// Each move's share of the search.
    pub fn policy(&self) -> impl Iterator<Item = f32> {
        let supports = self.root_edges().iter().map(|edge| self.support(edge));
        let total: f32 = supports.clone().sum();
        supports.map(move |support| support / total)
    }

    /// Of the moves with much support, the one whose share is surest to be high.
    pub fn best(&self) -> usize {
        let edges = self.root_edges();
        let highest = |merit: &dyn Fn(&Edge) -> f32| {
            let merits = edges.iter().map(merit).enumerate();
            let best = merits.max_by(|a, b| a.1.total_cmp(&b.1));
            best.expect("the mover has a move")
        };
        let (favourite, most) = highest(&|edge| self.support(edge));
        if self.is_root_proved() || most < 1.0 {
            return favourite;
        }
        let doubt = self.nodes[self.root].spread();
        let surely = |edge: &Edge| match self.support(edge) > MUCH_SUPPORT * most && edge.child != 0
        {
            true => edge.share - doubt / edge.visits.sqrt(),
            false => f32::MIN,
        };
        highest(&surely).0
    }

    /// A seat's share of the win after a move, or the root's if the move was not tried.
    pub fn share(&self, index: usize, seat: usize) -> f32 {
        match self.root_edges()[index].child as usize {
            0 => self.share_at(self.root, seat),
            child => self.share_at(child, seat),
        }
    }
}
