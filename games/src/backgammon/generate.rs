//! The legal moves: one for each position that a turn can reach, with no search for duplicates.
//!
//! Where several ways lead to one position, stored records depend on which is kept: the one that
//! plays the larger die first, or a double's steps from the back to the front.

use super::moves::Draft;
use super::side::{POINTS, Side, mirror, places};
use super::{BAR, Backgammon, HOME, Move};

/// What the opponent's checkers mean for one die.
#[derive(Clone, Copy)]
struct Die {
    pips: u8,
    /// The places from which it reaches a point that is not closed.
    open: u32,
    /// The places from which it hits.
    hitters: u32,
}

impl Die {
    /// The places from which a side that holds `occupied` may play this die.
    #[inline]
    fn sources(self, occupied: u32) -> u32 {
        if occupied >> BAR != 0 {
            return self.open & 1 << BAR;
        }
        let on_board = occupied & self.open;
        if occupied >> (HOME + 1) != 0 {
            return on_board;
        }
        let rearmost = (occupied | 1).ilog2();
        on_board | occupied & 1 << rearmost.min(self.pips.into())
    }

    /// The point that this die reaches from a place, as a set, which is empty if it bears off.
    #[inline]
    fn target(self, from: u8) -> u32 {
        1 << from >> self.pips & POINTS
    }

    /// The places that a side holds once it has played this die.
    #[inline]
    fn occupied_after(self, side: &Side, from: u8) -> u32 {
        side.occupied() ^ (side.lone() & 1 << from) | self.target(from)
    }

    /// This die after `other` was played from a place: a checker is hit only once.
    #[inline]
    fn after(mut self, other: Die, from: u8) -> Self {
        self.hitters &= !(other.target(from) << self.pips);
        self
    }
}

struct Output<'a> {
    moves: &'a mut [Move],
    len: usize,
}

impl Output<'_> {
    /// Writes a move for each place from which `die` can make the draft's last step.
    #[inline]
    fn finish_each(&mut self, draft: Draft, step: u8, sources: u32, die: Die) {
        let mut len = self.len;
        for from in places(sources) {
            self.moves[len] = draft.with(step, from, die.hitters).finish();
            len += 1;
        }
        self.len = len;
    }
}

pub(super) fn write_moves(game: &Backgammon, moves: &mut [Move]) -> usize {
    let (mine, theirs) = game.facing();
    let (open, blots) = (POINTS & !mirror(theirs.stacked()), mirror(theirs.lone()));
    let [larger, smaller] = game.dice.map(|pips| Die {
        pips,
        open: open << pips,
        hitters: blots << pips,
    });
    let mut out = Output { moves, len: 0 };
    if larger.pips == smaller.pips {
        write_double(mine, larger, &mut out);
    } else {
        write_both_dice(mine, larger, smaller, &mut out);
        if out.len == 0 {
            write_one_die(mine, larger, smaller, game.larger_die, &mut out);
        }
    }
    out.len
}

/// Whether the dice do the same, because either would bear off the rearmost checker.
#[inline]
fn are_alike(mine: &Side, smaller: Die) -> bool {
    mine.rearmost() <= smaller.pips
}

#[inline]
fn write_both_dice(mine: &Side, larger: Die, smaller: Die, out: &mut Output) {
    let larger_sources = larger.sources(mine.occupied());
    // The checkers that can go the whole roll, larger die first, and hit nothing on the way.
    let mut quiet_runners = 0;
    let draft = Draft::new([larger.pips, smaller.pips], 2);
    for from in places(larger_sources) {
        let next = smaller.sources(larger.occupied_after(mine, from));
        quiet_runners |= (next & larger.target(from)) << larger.pips & !larger.hitters;
        // A step onto `from` makes the move one checker's run, smaller die first: see below.
        let next = next & !(1 << from << smaller.pips);
        let draft = draft.with(0, from, larger.hitters);
        out.finish_each(draft, 1, next, smaller.after(larger, from));
    }
    if are_alike(mine, smaller) {
        return;
    }

    // With the smaller die first, a move is new only if it is a run that differs from the run
    // above, or if its first step frees the second: by entering, or by clearing the way to bear off.
    let new_runners = !quiet_runners | smaller.hitters;
    let may_free = 1 << mine.rearmost();
    let draft = Draft::new([smaller.pips, larger.pips], 2);
    for from in places(smaller.sources(mine.occupied()) & (new_runners | may_free)) {
        let run = smaller.target(from);
        let new = !larger_sources & !run | run & new_runners >> smaller.pips;
        let next = larger.sources(smaller.occupied_after(mine, from)) & new;
        let draft = draft.with(0, from, smaller.hitters);
        out.finish_each(draft, 1, next, larger.after(smaller, from));
    }
}

fn write_one_die(mine: &Side, larger: Die, smaller: Die, larger_die: bool, out: &mut Output) {
    let draft = Draft::new([larger.pips, smaller.pips], 1);
    out.finish_each(draft, 0, larger.sources(mine.occupied()), larger);
    if out.len == 0 || !(larger_die || are_alike(mine, smaller)) {
        let draft = Draft::new([smaller.pips, larger.pips], 1);
        out.finish_each(draft, 0, smaller.sources(mine.occupied()), smaller);
    }
}

/// A double that is partly played. Its steps go from the back to the front: every order of the
/// same steps reaches the same position, and that one is legal if any is.
#[derive(Clone, Copy)]
struct Double {
    /// The places that hold more than 0, 1, 2 and 3 checkers. Four steps cannot dig deeper.
    layers: [u32; 4],
    /// The places from which the next step may start.
    ahead: u32,
    die: Die,
    draft: Draft,
}

impl Double {
    #[inline]
    fn sources(&self) -> u32 {
        self.die.sources(self.layers[0]) & self.ahead
    }

    /// Each way to make step number `step`.
    #[inline]
    fn each_step(self, step: u8) -> impl Iterator<Item = Self> {
        places(self.sources()).map(move |from| {
            let [one, two, three, four] = self.layers;
            let (rest, to) = (!(1 << from), self.die.target(from));
            Self {
                layers: [
                    one & rest | two | to,
                    two & rest | three | one & to,
                    three & rest | four | two & to,
                    four & rest | three & to,
                ],
                ahead: (2 << from) - 1,
                die: self.die.after(self.die, from),
                draft: self.draft.with(step, from, self.die.hitters),
            }
        })
    }

    #[inline]
    fn finish(self, step: u8, out: &mut Output) {
        out.finish_each(self.draft, step, self.sources(), self.die);
    }
}

fn write_double(mine: &Side, die: Die, out: &mut Output) {
    let mut layers = [mine.occupied(), mine.stacked(), 0, 0];
    for place in places(mine.stacked()) {
        layers[2] |= u32::from(mine.count(place) > 2) << place;
        layers[3] |= u32::from(mine.count(place) > 3) << place;
    }
    let start = |count| Double {
        layers,
        ahead: u32::MAX,
        die,
        draft: Draft::new([die.pips; 2], count),
    };
    for first in start(4).each_step(0) {
        for second in first.each_step(1) {
            second.each_step(2).for_each(|third| third.finish(3, out));
        }
    }
    if out.len == 0 {
        for first in start(3).each_step(0) {
            first.each_step(1).for_each(|second| second.finish(2, out));
        }
    }
    if out.len == 0 {
        start(2).each_step(0).for_each(|first| first.finish(1, out));
    }
    if out.len == 0 {
        start(1).finish(0, out);
    }
}
