//! Two-colour Oware, a seed at a time.

use std::iter::repeat_n;

use games::oware::{BLACK, Move, Oware, RED, SPECIAL};
use games::{Ending, Game};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Oware {
    const VARIANTS: &[&str] = &[""];
    const PLAIN_GAMES: u32 = 300;
    const DIGEST: u32 = 1_862_333_638;

    type Plain = Ring;

    fn assert_conserved(&self) {
        let untaken = i32::from(self.side(0) + self.side(1) + self.view().unplaced);
        assert_eq!(untaken + self.points(0) + self.points(1), 74);
    }
}

/// The red, black and special seeds of each pit.
type Pits = [[u8; 3]; 12];

fn side(pits: &Pits, seat: usize) -> u8 {
    pits[6 * seat..][..6].as_flattened().iter().sum()
}

/// Plays a sowing, and returns the seeds that it takes.
fn sow(pits: &mut Pits, sowing: Move) -> u8 {
    let (from, first) = (usize::from(sowing.pit), usize::from(sowing.colour));
    let held = std::mem::take(&mut pits[from]);
    let of_kind = |kind: usize| repeat_n(kind, held[kind].into());
    let mut falling: Vec<usize> = of_kind(first).chain(of_kind(1 - first)).collect();
    for special in of_kind(2) {
        falling.insert(usize::from(sowing.place) - 1, special);
    }
    let (mut last, mut live) = (from, [false; 2]);
    for (pit, kind) in (from..)
        .map(|pit| pit % 12)
        .filter(|&pit| pit != from)
        .zip(falling)
    {
        pits[pit][kind] += 1;
        (last, live) = (pit, [kind != 1, kind != 0]);
    }
    let mut taken = 0;
    for pit in (0..=last).rev().take_while(|pit| pit / 6 != from / 6) {
        let seeds = &mut pits[pit];
        live = [0, 1].map(|colour| live[colour] && matches!(seeds[colour] + seeds[2], 2 | 3));
        let kinds = seeds.iter_mut().zip([live[0], live[1], live[0] || live[1]]);
        taken += kinds
            .filter(|kind| kind.1)
            .map(|kind| std::mem::take(kind.0))
            .sum::<u8>();
    }
    taken
}

/// Asserts the points and result of either Oware.
pub fn assert_result(game: &impl Game, points: [u8; 2], ending: Option<Ending>) {
    assert_eq!([game.points(0), game.points(1)], points.map(i32::from));
    let score = 0.5 + 0.5 * f64::from(points[0].cmp(&points[1]) as i8);
    let result = game
        .outcome()
        .map(|outcome| (outcome.ending, outcome.score(0)));
    assert_eq!(result, ending.map(|ending| (ending, score)));
}

pub struct Ring {
    pits: Pits,
    points: [u8; 2],
    /// The position before each move, with its mover.
    seen: Vec<(Pits, usize)>,
}

impl Ring {
    fn mover(&self) -> usize {
        self.seen.len() % 2
    }

    fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for pit in (6 * self.mover() as u8..).take(6) {
            let [red, black, special] = self.pits[usize::from(pit)];
            let (colours, places) = match (red, black) {
                _ if self.seen.len() < 2 => (vec![SPECIAL], 0..=0),
                (0, 0) => (Vec::from_iter((special > 0).then_some(RED)), 1..=1),
                _ => (
                    [(RED, red), (BLACK, black)]
                        .iter()
                        .filter(|c| c.1 > 0)
                        .map(|c| c.0)
                        .collect(),
                    if special > 0 {
                        1..=red + black + 1
                    } else {
                        0..=0
                    },
                ),
            };
            for colour in colours {
                moves.extend(places.clone().map(|place| Move { pit, colour, place }));
            }
        }
        moves.retain(|&sowing| sowing.colour == SPECIAL || self.spares_opponent(sowing));
        moves
    }

    fn spares_opponent(&self, sowing: Move) -> bool {
        let mut pits = self.pits;
        sow(&mut pits, sowing);
        side(&pits, 1 - self.mover()) > 0
    }

    fn ending(&self) -> Option<Ending> {
        if self.points[0].max(self.points[1]) >= 38 {
            Some(Ending::Normal)
        } else if self.seen.contains(&(self.pits, self.mover())) {
            Some(Ending::Repetition)
        } else {
            self.moves().is_empty().then_some(Ending::NoMove)
        }
    }
}

impl Plain<Oware> for Ring {
    fn new(_: &Oware) -> Self {
        Self {
            pits: [[3, 3, 0]; 12],
            points: [0; 2],
            seen: Vec::new(),
        }
    }

    fn follow(&mut self, before: &Oware, step: Step<Move>, after: &Oware) {
        let Step::Move(legal) = step else {
            panic!("{step:?} is not a move")
        };
        assert_eq!(before.moves(), self.moves());
        let (mover, mut taken) = (self.mover(), 0);
        self.seen.push((self.pits, mover));
        match legal.colour {
            SPECIAL => self.pits[usize::from(legal.pit)][2] += 1,
            _ => taken = sow(&mut self.pits, legal),
        }
        self.points[mover] += taken;
        assert_eq!(before.captures(legal), taken);

        let ending = self.ending();
        if ending.is_some_and(|ending| ending != Ending::Normal) {
            self.points = [0, 1].map(|seat| self.points[seat] + side(&self.pits, seat));
            self.pits = Pits::default();
        }
        assert_eq!(crate::oware::pits(after), self.pits);
        assert_result(after, self.points, ending);
    }
}
