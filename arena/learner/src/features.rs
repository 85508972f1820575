//! What the network is told of a decision. It comes from the mover's view alone.
//!
//! The inputs are the seat, the game's observation, and for each value of that which is more than a
//! yes or no, one input for each level that it takes. A small network soon learns what four seeds in
//! a pit mean if they have an input of their own, and only slowly from the number 4/48.

use arena_encoding::{Encoder, Turn};
use arena_game_loader::PythonGame;
use game_api::position::{Move, Position, State};
use games::{Phase, Random, Rng};

use crate::error::Error;

/// The most inputs, and the most actions. The network then has 40 MB of weights.
const MAX_SIZE: usize = 32_768;
const MAX_LEVELS: usize = 32;
/// The random decisions from which the levels are taken.
const SURVEYED_DECISIONS: usize = 4000;
const SURVEYED_PYTHON_DECISIONS: usize = 400;
/// Ends the survey of a game that has next to no decisions.
const MAX_SURVEYED_STEPS: usize = 1_000_000;
/// Without an encoding, each byte of a view gives its number and its eight bits.
const VALUES_A_BYTE: usize = 9;

/// For each value of an observation, the levels that have an input, from the lowest.
pub type Levels = Vec<Vec<f32>>;

/// One decision, as the network gets it.
#[derive(Clone, Default)]
pub struct Sight {
    /// The inputs that are not 0.
    pub inputs: Vec<(u32, f32)>,
    /// Each move's index, beside each action that it takes.
    pub actions: Vec<(u32, u32)>,
}

/// Room that is used again for every decision.
#[derive(Default)]
pub struct Room {
    pub sight: Sight,
    view: Vec<u8>,
    /// In words, as packed moves must be aligned.
    packed: Vec<u64>,
    row: Vec<f32>,
}

#[derive(Clone)]
pub struct Features {
    pub encoder: Encoder,
    pub seats: usize,
    pub levels: Levels,
    /// The input of each value's first level. The seats' inputs begin at the last.
    starts: Vec<u32>,
    is_bytes: bool,
}

impl Features {
    /// With no levels yet.
    fn bare(start: &dyn State) -> Result<Self, Error> {
        let refuse = |cause: &str| Err(Error::Unlearnable(cause.to_owned()));
        if start
            .downcast()
            .is_some_and(|game: &PythonGame| !game.can_guess())
        {
            return refuse(
                "it has `view` but no `from_view`, which a search needs; add that method",
            );
        }
        let encoder = Encoder::new(start);
        if let Some(lack) = encoder.lack() {
            return refuse(lack);
        }
        Ok(Self {
            is_bytes: encoder.version() == 0 && !start.has_long_views(),
            encoder,
            seats: start.seats(),
            levels: Levels::new(),
            starts: Vec::new(),
        })
    }

    /// The features that a network was trained with. `None` if they are not this game's.
    pub fn with_levels(start: &dyn State, levels: Levels) -> Result<Option<Self>, Error> {
        let mut features = Self::bare(start)?;
        let mut next = features.value_count() as u32;
        features.starts.push(next);
        for each in &levels {
            next += each.len() as u32;
            features.starts.push(next);
        }
        features.levels = levels;
        Ok((features.levels.len() == features.value_count()).then_some(features))
    }

    /// Plays at random to find the levels, and refuses a game that cannot be learned.
    pub fn survey(start: &Position) -> Result<Self, Error> {
        let bare = Self::bare(&**start)?;
        let refuse = |cause: &str| Err(Error::Unlearnable(cause.to_owned()));
        let mut levels = vec![Vec::new(); bare.value_count()];
        let (mut game, mut rng, mut room) = (start.clone(), Rng::from_number(0), Room::default());
        let enough = match start.has_long_views() {
            true => SURVEYED_PYTHON_DECISIONS,
            false => SURVEYED_DECISIONS,
        };
        let mut decisions = 0;
        for _ in 0..MAX_SURVEYED_STEPS {
            match game.phase() {
                Phase::Over if decisions >= enough => break,
                Phase::Over => game.clone_from(start),
                Phase::Chance(_) => {
                    let chance = game.sample_chance(&mut rng);
                    game.resolve(chance);
                }
                Phase::Move(_) if game.seats_at_once().count_ones() > 1 => {
                    return refuse(
                        "its seats move at once, and good play must then be random in a way that this search does not find",
                    );
                }
                Phase::Move(seat) => {
                    let moves = game.distinct_moves();
                    if moves.len() > 1 {
                        decisions += 1;
                        bare.observe(&*game, seat, &moves, &mut room);
                        for &(index, value) in &room.sight.inputs {
                            levels[index as usize].push(value);
                        }
                    }
                    match rng.pick(&moves) {
                        Some(&legal) => game.play(legal),
                        None => game.pass(),
                    }
                }
            }
        }
        if decisions == 0 {
            return refuse("no seat ever has a choice of moves");
        }
        let levels = levels.into_iter().map(thinned).collect();
        let features = Self::with_levels(&**start, levels)?.expect("each value has its levels");
        let (inputs, actions) = (features.input_count(), features.encoder.action_count());
        if inputs.max(actions) > MAX_SIZE {
            return refuse(&format!(
                "it needs {inputs} inputs and {actions} actions, and the most is {MAX_SIZE} of each; give it a smaller view or board"
            ));
        }
        Ok(features)
    }

