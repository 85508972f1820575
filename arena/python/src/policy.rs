//! An opponent that is a function of the caller's, from arrays to actions.

use arena_encoding::{Encoder, MAX_ACTIONS, Step, Turn};
use game_api::position::Playable;
use games::Random;

use crate::episode::{Episode, Stream};
use crate::{Error, Result};

/// The decisions of one policy in one seat, with a row for each.
#[derive(Debug)]
pub struct Batch {
    /// The policy's place among the opponents.
    pub opponent: usize,
    /// Its seat.
    pub seat: usize,
    /// A number for each row's game.
    pub game_ids: Vec<i64>,
    /// A number from 0 up to 1 for each row, from its game's seed.
    pub random: Vec<f64>,
    /// The rows of observations.
    pub observations: Vec<f32>,
    /// The rows of legal actions.
    pub masks: Vec<i8>,
}

/// Whoever calls for a step.
pub trait Caller {
    /// Asked between the batches of a step, which stops if it gives true.
    fn is_interrupted(&mut self) -> bool;

    /// An action for each row.
    fn choose(&mut self, batch: &Batch) -> Result<Vec<i64>>;
}

/// A policy's turn in one game, which may take several actions.
struct Unfinished<'a, G: Playable> {
    place: usize,
    game_id: i64,
    episode: &'a Episode<G>,
    view: Vec<u8>,
    actions: Vec<u32>,
}

impl<G: Playable> Unfinished<'_, G> {
    fn turn(&self, seat: usize) -> Turn<'_> {
        Turn {
            seat,
            view: &self.view,
            actions: &self.actions,
            ..self.episode.turn()
        }
    }

    fn random(&self) -> f64 {
        let count = self.episode.progress.choices.len() * MAX_ACTIONS + self.actions.len();
        f64::from(self.episode.stream(Stream::Policy(count)).bits(32)) / 2f64.powi(32)
    }
}

/// The index of a policy's move in each of these games, in all of which it has this seat.
pub fn choose<G: Playable>(
    (opponent, name): (usize, &str),
    seat: usize,
    episodes: &[Episode<G>],
    indices: &[usize],
    encoder: &Encoder,
    caller: &mut dyn Caller,
) -> Result<Vec<usize>> {
    let begin = |(place, &index): (usize, &usize)| {
        let episode = &episodes[index];
        let view = encoder.view(&episode.game, seat);
        Unfinished {
            place,
            game_id: (episode.progress.number as usize * episodes.len() + index) as i64,
            episode,
            view: view.expect("the seat to move has a view"),
            actions: Vec::new(),
        }
    };
    let mut turns: Vec<_> = indices.iter().enumerate().map(begin).collect();
    let mut chosen = vec![0; turns.len()];
    let (size, count) = (encoder.observation_size(), encoder.action_count());
    while !turns.is_empty() {
        let mut batch = Batch {
            opponent,
            seat,
            game_ids: turns.iter().map(|each| each.game_id).collect(),
            random: turns.iter().map(Unfinished::random).collect(),
            observations: vec![0.0; turns.len() * size],
            masks: vec![0; turns.len() * count],
        };
        for (row, each) in turns.iter().enumerate() {
            let turn = each.turn(seat);
            encoder.observe(&turn, &mut batch.observations[row * size..][..size]);
            encoder.mask(&turn, &mut batch.masks[row * count..][..count]);
        }
        let actions = caller.choose(&batch)?;
        assert_eq!(actions.len(), turns.len());
        for (mut each, action) in std::mem::take(&mut turns).into_iter().zip(actions) {
            let fault = |error| Error::Bot(format!("{name} made a fault (illegal_move): {error}"));
            match encoder.act(&each.turn(seat), action).map_err(fault)? {
                Step::Move(index) => chosen[each.place] = index,
                Step::More => {
                    each.actions.push(action as u32);
                    turns.push(each);
                }
            }
        }
    }
    Ok(chosen)
}
