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

#[derive(Clone, Copy)]
enum Purpose {
    Dice = 0,
    Opening = 1,
    Players = 2,
    Schedule = 3,
}

/// The source of a run's streams.
#[derive(Clone)]
pub struct Deals(ChaCha8Rng);

impl Deals {
    pub fn new(seed: &str) -> Self {
        let key = blake3::derive_key("arena run seed 1", seed.as_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    #[inline]
    fn stream(&self, deal: u64, purpose: Purpose, seat: usize) -> ChaCha8Rng {
        let mut stream = self.0.clone();
        stream.set_stream(deal << 16 | (purpose as u64) << 8 | seat as u64);
        stream
    }

    /// A seat's dice, which are the same whoever sits there.
    pub fn dice(&self, deal: u64, seat: usize) -> Dice {
        Dice::new(self.stream(deal, Purpose::Dice, seat))
    }

    /// Like [`dice`](Self::dice), but reuses an allocation.
    #[inline]
    pub fn reset_dice(&self, dice: &mut Dice, deal: u64, seat: usize) {
        *dice.stream = self.stream(deal, Purpose::Dice, seat);
        dice.left = 0;
    }

    /// What picks the moves of a deal's random opening.
    pub fn opening(&self, deal: u64) -> impl Random + use<> {
        Words(self.stream(deal, Purpose::Opening, 0))
    }

    /// What picks the tables of more than two seats.
    pub fn schedule(&self) -> impl Random + use<> {
        Words(self.stream(0, Purpose::Schedule, 0))
    }

    /// The seed of each seat's player, in order. They differ between mirror games, so that two
    /// copies of a random bot do not play one game twice.
    #[inline]
    pub fn player_seeds(&self, deal: u64, rotation: usize) -> impl FnMut() -> [u8; 32] + use<> {
        let mut stream = self.stream(deal, Purpose::Players, rotation);
        move || {
            let mut seed = [0; 32];
            stream.fill_bytes(&mut seed);
            seed
        }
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

/// A stream that is drawn on a few bits at a time. The large generator is boxed, so that the dice
/// of thousands of live games stay in the cache.
pub struct Dice {
    pool: u64,
    left: u32,
    stream: Box<ChaCha8Rng>,
}

impl Dice {
    fn new(stream: ChaCha8Rng) -> Self {
        Self {
            pool: 0,
            left: 0,
            stream: Box::new(stream),
        }
    }

    #[cold]
    fn refill(&mut self) {
        self.pool = self.stream.next_u64();
        self.left = u64::BITS;
    }
}

impl Random for Dice {
    #[inline]
    fn bits(&mut self, count: u32) -> u32 {
        if self.left < count {
            self.refill();
        }
        let bits = self.pool & ((1 << count) - 1);
        self.pool >>= count;
        self.left -= count;
        bits as u32
    }
}