    fn value_count(&self) -> usize {
        self.encoder.observation_size() * if self.is_bytes { VALUES_A_BYTE } else { 1 }
    }

    pub fn input_count(&self) -> usize {
        self.starts[self.levels.len()] as usize + self.seats
    }

    /// Fills the room's sight for the seat to move, which has these moves.
    pub fn look(&self, game: &dyn State, seat: usize, moves: &[Move], room: &mut Room) {
        self.observe(game, seat, moves, room);
        let inputs = &mut room.sight.inputs;
        for place in 0..inputs.len() {
            let (index, value) = inputs[place];
            let levels = &self.levels[index as usize];
            if let Some((_, higher)) = levels.split_first() {
                let level = higher.partition_point(|&level| level <= value);
                inputs.push((self.starts[index as usize] + level as u32, 1.0));
                inputs[place].1 = value.clamp(-1.0, 1.0);
            }
        }
        inputs.push((self.starts[self.levels.len()] + seat as u32, 1.0));
    }

    /// Fills the room's sight with the actions, and with the observation's own values.
    fn observe(&self, game: &dyn State, seat: usize, moves: &[Move], room: &mut Room) {
        if game.has_long_views() {
            room.view = game.long_view(seat, true);
        } else {
            room.view.resize(game.info().view_size, 0);
            game.write_view(&mut room.view);
        }
        // Each move is written whole, and the next one overwrites its padding.
        room.packed.resize(moves.len(), 0);
        let (packed, size): (&mut [u8], _) =
            (bytemuck::cast_slice_mut(&mut room.packed), game.move_size());
        for (index, legal) in moves.iter().enumerate() {
            packed[index * size..][..size_of::<Move>()].copy_from_slice(bytemuck::bytes_of(legal));
        }
        let turn = Turn {
            seat,
            view: &room.view,
            moves: &packed[..moves.len() * size],
            actions: &[],
        };
        self.encoder.list_actions(&turn, &mut room.sight.actions);

        let inputs = &mut room.sight.inputs;
        if self.is_bytes {
            inputs.clear();
            let firsts = (0..).step_by(VALUES_A_BYTE);
            for (first, &byte) in firsts.zip(&room.view).filter(|&(_, &byte)| byte != 0) {
                let bits = (0..8).filter(|bit| byte >> bit & 1 == 1);
                inputs.extend(bits.map(|bit| (first + bit, 1.0)));
                // The bits say all that there is to say of a 1 or a 2.
                inputs.extend((byte > 2).then_some((first + 8, f32::from(byte) / 255.0)));
            }
            return;
        }
        room.row.resize(self.encoder.observation_size(), 0.0);
        self.encoder.observe(&turn, &mut room.row);
        inputs.resize(room.row.len(), (0, 0.0));
        let mut count = 0;
        for (index, &value) in (0..).zip(&room.row) {
            inputs[count] = (index, value);
            count += usize::from(value != 0.0);
        }
        inputs.truncate(count);
    }
}

/// The levels of a value that was seen to be these. One that is only ever 0 or 1 needs none.
fn thinned(mut seen: Vec<f32>) -> Vec<f32> {
    seen.sort_by(f32::total_cmp);
    seen.dedup();
    if seen == [1.0] {
        return Vec::new();
    }
    let count = seen.len().min(MAX_LEVELS);
    (0..count)
        .map(|level| seen[level * seen.len() / count])
        .collect()
}
