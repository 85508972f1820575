//! The kernel: Gauss-Seidel sweeps over one layer, 16 positions at a time.

use games::ur::ROLL_CHANCES;

use super::entry::{JOINS, STEPS};
use super::layer::{Layer, NONE, Plan, Row, TO_ROLL};

/// A layer is solved once a sweep moves no value further than this: 8 steps of an `f32` near 1.
const TOLERANCE: f32 = 4.0 * f32::EPSILON;

/// Sweeps until the values stand still.
pub fn converge(layer: &mut Layer) {
    while fastest_sweep(layer) > TOLERANCE {}
}

/// Both builds of the kernel do the same arithmetic in the same order, so they agree to the bit.
fn fastest_sweep(layer: &mut Layer) -> f32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide_sweep(layer: &mut Layer) -> f32 {
            sweep(layer)
        }
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { wide_sweep(layer) };
    }
    sweep(layer)
}

/// For each roll from 1 and each row, the best of some moves.
type Best = [[Row; 16]; 4];

/// Updates every value once, and gives the largest change.
#[inline(always)]
fn sweep(Layer { rows, plans, .. }: &mut Layer) -> f32 {
    let mut best = [[[NONE; 16]; 4]; 2];
    let mut change = NONE;
    for plans in plans {
        for side in 0..2 {
            find_best_elsewhere(&mut best[side], &plans[side], rows);
        }
        // The two cells depend on each other, and are cheap to revisit while they are in the cache.
        for side in [0, 1, 0, 1] {
            change = change.max(update(rows, &plans[side], &best[side]));
            hand_over(rows, &plans[side], &plans[side ^ 1]);
        }
    }
    change.0.into_iter().fold(0.0, f32::max)
}

/// The best of the moves that lead to other cells.
#[inline(always)]
fn find_best_elsewhere(best: &mut Best, plan: &Plan, rows: &[Row]) {
    for block in best.iter_mut() {
        block[..plan.height].fill(NONE);
    }
    for &(roll, block) in &plan.advances {
        let reached = &rows[block as usize..][..plan.height];
        for (best, &reached) in best[usize::from(roll)].iter_mut().zip(reached) {
            *best = best.max(reached);
        }
    }
    for (joins, block) in JOINS.iter().zip(plan.joins) {
        let Some(block) = block else { continue };
        for join in joins.iter().take_while(|join| join.row < plan.height) {
            let best = &mut best[join.roll][join.row];
            *best = best.max(rows[block as usize + join.to_row]);
        }
    }
}

/// Averages the best move of each roll, and gives the largest change in each column.
#[inline(always)]
fn update(rows: &mut [Row], plan: &Plan, elsewhere: &Best) -> Row {
    let cell = &mut rows[plan.cell..];
    let mut change = NONE;
    for steps in &STEPS[plan.spare.min(STEPS.len() - 1)] {
        let pass = cell[TO_ROLL + plan.height + steps.row];
        let mut mean = pass.zip(pass, |pass, _| pass * ROLL_CHANCES[0] as f32);
        for roll in 0..4 {
            let [first, second] = steps.targets[roll];
            let best = cell[usize::from(first)].max(cell[usize::from(second)]);
            let best = best.max(elsewhere[roll][steps.row]);
            let best = best.zip(pass, |best, pass| if best < 0.0 { pass } else { best });
            mean = mean.zip(best, |sum, best| sum + best * ROLL_CHANCES[roll + 1] as f32);
        }
        let old = std::mem::replace(&mut cell[TO_ROLL + steps.row], mean);
        change = change.max(mean.zip(old, |new, old| (new - old).abs()));
    }
    change
}

/// Shows one side's new values to the other, whose rows are its columns.
#[inline(always)]
fn hand_over(rows: &mut [Row], from: &Plan, to: &Plan) {
    let (source, target) = (from.cell + TO_ROLL, to.cell + TO_ROLL + to.height);
    let blocks = [source..source + from.height, target..target + to.height];
    let [source, target] = rows.get_disjoint_mut(blocks).expect("cells lie apart");
    for (column, Row(chances)) in source.iter().take(16).enumerate() {
        for (Row(row), chance) in target.iter_mut().zip(chances) {
            row[column] = 1.0 - chance;
        }
    }
}

impl Row {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for column in 0..16 {
            self.0[column] = combine(self.0[column], other.0[column]);
        }
        self
    }

    /// Chances and [`NONE`] are ordered as their bits are. Comparing floats compiles to masked
    /// stores, which are slow on AMD processors.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        let signed = |chance: f32| chance.to_bits() as i32;
        self.zip(
            other,
            |a, b| f32::from_bits(signed(a).max(signed(b)) as u32),
        )
    }
}
