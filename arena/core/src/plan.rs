//! Which games a run holds, in order: who sits where, on which deal, under which id.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Consecutive games of one pairing or table.
///
/// With `k` seats, game `n` is played on deal `first_deal + n / k`, with the bots rotated by `n % k` seats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// Indices into the run's bots, as they sit in game 0.
    pub bots: Vec<usize>,
    /// The id of the first of `games`.
    pub first_id: u64,
    pub games: Range<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_deal: u64,
    /// Whether the bots change their order round the table from deal to deal, so that each follows
    /// every other equally often.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reorders: bool,
    /// Whether a gauntlet asked for this table. It is set only with more than two seats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gauntlet: bool,
    /// Empty, or for each of `bots` the options that it takes in these games, on top of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<BTreeMap<String, String>>,
}

/// For fields that a stored run leaves out while they have their default value.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
            first_id: self.first_id + (games.start - self.games.start),
            games,
            ..self.clone()
        }
    }

    /// The deals that its games are played on, counted from `first_deal`.
    pub fn deals(&self) -> Range<u64> {
        let seats = self.bots.len() as u64;
        self.games.start / seats..self.games.end.div_ceil(seats)
    }

    /// Its games on some of its [`deals`](Self::deals).
    pub fn games_on(&self, deals: Range<u64>) -> Range<u64> {
        let within =
            |deal: u64| (deal * self.bots.len() as u64).clamp(self.games.start, self.games.end);
        within(deals.start)..within(deals.end)
    }

    /// After how many games the seatings repeat.
    pub fn period(&self) -> u64 {
        let others = self.bots.len() as u64 - 1;
        let orders = if self.reorders && others > 1 {
            others * (1 + others % 2)
        } else {
            1
        };
        orders * (others + 1)
    }

    /// For each seat in a game, the index of its bot in `bots`.
    pub fn seating(&self, game: u64) -> impl Iterator<Item = usize> + use<> {
        let (seats, reorders) = (self.bots.len(), self.reorders);
        let within_period = (game % self.period()) as usize;
        let (order, rotation) = (within_period / seats, within_period % seats);
        let places = (rotation..seats).chain(0..rotation);
        places.map(move |place| {
            if reorders {
                reordered(place, order, seats)
            } else {
                place
            }
        })
    }

    /// Sets `scheduled` to one of its games.
    pub fn place(&self, game: u64, scheduled: &mut ScheduledGame) {
        let seats = self.bots.len() as u64;
        scheduled.id = self.first_id + (game - self.games.start);
        scheduled.deal = self.first_deal + game / seats;
        scheduled.rotation = (game % seats) as usize;
        scheduled.bots.clear();
        scheduled
            .bots
            .extend(self.seating(game).map(|index| self.bots[index]));
    }
}

/// The bot at a place round the table, in one of its orders.
///
/// Bot 0 stays, and the others sit as the rows of a Williams square: 0, 1, -1, 2, -2 and so on,
/// shifted by the row. An odd number of them needs each row backwards too.
fn reordered(place: usize, order: usize, seats: usize) -> usize {
    let others = seats - 1;
    let column = match place {
        0 => return 0,
        _ if order < others => place - 1,
        _ => others - place,
    };
    let step = if column % 2 == 1 {
        column.div_ceil(2)
    } else {
        others - column / 2
    };
    1 + (step + order) % others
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

/// Cuts blocks in two: their first `count` games, and the rest.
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
    pub const MAX: u64 = 1000;

    /// This shard's part of the run's block number `number`: a stretch of whole deals. Shards take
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
            Some((Ok(index @ 1..), Ok(count @ ..=Self::MAX))) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "write I/N, with I from 1 to N, and N at most {}",
                Self::MAX
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_period_each_bot_takes_each_seat_and_follows_each_other_equally_often() {
        for seats in 2..=12 {
            let block = Block {
                bots: (0..seats).collect(),
                reorders: true,
                ..Block::default()
            };
            let mut sits = vec![vec![0; seats]; seats];
            let mut follows = sits.clone();
            for game in 0..block.period() {
                let seating: Vec<usize> = block.seating(game).collect();
                for (seat, &bot) in seating.iter().enumerate() {
                    sits[bot][seat] += 1;
                    follows[seating[(seat + 1) % seats]][bot] += 1;
                }
            }
            let (period, count) = (block.period(), seats as u64);
            for (a, b) in (0..seats).flat_map(|a| (0..seats).map(move |b| (a, b))) {
                assert_eq!(sits[a][b], period / count);
                assert_eq!(follows[a][b], if a == b { 0 } else { period / (count - 1) });
            }
        }
    }
}
