//! Finds the ways to turn or mirror a game's board under which it plays the same.
//!
//! No game says what its board is. So the observation is read as planes of every width and height,
//! and a turn or a mirror of those counts only if a twin of the game keeps to it in random play.

use game_api::position::{Move, Position};
use games::{Random, Rng};

use crate::sight::{Observer, Sight};
use crate::table::Table;

const MAX_SIDE: usize = 26;
/// The decisions through which a twin must keep step.
const TRIAL_DECISIONS: usize = 10_000;
const PYTHON_TRIAL_DECISIONS: usize = 600;

/// What becomes of each value of an observation, and of each action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub values: Vec<u32>,
    pub actions: Vec<u32>,
}

impl Symmetry {
    /// What becomes of a value, where several observations lie one after another.
    pub fn value(&self, place: usize) -> usize {
        let within = place % self.values.len();
        place - within + self.values[within] as usize
    }
}

/// The game's symmetries, of which the first changes nothing.
pub fn symmetries(start: &Position, observer: &Observer) -> Vec<Symmetry> {
    let size = observer.encoder.observation_size();
    let mut found = vec![Symmetry {
        values: (0..size as u32).collect(),
        actions: (0..observer.encoder.action_count() as u32).collect(),
    }];
    // A twin would have to roll something else, and nothing says what.
    if start.info().has_chance {
        return found;
    }
    let first = Stop::at(Table::new(start), observer);
    let seconds = Vec::from_iter((0..first.moves.len()).map(|index| first.after(index, observer)));
    let sides = || 2..=MAX_SIDE;
    let boards = sides().flat_map(|width| sides().map(move |height| [width, height]));
    for board in boards.filter(|[width, height]| width * height <= size) {
        for way in 1..if board[0] == board[1] { 8 } else { 4 } {
            let image = |place| moved(place, board, way, size);
            let has_twin = |stop: &Stop| seconds.iter().any(|twin| stop.mirrors(twin, image));
            if !first.mirrors(&first, image) || !seconds.iter().all(has_twin) {
                continue;
            }
            let values: Vec<u32> = (0..size).map(|place| image(place) as u32).collect();
            if found.iter().all(|known| known.values != values)
                && let Some(actions) = actions_under(&values, &first, observer)
                && found.iter().all(|known| known.actions != actions)
            {
                found.push(Symmetry { values, actions });
            }
        }
    }
    found
}

/// Where a value goes. The bits of `way` mirror the columns, mirror the rows, and swap the two.
fn moved(place: usize, [width, height]: [usize; 2], way: u8, size: usize) -> usize {
    let cell = place % (width * height);
    let plane = place - cell;
    if plane + width * height > size {
        return place;
    }
    let (x, y) = (cell % width, cell / width);
    let x = if way & 1 == 0 { x } else { width - 1 - x };
    let y = if way & 2 == 0 { y } else { height - 1 - y };
    let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
    plane + y * width + x
}

/// A game at a decision or at its end.
#[derive(Clone)]
struct Stop {
    table: Table,
    seat: Option<usize>,
    moves: Vec<Move>,
    observation: Vec<f32>,
    /// Of each move, its last action.
    actions: Vec<u32>,
}

impl Stop {
    fn at(mut table: Table, observer: &Observer) -> Self {
        observer.prepare(&*table.game);
        let (seat, moves) = table.next_decision(&mut Rng::from_number(0)).unzip();
        let (moves, mut sight) = (moves.unwrap_or_default(), Sight::default());
        if let Some(seat) = seat {
            observer.look(&*table.game, seat, &moves, &mut sight);
        }
        let mut actions = vec![0; moves.len()];
        for &(index, action) in &sight.actions {
            actions[index as usize] = action;
        }
        Self {
            table,
            seat,
            moves,
            observation: sight.observation,
            actions,
        }
    }

    fn after(&self, index: usize, observer: &Observer) -> Self {
        let mut table = self.table.clone();
        table.play(self.moves[index]);
        Self::at(table, observer)
    }

    fn mirrors(&self, twin: &Self, image: impl Fn(usize) -> usize) -> bool {
        let mut values = self.observation.iter().enumerate();
        (self.seat, self.moves.len()) == (twin.seat, twin.moves.len())
            && self.table.game.outcome() == twin.table.game.outcome()
            && values.all(|(place, &value)| twin.observation[image(place)] == value)
    }
}

/// What becomes of each action, if a twin can keep step in random games.
fn actions_under(values: &[u32], first: &Stop, observer: &Observer) -> Option<Vec<u32>> {
    let image = |place: usize| values[place] as usize;
    let mut images: Vec<Option<u32>> = vec![None; observer.encoder.action_count()];
    let mut was_legal = vec![false; images.len()];
    let (mut rng, mut pair) = (Rng::from_number(0), [first.clone(), first.clone()]);
    let decisions = match observer.is_python {
        true => PYTHON_TRIAL_DECISIONS,
        false => TRIAL_DECISIONS,
    };
    for _ in 0..decisions {
        let [game, twin] = &pair;
        let image_of = |index: usize| images[game.actions[index] as usize];
        let unknown = (0..game.moves.len()).find(|&index| image_of(index).is_none());
        let index = unknown.unwrap_or_else(|| rng.below(game.moves.len()));
        let (next, known) = (game.after(index, observer), image_of(index));
        let mut replies = (0..twin.moves.len())
            .filter(|&reply| known.is_none_or(|action| twin.actions[reply] == action))
            .map(|reply| (twin.actions[reply], twin.after(reply, observer)));
        let (action, next_twin) = replies.find(|(_, after)| next.mirrors(after, image))?;
        (game.actions.iter()).for_each(|&action| was_legal[action as usize] = true);
        // Any move that ends the game alike would have done, so that one shows nothing.
        pair = if next.seat.is_some() {
            images[game.actions[index] as usize] = Some(action);
            [next, next_twin]
        } else {
            [first.clone(), first.clone()]
        };
    }
    let settled = |(action, image): (u32, Option<u32>)| {
        image.or((!was_legal[action as usize]).then_some(action))
    };
    let actions: Vec<u32> = (0..).zip(images).map(settled).collect::<Option<_>>()?;
    let mut sorted = actions.clone();
    sorted.sort_unstable();
    (sorted.into_iter().eq(0..actions.len() as u32)).then_some(actions)
}

#[cfg(test)]
mod tests {
    use arena_game_loader::AnyGame;
    use games::Options;

    use super::*;

    fn of(game: &str, option: Option<&str>) -> Vec<Symmetry> {
        let options = Options::parse(option).unwrap();
        let start = AnyGame::builtin(game).unwrap().start(&options).unwrap();
        symmetries(&start, &Observer::new(&*start).unwrap())
    }

    #[test]
    fn only_what_the_rules_keep_is_a_symmetry() {
        // The board is square, but discs fall.
        let found = of("connect-four", Some("columns=6"));
        assert_eq!(found.len(), 2);
        assert_eq!(found[1].actions, [5, 4, 3, 2, 1, 0]);
        assert_eq!(found[1].values[36..43], [41, 40, 39, 38, 37, 36, 47]);
        // Only four of a square's eight keep the start as it is.
        assert_eq!(of("othello", None).len(), 4);
        for game in ["kalah", "oware-abapa", "oware", "ur"] {
            assert_eq!(of(game, None).len(), 1, "{game}");
        }
    }
}
