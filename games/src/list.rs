//! The one list of games. It drives dispatch, `arena games` and the conformance suite.

use crate::Game;

/// Evaluates an expression once for every game, with `G` as that game's type, and gives the
/// results as a `Vec`.
///
/// ```
/// use games::Game;
/// assert!(games::each_game!(G => G::NAME).contains(&"ur"));
/// ```
#[macro_export]
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        $crate::each_game!(@list $G, $body,
            $crate::ur::Ur,
            $crate::backgammon::Backgammon,
            $crate::quoridor::Quoridor,
            $crate::oware::Oware,
            $crate::oware_abapa::OwareAbapa,
            $crate::dominoes::Dominoes,
            $crate::connect_four::ConnectFour,
            $crate::othello::Othello,
            $crate::kalah::Kalah,
        )
    };
    (@list $G:ident, $body:expr, $($game:ty,)*) => {
        ::std::vec![$({ type $G = $game; $body }),*]
    };
}

/// Evaluates an expression with `G` as the type of the game that has this name, or gives `None`
/// if no game has it.
///
/// ```
/// use games::Game;
/// assert_eq!(games::with_game!("ur", G => G::VERSION), Some(1));
/// assert_eq!(games::with_game!("chess", G => G::VERSION), None);
/// ```
#[macro_export]
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {{
        let name: &str = $name;
        let mut found = ::std::option::Option::None;
        let _ = $crate::each_game!($G => if name == <$G as $crate::Game>::NAME {
            found = ::std::option::Option::Some($body);
        });
        found
    }};
}

/// The name of every game.
pub fn names() -> Vec<&'static str> {
    each_game!(G => G::NAME)
}
