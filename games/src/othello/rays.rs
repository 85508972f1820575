//! Runs of discs on a bitboard, in which bit `8 * row + column` stands for a square.

/// Columns b to g. A run that is not vertical is enclosed only there, and so cannot wrap round.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// Across, down and the two diagonals: the distance in bits from a square to the next, and the
/// squares that a run may cross.
const AXES: [(u32, u64); 4] = [
    (1, INNER_COLUMNS),
    (8, u64::MAX),
    (7, INNER_COLUMNS),
    (9, INNER_COLUMNS),
];

/// The unbroken runs of `through` that begin next to `from`, where `shift` moves so many squares on.
#[inline(always)]
fn runs(from: u64, through: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    let mut runs = shift(from, 1) & through;
    runs |= shift(runs, 1) & through;
    // No run is longer than six, so two double steps finish it.
    let pairs = shift(through, 1) & through;
    runs |= shift(runs, 2) & pairs;
    runs | shift(runs, 2) & pairs
}

/// The empty squares from which a run of `theirs` leads to one of `mine`.
#[inline]
pub(super) fn legal_squares(mine: u64, theirs: u64) -> u64 {
    let mut ends = 0;
    for (step, may_cross) in AXES {
        ends |= runs(mine, theirs & may_cross, |bits, n| bits << (n * step)) << step;
        ends |= runs(mine, theirs & may_cross, |bits, n| bits >> (n * step)) >> step;
    }
    ends & !(mine | theirs)
}

/// By square, the squares that lie in a straight line from it: four lines toward the higher bits,
/// and then four toward the lower.
static RAYS: [[u64; 8]; 64] = {
    const STEPS: [(i32, i32); 8] = [
        (0, 1),
        (1, -1),
        (1, 0),
        (1, 1),
        (0, -1),
        (-1, 1),
        (-1, 0),
        (-1, -1),
    ];
    let (mut rays, mut index) = ([[0; 8]; 64], 0);
    while index < 64 * 8 {
        let (square, (down, across)) = (index / 8, STEPS[index % 8]);
        let (mut row, mut column) = (square as i32 / 8 + down, square as i32 % 8 + across);
        while matches!((row, column), (0..8, 0..8)) {
            rays[square][index % 8] |= 1 << (8 * row + column);
            (row, column) = (row + down, column + across);
        }
        index += 1;
    }
    rays
};

/// The runs of `theirs` between a square and one of `mine`. A run ends at the nearest square of its
/// ray that is not theirs.
#[inline]
pub(super) fn flips(square: u64, mine: u64, theirs: u64) -> u64 {
    let (rising, falling) = RAYS[square.trailing_zeros() as usize % 64].split_at(4);
    let mut flips = 0;
    for ray in rising {
        let others = ray & !theirs;
        let end = others & others.wrapping_neg() & mine;
        flips |= end.saturating_sub(1) & ray;
    }
    for ray in falling {
        let end = 1 << (ray & !theirs | 1).ilog2() & ray & mine;
        flips |= end.wrapping_neg() << 1 & ray;
    }
    flips
}
