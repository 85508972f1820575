//! A small network: two hidden layers of rectified units, over inputs of which most are 0.
//!
//! The house bot `neural` and `arena train` both think with it. Its results are the same to the bit
//! on every processor.
//!
//! ```
//! use network::Shape;
//!
//! let shape = Shape::<64, 32> { inputs: 10, outputs: 1 };
//! let weights = vec![0.125; shape.weight_count()];
//! let network = shape.network(&weights);
//! let mut activity = network.at_rest();
//! network.feed(&mut activity, [(3, 1.0)].into_iter());
//! assert_eq!(network.output(&activity, 0), 8.625);
//! ```

mod kernels;
mod layers;

pub use kernels::{Indices, matching_bits, vectorised, widest};
pub use layers::{Activity, Network, Shape};
