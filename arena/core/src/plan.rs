//! Which games a run holds, in order: who sits where, on which deal, under which id.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A stretch of one pairing's games. Game `n` of a table of `k` seats is deal `n / k`, with the
/// bots rotated by `n % k` seats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// Indices into the run's bots, as they sit in rotation 0.
    pub bots: Vec<usize>,
    /// The id of the first of `games`.
    pub first_id: u64,
    pub games: Range<u64>,
}

impl Block {
    pub fn len(&self) -> u64 {
        self.games.end - self.games.start
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The same block, narrowed to some of its games.
    pub fn part(&self, games: Range<u64>) -> Self {
        Self {
            bots: self.bots.clone(),
            first_id: self.first_id + (games.start - self.games.start),
            games,
        }
    }

    /// The deals that its games are played on.
    pub fn deals(&self) -> Range<u64> {
        let seats = self.bots.len() as u64;
        self.games.start / seats..self.games.end.div_ceil(seats)
    }

    /// Its games on some of its deals.
    pub fn games_on(&self, deals: Range<u64>) -> Range<u64> {
        let within =
            |deal: u64| (deal * self.bots.len() as u64).clamp(self.games.start, self.games.end);
        within(deals.start)..within(deals.end)
    }

    /// The bot in each seat.
    pub fn seating(&self, rotation: usize) -> impl Iterator<Item = usize> {
        let (last, first) = self.bots.split_at(rotation);
        first.iter().chain(last).copied()
    }

    /// Sets `scheduled` to one of its games.
    pub fn place(&self, game: u64, scheduled: &mut ScheduledGame) {
        let seats = self.bots.len() as u64;
        scheduled.id = self.first_id + (game - self.games.start);
        (scheduled.deal, scheduled.rotation) = (game / seats, (game % seats) as usize);
        scheduled.bots.clear();
        scheduled.bots.extend(self.seating(scheduled.rotation));
    }
}

/// One game's place in its run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScheduledGame {
    pub id: u64,
    pub deal: u64,
    pub rotation: usize,
    /// By seat, indices into the run's bots.
    pub bots: Vec<usize>,
}

/// Cuts tables in two: their first `count` games, and the rest.
pub fn split_blocks(blocks: &[Block], mut count: u64) -> (Vec<Block>, Vec<Block>) {
    let (mut first, mut rest) = (Vec::new(), Vec::new());
    for block in blocks {
        let cut = block.games.start + count.min(block.len());
        count = count.saturating_sub(block.len());
        first.push(block.part(block.games.start..cut));
        rest.push(block.part(cut..block.games.end));
    }
    first.retain(|block| !block.is_empty());
    rest.retain(|block| !block.is_empty());
    (first, rest)
}

/// One of several equal parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// A merge keeps a file open for each, and a process may usually have 1,024.
    pub const MOST: u64 = 1000;

    /// This shard's part of the run's table number `number`: a stretch of whole deals. Shards take
    /// turns at the first stretch, so that deals left over do not always fall to the same ones.
    pub fn part_of(self, block: &Block, number: usize) -> Block {
        let (deals, turn) = (
            block.deals().end,
            (self.index - 1 + number as u64) % self.count,
        );
        let edge = |turn: u64| (deals * turn).div_ceil(self.count);
        block.part(block.games_on(edge(turn)..edge(turn + 1)))
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match numbers {
            Some((Ok(index @ 1..), Ok(count @ ..=Self::MOST))) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "write I/N, with I from 1 to N, and N at most {}",
                Self::MOST
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
