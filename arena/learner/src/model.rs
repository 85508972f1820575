//! The network of one game: what it says of a decision, and how it should change to say better.
//!
//! Its first outputs are each seat's share of the win, from the mover on, and the rest are the
//! actions. A move's weight is the sum of its actions' outputs. Both heads go through a softmax.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use games::{Random, Rng};
use network::{Activity, Network, Shape, widest};

use crate::features::{Features, Sight};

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
    pub sight: Sight,
    /// Each seat's share of the win from the mover on, and then each move's share of the search.
    pub targets: Vec<f32>,
}

impl Lesson {
    pub fn bytes(&self) -> usize {
        let Sight { inputs, actions } = &self.sight;
        size_of::<Self>()
            + size_of_val(&**inputs)
            + size_of_val(&**actions)
            + size_of_val(&*self.targets)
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
            outputs: features.seats + features.encoder.action_count(),
        }
    }

    pub fn random(features: Features, rng: &mut Rng) -> Self {
        let shape = Self::shape_of(&features);
        let mut weights = Weights::zeroed(shape.weight_count());
        shape.randomise(&mut weights, [0.15, 0.12, 0.02], || rng.unit() as f32);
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

    /// Without the padding.
    pub fn stored_weights(&self) -> &[f32] {
        &self.weights[..self.shape.weight_count()]
    }

    /// Overwrites `said` as a lesson's targets are laid out.
    pub fn evaluate(&self, sight: &Sight, said: &mut [f32]) {
        widest(
            #[inline(always)]
            || _ = self.forward(&self.shape.network(&self.weights), sight, said),
        );
    }

    /// Adds to `gradient` the slope of both heads' cross-entropy. `said` is room to work in.
    pub fn study(&self, lesson: &Lesson, said: &mut Vec<f32>, gradient: &mut Weights) {
        said.resize(lesson.targets.len(), 0.0);
        widest(
            #[inline(always)]
            || {
                let (network, seats) = (self.shape.network(&self.weights), self.features.seats);
                let activity = self.forward(&network, &lesson.sight, said);
                let error = |index: usize| said[index] - lesson.targets[index];
                let of_seats = (0..seats).map(|seat| (seat, error(seat)));
                let of_actions = (lesson.sight.actions.iter()).map(|&(legal, action)| {
                    (seats + action as usize, error(seats + legal as usize))
                });
                let errors = of_seats.chain(of_actions);
                network.backward(&activity, inputs(&lesson.sight), errors, gradient);
            },
        );
    }

    #[inline(always)]
    fn forward(
        &self,
        network: &Network<FIRST, SECOND>,
        sight: &Sight,
        said: &mut [f32],
    ) -> Activity<FIRST, SECOND> {
        let mut activity = network.at_rest();
        network.feed(&mut activity, inputs(sight));
        let (shares, moves) = said.split_at_mut(self.features.seats);
        for (seat, share) in shares.iter_mut().enumerate() {
            *share = network.output(&activity, seat);
        }
        moves.fill(0.0);
        for &(legal, action) in &sight.actions {
            moves[legal as usize] += network.output(&activity, shares.len() + action as usize);
        }
        softmax(shares);
        softmax(moves);
        activity
    }
}

#[inline(always)]
fn inputs(sight: &Sight) -> impl Iterator<Item = (usize, f32)> + Clone {
    sight
        .inputs
        .iter()
        .map(|&(index, value)| (index as usize, value))
}

/// It is free of `exp`, which is slower, and whose last bit differs between systems.
#[inline(always)]
fn softmax(values: &mut [f32]) {
    let highest = values.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for value in values.iter_mut() {
        *value = 1.0 + (*value - highest).max(-20.0) / 256.0;
        for _ in 0..8 {
            *value *= *value;
        }
        total += *value;
    }
    values.iter_mut().for_each(|value| *value /= total);
}
