//! The standard board in one word a side: bit `8 * column + row` stands for a cell. Rows 6 and 7
//! stay empty, so no line wraps from one column into the next.

const BOTTOM: u64 = 0x0001_0101_0101_0101;
const CELLS: u64 = BOTTOM * 0b11_1111;
/// The second, fourth and sixth rows. When a column fills in turns, whoever replies gets them.
const EVEN_ROWS: u64 = BOTTOM * 0b10_1010;
const ODD_ROWS: u64 = CELLS ^ EVEN_ROWS;
/// Up, right, and the two diagonals: the distance in bits from a cell to the next.
const STEPS: [u32; 4] = [1, 8, 7, 9];

/// A position in which the mover cannot win at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Board {
    mine: u64,
    theirs: u64,
    /// The empty cells that would give each side a line.
    my_threats: u64,
    their_threats: u64,
}

/// The most that the mover can get, as far as can be told without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ceiling {
    Loss,
    Draw,
    Win,
}

impl Board {
    /// `None` if the mover can win at once.
    pub fn new(mine: u64, theirs: u64) -> Option<Self> {
        let empty = CELLS ^ mine ^ theirs;
        let board = Self {
            mine,
            theirs,
            my_threats: completions(mine) & empty,
            their_threats: completions(theirs) & empty,
        };
        (board.my_threats & board.landings() == 0).then_some(board)
    }

    #[inline]
    fn filled(&self) -> u64 {
        self.mine | self.theirs
    }

    #[inline]
    pub fn discs(&self) -> u32 {
        self.filled().count_ones()
    }

    #[inline]
    fn landings(&self) -> u64 {
        (self.filled() + BOTTOM) & CELLS
    }

    /// The cells that the mover can take without losing to the next disc.
    #[inline]
    pub fn safe_cells(&self) -> u64 {
        let landings = self.landings();
        let cells = match landings & self.their_threats {
            0 => landings,
            forced if forced & (forced - 1) == 0 => forced,
            _ => 0,
        };
        cells & !(self.their_threats >> 1)
    }

    /// The position after the mover takes a safe cell.
    #[inline]
    pub fn after(&self, cell: u64) -> Self {
        let mine = self.mine | cell;
        Self {
            mine: self.theirs,
            theirs: mine,
            my_threats: self.their_threats & !cell,
            their_threats: completions(mine) & (CELLS ^ mine ^ self.theirs),
        }
    }

    /// What the opponent can hold the mover to, by always replying in the same column.
    ///
    /// Each column's empty cells are paired from the top, or from one of the opponent's threats,
    /// which ends the game. The opponent gets the upper cell of each pair. A cell that is left over
    /// at the bottom is paired with another column's, so there must be an even number of those, and
    /// the mover may get any of them.
    #[inline]
    pub fn ceiling(&self, discs: u32) -> Ceiling {
        let (empty, landings) = (CELLS ^ self.filled(), self.landings());
        // A threat that the mover can block at once ends nothing.
        let threats = self.their_threats & !landings;
        let even_threats = threats & EVEN_ROWS;
        let reachable = empty & below_lowest(even_threats);
        let may_get = reachable & (ODD_ROWS | landings);
        if discs.is_multiple_of(2) {
            return if has_four(self.mine | may_get) {
                Ceiling::Win
            } else if even_threats != 0 || has_four(self.theirs | empty & !may_get) {
                Ceiling::Loss
            } else {
                Ceiling::Draw
            };
        }
        // Only a column that ends at a threat in an odd row makes the number even.
        let mut odd_threats = threats & ODD_ROWS;
        while odd_threats != 0 {
            let threat = odd_threats & odd_threats.wrapping_neg();
            let column = 0xff << (threat.trailing_zeros() & !7);
            let below = column & empty & (threat - 1) & (EVEN_ROWS | landings);
            if !has_four(self.mine | may_get & !column | below) {
                return Ceiling::Loss;
            }
            odd_threats &= !column;
        }
        Ceiling::Win
    }

    /// How good this position looks for the side that has just taken `cell`. The weights are
    /// those that made the smallest searches of random positions.
    #[inline]
    pub fn promise(&self, cell: u64) -> i32 {
        // A threat just above one of the other side's is never reached.
        let threats = self.their_threats & !(self.my_threats << 1);
        let gives_up_a_threat = cell << 1 & self.their_threats != 0;
        let lines = open_lines(self.theirs ^ cell, self.mine, cell)
            + open_lines(self.mine, self.theirs ^ cell, cell);
        18 * threats.count_ones() as i32 + lines as i32 - 5 * i32::from(gives_up_a_threat)
    }

    /// A number of 56 bits that a position shares only with its mirror image.
    #[inline]
    pub fn key(&self) -> u64 {
        // Each column is the mover's discs, under a 1 that marks its height.
        let key = (self.filled() + BOTTOM) | self.mine;
        key.min(key.swap_bytes() >> 8)
    }
}

/// The lines through an empty cell that a side can still make, other than upright ones. Those that
/// it has begun count twice.
#[inline]
fn open_lines(own: u64, other: u64, cell: u64) -> u32 {
    let count = |&step: &u32| {
        let starts_near = |cells: u64| {
            let pairs = cells | cells >> step;
            pairs | pairs >> (2 * step)
        };
        let open = line_starts(CELLS ^ other, step) & starts_near(cell);
        // The lines start within 27 bits of each other, so the two sets cannot meet.
        open | (open & starts_near(own)).rotate_left(33)
    };
    STEPS[1..].iter().map(|step| count(step).count_ones()).sum()
}

/// In each column, the cells below the lowest of these, or all if it has none.
#[inline]
fn below_lowest(cells: u64) -> u64 {
    let capped = cells | BOTTOM << 6;
    (capped - BOTTOM) & !capped
}

/// The first cells of the lines of these cells, in one direction.
#[inline]
fn line_starts(cells: u64, step: u32) -> u64 {
    let pairs = cells & cells >> step;
    pairs & pairs >> (2 * step)
}

#[inline]
fn has_four(cells: u64) -> bool {
    STEPS
        .iter()
        .fold(0, |all, &step| all | line_starts(cells, step))
        != 0
}

/// The cells that make a line with three of these discs. Some may be filled, or off the board.
#[inline]
fn completions(discs: u64) -> u64 {
    let on_top = discs << 1 & discs << 2 & discs << 3;
    STEPS[1..].iter().fold(on_top, |all, &step| {
        let (before, after) = (discs << step, discs >> step);
        all | before & discs << (2 * step) & (discs << (3 * step) | after)
            | after & discs >> (2 * step) & (discs >> (3 * step) | before)
    })
}
