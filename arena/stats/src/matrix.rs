//! The little linear algebra that ratings need.
//!
//! Every sum has a fixed order and no fused step, so each machine gets the same bits.

/// How many vectors are worked on side by side. The compiler keeps their sums in vector registers,
/// and a matrix is read from memory once for all of them.
pub const LANES: usize = 16;

/// One entry of each of several vectors.
pub type Lanes = [f64; LANES];

/// Rounding can take a tiny pivot below zero.
const MIN_PIVOT: f64 = 1e-12;

/// A symmetric matrix in which most cells may be zero, as most players never meet.
#[derive(Clone, Debug)]
pub struct Sparse {
    diagonal: Vec<f64>,
    /// Row, column and value. A cell that is listed twice holds the sum.
    below: Vec<(u32, u32, f64)>,
}

impl Sparse {
    pub fn zero(size: usize) -> Self {
        Self {
            diagonal: vec![0.0; size],
            below: Vec::new(),
        }
    }

    /// Adds `cell(a, b)` at row `places[a]` and column `places[b]`. The places rise.
    pub fn add_block(
        &mut self,
        places: impl Iterator<Item = usize> + Clone,
        cell: impl Fn(usize, usize) -> f64,
    ) {
        for (a, row) in places.clone().enumerate() {
            self.diagonal[row] += cell(a, a);
            for (b, column) in places.clone().take(a).enumerate() {
                self.below.push((row as u32, column as u32, cell(a, b)));
            }
        }
    }

    pub fn diagonal(&self, index: usize) -> f64 {
        self.diagonal[index]
    }

    pub fn add_to_diagonal(&mut self, index: usize, value: f64) {
        self.diagonal[index] += value;
    }

    /// Lists each cell once, in order, which makes [`Self::quadratic_forms`] faster.
    pub fn compact(&mut self) {
        self.below.sort_by_key(|&(row, column, _)| (row, column));
        self.below.dedup_by(|later, kept| {
            let is_same_cell = (later.0, later.1) == (kept.0, kept.1);
            if is_same_cell {
                kept.2 += later.2;
            }
            is_same_cell
        });
    }

    /// The product x' M x, for the vector x of each lane.
    pub fn quadratic_forms(&self, x: &[Lanes]) -> Lanes {
        let mut total = [0.0; LANES];
        for (x, &value) in x.iter().zip(&self.diagonal) {
            add_scaled(&mut total, value, &x.map(|x| x * x));
        }
        for cells in self.below.chunk_by(|a, b| a.0 == b.0) {
            let mut sum = [0.0; LANES];
            for &(_, column, value) in cells {
                add_scaled(&mut sum, value, &x[column as usize]);
            }
            let x = &x[cells[0].0 as usize];
            add_scaled(&mut total, 2.0, &std::array::from_fn(|i| sum[i] * x[i]));
        }
        total
    }

    fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = x.iter().zip(&self.diagonal).map(|(x, d)| x * d).collect();
        for &(row, column, value) in &self.below {
            product[row as usize] += value * x[column as usize];
            product[column as usize] += value * x[row as usize];
        }
        product
    }

    /// The x for which M x = b, by conjugate gradients. The matrix is positive definite.
    pub fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        /// By how much the squared residual must shrink.
        const SHRINK: f64 = 1e-20;
        let scaled = |residual: &[f64]| -> Vec<f64> {
            let pairs = residual.iter().zip(&self.diagonal);
            pairs.map(|(r, d)| r / d.max(MIN_PIVOT)).collect()
        };
        let (mut x, mut residual) = (vec![0.0; b.len()], b);
        let mut direction = scaled(&residual);
        let mut error = dot(&residual, &direction);
        let small_enough = SHRINK * error;
        // Without rounding, one step for each row would be enough.
        for _ in 0..2 * x.len() + 20 {
            let effect = self.times(&direction);
            let curvature = dot(&direction, &effect);
            if error <= small_enough || curvature <= 0.0 {
                break;
            }
            let length = error / curvature;
            for index in 0..x.len() {
                x[index] += length * direction[index];
                residual[index] -= length * effect[index];
            }
            let (next, last_error) = (scaled(&residual), error);
            error = dot(&residual, &next);
            for (direction, next) in direction.iter_mut().zip(next) {
                *direction = next + error / last_error * *direction;
            }
        }
        x
    }

    /// The inverse of a positive definite matrix. `progress` is told the share that is done.
    pub fn inverse(&self, progress: &mut dyn FnMut(f64)) -> Dense {
        let size = self.diagonal.len();
        let mut matrix = Dense {
            size,
            cells: vec![0.0; size * size],
        };
        for (index, &value) in self.diagonal.iter().enumerate() {
            matrix.set(index, index, value);
        }
        for &(row, column, value) in &self.below {
            let (row, column) = (row as usize, column as usize);
            matrix.set(row, column, matrix.row(row)[column] + value);
        }
        // Factoring is a third of the work, and each part's cost goes by the cube of its rows.
        let cube = |rows: usize| (rows as f64 / size as f64).powi(3);
        for first in (0..size).step_by(LANES) {
            matrix.factor_rows(first);
            progress(cube(first) / 3.0);
        }
        for first in (0..size).step_by(LANES) {
            matrix.invert_rows(first);
            progress(1.0 - cube(size - first) * 2.0 / 3.0);
        }
        matrix
    }
}

