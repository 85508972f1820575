//! The little linear algebra that ratings need.

use std::ops::{Index, IndexMut};

/// A square matrix.
#[derive(Clone, Debug)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub fn zero(size: usize) -> Self {
        let cells = vec![0.0; size * size];
        Self { size, cells }
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    /// The product x' M x, of a symmetric matrix.
    pub fn quadratic_form(&self, x: &[f64]) -> f64 {
        let below = |row| dot(&self.row(row)[..row], &x[..row]);
        let term = |row| x[row] * (2.0 * below(row) + self[(row, row)] * x[row]);
        (0..self.size).map(term).sum()
    }

    /// Factors a symmetric, positive definite matrix.
    pub fn cholesky(mut self) -> Cholesky {
        for row in 0..self.size {
            for column in 0..=row {
                let known = dot(&self.row(row)[..column], &self.row(column)[..column]);
                let rest = self[(row, column)] - known;
                self[(row, column)] = if row == column {
                    // Rounding can take a tiny pivot below zero.
                    rest.max(1e-12).sqrt()
                } else {
                    rest / self[(column, column)]
                };
            }
        }
        Cholesky(self)
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}

/// The lower triangle L of a matrix M = L L'.
#[derive(Clone, Debug)]
pub struct Cholesky(Matrix);

impl Cholesky {
    /// The x for which M x = b.
    pub fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        let (lower, mut x) = (&self.0, b);
        for row in 0..lower.size {
            x[row] = (x[row] - dot(&lower.row(row)[..row], &x[..row])) / lower[(row, row)];
        }
        for row in (0..lower.size).rev() {
            x[row] /= lower[(row, row)];
            let solved = x[row];
            for (earlier, factor) in x[..row].iter_mut().zip(lower.row(row)) {
                *earlier -= factor * solved;
            }
        }
        x
    }
}

/// Summed in several lanes, since one chain of additions cannot be vectorised.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for (lane, (a, b)) in lanes.iter_mut().zip(a.iter().zip(b)) {
            *lane += a * b;
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    lanes.into_iter().chain(rest).sum()
}
