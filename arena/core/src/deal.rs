//! All the randomness of a run. A deal is a number, and ChaCha8, keyed by the run's seed, gives a
//! stream for each deal, purpose and seat. Stored runs depend on every detail here.

use games::Random;
use rand::{RngCore, SeedableRng, TryRngCore, rngs::OsRng};
use rand_chacha::ChaCha8Rng;

/// A seed of 128 bits from the system, as `--seed` would take it.
pub fn fresh_seed() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    let drawn = OsRng.try_fill_bytes(&mut bytes);
    drawn.map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(u128::from_le_bytes(bytes).to_string())
}

/// A seed is any short text. A number is the same seed however it is padded.
pub fn parse_seed(text: &str) -> Result<String, String> {
    const MAX_SEED_BYTES: usize = 200;
    let text = text.trim();
    if !(1..=MAX_SEED_BYTES).contains(&text.len()) {
        return Err(format!("a seed has 1 to {MAX_SEED_BYTES} bytes"));
    }
    Ok(text
        .parse::<u128>()
        .map_or(text.to_owned(), |number| number.to_string()))
}

#[derive(Clone, Copy)]
enum Purpose {
    Dice = 0,
    Opening = 1,
    Players = 2,
    Schedule = 3,
    Playouts = 4,
}

/// The source of a run's streams.
#[derive(Clone)]
pub struct Deals([u8; 32]);

impl Deals {
    pub fn new(seed: &str) -> Self {
        Self(blake3::derive_key("arena run seed 1", seed.as_bytes()))
    }

    #[inline(always)]
    fn stream(&self, deal: u64, purpose: Purpose, seat: usize) -> ChaCha8Rng {
        let mut stream = ChaCha8Rng::from_seed(self.0);
        stream.set_stream(deal << 16 | (purpose as u64) << 8 | seat as u64);
        stream
    }

    /// A seat's dice, which are the same whoever sits there. `dice_state` says how far they have got.
    #[inline(always)]
    pub fn dice<'a>(
        &'a self,
        deal: &'a u64,
        seat: usize,
        dice_state: &'a mut DiceState,
    ) -> impl Random {
        Dice {
            deals: self,
            deal,
            seat,
            dice_state,
        }
    }

    /// Moves a state on to the stretch of its stream that begins with its next unused word.
    #[cold]
    #[inline(never)]
    fn fill(&self, dice_state: &mut DiceState, deal: u64, seat: usize) {
        dice_state.first_word = dice_state
            .first_word
            .wrapping_add(dice_state.used / u32::BITS);
        dice_state.used %= u32::BITS;
        let mut stream = self.stream(deal, Purpose::Dice, seat);
        if dice_state.first_word != 0 {
            stream.set_word_pos(dice_state.first_word.into());
        }
        stream.fill_bytes(&mut dice_state.bytes);
    }

    /// What picks the moves of a deal's random opening.
    pub fn opening(&self, deal: u64) -> impl Random + use<> {
        Words(self.stream(deal, Purpose::Opening, 0))
    }

    /// What picks the tables of more than two seats, and a tuner's trials.
    pub fn schedule(&self) -> impl Random + use<> {
        Words(self.stream(0, Purpose::Schedule, 0))
    }

    /// The seed of the random games by which a review values a deal. It is independent of the dice.
    pub fn playout_seed(&self, deal: u64) -> [u8; 32] {
        let mut seed = [0; 32];
        self.stream(deal, Purpose::Playouts, 0)
            .fill_bytes(&mut seed);
        seed
    }

    /// The seed of each seat's player, in order. They differ between mirror games, so that two
    /// copies of a random bot do not play one game twice.
    pub fn player_seeds(&self, deal: u64, rotation: usize, seeds: &mut [[u8; 32]]) {
        (self.stream(deal, Purpose::Players, rotation)).fill_bytes(seeds.as_flattened_mut());
    }
}

/// A stream that spends a whole word on every draw.
struct Words(ChaCha8Rng);

impl Random for Words {
    #[inline]
    fn bits(&mut self, count: u32) -> u32 {
        self.0.next_u32() >> (32 - count)
    }
}

/// A stretch of one seat's dice. It is one cache line, as thousands of games are live at once; a
/// generator is five.
#[repr(C, align(64))]
#[derive(Clone, Copy)]
pub struct DiceState {
    bytes: [u8; DICE_BYTES],
    /// The place of `bytes` in the stream, in words of 32 bits.
    first_word: u32,
    /// The bits of `bytes` that have been drawn.
    used: u32,
}

const DICE_BYTES: usize = 56;

impl DiceState {
    /// The state at the start of a game. It lies just before the stream, and is used up.
    pub const EMPTY: Self = Self {
        bytes: [0; DICE_BYTES],
        first_word: (DICE_BYTES as u32 / 4).wrapping_neg(),
        used: 8 * DICE_BYTES as u32,
    };
}

/// A stream that is drawn on a few bits at a time, lowest first.
struct Dice<'a> {
    deals: &'a Deals,
    /// A reference, so that a roll reads it only to fill the state.
    deal: &'a u64,
    seat: usize,
    dice_state: &'a mut DiceState,
}

impl Random for Dice<'_> {
    #[inline(always)]
    fn bits(&mut self, count: u32) -> u32 {
        loop {
            let used = self.dice_state.used;
            let rest = self.dice_state.bytes.get(used as usize / 8..);
            if let Some(&word) = rest.and_then(<[u8]>::first_chunk) {
                self.dice_state.used = used + count;
                return (u64::from_le_bytes(word) >> (used % 8) & ((1 << count) - 1)) as u32;
            }
            self.deals.fill(self.dice_state, *self.deal, self.seat);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_are_the_bits_of_their_stream_in_order_however_many_are_drawn_at_once() {
        let deals = Deals::new("1");
        let mut bytes = [0; 4096];
        deals.stream(7, Purpose::Dice, 1).fill_bytes(&mut bytes);
        let mut plain = bytes
            .iter()
            .flat_map(|byte| (0..8).map(move |bit| u32::from(byte >> bit & 1)));
        let mut dice_state = DiceState::EMPTY;
        let mut dice = deals.dice(&7, 1, &mut dice_state);
        for count in (1..=32).cycle().take(1500) {
            let expected = (0..count).zip(&mut plain).map(|(place, bit)| bit << place);
            assert_eq!(dice.bits(count), expected.sum::<u32>());
        }
    }
}
