//! Game lengths, in turns.

use std::ops::AddAssign;

/// The mean, least and most turns of some games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lengths {
    pub mean: f64,
    pub least: u32,
    pub most: u32,
}

/// The running sums behind [`Lengths`].
#[derive(Clone, Copy, Debug)]
pub struct LengthSums {
    games: u64,
    turns: u64,
    least: u32,
    most: u32,
}

impl LengthSums {
    pub fn of_game(turns: u32) -> Self {
        Self {
            games: 1,
            turns: turns.into(),
            least: turns,
            most: turns,
        }
    }

    pub fn lengths(&self) -> Option<Lengths> {
        (self.games > 0).then(|| Lengths {
            mean: self.turns as f64 / self.games as f64,
            least: self.least,
            most: self.most,
        })
    }
}

impl Default for LengthSums {
    fn default() -> Self {
        Self {
            games: 0,
            turns: 0,
            least: u32::MAX,
            most: 0,
        }
    }
}

impl AddAssign for LengthSums {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.turns += other.turns;
        self.least = self.least.min(other.least);
        self.most = self.most.max(other.most);
    }
}

/// The games that took from `least` to `most` turns, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bin {
    pub least: u32,
    pub most: u32,
    pub games: u64,
}

/// Counts of game lengths in a fixed number of cells, which widen to fit the longest game.
#[derive(Clone, Debug)]
pub struct Histogram {
    cells: Vec<u64>,
    /// A cell is `1 << shift` turns wide.
    shift: u32,
}

impl Histogram {
    const CELLS: usize = 2048;
    const MAX_BINS: usize = 60;

    #[inline]
    pub fn add(&mut self, turns: u32) {
        while (turns >> self.shift) as usize >= Self::CELLS {
            self.widen();
        }
        self.cells[(turns >> self.shift) as usize] += 1;
    }

    #[cold]
    fn widen(&mut self) {
        self.cells = self.cells.chunks(2).map(|two| two[0] + two[1]).collect();
        self.cells.resize(Self::CELLS, 0);
        self.shift += 1;
    }

    /// Bins of equal width, from the shortest game to the longest.
    pub fn bins(&self) -> Vec<Bin> {
        let Some(first) = self.cells.iter().position(|&games| games > 0) else {
            return Vec::new();
        };
        let last = self.cells.iter().rposition(|&games| games > 0);
        let used = &self.cells[first..=last.unwrap_or(first)];
        let width = used.len().div_ceil(Self::MAX_BINS);
        let edge = |bin: usize| ((first + bin * width) as u64) << self.shift;
        let bin = |(index, cells): (usize, &[u64])| Bin {
            least: edge(index) as u32,
            most: u32::try_from(edge(index + 1) - 1).unwrap_or(u32::MAX),
            games: cells.iter().sum(),
        };
        used.chunks(width).enumerate().map(bin).collect()
    }
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            cells: vec![0; Self::CELLS],
            shift: 0,
        }
    }
}
