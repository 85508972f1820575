//! The network of one game: what it says of a decision, and how it should change to say better.
//!
//! Its first outputs are each seat's share of the win, from the mover on, and the rest are the
//! actions. A move's weight is the sum of its actions' outputs. Both heads go through a softmax.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use game_api::position::{Move, State};
use games::{Random, Rng};
use network::{Activity, Network, Shape, widest};

use crate::features::{Features, Mirror};
use crate::sight::Sight;

const FIRST: usize = 256;
const SECOND: usize = 64;
const LINE: usize = 16;

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CacheLine([f32; LINE]);

/// A number for each weight, aligned for the widest vectors and padded with zeros.
#[derive(Clone)]
pub struct Weights(Vec<CacheLine>);

impl Weights {
    pub fn zeroed(count: usize) -> Self {
        Self(vec![CacheLine::zeroed(); count.div_ceil(LINE)])
    }
}

impl Deref for Weights {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Weights {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A decision, and what the network should have said of it.
pub struct Lesson {
    pub seat: usize,
    pub levels: Box<[u8]>,
    /// Each move's index, beside each action that it takes.
    pub actions: Box<[(u32, u32)]>,
    /// Each seat's share of the win from the mover on, and then each move's share of the search.
    pub targets: Box<[f32]>,
}

impl Lesson {
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.levels)
            + size_of_val(&*self.actions)
            + size_of_val(&*self.targets)
    }
}

/// Memory that is used again for every decision of one network.
#[derive(Default)]
pub struct Room {
    /// Of the decision that was last looked at.
    pub sight: Sight,
    pub levels: Vec<u8>,
    /// What the network last said, as a lesson's targets are laid out.
    pub said: Vec<f32>,
    /// By seat, an earlier decision. The positions of one search are alike, so it is cheaper to tell
    /// the network what has changed since.
    bases: Vec<Base>,
    zeros: Vec<u8>,
    bits: Vec<f32>,
    changes: Vec<(u32, f32)>,
}

struct Base {
    is_set: bool,
    levels: Vec<u8>,
    activity: Activity<FIRST, SECOND>,
}

impl Room {
    /// Must come first, and again whenever the weights have changed.
    pub fn reset(&mut self, model: &Model) {
        let len = model.features.row_len();
        self.levels.resize(len, 0);
        self.zeros.resize(len, 0);
        self.bases.resize_with(model.features.seats, || Base {
            is_set: false,
            levels: Vec::new(),
            activity: model.shape.network(&model.weights).at_rest(),
        });
        self.bases.iter_mut().for_each(|base| base.is_set = false);
    }
}

#[derive(Clone)]
pub struct Model {
    pub features: Features,
    pub weights: Weights,
    shape: Shape<FIRST, SECOND>,
}

impl Model {
    fn shape_of(features: &Features) -> Shape<FIRST, SECOND> {
        Shape {
            inputs: features.input_count(),
            outputs: Self::first_share(features, features.seats - 1)
                + features.seats
                + features.observer.encoder.action_count(),
        }
    }

    /// The output of the mover's own share. A game's own encoding is from the mover's side. Any other
    /// need not be, and then one board means the opposite to another mover, so each has its outputs.
    #[inline(always)]
    fn first_share(features: &Features, mover: usize) -> usize {
        usize::from(features.observer.encoder.version() == 0) * mover * features.seats
    }

    #[inline(always)]
    fn first_action(&self) -> usize {
        self.shape.outputs - self.features.observer.encoder.action_count()
    }

    pub fn random(features: Features, rng: &mut Rng) -> Self {
        let shape = Self::shape_of(&features);
        let mut weights = Weights::zeroed(shape.weight_count());
        shape.randomise(&mut weights, [0.15, 0.12, 0.02], || rng.unit() as f32);
        // Few units then fire, and the others cost the next layer nothing.
        weights[shape.inputs * FIRST..][..FIRST].fill(-0.5);
        Self {
            features,
            weights,
            shape,
        }
    }

    /// `None` if these are not as many weights as the features need.
    pub fn with_weights(features: Features, stored: &[f32]) -> Option<Self> {
        let shape = Self::shape_of(&features);
        (stored.len() == shape.weight_count()).then(|| {
            let mut weights = Weights::zeroed(stored.len());
            weights[..stored.len()].copy_from_slice(stored);
            Self {
                features,
                weights,
                shape,
            }
        })
    }

    /// The first layer's rows, with its biases after them, begin the weights.
    pub fn first_layer_len(&self) -> usize {
        (self.shape.inputs + 1) * FIRST
    }

    /// Without the padding.
    pub fn stored_weights(&self) -> &[f32] {
        &self.weights[..self.shape.weight_count()]
    }

    /// Fills the room's sight and levels for the seat to move, which has these moves.
    #[inline(always)]
    pub fn look(&self, game: &dyn State, seat: usize, moves: &[Move], room: &mut Room) {
        (self.features.observer).look(game, seat, moves, &mut room.sight);
        (self.features).write_levels(&room.sight, seat, &mut room.bits, &mut room.levels);
    }

