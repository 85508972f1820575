//! What a loaded bot can do, and what it wants to be told.

use super::{MAX_LIVE_GAMES, MAX_LONG_VIEWS, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    /// How many games it can play at once.
    pub max_games: usize,
    /// Whether it keeps a player for each of any number of games, though its games would not repeat
    /// if a run played them together.
    pub holds_many_players: bool,
    /// Whether it wants every move, pass, roll and draw.
    pub wants_events: bool,
    /// Whether it wants to know how each game ended.
    pub wants_result: bool,
    /// Whether it makes a whole batch's decisions in one call, whose cost grows little with the batch.
    pub takes_arrays: bool,
    /// Whether its seat can unload it and load it again.
    pub reloads: bool,
    /// Whether it never looks at a view, so that a long one need not be made. Only a house bot says so.
    pub ignores_views: bool,
}

impl Abilities {
    pub const ONE_GAME: Self = Self {
        max_games: 1,
        holds_many_players: false,
        wants_events: false,
        wants_result: false,
        takes_arrays: false,
        reloads: false,
        ignores_views: false,
    };
    pub const MANY_GAMES: Self = Self {
        max_games: MAX_LIVE_GAMES,
        ..Self::ONE_GAME
    };

    /// How many games of this shape it may be given at once.
    pub fn games_at_once(self, shape: Shape) -> usize {
        if shape.has_long_views && !self.ignores_views {
            self.max_games.min(MAX_LONG_VIEWS)
        } else {
            self.max_games
        }
    }

    pub(crate) fn to_word(self) -> u32 {
        let flags = [
            self.holds_many_players,
            self.wants_events,
            self.wants_result,
            self.takes_arrays,
            self.reloads,
        ];
        let add = |word, flag| word << 1 | u32::from(flag);
        flags.into_iter().fold(self.max_games as u32, add)
    }

    /// Any word gives valid abilities, as a child can write any.
    pub(crate) fn from_word(word: u32) -> Self {
        let flag = |bit: u32| word >> bit & 1 == 1;
        Self {
            max_games: (word as usize >> 5).clamp(1, MAX_LIVE_GAMES),
            holds_many_players: flag(4),
            wants_events: flag(3),
            wants_result: flag(2),
            takes_arrays: flag(1),
            reloads: flag(0),
            ignores_views: false,
        }
    }
}
