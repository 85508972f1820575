//! The net: two hidden layers of rectified units, and three outputs.

use bot_api::Random;
use bytemuck::{Pod, Zeroable};
use network::{Indices, Shape};

use super::inputs::{INPUTS, Inputs, ONE};

const FIRST: usize = 128;
const SECOND: usize = 32;
const SHAPE: Shape<FIRST, SECOND> = Shape {
    inputs: INPUTS,
    outputs: 3,
};

/// For the side that has just moved, each from 0 to 1: its chance to win, then half the points
/// beyond the first that it can expect to win, and to lose, by gammons and backgammons.
pub type Outputs = [f32; 3];

/// The weights, or a gradient of them.
#[repr(C, align(32))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Net([f32; SHAPE.weight_count()]);

/// The units' values for the inputs that a net saw last.
pub struct Activity {
    inputs: Inputs,
    units: network::Activity<FIRST, SECOND>,
}

/// Close to the logistic function, but free of `exp`, whose last bit differs between systems.
#[inline(always)]
fn squash(sum: f32) -> f32 {
    let mut power = 1.0 - sum.clamp(-20.0, 20.0) / 64.0;
    for _ in 0..6 {
        power *= power;
    }
    1.0 / (1.0 + power)
}

impl Net {
    pub fn randomise(&mut self, rng: &mut impl Random) {
        SHAPE.randomise(&mut self.0, [0.1, 0.15, 0.2], || rng.unit() as f32);
    }

    /// The activity when every input is 0.
    #[inline(always)]
    pub fn at_rest(&self) -> Activity {
        Activity {
            inputs: [0; INPUTS],
            units: SHAPE.network(&self.0).at_rest(),
        }
    }

    /// Moves `activity` on to these inputs. The first layer pays only for those that changed, which
    /// between two moves of one turn are few.
    #[inline(always)]
    pub fn forward(&self, activity: &mut Activity, inputs: &Inputs) -> Outputs {
        let (network, old) = (SHAPE.network(&self.0), &activity.inputs);
        let changed = Indices::matching::<INPUTS>(|input| inputs[input] != old[input]);
        let changes = changed.iter().map(|input| {
            let change = f32::from(inputs[input]) - f32::from(old[input]);
            (input, change / f32::from(ONE))
        });
        network.feed(&mut activity.units, changes);
        activity.inputs = *inputs;

        let mut outputs = [0.0; 3];
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = squash(network.output(&activity.units, index));
        }
        outputs
    }

    /// Adds to `gradient` the slope of the cross-entropy between the outputs and `target`.
    #[inline(always)]
    pub fn backward(&self, inputs: &Inputs, target: Outputs, gradient: &mut Net) {
        let mut activity = self.at_rest();
        let outputs = self.forward(&mut activity, inputs);
        let errors = (0..outputs.len()).map(|index| (index, outputs[index] - target[index]));
        let set = Indices::matching::<INPUTS>(|input| inputs[input] != 0);
        let value = |input: usize| (input, f32::from(inputs[input]) / f32::from(ONE));
        let (network, inputs) = (SHAPE.network(&self.0), set.iter().map(value));
        network.backward(&activity.units, inputs, errors, &mut gradient.0);
    }
}

#[cfg(test)]
mod tests {
    use bot_api::Rng;
    use bytemuck::{bytes_of, cast_slice, cast_slice_mut, zeroed_box};
    use network::vectorised;

    use super::*;

    const TARGET: Outputs = [1.0, 0.0, 0.25];

    fn random_net(rng: &mut Rng) -> Box<Net> {
        let mut net: Box<Net> = zeroed_box();
        net.randomise(rng);
        net
    }

    fn random_inputs(rng: &mut Rng) -> Inputs {
        std::array::from_fn(|_| rng.below(128).saturating_sub(90) as u8)
    }

    #[test]
    fn wide_vectors_give_the_same_bits_as_portable_code() {
        let mut rng = Rng::from_number(1);
        let net = random_net(&mut rng);
        let [mut portable, mut wide]: [Box<Net>; 2] = [zeroed_box(), zeroed_box()];
        for _ in 0..50 {
            // The gradient depends on every value of the forward pass.
            let inputs = random_inputs(&mut rng);
            net.backward(&inputs, TARGET, &mut portable);
            vectorised(
                #[inline(always)]
                || net.backward(&inputs, TARGET, &mut wide),
            );
        }
        assert!(bytes_of(&*portable) == bytes_of(&*wide));
    }

    #[test]
    fn updating_the_first_layer_agrees_with_starting_afresh() {
        let mut rng = Rng::from_number(2);
        let net = random_net(&mut rng);
        let mut running = net.at_rest();
        for _ in 0..500 {
            let inputs = random_inputs(&mut rng);
            let fresh = net.forward(&mut net.at_rest(), &inputs);
            for (updated, fresh) in net.forward(&mut running, &inputs).iter().zip(fresh) {
                assert!((updated - fresh).abs() < 1e-4);
            }
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_cross_entropy() {
        const NUDGE: f32 = 0.01;
        let mut rng = Rng::from_number(3);
        let (net, inputs) = (random_net(&mut rng), random_inputs(&mut rng));
        let mut gradient: Box<Net> = zeroed_box();
        net.backward(&inputs, TARGET, &mut gradient);
        let slopes: &[f32] = cast_slice(std::slice::from_ref(&*gradient));
        let loss = |weight: usize, nudge: f32| -> f32 {
            let mut net = [*net];
            cast_slice_mut::<_, f32>(&mut net)[weight] += nudge;
            let outputs = net[0].forward(&mut net[0].at_rest(), &inputs);
            let entropy = |(p, t): (&f32, f32)| -t * p.ln() - (1.0 - t) * (1.0 - p).ln();
            outputs.iter().zip(TARGET).map(entropy).sum()
        };
        let (mut error, mut total) = (0.0, 0.0);
        for (weight, slope) in slopes.iter().enumerate().step_by(37) {
            let measured = (loss(weight, NUDGE) - loss(weight, -NUDGE)) / (2.0 * NUDGE);
            error += (measured - slope).abs();
            total += slope.abs();
        }
        assert!(error < 0.05 * total, "{error} of {total}");
    }
}
