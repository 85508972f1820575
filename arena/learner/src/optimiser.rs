//! AdamW: moves each weight by its mean gradient, over the usual size of that.

use network::widest;

use crate::model::{Model, Weights};

/// How much of the gradient's running mean, and of its square's, is kept at each step.
const KEPT: [f32; 2] = [0.9, 0.99];
/// Pulls the weights towards 0.
const DECAY: f32 = 0.02;
/// A game in Python has few lessons, which the network would otherwise learn by heart.
const PYTHON_DECAY: f32 = 0.1;
/// The later layers have many inputs that all move together, so they take this part of the rate.
const LATER_LAYERS: f32 = 0.5;
/// The rate rises over this many steps, while the running means know too little.
const WARM_UP_STEPS: u32 = 200;

pub struct Optimiser {
    pub weights: Weights,
    means: Weights,
    squares: Weights,
    steps: u32,
    decay: f32,
    /// How many of the weights are the first layer's.
    first_layer: usize,
}

impl Optimiser {
    pub fn new(model: &Model) -> Self {
        let weights = model.weights.clone();
        Self {
            means: Weights::zeroed(weights.len()),
            squares: Weights::zeroed(weights.len()),
            weights,
            steps: 0,
            decay: if model.features.observer.is_python {
                PYTHON_DECAY
            } else {
                DECAY
            },
            first_layer: model.first_layer_len(),
        }
    }

    /// Takes one step, and leaves the gradient at 0.
    pub fn step(&mut self, gradient: &mut Weights, rate: f32) {
        /// Keeps the mean square of a weight that is seldom used from reaching 0.
        const FLOOR: f32 = 1e-8;
        self.steps = (self.steps + 1).min(WARM_UP_STEPS);
        let rate = rate * self.steps as f32 / WARM_UP_STEPS as f32;
        let (first, decay) = ((0..self.first_layer, rate), self.decay);
        let later = (self.first_layer..self.weights.len(), LATER_LAYERS * rate);
        for (part, rate) in [first, later] {
            let means = self.means[part.clone()].iter_mut();
            let moments = means.zip(&mut self.squares[part.clone()]);
            let weights = self.weights[part.clone()].iter_mut();
            let all = weights.zip(&mut gradient[part]).zip(moments);
            widest(
                #[inline(always)]
                || {
                    for ((weight, slope), (mean, square)) in all {
                        *mean = flushed(KEPT[0] * *mean + (1.0 - KEPT[0]) * *slope);
                        *square = KEPT[1] * *square + (1.0 - KEPT[1]) * (*slope * *slope + FLOOR);
                        *weight =
                            flushed(*weight - rate * (*mean / square.sqrt() + decay * *weight));
                        *slope = 0.0;
                    }
                },
            );
        }
    }
}

/// What only ever decays would become subnormal, and arithmetic on that is many times slower.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-12 { 0.0 } else { value }
}
