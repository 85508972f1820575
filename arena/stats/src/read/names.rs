//! From a name in a file to a bot's number.

use crate::tally::Tally;

/// Ratings take memory by the square of the bots, and time by the cube.
const MAX_BOTS: usize = 5000;

pub fn bot_named(tally: &mut Tally, name: &str) -> Result<usize, String> {
    match tally.bot(name) {
        bot @ ..MAX_BOTS => Ok(bot),
        _ => Err(format!(
            "more than {MAX_BOTS} players cannot be rated; leave out those with the fewest games"
        )),
    }
}

/// Whether another tool wrote this where there was no player, or an unknown one.
pub fn is_nobody(name: &str) -> bool {
    let is_mark = |mark: &&str| name.eq_ignore_ascii_case(mark);
    name.chars().all(|c| "?- ,.".contains(c)) || ["bye", "n.n."].iter().any(is_mark)
}
