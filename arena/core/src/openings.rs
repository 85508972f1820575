//! How the games of a deal begin, where bots would otherwise play the same game again and again.

use game_api::position::{Playable, Position};
use games::{Phase, Random, Rng};
use serde::{Deserialize, Serialize};

/// Which random openings a run plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Openings {
    /// Whichever the deal gives.
    Any,
    /// One that is [decided](Glance::is_decided) is drawn again. It is for games without chance.
    Undecided,
}

impl Openings {
    /// The openings of a new run of this game.
    pub fn usual(start: &Position) -> Self {
        if start.info().has_chance {
            Self::Any
        } else {
            Self::Undecided
        }
    }
}

/// How many random moves open a game unless the user says: what the game asks for, or else enough
/// for thousands of openings, as long as that leaves the bots two thirds of a random game.
pub fn usual_length(start: &Position) -> u32 {
    const WANTED_OPENINGS: f64 = 4000.0;
    const SAMPLE_GAMES: usize = 21;
    const MAX_TURNS: usize = 300;
    if start.opening_moves() > 0 || start.info().has_chance {
        return start.opening_moves();
    }
    let mut rng = Rng::from_number(0);
    let length_by_sample = |_| {
        let (mut game, mut openings, mut needed, mut turns) = (start.clone(), 1.0, 0, 0);
        while turns < MAX_TURNS && matches!(game.phase(), Phase::Move(_)) {
            // Where seats move at once, what each has chosen so far is the bots' whole subject.
            if game.seats_at_once() != 0 {
                return 0;
            }
            let moves = game.moves();
            needed += usize::from(openings < WANTED_OPENINGS);
            openings *= moves.len().max(1) as f64;
            match rng.pick(&moves) {
                Some(&picked) => game.play(picked),
                None => game.pass(),
            }
            turns += 1;
        }
        needed.min(turns / 3) as u32
    };
    let mut lengths: Vec<u32> = (0..SAMPLE_GAMES).map(length_by_sample).collect();
    lengths.sort_unstable();
    lengths[SAMPLE_GAMES / 2]
}

/// Room for a glance at a position, which serves position after position.
pub struct Glance<P: Playable> {
    /// For the mover, and for the reply: the legal moves, and the game after one of them.
    plies: [(Vec<P::Packed>, P); 2],
}

impl<P: Playable> Glance<P> {
    pub fn new(start: &P) -> Self {
        let room = vec![bytemuck::Zeroable::zeroed(); start.info().max_moves];
        Self {
            plies: [(room.clone(), start.clone()), (room, start.clone())],
        }
    }

    /// Whether the game is over, or the mover wins in one move, or every move lets another seat do so.
    pub fn is_decided(&mut self, game: &P) -> bool {
        let [(moves, after), (replies, later)] = &mut self.plies;
        let Phase::Move(mover) = game.phase() else {
            return true;
        };
        if !game.may_end_soon() {
            return false;
        }
        let count = game.write_packed(moves);
        let mut is_lost = count > 0;
        for &legal in &moves[..count] {
            after.clone_from(game);
            after.play_packed(legal);
            match after.phase() {
                Phase::Over if has_won(after, mover) => return true,
                Phase::Over => is_lost &= !has_score(after, mover),
                Phase::Move(next) if is_lost && next != mover => {
                    let count = after.write_packed(replies);
                    is_lost = replies[..count].iter().any(|&reply| {
                        later.clone_from(after);
                        later.play_packed(reply);
                        has_won(later, next)
                    });
                }
                _ => is_lost = false,
            }
        }
        is_lost
    }
}

#[inline]
fn has_won(game: &impl Playable, seat: usize) -> bool {
    (game.outcome()).is_some_and(|outcome| outcome.winner() == Some(seat))
}

fn has_score(game: &impl Playable, seat: usize) -> bool {
    (game.outcome()).is_some_and(|outcome| outcome.score(seat) > 0.0)
}
