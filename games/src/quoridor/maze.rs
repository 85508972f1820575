//! The walls as bitboards: which further walls are legal, and how long the routes are.

use super::grid::Grid;
use super::walls::write_eight;
use super::{Cell, Kind, Move, Walls};

/// Evaluates an expression with a game's [`Maze`], on the smallest grid that holds it. The usual
/// size gets a copy of its own, in which every mask is a constant.
macro_rules! with_maze {
    ($game:expr, $maze:ident => $body:expr) => {{
        use $crate::quoridor::grid::{Grid, Large, Small};
        use $crate::quoridor::maze::Maze;
        match $game.size() {
            9 => {
                let $maze = Maze::<Small>::new($game.walls(), 9);
                $body
            }
            size if size <= Small::MAX_SIZE => {
                let $maze = Maze::<Small>::new($game.walls(), size);
                $body
            }
            size => {
                let $maze = Maze::<Large>::new($game.walls(), size);
                $body
            }
        }
    }};
}
pub(super) use with_maze;

/// The centres of the walls on a board.
pub(super) struct Maze<G> {
    horizontal: G,
    vertical: G,
    size: u8,
}

/// Points that walls join to one another, split by whether the way between them crosses a ray an
/// even or an odd number of times.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Chain<G> {
    even: G,
    odd: G,
}

impl<G: Grid> Chain<G> {
    #[inline(always)]
    fn map(self, change: impl Fn(G) -> G) -> Self {
        Self {
            even: change(self.even),
            odd: change(self.odd),
        }
    }

    /// With the points one of these level links further. Only such links cross the upright ray.
    #[inline(always)]
    fn widened(self, links: G, ray: G) -> Self {
        let (clear, crossing) = (links & !ray, links & ray);
        Self {
            even: self.even | self.even.sideways(clear) | self.odd.sideways(crossing),
            odd: self.odd | self.odd.sideways(clear) | self.even.sideways(crossing),
        }
    }

    /// The centres at which a horizontal wall, and a vertical one, would join even to odd.
    #[inline(always)]
    fn closing_walls(self, ray: G) -> (G, G) {
        let (wider, taller) = (self.widened(!G::EMPTY, ray), self.map(G::with_up_and_down));
        (wider.even & wider.odd, taller.even & taller.odd)
    }
}

impl<G: Grid> Maze<G> {
    #[inline(always)]
    pub fn new(walls: &Walls, size: u8) -> Self {
        Self {
            horizontal: G::from_centres(&walls.horizontal),
            vertical: G::from_centres(&walls.vertical),
            size,
        }
    }

    /// The level and the upright sides of cells that walls cover.
    #[inline(always)]
    fn covered_sides(&self) -> (G, G) {
        (
            self.horizontal | self.horizontal.left(),
            self.vertical | self.vertical.down(),
        )
    }

    #[inline(always)]
    fn all_centres(&self) -> G {
        G::rectangle(1..self.size, 1..self.size)
    }

    /// Writes the walls that fit and leave both pawns a route, and returns their number.
    #[inline(always)]
    pub fn write_legal_walls(&self, pawns: [Cell; 2], out: &mut [Move]) -> usize {
        let unused = self.all_centres() & !(self.horizontal | self.vertical);
        let mut horizontal = unused & !(self.horizontal.left() | self.horizontal.right());
        let mut vertical = unused & !(self.vertical.up() | self.vertical.down());
        for (seat, pawn) in pawns.into_iter().enumerate() {
            let cutting = self.cutting_walls(seat, pawn);
            horizontal = horizontal & !cutting.0;
            vertical = vertical & !cutting.1;
        }
        let count = self.write_walls(Kind::Horizontal, horizontal, out);
        count + self.write_walls(Kind::Vertical, vertical, &mut out[count..])
    }

    #[inline(always)]
    fn write_walls(&self, kind: Kind, centres: G, out: &mut [Move]) -> usize {
        let mut count = 0;
        for row in 0..self.size - 1 {
            for column in (0..self.size - 1).step_by(8) {
                let first = Move::new(kind, Cell::new(column, row + 1));
                let columns = (centres.centres(row) >> column) as u8;
                count += write_eight(first, columns, &mut out[count..]);
            }
        }
        count
    }

