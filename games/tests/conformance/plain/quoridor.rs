//! Quoridor with lists of neighbours.

use std::collections::VecDeque;

use games::Game;
use games::quoridor::{Cell, Kind, Move, Quoridor};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Quoridor {
    const VARIANTS: &[&str] = &[
        "",
        "size=3",
        "size=3 walls=2",
        "size=5",
        "size=13 walls=3 max-moves=40",
    ];
    const PLAIN_GAMES: u32 = 5;
    const DIGEST: u32 = 3_517_528_137;

    type Plain = Lists;

    fn assert_conserved(&self) {
        let in_stock = usize::from(self.walls_left(0)) + usize::from(self.walls_left(1));
        let walls = 2 * usize::from(self.view().walls_each);
        assert_eq!(self.walls().iter().count() + in_stock, walls);
    }
}

/// Every move that names a cell of the board, in the order of walls.
pub fn all_of_kind(kind: Kind, size: u8) -> impl Iterator<Item = Move> {
    (0..size).flat_map(move |row| (0..size).map(move |c| Move::new(kind, Cell::new(c, row))))
}

pub fn all_walls(size: u8) -> impl Iterator<Item = Move> {
    all_of_kind(Kind::Horizontal, size).chain(all_of_kind(Kind::Vertical, size))
}

type Spot = (i32, i32);

const STEPS: [Spot; 4] = [(0, 1), (0, -1), (-1, 0), (1, 0)];

/// The rules with no bit tricks: it tries each wall and searches for both routes.
pub struct Lists {
    size: i32,
    pawns: [Spot; 2],
    walls: Vec<Move>,
    /// For each cell, the neighbours that no wall parts from it.
    exits: Vec<Vec<Spot>>,
}

fn spot(cell: Cell) -> Spot {
    (cell.column.into(), cell.row.into())
}

/// The two pairs of cells that a wall parts.
fn parted(wall: Move) -> [(Spot, Spot); 2] {
    let (x, y) = spot(wall.cell());
    match wall.kind() {
        Kind::Horizontal => [((x, y), (x, y - 1)), ((x + 1, y), (x + 1, y - 1))],
        _ => [((x, y), (x + 1, y)), ((x, y - 1), (x + 1, y - 1))],
    }
}

impl Lists {
    pub fn of_size(size: i32) -> Self {
        let exits = |index| {
            let around = STEPS.map(|(dx, dy)| (index % size + dx, index / size + dy));
            let on_board = |&(x, y): &Spot| x.min(y) >= 0 && x.max(y) < size;
            around.into_iter().filter(on_board).collect()
        };
        Self {
            size,
            pawns: [(size / 2, size - 1), (size / 2, 0)],
            walls: Vec::new(),
            exits: (0..size * size).map(exits).collect(),
        }
    }

    fn index(&self, (x, y): Spot) -> usize {
        (y * self.size + x) as usize
    }

    fn is_open(&self, from: Spot, to: Spot) -> bool {
        self.exits[self.index(from)].contains(&to)
    }

    fn set_wall(&mut self, wall: Move, stands: bool) {
        for (from, to) in parted(wall).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let index = self.index(from);
            self.exits[index].retain(|&exit| exit != to);
            self.exits[index].extend((!stands).then_some(to));
        }
    }

    pub fn play(&mut self, seat: usize, legal: Move) {
        if legal.kind() == Kind::Pawn {
            self.pawns[seat] = spot(legal.cell());
        } else {
            self.set_wall(legal, true);
            self.walls.push(legal);
        }
    }

    pub fn distance(&self, seat: usize) -> Option<u32> {
        let mut seen = vec![false; self.exits.len()];
        let mut queue = VecDeque::from([(self.pawns[seat], 0)]);
        while let Some((at, steps)) = queue.pop_front() {
            if at.1 == [0, self.size - 1][seat] {
                return Some(steps);
            }
            for &next in &self.exits[self.index(at)] {
                if !std::mem::replace(&mut seen[self.index(next)], true) {
                    queue.push_back((next, steps + 1));
                }
            }
        }
        None
    }

    pub fn pawn_moves(&self, seat: usize) -> Vec<Move> {
        let (me, other) = (self.pawns[seat], self.pawns[1 - seat]);
        let mut landings = self.exits[self.index(me)].clone();
        if landings.contains(&other) {
            let beyond = (2 * other.0 - me.0, 2 * other.1 - me.1);
            match self.is_open(other, beyond) {
                true => landings.push(beyond),
                false => landings.extend(&self.exits[self.index(other)]),
            }
        }
        landings.retain(|to| !self.pawns.contains(to));
        landings.sort_by_key(|&(x, y)| ([y, -y][seat], x));
        let to_move = |(x, y)| Move::new(Kind::Pawn, Cell::new(x as u8, y as u8));
        landings.into_iter().map(to_move).collect()
    }

    /// Each legal wall, with both seats' distances after it.
    pub fn legal_walls(&mut self) -> Vec<(Move, [u32; 2])> {
        let mut legal = Vec::new();
        for wall in all_walls(self.size as u8) {
            let (x, y) = spot(wall.cell());
            let fits = (x < self.size - 1 && y > 0)
                && self.walls.iter().all(|laid| laid.cell() != wall.cell())
                && parted(wall).iter().all(|&(a, b)| self.is_open(a, b));
            if fits {
                self.set_wall(wall, true);
                let distances = self.distance(0).zip(self.distance(1));
                legal.extend(distances.map(|pair| (wall, pair.into())));
                self.set_wall(wall, false);
            }
        }
        legal
    }
}

impl Plain<Quoridor> for Lists {
    fn new(start: &Quoridor) -> Self {
        Self::of_size(start.size().into())
    }

    fn follow(&mut self, before: &Quoridor, step: Step<Move>, after: &Quoridor) {
        let Step::Move(legal) = step else {
            panic!("{step:?} is not a move")
        };
        let mut moves = self.pawn_moves(before.mover());
        if before.walls_left(before.mover()) > 0 {
            moves.extend(self.legal_walls().into_iter().map(|(wall, _)| wall));
        }
        assert_eq!(before.moves(), moves);
        self.play(before.mover(), legal);
        for seat in 0..2 {
            assert_eq!(spot(after.pawn(seat)), self.pawns[seat]);
            assert_eq!(Some(after.distance(seat)), self.distance(seat));
        }
    }
}
