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

/// The runs of `theirs` between a square and one of `mine`.
#[inline]
pub(super) fn flips(square: u64, mine: u64, theirs: u64) -> u64 {
    let enclosed = |run: u64, beyond: u64| if beyond & mine == 0 { 0 } else { run };
    let mut flips = 0;
    for (step, may_cross) in AXES {
        let forward = runs(square, theirs & may_cross, |bits, n| bits << (n * step));
        let backward = runs(square, theirs & may_cross, |bits, n| bits >> (n * step));
        flips |= enclosed(forward, forward << step) | enclosed(backward, backward >> step);
    }
    flips
}
