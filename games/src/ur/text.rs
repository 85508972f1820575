//! The text of Ur's moves and positions. Errors are the rule that the text breaks.

use std::fmt::{self, Display};

use super::{HOME, MAX_PIECES, Move, SAFE_TILE, Side, Stage, Ur, WAITING, is_shared};
use crate::Game;

pub(super) fn place_text(place: i8) -> String {
    match place {
        WAITING => "w".to_owned(),
        HOME => "h".to_owned(),
        tile => tile.to_string(),
    }
}

fn parse_place(text: &str) -> Result<i8, String> {
    match (text, text.parse()) {
        ("w", _) => Ok(WAITING),
        ("h", _) => Ok(HOME),
        (_, Ok(tile @ 0..HOME)) => Ok(tile),
        _ => Err(format!("`{text}` is not w, h or a tile from 0 to 13")),
    }
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, to) = (place_text(self.from), place_text(self.to));
        write!(f, "{}:{from}-{to}", u32::from(self.token) + 1)
    }
}

pub(super) fn parse_move(game: &Ur, text: &str) -> Result<Move, String> {
    let text = squeeze(text);
    let parts = text.split_once(':');
    let parts = parts.and_then(|(token, path)| Some((token, path.split_once('-')?)));
    let (token, (from, to)) = parts.ok_or("write TOKEN:FROM-TO, such as 2:w-2")?;
    let (from, to) = (parse_place(from)?, parse_place(to)?);
    let number = token.parse::<usize>().ok();
    let number = number
        .filter(|number| (1..=game.pieces()).contains(number))
        .ok_or_else(|| format!("tokens are numbered from 1 to {}", game.pieces()))?;
    let roll = game.roll().ok_or("there is no roll to play")?;

    let wanted = Move {
        token: number as u8 - 1,
        from,
        to,
        roll,
    };
    let place = game.tokens(game.mover())[number - 1];
    if game.moves().contains(&wanted) {
        Ok(wanted)
    } else if place != from {
        Err(format!("token {number} is at {}", place_text(place)))
    } else if roll == 0 {
        Err("a roll of 0 passes the turn".to_owned())
    } else if to - from != roll as i8 {
        Err(format!("a token moves by the whole roll, which is {roll}"))
    } else if to == SAFE_TILE && game.tokens(game.mover() ^ 1).contains(&to) {
        Err("the opponent's token on tile 7 is safe".to_owned())
    } else {
        Err("a token may not land on one of its own side".to_owned())
    }
}

pub(super) fn position(game: &Ur) -> String {
    let side = |seat| {
        let places = game.tokens(seat).map(place_text);
        places[..game.pieces()].join(",")
    };
    let sides = format!("{}/{}", side(game.mover()), side(game.mover() ^ 1));
    match game.roll() {
        Some(roll) => format!("{sides}/{roll}"),
        None => sides,
    }
}

fn parse_side(text: &str) -> Result<Vec<i8>, String> {
    let places: Vec<i8> = text.split(',').map(parse_place).collect::<Result<_, _>>()?;
    if places.len() > MAX_PIECES {
        return Err(format!("a side has at most 7 tokens, not {}", places.len()));
    }
    for (token, tile) in places.iter().enumerate() {
        if (0..HOME).contains(tile) && places[..token].contains(tile) {
            return Err(format!("two tokens of one side are on tile {tile}"));
        }
    }
    Ok(places)
}

pub(super) fn parse_position(text: &str) -> Result<Ur, String> {
    let text = squeeze(text);
    let (mine, theirs, roll) = match text.split('/').collect::<Vec<_>>()[..] {
        [mine, theirs] => (mine, theirs, None),
        [mine, theirs, roll] => (mine, theirs, Some(roll)),
        _ => return Err("write MOVER/OPPONENT/ROLL, such as 2,w,h/4,5,w/3".to_owned()),
    };
    let (mine, theirs) = (parse_side(mine)?, parse_side(theirs)?);
    if mine.len() != theirs.len() {
        let (a, b) = (mine.len(), theirs.len());
        return Err(format!("the sides have as many tokens, not {a} and {b}"));
    }
    let mut contested = mine.iter().filter(|&&tile| is_shared(tile));
    if let Some(tile) = contested.find(|tile| theirs.contains(tile)) {
        return Err(format!("both sides are on the shared tile {tile}"));
    }
    let roll = roll.map(|roll| match roll.parse() {
        Ok(roll @ 0..=4) => Ok(roll),
        _ => Err(format!("a roll is 0 to 4, not `{roll}`")),
    });
    let roll: Option<u8> = roll.transpose()?;

    let sides = [Side::new(&mine), Side::new(&theirs)];
    let (mover, stage, roll) = match (sides.each_ref().map(Side::is_all_home), roll) {
        ([true, true], _) => return Err("only one side can bring every token home".to_owned()),
        ([true, false], _) => (1, Stage::Over, 0),
        ([false, true], _) => (0, Stage::Over, 0),
        (_, Some(roll)) => (0, Stage::Move, roll),
        (_, None) => (0, Stage::Roll, 0),
    };
    Ok(Ur {
        sides,
        mover,
        roll,
        stage,
    })
}
