//! A quicker way for a game to advance a batch: many games at once, each in a lane of a vector.
//!
//! The plain rules begin and end every game, and are the reference. Lanes take it over in between,
//! and must give the same decisions and the same record.

#[cfg(target_arch = "x86_64")]
mod bytes;
#[cfg(all(test, target_arch = "x86_64"))]
mod tests;
#[cfg(target_arch = "x86_64")]
mod ur;

use std::any::Any;

use arena_seat::wire::Page;
use game_api::position::Playable;

use super::chosen::ChosenMoves;
use super::table::Table;

pub trait Lanes<G: Playable>: Send {
    /// Takes over a game whose decision is on a page.
    fn take_over(&mut self, slot: usize, table: &mut Table<G>);

    /// Plays the chosen moves, and writes the decisions that follow. It leaves in `chosen` those
    /// moves that end their games, which it hands back for the plain rules to finish.
    ///
    /// A game with a forced move may wait for the next call, as long as some page has a request.
    fn advance(
        &mut self,
        chosen: &mut ChosenMoves<G::Packed>,
        table: &mut Table<G>,
        pages: &mut [Page],
    );

    /// Brings a game's position and record up to date, if it was taken over, and lets go of it.
    /// Its dice may have been drawn ahead, so it can play no further turn.
    fn hand_back(&mut self, slot: usize, table: &mut Table<G>);
}

/// Empty lanes, if this game has them on this processor.
pub fn for_game<G: Playable>() -> Option<Box<dyn Lanes<G>>> {
    let makers: &[fn() -> Box<dyn Any>] = &[
        #[cfg(target_arch = "x86_64")]
        || Box::new(ur::UrLanes::boxed()),
    ];
    let made = |make: &fn() -> Box<dyn Any>| *make().downcast::<Option<_>>().ok()?;
    makers.iter().find_map(made)
}
