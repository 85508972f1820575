//! Where each position lies in a table.
//!
//! A side is its [`Stage`], its tokens on the shared row, and its tokens on the entry tiles 0 to 3;
//! how many wait follows from those. Two stages make a layer. Within a layer, each way to fill the
//! shared row has a block: a row for each of the mover's entries, a column for each of the opponent's.

use games::Game;
use games::ur::Ur;

/// Every set of entry tiles, fewest first, so that those that a side has the tokens for lead.
pub const ENTRIES: [u8; 16] = [0, 1, 2, 4, 8, 3, 5, 6, 9, 10, 12, 7, 11, 13, 14, 15];

/// The place of each set in [`ENTRIES`].
pub const ENTRY_RANKS: [u8; 16] = {
    let (mut ranks, mut rank) = ([0; 16], 0);
    while rank < 16 {
        ranks[ENTRIES[rank] as usize] = rank as u8;
        rank += 1;
    }
    ranks
};

/// The ways to fill the shared row: each of 8 tiles is empty, the mover's or the opponent's.
pub const FILLINGS: usize = 3usize.pow(8);

/// A number below [`FILLINGS`] for two sets of shared tiles. Bit 0 of a set is tile 4.
#[inline]
pub fn filling([mine, theirs]: [u8; 2]) -> usize {
    const IN_BASE_3: [u16; 256] = {
        let (mut numbers, mut bits) = ([0; 256], 1);
        while bits < 256 {
            numbers[bits] = 3 * numbers[bits / 2] + bits as u16 % 2;
            bits += 1;
        }
        numbers
    };
    usize::from(IN_BASE_3[usize::from(mine)] + 2 * IN_BASE_3[usize::from(theirs)])
}

/// Both sides' shared tiles, in every way, in falling order.
pub fn fillings() -> impl Iterator<Item = [u8; 2]> {
    (0..=u8::MAX).rev().flat_map(|mine| {
        let next = move |theirs: &u8| Some(theirs.checked_sub(1)? & !mine);
        std::iter::successors(Some(!mine), next).map(move |theirs| [mine, theirs])
    })
}

/// The part of a side that no capture can undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    /// The tokens that wait or stand on tiles 0 to 11.
    pub exposed: u8,
    /// Bit 0 is set for a token on tile 12, and bit 1 for one on tile 13.
    pub safe: u8,
}

impl Stage {
    const COUNT: usize = 32;

    /// Every stage of a side that has not won.
    pub fn all(pieces: usize) -> impl Iterator<Item = Self> + Clone {
        let stages = (0..8).flat_map(|exposed| (0..4).map(move |safe| Self { exposed, safe }));
        stages.filter(move |stage| (1..=pieces).contains(&stage.tokens()))
    }

    /// The tokens that are not home.
    pub fn tokens(self) -> usize {
        usize::from(self.exposed) + self.safe.count_ones() as usize
    }

    /// How many of [`ENTRIES`] the side can hold beside these shared tiles; 0 if they are too many.
    #[inline]
    pub fn entries(self, shared: u8) -> usize {
        let spare = u32::from(self.exposed).checked_sub(shared.count_ones());
        spare.map_or(0, |spare| [1, 5, 11, 15, 16][spare.min(4) as usize])
    }

    fn index(self) -> usize {
        usize::from(self.exposed * 4 + self.safe)
    }
}

/// The index of every unfinished position, for one number of pieces.
#[derive(Debug)]
pub struct Layout {
    pieces: usize,
    /// By both stages, where the layer starts.
    layers: Vec<[u32; Stage::COUNT]>,
    /// By both numbers of exposed tokens and then by filling, where the block starts in its layer.
    /// One more entry holds the layer's size.
    blocks: Vec<Vec<u32>>,
    positions: usize,
}

impl Layout {
    pub fn new(pieces: usize) -> Self {
        let stages = (0..=pieces as u8).map(|exposed| Stage { exposed, safe: 0 });
        let blocks = pairs(stages).map(block_starts).collect();
        let mut layout = Self {
            pieces,
            layers: vec![[0; Stage::COUNT]; Stage::COUNT],
            blocks,
            positions: 0,
        };
        for layer @ [mine, theirs] in pairs(Stage::all(pieces)) {
            layout.layers[mine.index()][theirs.index()] = layout.positions as u32;
            layout.positions += layout.layer_size(layer);
        }
        layout
    }

    pub fn pieces(&self) -> usize {
        self.pieces
    }

    pub fn positions(&self) -> usize {
        self.positions
    }

    pub fn layer_start(&self, [mine, theirs]: [Stage; 2]) -> usize {
        self.layers[mine.index()][theirs.index()] as usize
    }

    pub fn layer_size(&self, layer: [Stage; 2]) -> usize {
        self.block_start(layer, FILLINGS)
    }

    /// Counted from the start of the layer.
    #[inline]
    pub fn block_start(&self, [mine, theirs]: [Stage; 2], filling: usize) -> usize {
        let exposed = usize::from(mine.exposed) * (self.pieces + 1) + usize::from(theirs.exposed);
        self.blocks[exposed][filling] as usize
    }

    /// The index of an unfinished game's position, seen by its mover before the roll.
    #[inline]
    pub fn index(&self, game: &Ur) -> usize {
        let seats = [game.mover(), game.mover() ^ 1];
        let layer = seats.map(|seat| {
            let safe = (game.tiles(seat) >> 12) as u8;
            let gone = game.points(seat) as u8 + safe.count_ones() as u8;
            let exposed = game.pieces() as u8 - gone;
            Stage { exposed, safe }
        });
        let shared = seats.map(|seat| (game.tiles(seat) >> 4) as u8);
        let entries = seats.map(|seat| usize::from(game.tiles(seat) & 15));
        let [row, column] = entries.map(|entry| usize::from(ENTRY_RANKS[entry]));
        let block = self.layer_start(layer) + self.block_start(layer, filling(shared));
        block + row * layer[1].entries(shared[1]) + column
    }
}

/// Every ordered pair of stages.
pub fn pairs(stages: impl Iterator<Item = Stage> + Clone) -> impl Iterator<Item = [Stage; 2]> {
    let seconds = stages.clone();
    stages.flat_map(move |first| seconds.clone().map(move |second| [first, second]))
}

fn block_starts([mine, theirs]: [Stage; 2]) -> Vec<u32> {
    let (mut starts, mut next) = (vec![0; FILLINGS + 1], 0);
    for shared in fillings() {
        starts[filling(shared)] = next;
        next += (mine.entries(shared[0]) * theirs.entries(shared[1])) as u32;
    }
    starts[FILLINGS] = next;
    starts
}

#[cfg(test)]
mod tests {
    use super::Layout;

    #[test]
    fn a_table_has_one_place_for_each_unfinished_position() {
        let counts = [1, 2, 3, 4, 7].map(|pieces| Layout::new(pieces).positions());
        assert_eq!(counts, [217, 12_869, 263_121, 2_602_822, 137_870_097]);
    }
}
