//! Backgammon. There are too many whole plays to number, so an action is one checker moved by one
//! die, and the mask allows only those steps from which a legal play can be completed.

use games::Game;
use games::backgammon::{BAR, Backgammon, CHECKERS, Move, OFF, View};

use crate::encoding::{Encoding, Row, Step, TypedTurn};

/// [`OFF`], the 24 points, and [`BAR`].
const PLACES: usize = BAR as usize + 1;
const FACES: usize = 6;
/// The highest point of a side's home.
const HOME: u8 = 6;

/// For each count of checkers on a point: at least one, two and three, and the share of the rest.
static POINT_VALUES: [[f32; 4]; 16] = {
    let mut table = [[1.0; 4]; 16];
    (table[0], table[1], table[2]) = ([0.0; 4], [1.0, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0]);
    let mut count = 3;
    while count < table.len() {
        table[count][3] = (count - 3) as f32 / (CHECKERS - 3) as f32;
        count += 1;
    }
    table
};

fn action_of(from: u8, die: u8) -> usize {
    FACES * usize::from(from) + usize::from(die) - 1
}

/// The place and the die of an action.
fn step_of(action: usize) -> (u8, u8) {
    ((action / FACES) as u8, (action % FACES) as u8 + 1)
}

/// The places in a set, of which bit `n` is place `n`.
fn places(mut set: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// What some steps change. Steps reach the same position if, and only if, their effects are equal.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Effect {
    /// The sum, over places, of the change in checkers times 16 to the power of the place.
    shifts: i128,
    /// The points on which a checker is hit.
    hits: u32,
}

impl Effect {
    fn with(self, from: u8, to: u8, hits: bool) -> Self {
        Self {
            shifts: self.shifts + (1 << (4 * to)) - (1 << (4 * from)),
            hits: self.hits | u32::from(hits) << to,
        }
    }

    fn of(play: Move) -> Self {
        let steps = play.steps();
        steps.fold(Self::default(), |all, s| all.with(s.from, s.to, s.hits))
    }
}

/// The board part of the way through a turn. Both sides are in the mover's numbering.
struct PartialPlay {
    mine: [u8; PLACES],
    /// The opponent's checkers on the points, and its own counts at [`OFF`] and [`BAR`].
    theirs: [u8; PLACES],
    /// The dice still to be played: `left` of the first, or else the two different ones.
    dice: [u8; 2],
    left: u8,
    effect: Effect,
}

impl PartialPlay {
    fn new(turn: &TypedTurn<Backgammon>) -> Self {
        let View { board, dice, .. } = turn.view;
        let mut play = Self {
            mine: std::array::from_fn(|place| board[place].max(0) as u8),
            theirs: std::array::from_fn(|place| board[place].min(0).unsigned_abs()),
            dice,
            left: match dice {
                [0, _] => 0,
                [a, b] if a == b => 4,
                _ => 2,
            },
            effect: Effect::default(),
        };
        play.mine[usize::from(OFF)] = board[27] as u8;
        play.theirs[usize::from(BAR)] = board[26].unsigned_abs();
        play.theirs[usize::from(OFF)] = board[28].unsigned_abs();
        for &action in turn.actions {
            play.take(action as usize);
        }
        play
    }

    fn take(&mut self, action: usize) {
        let (from, die) = step_of(action);
        let to = from.saturating_sub(die);
        let hits = to != OFF && self.theirs[usize::from(to)] == 1;
        self.mine[usize::from(from)] -= 1;
        self.mine[usize::from(to)] += 1;
        if hits {
            self.theirs[usize::from(to)] = 0;
            self.theirs[usize::from(BAR)] += 1;
        }
        self.effect = self.effect.with(from, to, hits);
        self.dice = [self.dice[usize::from(self.dice[0] == die)]; 2];
        self.left -= 1;
    }

    /// For each of the two dice, the places from which it may be played next.
    fn legal_sources(&self, moves: &[Move]) -> [u32; 2] {
        let Some(first) = moves.first() else {
            return [0; 2];
        };
        if first.count == 1 {
            // The rule on the larger die may forbid a step that could be made.
            let sources = |die| moves.iter().filter(move |play| play.dice[0] == die);
            let add = |set, play: &Move| set | 1 << play.from[0];
            return self.dice.map(|die| sources(die).fold(0, add));
        }
        let (mut occupied, mut open) = (0, 0);
        for place in 1..PLACES {
            occupied |= u32::from(self.mine[place] > 0) << place;
            open |= u32::from(self.theirs[place] < 2) << place;
        }
        let [larger, smaller] = self.dice;
        if larger == smaller {
            // No step of a double prevents another, so every order plays as many dice.
            return [sources(occupied, open, larger); 2];
        }
        [(larger, smaller), (smaller, larger)].map(|(die, other)| {
            let lets_other_play = |&from: &u8| {
                let emptied = u32::from(self.mine[usize::from(from)] == 1) << from;
                let after = occupied & !emptied | 1 << from >> die & !(1 << OFF);
                sources(after, open, other) != 0
            };
            let candidates = places(sources(occupied, open, die)).filter(lets_other_play);
            candidates.fold(0, |set, from| set | 1 << from)
        })
    }
}