/// A symmetric matrix with every cell stored.
#[derive(Clone, Debug)]
pub struct Dense {
    size: usize,
    cells: Vec<f64>,
}

impl Dense {
    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    fn set(&mut self, row: usize, column: usize, value: f64) {
        self.cells[row * self.size + column] = value;
        self.cells[column * self.size + row] = value;
    }

    /// Replaces the next rows with those of Cholesky's triangle L, for which M = L L'. The rows
    /// above `first` are done.
    fn factor_rows(&mut self, first: usize) {
        let end = (first + LANES).min(self.size);
        let mut rows = vec![[0.0; LANES]; end];
        for column in 0..end {
            if let Some(lane) = column.checked_sub(first) {
                (0..column).for_each(|left| self.set(column, left, rows[left][lane]));
            }
            let mut cells = [0.0; LANES];
            cells[..end - first].copy_from_slice(&self.row(column)[first..end]);
            let rest = less_weighted(cells, &self.row(column)[..column], &rows);
            if let Some(lane) = column.checked_sub(first) {
                self.set(column, column, rest[lane].max(MIN_PIVOT).sqrt());
            }
            let pivot = self.row(column)[column];
            rows[column] = rest.map(|rest| rest / pivot);
        }
    }

    /// Replaces the next rows of L with those of the inverse of M. Only the cells right of and
    /// below `first` are read, and later rows need none of those that are replaced.
    fn invert_rows(&mut self, first: usize) {
        let mut x = vec![[0.0; LANES]; self.size];
        for row in first..self.size {
            let unit = std::array::from_fn(|lane| f64::from(first + lane == row));
            let rest = less_weighted(unit, &self.row(row)[first..row], &x[first..]);
            x[row] = rest.map(|rest| rest / self.row(row)[row]);
        }
        for row in (first..self.size).rev() {
            let rest = less_weighted(x[row], &self.row(row)[row + 1..], &x[row + 1..]);
            x[row] = rest.map(|rest| rest / self.row(row)[row]);
        }
        for (row, cells) in x.iter().enumerate().skip(first) {
            for (column, &cell) in (first..=row).zip(cells) {
                self.set(row, column, cell);
            }
        }
    }
}

/// `start`, less each of `terms` times its weight. Nearly all of a large fit's time goes here.
#[inline(never)]
pub fn less_weighted(mut start: Lanes, weights: &[f64], terms: &[Lanes]) -> Lanes {
    for (&weight, term) in weights.iter().zip(terms) {
        add_scaled(&mut start, -weight, term);
    }
    start
}

#[inline(always)]
pub fn add_scaled(sum: &mut Lanes, scale: f64, term: &Lanes) {
    for lane in 0..LANES {
        sum[lane] += scale * term[lane];
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn inverting_solving_and_multiplying_agree_at_every_size() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for size in [2, 15, 16, 17, 33, 50] {
            let mut matrix = Sparse::zero(size);
            (0..size).for_each(|index| matrix.add_to_diagonal(index, 0.01));
            for _ in 0..3 * size {
                let high = rng.random_range(1..size);
                let (low, weight) = (rng.random_range(0..high), rng.random_range(0.1..50.0));
                let cell = |a, b| if a == b { weight } else { -weight };
                matrix.add_block([low, high].into_iter(), cell);
            }
            let (inverse, mut compacted) = (matrix.inverse(&mut |_| ()), matrix.clone());
            compacted.compact();
            for row in 0..size {
                let unit: Vec<_> = (0..size).map(|index| f64::from(index == row)).collect();
                let x = inverse.row(row);
                let is_close =
                    |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-6);
                assert!(is_close(&matrix.times(x), &unit), "{size}: {row}");
                assert!(is_close(&matrix.solve(unit), x), "{size}: {row}");
                let lanes: Vec<_> = x.iter().map(|&x| [x; LANES]).collect();
                assert!(is_close(
                    &compacted.quadratic_forms(&lanes),
                    &[x[row]; LANES]
                ));
            }
        }
    }
}
