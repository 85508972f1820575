//! One layer in memory, with its moves worked out once for all sweeps.
//!
//! No move changes the opponent's entry tiles: a captured token only waits again, and who waits is
//! implied. So a move takes a whole row of 16 positions to another row, which suits vector units.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;

use games::ur::{HOME, is_rosette, is_shared};

use super::store::Store;
use crate::format;
use crate::layout::{FILLINGS, Stage, filling, fillings};

/// A side's chances to win, for each of the opponent's entries. Columns for which the opponent
/// lacks the tokens are worked out too, and never used.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [f32; 16]);

/// Worse than any move.
pub const NONE: Row = Row([-1.0; 16]);

// A cell is one side's rows for one filling of the shared row: `NONE`, the block in which the side
// is to roll, and the block in which it has handed the dice over.
pub const NO_MOVE: usize = 0;
pub const TO_ROLL: usize = 1;

/// Where the block starts, in a cell of blocks this high, that a move to this tile reaches.
pub fn block_of(tile: i8, height: usize) -> usize {
    TO_ROLL + if is_rosette(tile) { 0 } else { height }
}

/// One side's moves in one filling. Blocks are given by their start in [`Layer::rows`].
pub struct Plan {
    shared: [u8; 2],
    pub cell: usize,
    /// The rows that the side has the tokens for.
    pub height: usize,
    /// Its tokens that wait or stand on entry tiles.
    pub spare: usize,
    /// The roll less one and the block reached, for the moves that leave the entry tiles alone.
    pub advances: Vec<(u8, u32)>,
    /// The block reached by a token that comes from an entry tile to each of tiles 4 to 7.
    pub joins: [Option<u32>; 4],
}

pub struct Layer {
    stages: [Stage; 2],
    /// Two cells for each filling, and then the blocks that moves out of the layer reach.
    pub rows: Vec<Row>,
    /// Both sides' plans for each filling. Only a capture by the second side leads to a later one.
    pub plans: Vec<[Plan; 2]>,
}

impl Layer {
    /// An unsolved layer. Those that it leads to must be in the store.
    pub fn new(stages: [Stage; 2], store: &Store) -> io::Result<Self> {
        let fits = |shared: &[u8; 2]| (0..2).all(|side| stages[side].entries(shared[side]) > 0);
        let mut planner = Planner {
            stages,
            store,
            cells: vec![[0; 2]; FILLINGS],
            rows: Vec::new(),
            solved: BTreeMap::new(),
        };
        for shared in fillings().filter(fits) {
            let add = |side: usize| planner.add_cell(stages[side].entries(shared[side]));
            planner.cells[filling(shared)] = [0, 1].map(add);
        }
        let plans = fillings().filter(fits);
        let plans = plans.map(|[a, b]| Ok([planner.plan(0, [a, b])?, planner.plan(1, [b, a])?]));
        Ok(Self {
            stages,
            plans: plans.collect::<io::Result<_>>()?,
            rows: planner.rows,
        })
    }

    /// Stores the values with each side to roll, and gives their number.
    pub fn save(&self, store: &Store) -> io::Result<usize> {
        let [first, second] = self.stages;
        let size = store.layout.layer_size(self.stages);
        let sides = if first == second { 1 } else { 2 };
        for (side, layer) in (0..sides).zip([[first, second], [second, first]]) {
            let mut values = vec![[0; format::VALUE_BYTES]; size];
            for plans in &self.plans {
                let (plan, width) = (&plans[side], plans[side ^ 1].height);
                let rows = &self.rows[plan.cell + TO_ROLL..][..plan.height];
                let block = &mut values[store.layout.block_start(layer, filling(plan.shared))..];
                for (value, &chance) in block
                    .iter_mut()
                    .zip(rows.iter().flat_map(|r| &r.0[..width]))
                {
                    *value = format::encode(chance);
                }
            }
            store.write(layer, values.as_flattened())?;
        }
        Ok(sides * size)
    }
}

