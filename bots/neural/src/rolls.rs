//! Counts, out of the 36 throws, those that hit, that are blocked and that escape.
//!
//! These are estimates for the net to weigh. They ignore bearing off and the duty to play both dice.

use bot_api::games::backgammon::{BAR, Backgammon};

/// The 24 points, as a set of places.
pub const POINTS: u32 = (1 << BAR) - 2;

/// Who holds what, as sets of places in one side's own numbering.
pub struct Points {
    pub on_bar: u8,
    pub occupied: u32,
    pub stacked: u32,
    /// The points where the opponent has two or more checkers, and exactly one.
    pub closed: u32,
    targets: u32,
}

impl Points {
    #[inline(always)]
    pub fn new(game: &Backgammon, seat: usize) -> Self {
        let mirror = |set: u32| set.reverse_bits() >> (31 - BAR) & POINTS;
        let closed = mirror(game.stacked(1 - seat));
        Self {
            on_bar: game.checkers(seat)[usize::from(BAR)],
            occupied: game.occupied(seat),
            stacked: game.stacked(seat) & POINTS,
            closed,
            targets: mirror(game.occupied(1 - seat)) & !closed,
        }
    }
}

/// The 21 rolls as columns, padded to fill three vectors: the dice, and the throws that give them.
const LARGER: [u32; 24] = [
    1, 2, 3, 4, 5, 6, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 0, 0, 0,
];
const SMALLER: [u32; 24] = [
    1, 2, 3, 4, 5, 6, 1, 1, 2, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, 0, 0, 0,
];
const THROWS: [u32; 24] = [
    1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0, 0, 0,
];

/// What a side's next roll may bring.
#[derive(Default)]
pub struct Shots {
    /// The throws that can hit.
    pub hitting: u32,
    /// The throws that can hit on two points.
    pub hitting_twice: u32,
    /// The pips that the opponent loses by each throw's best hit, added up.
    pub pips_won: u32,
    /// The throws with a die that cannot be played.
    pub blocked: u32,
}

/// All ones if the condition holds. Masks, unlike branches, let every roll be counted at once.
#[inline(always)]
fn mask(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

/// The highest place in a set, read from a float's exponent, since that vectorises.
#[inline(always)]
fn highest(set: u32) -> u32 {
    (((set | 1) as i32 as f32).to_bits() >> 23) - 127
}

#[inline(always)]
pub fn shots(side: &Points) -> Shots {
    let open = !side.closed & !1;
    // The places that may move in each of a turn's four steps, as the bar empties.
    let mut movers = [side.occupied & !(1 << BAR); 4];
    for (step, movers) in movers.iter_mut().enumerate() {
        *movers = if usize::from(side.on_bar) > step {
            1 << BAR
        } else {
            *movers
        };
    }
    let step = |number: usize, reached: u32, die: u32| {
        let arrivals = reached & mask(usize::from(side.on_bar) <= number);
        ((movers[number] | arrivals) >> die) & open & mask(reached != 0)
    };
    let mut shots = Shots::default();
    for roll in 0..THROWS.len() {
        let (larger, smaller, throws) = (LARGER[roll], SMALLER[roll], THROWS[roll]);
        let (high, low) = (movers[0] >> larger & open, movers[0] >> smaller & open);
        let both = step(1, high, smaller) | step(1, low, larger);
        let third = step(2, both, larger) & mask(larger == smaller);
        let hits = (high | low | both | third | step(3, third, larger)) & side.targets;
        shots.hitting += throws & mask(hits != 0);
        shots.hitting_twice += throws & mask(hits & hits.wrapping_sub(1) != 0);
        shots.pips_won += throws * highest(hits);
        shots.blocked += throws & mask(both == 0);
    }
    shots
}

/// By the closed points among the twelve ahead of a checker, the nearest being bit 11: the throws
/// whose two dice take it past the first of them.
static ESCAPES: [u8; 4096] = {
    const fn is_open(closed: usize, distance: u32) -> bool {
        closed >> (12 - distance) & 1 == 0
    }
    let mut table = [36; 4096];
    let mut closed = 1;
    while closed < table.len() {
        let (mut roll, mut escapes) = (0, 0);
        while roll < 21 {
            let (a, b) = (LARGER[roll], SMALLER[roll]);
            let lands = is_open(closed, a + b) && (is_open(closed, a) || is_open(closed, b));
            if lands && a + b > 12 - closed.ilog2() {
                escapes += THROWS[roll] as u8;
            }
            roll += 1;
        }
        table[closed] = escapes;
        closed += 1;
    }
    table
};

/// The throws that take a checker on `place` past the nearest closed point.
#[inline(always)]
pub fn escapes(closed: u32, place: u32) -> u32 {
    ESCAPES[(u64::from(closed) << 12 >> place & 0xfff) as usize].into()
}

#[cfg(test)]
mod tests {
    use bot_api::Game;
    use bot_api::games::Options;

    use super::*;

    /// Player 1's shots, with these checkers on the board and the rest borne off.
    fn shots_with(counts: &[(usize, i8)]) -> Shots {
        let mut board = [0; 29];
        (board[27], board[28]) = (15, -15);
        for &(index, count) in counts {
            board[index] = count;
            board[27 + usize::from(count < 0)] -= count;
        }
        let text = board.map(|count| count.to_string()).join(",") + "/1";
        let start = Backgammon::new(&Options::default()).unwrap();
        shots(&Points::new(&start.with_position(&text).unwrap(), 0))
    }

    #[test]
    fn shots_at_a_lone_checker_match_the_players_table() {
        let table = [11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3, 0, 0, 1, 1];
        for (distance, throws) in (1..).zip(table) {
            let shots = shots_with(&[(24, 1), (24 - distance, -1)]);
            assert_eq!(shots.hitting, throws, "at {distance} pips");
        }
    }

    #[test]
    fn closed_points_and_the_bar_take_shots_away() {
        // 6-2 and 5-3 are left; 4-4 and 2-2 would have to stop on 20.
        assert_eq!(shots_with(&[(24, 1), (20, -2), (16, -1)]).hitting, 4);
        // Two checkers must enter first, which leaves only 3-3 and 6-6.
        assert_eq!(shots_with(&[(25, 2), (10, 1), (7, -1)]).hitting, 2);
    }

    #[test]
    fn nothing_escapes_from_behind_six_closed_points() {
        assert_eq!(escapes(0b11_1111 << 18, 24), 0);
        assert_eq!(escapes(0b1_1111 << 19, 24), 11);
        assert_eq!(escapes(0, 24), 36);
    }
}
