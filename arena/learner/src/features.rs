//! What the network is told of a decision. It comes from the mover's view alone.
//!
//! A decision is a row of *levels*: one for each value of the observation, then for each action
//! whether it is legal, and then for each seat whether it moves. Every level above 0 has an input.
//! A small network soon learns what four seeds in a pit mean if they have an input of their own, and
//! only slowly from the number 4/48. A count has one more input, for its size.

use network::matching_bits;
use serde::{Deserialize, Serialize};

use crate::sight::{Observer, Sight};
use crate::symmetry::Symmetry;

/// Rows of levels are padded to a multiple of this.
const BLOCK: usize = 64;
/// Without an encoding, each byte of a view gives its number and its eight bits.
const VALUES_A_BYTE: usize = 9;

/// A value's level 0, the step to each next level, and its highest level.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scale(pub f32, pub f32, pub u8);

/// What the survey of a game has settled. It is stored with the weights.
#[derive(Clone, Serialize, Deserialize)]
pub struct Traits {
    pub scales: Vec<Scale>,
    /// Whether the legal actions are inputs.
    pub sees_actions: bool,
    /// Whether one move so often wins that the search looks for it before it asks the network.
    pub is_sudden: bool,
    /// Whether every seat sees all, so that one seat's search can serve the next.
    pub is_open: bool,
}

/// The inputs of one place in a row of levels.
#[derive(Clone, Copy)]
struct Place {
    /// That of level 1. The higher levels follow, and then the size.
    first: u32,
    levels: u32,
    /// What a level adds to the size; 0 if there is only a yes and a no.
    unit: f32,
}

/// A [`Symmetry`], by the places in a row of levels.
pub struct Mirror {
    pub places: Vec<u32>,
    pub actions: Vec<u32>,
}

#[derive(Clone)]
pub struct Features {
    pub observer: Observer,
    pub seats: usize,
    pub traits: Traits,
    /// The scales again, as rows for the vector instructions, with the steps inverted.
    rulers: [Vec<f32>; 3],
    places: Vec<Place>,
    input_count: usize,
}

impl Features {
    /// `None` if the traits are not this game's.
    pub fn new(mut observer: Observer, seats: usize, traits: Traits) -> Option<Self> {
        observer.finds_wins = traits.is_sudden;
        let times = if observer.is_bytes { VALUES_A_BYTE } else { 1 };
        if traits.scales.len() != observer.encoder.observation_size() * times {
            return None;
        }
        let flags = usize::from(traits.sees_actions) * observer.encoder.action_count() + seats;
        let highest = traits.scales.iter().map(|scale| u32::from(scale.2).max(1));
        let mut next = 0;
        let place = |levels: u32| {
            let (first, is_count) = (next, levels > 1);
            next += levels + u32::from(is_count);
            let unit = f32::from(is_count) / levels as f32;
            Place {
                first,
                levels,
                unit,
            }
        };
        let places = highest.chain(std::iter::repeat_n(1, flags)).map(place);
        let places = places.collect();
        let ruler = |part: fn(&Scale) -> f32| traits.scales.iter().map(part).collect();
        Some(Self {
            rulers: [ruler(|s| s.0), ruler(|s| 1.0 / s.1), ruler(|s| s.2.into())],
            places,
            input_count: next as usize,
            observer,
            seats,
            traits,
        })
    }

    pub fn input_count(&self) -> usize {
        self.input_count
    }

    /// The length of a row of levels.
    pub fn row_len(&self) -> usize {
        self.places.len().next_multiple_of(BLOCK)
    }

    /// `None` if it would mix up values of different scales.
    pub fn mirror(&self, symmetry: &Symmetry) -> Option<Mirror> {
        let scales = &self.traits.scales;
        let mut places: Vec<u32> = (0..self.places.len() as u32).collect();
        for (place, image) in places[..scales.len()].iter_mut().enumerate() {
            *image = symmetry.value(place) as u32;
            (scales[place] == scales[*image as usize]).then_some(())?;
        }
        if self.traits.sees_actions {
            for (image, action) in places[scales.len()..].iter_mut().zip(&symmetry.actions) {
                *image = scales.len() as u32 + action;
            }
        }
        let actions = symmetry.actions.clone();
        Some(Mirror { places, actions })
    }

    /// `bits` is room to work in.
    #[inline(always)]
    pub fn write_levels(&self, sight: &Sight, seat: usize, bits: &mut Vec<f32>, row: &mut [u8]) {
        /// Adding this leaves the nearest whole number in the low bits. Unlike `as`, it vectorises.
        const ROUNDER: f32 = (1 << 23) as f32;
        let values = values_of(&self.observer, sight, bits);
        let (levels, flags) = row.split_at_mut(values.len());
        let [lowest, per_step, highest] = &self.rulers;
        let rulers = lowest.iter().zip(per_step).zip(highest);
        for ((level, value), ((lowest, per_step), &highest)) in
            levels.iter_mut().zip(values).zip(rulers)
        {
            let steps = (value - lowest) * per_step;
            let steps = if steps > 0.0 { steps } else { 0.0 };
            let steps = if steps < highest { steps } else { highest };
            *level = (steps + ROUNDER).to_bits() as u8;
        }
        flags.fill(0);
        if self.traits.sees_actions {
            for &(_, action) in &sight.actions {
                flags[action as usize] = 1;
            }
        }
        row[self.places.len() - self.seats + seat] = 1;
    }

    /// How the inputs change from one row of levels to another, with each place moved by `image`.
    #[inline(always)]
    pub fn changes<'a>(
        &self,
        [from, to]: [&[u8]; 2],
        image: impl Fn(usize) -> usize,
        room: &'a mut Vec<(u32, f32)>,
    ) -> &'a [(u32, f32)] {
        room.resize(3 * self.places.len(), (0, 0.0));
        let (room, mut count) = (&mut room[..], 0);
        let blocks = (from.as_chunks::<BLOCK>().0.iter()).zip(to.as_chunks::<BLOCK>().0);
        for (block, (from, to)) in blocks.enumerate() {
            let mut changed = matching_bits(|index| from[index] != to[index]);
            while changed != 0 {
                let index = changed.trailing_zeros() as usize % BLOCK;
                changed &= changed - 1;
                let (old, new) = (u32::from(from[index]), u32::from(to[index]));
                let place = self.places[image(BLOCK * block + index)];
                // Each is written, and kept only if it counts, as a branch would be guessed badly.
                room[count] = ((place.first + old).wrapping_sub(1), -1.0);
                count += usize::from(old != 0);
                room[count] = ((place.first + new).wrapping_sub(1), 1.0);
                count += usize::from(new != 0);
                let growth = (new as i32 - old as i32) as f32 * place.unit;
                room[count] = (place.first + place.levels, growth);
                count += usize::from(place.levels > 1);
            }
        }
        &room[..count]
    }
}

/// The observation, and after one that is only bytes, a copy for each of their bits.
#[inline(always)]
pub fn values_of<'a>(observer: &Observer, sight: &'a Sight, room: &'a mut Vec<f32>) -> &'a [f32] {
    if !observer.is_bytes {
        return &sight.observation;
    }
    room.clone_from(&sight.observation);
    for bit in 0..u8::BITS {
        room.extend((sight.view.iter()).map(|byte| f32::from(byte >> bit & 1)));
    }
    room
}
