//! The layers, forwards and backwards. All is `#[inline(always)]`, to be compiled for wide vectors.

use crate::kernels::{Indices, add_rows, add_scaled, dot};

/// The sizes of a network. `FIRST` is a multiple of 64 up to 256, and `SECOND` a multiple of 32.
///
/// Its weights are one slice: each layer's rows and then its biases. A hidden layer has a row for
/// each of its inputs, so that the many that are 0 cost nothing. The last has one for each output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape<const FIRST: usize, const SECOND: usize> {
    /// The number of inputs.
    pub inputs: usize,
    /// The number of outputs.
    pub outputs: usize,
}

/// Weights, seen as layers.
#[derive(Clone, Copy)]
pub struct Network<'a, const FIRST: usize, const SECOND: usize> {
    shape: Shape<FIRST, SECOND>,
    first: &'a [[f32; FIRST]],
    first_bias: &'a [f32; FIRST],
    second: &'a [[f32; SECOND]],
    second_bias: &'a [f32; SECOND],
    output: &'a [[f32; SECOND]],
    output_bias: &'a [f32],
}

/// The units' values for the inputs that a network has been fed.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Activity<const FIRST: usize, const SECOND: usize> {
    /// Before rectifying, so that they can be updated.
    first: [f32; FIRST],
    second: [f32; SECOND],
}

impl<const FIRST: usize, const SECOND: usize> Shape<FIRST, SECOND> {
    /// The lengths of the six parts. The last is padded to whole vectors.
    #[inline(always)]
    const fn lengths(self) -> [usize; 6] {
        let (first, output) = (self.inputs * FIRST, self.outputs * SECOND);
        let padded = self.outputs.next_multiple_of(8);
        [first, FIRST, FIRST * SECOND, SECOND, output, padded]
    }

    /// The length of the slice of weights, and of a gradient.
    pub const fn weight_count(self) -> usize {
        let [a, b, c, d, e, f] = self.lengths();
        a + b + c + d + e + f
    }

    /// The network that has these weights.
    #[inline(always)]
    pub fn network(self, weights: &[f32]) -> Network<'_, FIRST, SECOND> {
        let lengths = self.lengths();
        let (first, rest) = weights.split_at(lengths[0]);
        let (first_bias, rest) = rest.split_at(lengths[1]);
        let (second, rest) = rest.split_at(lengths[2]);
        let (second_bias, rest) = rest.split_at(lengths[3]);
        let (output, output_bias) = rest.split_at(lengths[4]);
        Network {
            shape: self,
            first: first.as_chunks().0,
            first_bias: &first_bias.as_chunks().0[0],
            second: second.as_chunks().0,
            second_bias: &second_bias.as_chunks().0[0],
            output: output.as_chunks().0,
            output_bias,
        }
    }

    #[inline(always)]
    fn parts(self, weights: &mut [f32]) -> [&mut [f32]; 6] {
        let lengths = self.lengths();
        let (first, rest) = weights.split_at_mut(lengths[0]);
        let (first_bias, rest) = rest.split_at_mut(lengths[1]);
        let (second, rest) = rest.split_at_mut(lengths[2]);
        let (second_bias, rest) = rest.split_at_mut(lengths[3]);
        let (output, output_bias) = rest.split_at_mut(lengths[4]);
        [first, first_bias, second, second_bias, output, output_bias]
    }

    /// Draws each layer's rows evenly from within its bound of 0. `unit` gives numbers from 0 to 1.
    pub fn randomise(self, weights: &mut [f32], bounds: [f32; 3], mut unit: impl FnMut() -> f32) {
        let [first, _, second, _, output, _] = self.parts(weights);
        for (rows, most) in [first, second, output].into_iter().zip(bounds) {
            rows.fill_with(|| (2.0 * unit() - 1.0) * most);
        }
    }
}

impl<const FIRST: usize, const SECOND: usize> Network<'_, FIRST, SECOND> {
    /// The activity before any input.
    #[inline(always)]
    pub fn at_rest(&self) -> Activity<FIRST, SECOND> {
        Activity {
            first: *self.first_bias,
            second: [0.0; SECOND],
        }
    }

    /// Changes some inputs, each by an amount, and brings the units up to date.
    #[inline(always)]
    pub fn feed(
        &self,
        activity: &mut Activity<FIRST, SECOND>,
        changes: impl Iterator<Item = (usize, f32)> + Clone,
    ) {
        add_rows::<64, FIRST>(&mut activity.first, self.first, changes);

        let mut second = *self.second_bias;
        let firing = Indices::matching::<FIRST>(|unit| activity.first[unit] > 0.0);
        let firing = firing.iter().map(|unit| (unit, activity.first[unit]));
        add_rows::<SECOND, SECOND>(&mut second, self.second, firing);
        for (value, sum) in activity.second.iter_mut().zip(second) {
            *value = if sum > 0.0 { sum } else { 0.0 };
        }
    }

    /// One output, before any squashing. Those that are not asked for cost nothing.
    #[inline(always)]
    pub fn output(&self, activity: &Activity<FIRST, SECOND>, index: usize) -> f32 {
        self.output_bias[index] + dot(&activity.second, &self.output[index])
    }

    /// Adds to `gradient` the slope of a loss by each weight. `inputs` are all that led to
    /// `activity`, and `errors` is the loss's slope by some of the outputs.
    #[inline(always)]
    pub fn backward(
        &self,
        activity: &Activity<FIRST, SECOND>,
        inputs: impl Iterator<Item = (usize, f32)>,
        errors: impl Iterator<Item = (usize, f32)>,
        gradient: &mut [f32],
    ) {
        let [
            first_rows,
            first_bias,
            second_rows,
            second_bias,
            output_rows,
            output_bias,
        ] = self.shape.parts(gradient);

        let mut second = [0.0; SECOND];
        for (index, error) in errors {
            output_bias[index] += error;
            add_scaled(row(output_rows, index), error, &activity.second);
            add_scaled(&mut second, error, &self.output[index]);
        }
        for (slope, value) in second.iter_mut().zip(activity.second) {
            *slope = if value > 0.0 { *slope } else { 0.0 };
        }
        add_scaled(row(second_bias, 0), 1.0, &second);

        let mut first = [0.0; FIRST];
        for unit in Indices::matching::<FIRST>(|unit| activity.first[unit] > 0.0).iter() {
            add_scaled(row(second_rows, unit), activity.first[unit], &second);
            first[unit] = dot(&self.second[unit], &second);
        }
        add_scaled(row(first_bias, 0), 1.0, &first);
        for (input, value) in inputs {
            add_scaled(row(first_rows, input), value, &first);
        }
    }
}

#[inline(always)]
fn row<const N: usize>(rows: &mut [f32], index: usize) -> &mut [f32; N] {
    &mut rows.as_chunks_mut().0[index]
}