struct Planner<'a> {
    stages: [Stage; 2],
    store: &'a Store<'a>,
    /// By filling, where each side's cell starts.
    cells: Vec<[usize; 2]>,
    rows: Vec<Row>,
    /// The finished layers that have been read so far.
    solved: BTreeMap<[Stage; 2], Vec<u8>>,
}

impl Planner<'_> {
    fn add_cell(&mut self, height: usize) -> usize {
        let start = self.rows.len();
        self.rows.push(NONE);
        self.rows
            .resize(start + TO_ROLL + 2 * height, Row([0.5; 16]));
        start
    }

    /// `shared` holds this side's tiles first.
    fn plan(&mut self, side: usize, shared: [u8; 2]) -> io::Result<Plan> {
        let stage = self.stages[side];
        let tiles = u16::from(shared[0]) << 4 | u16::from(stage.safe) << 12;
        let holds = |tile: i8| tiles >> tile & 1 != 0;
        let guarded = |tile| tile == 7 && shared[1] & shared_bit(tile) != 0;
        let open = |tile| tile <= HOME && !holds(tile) && !guarded(tile);

        let mut advances = Vec::new();
        for roll in 1..=4 {
            for from in (4..HOME).filter(|&from| holds(from) && open(from + roll)) {
                let block = match is_shared(from + roll) {
                    true => self.block_after(side, shared, from, from + roll),
                    false => self.add_exit(side, shared, from, from + roll)?,
                };
                advances.push((roll as u8 - 1, block));
            }
        }
        let spare = usize::from(stage.exposed) - shared[0].count_ones() as usize;
        let join = |to| (spare > 0 && open(to)).then(|| self.block_after(side, shared, 0, to));
        Ok(Plan {
            shared,
            cell: self.cell(side, shared),
            height: stage.entries(shared[0]),
            spare,
            advances,
            joins: [4, 5, 6, 7].map(join),
        })
    }

    fn cell(&self, side: usize, mut shared: [u8; 2]) -> usize {
        shared.rotate_left(side);
        self.cells[filling(shared)][side]
    }

    /// The block that a move to a shared tile reaches.
    fn block_after(&self, side: usize, [mine, theirs]: [u8; 2], from: i8, to: i8) -> u32 {
        let mine = mine ^ shared_bit(from) | shared_bit(to);
        let block = block_of(to, self.stages[side].entries(mine));
        (self.cell(side, [mine, theirs & !shared_bit(to)]) + block) as u32
    }

    /// Adds the block, already solved, that a move past the shared row reaches.
    fn add_exit(&mut self, side: usize, mut shared: [u8; 2], from: i8, to: i8) -> io::Result<u32> {
        let mut layer = [self.stages[side], self.stages[side ^ 1]];
        layer[0].exposed -= u8::from(is_shared(from));
        layer[0].safe ^= safe_bit(from) | safe_bit(to);
        shared[0] ^= shared_bit(from);
        let [height, width] = [0, 1].map(|n| layer[n].entries(shared[n]));
        let start = self.rows.len();
        self.rows.resize(start + height, Row([1.0; 16]));
        if layer[0].tokens() == 0 {
            return Ok(start as u32);
        }

        let again = is_rosette(to);
        if !again {
            layer.reverse();
            shared.reverse();
        }
        let block = self.store.layout.block_start(layer, filling(shared));
        let values = match self.solved.entry(layer) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.store.read(layer)?),
        };
        for (row, Row(chances)) in self.rows[start..].iter_mut().enumerate() {
            for (column, chance) in chances[..width].iter_mut().enumerate() {
                *chance = match again {
                    true => format::decode(values, block + row * width + column),
                    false => 1.0 - format::decode(values, block + column * height + row),
                } as f32;
            }
        }
        Ok(start as u32)
    }
}

fn shared_bit(place: i8) -> u8 {
    (1u16 << place >> 4) as u8
}

fn safe_bit(place: i8) -> u8 {
    (1u16 << place >> 12) as u8 & 3
}
