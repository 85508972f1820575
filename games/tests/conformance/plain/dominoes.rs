//! Dominoes with lists of tiles.

use games::dominoes::{Dominoes, LEFT, Move, RIGHT, Tile, Tiles};
use games::{Ending, Game, Outcome, Phase};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Dominoes {
    const VARIANTS: &[&str] = &[
        "",
        "hand=2",
        "players=3 hand=9",
        "players=4 max-pip=6",
        "players=27 hand=2",
        "max-pip=2 hand=2",
        "max-pip=3 hand=3",
    ];
    const PLAIN_GAMES: u32 = 100;
    const HIDES: bool = true;
    const DIGEST: u32 = 3_653_392_936;

    type Plain = Table;

    fn assert_conserved(&self) {
        let view = self.view();
        let line = view.turns().filter_map(|turn| turn.played).map(Move::tile);
        let mut all: Vec<Tile> = line.chain(self.boneyard().iter()).collect();
        assert_eq!(self.boneyard().len(), usize::from(view.boneyard));
        for seat in 0..self.seats() {
            assert_eq!(self.hand(seat).len(), usize::from(view.sizes[seat]));
            all.extend(self.hand(seat).iter());
        }
        all.sort();
        assert_eq!(all, Vec::from_iter(Tiles::up_to(view.max_pip).iter()));
    }
}

/// The tiles of a set, in order.
fn set(max_pip: u8) -> Vec<[u8; 2]> {
    (0..=max_pip)
        .flat_map(|low| (low..=max_pip).map(move |high| [low, high]))
        .collect()
}

pub struct Table {
    hands: Vec<Vec<[u8; 2]>>,
    boneyard: Vec<[u8; 2]>,
    to_deal: usize,
    ends: Option<[u8; 2]>,
    seat: usize,
    drew: bool,
}

impl Table {
    fn highest_double(&self) -> Option<[u8; 2]> {
        self.hands
            .concat()
            .into_iter()
            .filter(|[low, high]| low == high)
            .max()
    }

    fn moves(&self, seat: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for &[low, high] in &self.hands[seat] {
            let fits = match self.ends {
                None => [Some([low, high]) == self.highest_double(), false],
                Some([left, right]) if left == right => [[low, high].contains(&left), false],
                Some(ends) => ends.map(|end| [low, high].contains(&end)),
            };
            let ends = [LEFT, RIGHT]
                .into_iter()
                .filter(|&end| fits[usize::from(end)]);
            moves.extend(ends.map(|end| Move { low, high, end }));
        }
        moves
    }

    fn pips(&self, seat: usize) -> i32 {
        self.hands[seat].concat().into_iter().map(i32::from).sum()
    }

    fn outcome(&self) -> Option<Outcome> {
        let seats = || 0..self.hands.len();
        if let Some(seat) = seats().find(|&seat| self.to_deal == 0 && self.hands[seat].is_empty()) {
            return Some(Outcome::win(seat, Ending::Normal));
        }
        let blocked = self.boneyard.is_empty() && seats().all(|seat| self.moves(seat).is_empty());
        let lightest =
            seats().filter(|&seat| seats().all(|other| self.pips(seat) <= self.pips(other)));
        // The seat that drew the last tile still passes.
        (blocked && !self.drew)
            .then(|| Outcome::shared(lightest.map(|seat| 1 << seat).sum(), Ending::Blocked))
    }

    fn phase(&self) -> Phase {
        let may_draw = !self.drew && !self.boneyard.is_empty();
        if self.outcome().is_some() {
            Phase::Over
        } else if self.to_deal > 0 || may_draw && self.moves(self.seat).is_empty() {
            Phase::Chance(0)
        } else {
            Phase::Move(self.seat)
        }
    }

    fn take(&mut self, tile: [u8; 2]) {
        self.boneyard.retain(|&other| other != tile);
        self.hands[self.seat].push(tile);
        self.hands[self.seat].sort();
        self.to_deal = self.to_deal.saturating_sub(1);
        if self.ends.is_some() {
            self.drew = true;
            return;
        }
        let leader =
            (0..self.hands.len()).find(|&seat| self.to_deal == 0 && !self.moves(seat).is_empty());
        self.seat = leader.unwrap_or((self.seat + 1) % self.hands.len());
    }

    fn play(&mut self, Move { low, high, end }: Move) {
        self.hands[self.seat].retain(|&tile| tile != [low, high]);
        let end = &mut self.ends.get_or_insert([low, high])[usize::from(end)];
        *end = if *end == low { high } else { low };
    }
}

impl Plain<Dominoes> for Table {
    fn new(start: &Dominoes) -> Self {
        let view = start.view();
        Self {
            hands: vec![Vec::new(); start.seats()],
            boneyard: set(view.max_pip),
            to_deal: start.seats() * usize::from(view.dealt),
            ends: None,
            seat: 0,
            drew: false,
        }
    }

    fn follow(&mut self, before: &Dominoes, step: Step<Move>, after: &Dominoes) {
        if let Step::Chance(index) = step {
            self.take(set(9)[usize::from(index.0)]);
        } else {
            assert_eq!(before.moves(), self.moves(self.seat));
            if let Step::Move(legal) = step {
                self.play(legal);
            }
            (self.seat, self.drew) = ((self.seat + 1) % self.hands.len(), false);
        }
        assert_eq!(
            (after.phase(), after.outcome()),
            (self.phase(), self.outcome())
        );
        assert_eq!(after.ends(), self.ends);
        for (seat, hand) in self.hands.iter().enumerate() {
            assert_eq!(
                &Vec::from_iter(after.hand(seat).iter().map(Tile::halves)),
                hand
            );
            assert_eq!(after.points(seat), self.pips(seat));
        }
    }
}
