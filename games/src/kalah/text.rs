//! The text of Kalah's moves and positions. Errors are the rule that the text breaks.

use std::fmt::{self, Display};

use super::{Kalah, Move, Side};
use crate::{Game, Phase};

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", u32::from(self.pit) + 1)
    }
}

pub(super) fn parse_move(game: &Kalah, text: &str) -> Result<Move, String> {
    let Phase::Move(mover) = game.phase() else {
        return Err("the game is over".to_owned());
    };
    let pit = match text.trim().parse::<u8>() {
        Ok(number) if (1..=game.pit_count).contains(&number) => number - 1,
        _ => return Err(format!("each seat's pits are 1 to {}", game.pit_count)),
    };
    if game.sides[mover].get(pit) == 0 {
        return Err(format!("pit {} is empty", pit + 1));
    }
    Ok(Move { pit })
}

pub(super) fn position(game: &Kalah) -> String {
    let [first, second] = [0, 1].map(|seat| {
        let pits = game.pits(seat).map(|seeds| seeds.to_string());
        format!(
            "{}:{}",
            pits[..game.pit_count()].join(","),
            game.stores[seat]
        )
    });
    format!("{first}/{second}/{}", game.mover() + 1)
}

/// A seat's pits and its store.
fn parse_side(text: &str, pit_count: usize) -> Option<(Vec<u8>, u8)> {
    let number = |text: &str| text.trim().parse().ok();
    let (pits, store) = text.split_once(':')?;
    let pits: Vec<u8> = pits.split(',').map(number).collect::<Option<_>>()?;
    (pits.len() == pit_count).then_some((pits, number(store)?))
}

pub(super) fn parse_position(rules: &Kalah, text: &str) -> Result<Kalah, String> {
    let form = || {
        format!(
            "it takes each seat's {} pits and its store, then the seat to move, as in {}",
            rules.pit_count,
            position(rules)
        )
    };
    let parts: Vec<&str> = text.split('/').map(str::trim).collect();
    let [first, second, mover @ ("1" | "2")] = parts[..] else {
        return Err(form());
    };
    let side = |text| parse_side(text, rules.pit_count()).ok_or_else(form);
    let sides = [side(first)?, side(second)?];
    let counts = sides
        .iter()
        .flat_map(|(pits, store)| pits.iter().chain([store]));
    let found: usize = counts.map(|&seeds| usize::from(seeds)).sum();
    let expected = 2 * rules.pit_count() * usize::from(rules.seeds);
    if found != expected {
        return Err(format!("it has {found} seeds, and the game has {expected}"));
    }
    let mut game = Kalah {
        sides: sides.each_ref().map(|(pits, _)| Side::new(pits)),
        stores: sides.each_ref().map(|&(_, store)| store),
        mover: u8::from(mover == "2"),
        ..*rules
    };
    game.finish_if_due();
    Ok(game)
}
