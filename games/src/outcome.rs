//! How a game ended.

/// Defines an enum together with the list of its variants and their names, so that a new variant
/// cannot be left out of either.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $type:ident {
        $($(#[$doc:meta])* $variant:ident = $name:literal,)*
    }) => {
        $(#[$meta])*
        pub enum $type {
            $($(#[$doc])* $variant,)*
        }

        impl $type {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The word in the `end` column of `games.csv`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

// Stored runs hold an ending's place in this list, so a new one goes at its end.
named_enum! {
    /// The rule that ended a game.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Ending {
        /// A seat reached the game's goal.
        Normal = "normal",
        /// Nobody can play.
        Blocked = "blocked",
        /// A position recurred.
        Repetition = "repetition",
        /// The seat to move has no legal move.
        NoMove = "no_move",
        /// The game reached its limit on moves.
        MoveLimit = "move_limit",
    }
}

/// The result of a finished game: one win, shared equally by the winners. A draw has several.
///
/// ```
/// use games::{Ending, Outcome};
/// assert_eq!(Outcome::win(1, Ending::Normal).score(1), 1.0);
/// assert_eq!(Outcome::shared(0b11, Ending::MoveLimit).score(0), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Bit `n` is set if seat `n` shares the win. Never 0.
    pub winners: u32,
    /// The rule that ended the game.
    pub ending: Ending,
}

impl Outcome {
    /// One seat wins alone.
    #[inline]
    pub fn win(seat: usize, ending: Ending) -> Self {
        Self::shared(1 << seat, ending)
    }

    /// The seats whose bits are set share the win.
    #[inline]
    pub fn shared(winners: u32, ending: Ending) -> Self {
        debug_assert_ne!(winners, 0);
        Self { winners, ending }
    }

    /// Of two seats, the one with more points wins, and equal points draw.
    #[inline]
    pub(crate) fn by_points(points: [u8; 2], ending: Ending) -> Self {
        let winners = u32::from(points[0] >= points[1]) | u32::from(points[1] >= points[0]) << 1;
        Self::shared(winners, ending)
    }

    /// A seat's share of the win. The shares of all seats add up to 1.
    #[inline]
    pub fn score(self, seat: usize) -> f64 {
        f64::from(self.winners >> seat & 1) / f64::from(self.winners.count_ones())
    }

    /// The seat that won alone, if one did.
    #[inline]
    pub fn winner(self) -> Option<usize> {
        let alone = self.winners.is_power_of_two();
        alone.then(|| self.winners.trailing_zeros() as usize)
    }
}