/// The places from which a side on the `occupied` places may play a die onto the `open` points.
fn sources(occupied: u32, open: u32, die: u8) -> u32 {
    let on_board = occupied & open << die;
    if occupied >> BAR != 0 {
        on_board & 1 << BAR
    } else if occupied >> (HOME + 1) != 0 {
        on_board
    } else {
        let rearmost = (occupied | 1).ilog2();
        on_board | occupied & 1 << rearmost.min(die.into())
    }
}

fn observe_side(row: &mut Row, points: impl Iterator<Item = u8>, side: &[u8; PLACES]) {
    let values = row.take(4 * 24).as_chunks_mut().0;
    for (values, count) in values.iter_mut().zip(points) {
        *values = POINT_VALUES[usize::from(count & 15)];
    }
    // One checker on the bar matters far more than a fifteenth would show.
    let on_bar = side[usize::from(BAR)];
    row.push(on_bar > 0);
    row.share(on_bar, CHECKERS);
    row.share(side[usize::from(OFF)], CHECKERS);
}

pub struct BackgammonEncoding;

impl Encoding for BackgammonEncoding {
    type Game = Backgammon;

    fn new(_: &Backgammon) -> Self {
        Self
    }

    fn observation_size(&self) -> usize {
        2 * (4 * 24 + 3) + FACES
    }

    fn action_count(&self) -> usize {
        PLACES * FACES
    }

    fn waiting_view(game: &Backgammon, seat: usize) -> Option<View> {
        let mut view = View {
            dice: [0; 2],
            ..game.view()
        };
        if seat != game.mover() {
            view.board[1..=24].reverse();
            view.board.swap(25, 26);
            view.board.swap(27, 28);
            view.board = view.board.map(|count| -count);
        }
        Some(view)
    }

    fn observe(&self, turn: &TypedTurn<Backgammon>, row: &mut Row) {
        let play = PartialPlay::new(turn);
        let (mine, theirs) = (&play.mine, &play.theirs);
        observe_side(row, mine[1..=24].iter().copied(), mine);
        observe_side(row, theirs[1..=24].iter().rev().copied(), theirs);
        let faces = row.take(FACES);
        for die in play.dice.iter().cycle().take(play.left.into()) {
            faces[usize::from(*die) - 1] += 0.25;
        }
    }

    fn action(&self, turn: &TypedTurn<Backgammon>, index: usize) -> usize {
        let play = turn.moves[index];
        let last = usize::from(play.count) - 1;
        action_of(play.from[last], play.dice[last % 2])
    }

    fn actions(&self, turn: &TypedTurn<Backgammon>, index: usize, mut visit: impl FnMut(usize)) {
        let play = turn.moves[index];
        for step in 0..usize::from(play.count) {
            visit(action_of(play.from[step], play.dice[step % 2]));
        }
    }

    fn mask(&self, turn: &TypedTurn<Backgammon>, row: &mut [i8]) {
        let play = PartialPlay::new(turn);
        for (die, sources) in play.dice.into_iter().zip(play.legal_sources(turn.moves)) {
            places(sources).for_each(|from| row[action_of(from, die)] = 1);
        }
    }

    fn act(&self, turn: &TypedTurn<Backgammon>, action: usize) -> Option<Step> {
        if action >= self.action_count() {
            return None;
        }
        let (mut play, (from, die)) = (PartialPlay::new(turn), step_of(action));
        let which = play.dice.iter().position(|&rolled| rolled == die)?;
        if play.legal_sources(turn.moves)[which] >> from & 1 == 0 {
            return None;
        }
        if turn.actions.len() + 1 < turn.moves[0].count.into() {
            return Some(Step::More);
        }
        play.take(action);
        let mut effects = turn.moves.iter().map(|&legal| Effect::of(legal));
        let index = effects.position(|effect| effect == play.effect)?;
        Some(Step::Move(index))
    }
}