    /// Looks at a decision, and leaves the network's opinion in the room.
    pub fn evaluate(&self, game: &dyn State, seat: usize, moves: &[Move], room: &mut Room) {
        room.said.resize(self.features.seats + moves.len(), 0.0);
        widest(
            #[inline(always)]
            || {
                self.look(game, seat, moves, room);
                let (network, base) = (self.shape.network(&self.weights), &mut room.bases[seat]);
                let (from, mut activity) = match base.is_set {
                    true => (&base.levels, base.activity.clone()),
                    false => (&room.zeros, network.at_rest()),
                };
                let rows = [&from[..], &room.levels];
                let changes = (self.features).changes(rows, |place| place, &mut room.changes);
                network.feed(&mut activity, inputs(changes));
                let actions = room.sight.actions.iter().copied();
                self.read(&network, &activity, seat, actions, &mut room.said);
                if !base.is_set {
                    base.levels.clone_from(&room.levels);
                    (base.is_set, base.activity) = (true, activity);
                }
            },
        );
    }

    /// Adds to `gradient` the slope of both heads' cross-entropy, for the lesson's mirror image.
    pub fn study(&self, lesson: &Lesson, mirror: &Mirror, room: &mut Room, gradient: &mut Weights) {
        room.said.resize(lesson.targets.len(), 0.0);
        widest(
            #[inline(always)]
            || {
                let (network, seats) = (self.shape.network(&self.weights), self.features.seats);
                let (rows, image) = ([&room.zeros[..], &lesson.levels], &mirror.places);
                let set =
                    (self.features).changes(rows, |place| image[place] as usize, &mut room.changes);
                let mut activity = network.at_rest();
                network.feed(&mut activity, inputs(set));
                let actions = (lesson.actions.iter())
                    .map(|&(legal, action)| (legal, mirror.actions[action as usize]));
                self.read(
                    &network,
                    &activity,
                    lesson.seat,
                    actions.clone(),
                    &mut room.said,
                );

                let error = |index: usize| room.said[index] - lesson.targets[index];
                let first = Self::first_share(&self.features, lesson.seat);
                let of_seats = (0..seats).map(|seat| (first + seat, error(seat)));
                let of_actions = actions.map(|(legal, action)| {
                    (
                        self.first_action() + action as usize,
                        error(seats + legal as usize),
                    )
                });
                let errors = of_seats.chain(of_actions);
                network.backward(&activity, inputs(set), errors, gradient);
            },
        );
    }

    #[inline(always)]
    fn read(
        &self,
        network: &Network<FIRST, SECOND>,
        activity: &Activity<FIRST, SECOND>,
        mover: usize,
        actions: impl Iterator<Item = (u32, u32)>,
        said: &mut [f32],
    ) {
        let (shares, moves) = said.split_at_mut(self.features.seats);
        for (seat, share) in shares.iter_mut().enumerate() {
            *share = network.output(activity, Self::first_share(&self.features, mover) + seat);
        }
        moves.fill(0.0);
        for (legal, action) in actions {
            moves[legal as usize] +=
                network.output(activity, self.first_action() + action as usize);
        }
        softmax(shares);
        softmax(moves);
    }
}

#[inline(always)]
fn inputs(list: &[(u32, f32)]) -> impl Iterator<Item = (usize, f32)> + Clone {
    list.iter().map(|&(index, value)| (index as usize, value))
}

/// It is free of `exp`, which is slower, and whose last bit differs between systems.
#[inline(always)]
fn softmax(values: &mut [f32]) {
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let highest = values.iter().copied().fold(f32::MIN, higher);
    let mut total = 0.0;
    for value in values.iter_mut() {
        *value = 1.0 + higher(*value - highest, -20.0) / 256.0;
        for _ in 0..8 {
            *value *= *value;
        }
        total += *value;
    }
    let scale = 1.0 / total;
    values.iter_mut().for_each(|value| *value *= scale);
}

#[cfg(test)]
mod tests {
    use arena_game_loader::AnyGame;
    use games::Options;

    use super::*;
    use crate::sight::Observer;
    use crate::survey::survey;
    use crate::table::Table;

    #[test]
    fn being_told_only_the_changes_gives_the_same_opinion() {
        for name in ["kalah", "othello", "dominoes"] {
            let start = AnyGame::builtin(name).unwrap().start(&Options::default());
            let (start, mut rng) = (start.unwrap(), Rng::from_number(1));
            let (features, _) = survey(&start, Observer::new(&*start).unwrap()).unwrap();
            let (model, mut table) = (Model::random(features, &mut rng), Table::new(&start));
            let (mut kept, mut fresh) = (Room::default(), Room::default());
            kept.reset(&model);
            while let Some((seat, moves)) = table.next_decision(&mut rng) {
                fresh.reset(&model);
                model.evaluate(&*table.game, seat, &moves, &mut kept);
                model.evaluate(&*table.game, seat, &moves, &mut fresh);
                let mut pairs = kept.said.iter().zip(&fresh.said);
                assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-4), "{name}");
                table.play(moves[rng.below(moves.len())]);
            }
        }
    }
}
