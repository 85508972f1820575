//! What a compiled bot and its game must agree on.

use abi_stable::type_layout::TypeLayout;

/// The view and the move that a compiled bot must have been built against.
#[derive(Clone, Copy, Debug)]
pub struct Types {
    /// Of the view, and of the move.
    pub sizes: [usize; 2],
    /// Likewise, if they are of a kind that this arena knows.
    pub layouts: [Option<&'static TypeLayout>; 2],
}