    /// The centres at which a horizontal wall, and a vertical one, would cut a pawn from its goal.
    ///
    /// No route is searched. Count every edge of the board but the goal's as a wall. A pawn is then
    /// cut off just when a loop of walls surrounds it, which is when the loop crosses a ray from the
    /// pawn an odd number of times. So it is enough to follow the chains of walls that come near
    /// the ray, and the ray that runs back to the pawn's home edge is usually short.
    #[inline(always)]
    fn cutting_walls(&self, seat: usize, pawn: Cell) -> (G, G) {
        let (end, split) = (self.size + 1, pawn.column + 1);
        let (behind, home) = match seat {
            0 => (pawn.row + 1..end, self.size..end),
            _ => (0..pawn.row + 1, 0..1),
        };
        let ray = G::rectangle(pawn.column..split, behind);
        let mut chain = Chain {
            even: G::rectangle(0..1, 0..end) | G::rectangle(0..split, home.clone()),
            odd: G::rectangle(self.size..end, 0..end) | G::rectangle(split..end, home),
        };
        let (level, upright) = self.covered_sides();
        // A new wall that crosses the ray may reach one point further left than the ray's links.
        let mut unvisited = (ray | ray.left()) & (level | level.right() | upright | upright.up());
        let mut cutting = (G::EMPTY, G::EMPTY);
        loop {
            chain = self.whole_chain(chain, ray);
            let closing = chain.closing_walls(ray);
            cutting = (cutting.0 | closing.0, cutting.1 | closing.1);
            unvisited = unvisited & !(chain.even | chain.odd);
            if unvisited == G::EMPTY {
                return cutting;
            }
            chain = Chain {
                even: unvisited.first(),
                odd: G::EMPTY,
            };
        }
    }

    /// Adds to a chain every wall that is joined to it.
    #[inline(always)]
    fn whole_chain(&self, mut chain: Chain<G>, ray: G) -> Chain<G> {
        let crossing = self.horizontal & (ray | ray.right());
        let clear = self.horizontal & !crossing;
        loop {
            let mut longer = chain
                .map(|points| points | (points.with_left_and_right() & clear).with_left_and_right())
                .map(|points| {
                    points | (points.with_up_and_down() & self.vertical).with_up_and_down()
                });
            if crossing != G::EMPTY {
                longer = longer.widened(crossing | crossing.left(), ray);
            }
            if longer == chain {
                return chain;
            }
            chain = longer;
        }
    }

    /// The cells from which a pawn can step right, and those from which it can step up.
    #[inline(always)]
    fn open_steps(&self) -> (G, G) {
        let (level, upright) = self.covered_sides();
        (
            G::rectangle(0..self.size - 1, 0..self.size) & !upright.left(),
            G::rectangle(0..self.size, 0..self.size - 1) & !level.down(),
        )
    }

    /// Spreads from a cell until it meets a row, showing `visit` what is reached after each number
    /// of steps from 0, and returns the last such number.
    #[inline(always)]
    fn flood(&self, from: Cell, row: u8, mut visit: impl FnMut(G)) -> Option<u32> {
        let (rightward, upward) = self.open_steps();
        let goal = G::rectangle(0..self.size, row..row + 1);
        let (mut reached, mut steps) = (G::point(from.column, from.row), 0);
        loop {
            visit(reached);
            if reached & goal != G::EMPTY {
                return Some(steps);
            }
            let wider = reached | reached.sideways(rightward) | reached.upright(upward);
            if wider == reached {
                return None;
            }
            (reached, steps) = (wider, steps + 1);
        }
    }

    #[inline(always)]
    pub fn distance(&self, from: Cell, row: u8) -> Option<u32> {
        self.flood(from, row, |_| ())
    }

    #[inline(always)]
    pub fn walls_across_routes(&self, from: Cell, row: u8) -> Walls {
        // A neighbour's distance differs by one, so the distance modulo 3 tells nearer from further.
        let (mut rings, mut seen, mut ring) = ([G::EMPTY; 3], G::EMPTY, 2);
        let steps = self.flood(from, row, |reached| {
            ring = (ring + 1) % 3;
            rings[ring] = rings[ring] | reached & !seen;
            seen = reached;
        });
        let (rightward, upward) = self.open_steps();
        let mut front = seen & G::rectangle(0..self.size, row..row + 1);
        let (mut sideways, mut upright) = (G::EMPTY, G::EMPTY);
        for _ in 0..steps.unwrap_or(0) {
            ring = (ring + 2) % 3;
            let nearer = rings[ring] & (front.sideways(rightward) | front.upright(upward));
            sideways = sideways | rightward & (front & nearer.left() | nearer & front.left());
            upright = upright | upward & (front & nearer.down() | nearer & front.down());
            front = nearer;
        }
        let horizontal = (upright | upright.right()).up() & self.all_centres();
        let vertical = (sideways | sideways.up()).right() & self.all_centres();
        let mut walls = Walls::default();
        for row in 0..self.size - 1 {
            walls.horizontal[usize::from(row)] = horizontal.centres(row);
            walls.vertical[usize::from(row)] = vertical.centres(row);
        }
        walls
    }
}
