//! The text of backgammon's moves and positions. Errors are the rule that the text breaks.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use super::board::{self, BARS, SIGNS, TRAYS};
use super::route::{self, Leg, Reach};
use super::{BAR, Backgammon, CHECKERS, Move, OFF, Side, Stage, Step};

fn place_text(place: u8) -> String {
    match place {
        BAR => "bar".to_owned(),
        OFF => "off".to_owned(),
        point => point.to_string(),
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let star = if self.hits { "*" } else { "" };
        write!(f, "{}/{}{star}", place_text(self.from), place_text(self.to))
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut steps: Vec<Step> = self.steps().collect();
        steps.sort_by_key(|step| Reverse(step.from));
        let steps: Vec<String> = steps.iter().map(Step::to_string).collect();
        f.pad(&steps.join(" "))
    }
}

/// Splits a move into its paths, such as `24/18*/13` or `8/5(2)`, wherever its spaces are.
fn paths(text: &str) -> Vec<String> {
    let mut paths: Vec<String> = Vec::new();
    for word in text.to_lowercase().replace(',', " ").split_whitespace() {
        match paths.last_mut() {
            Some(path) if path.ends_with(['/', '(']) || word.starts_with(['/', '*', '(', ')']) => {
                path.push_str(word);
            }
            _ => paths.push(word.to_owned()),
        }
    }
    paths
}

fn parse_place(text: &str) -> Result<u8, String> {
    let text = text.strip_suffix('*').unwrap_or(text);
    match (text, text.parse()) {
        ("bar", _) => Ok(BAR),
        ("off", _) => Ok(OFF),
        (_, Ok(place @ OFF..=BAR)) => Ok(place),
        _ => Err(format!("`{text}` is not bar, off or a point from 1 to 24")),
    }
}

fn parse_path(text: &str) -> Result<Vec<Leg>, String> {
    let (path, rest) = text.split_once('(').unwrap_or((text, "1)"));
    let times = match rest.trim_end_matches('*').strip_suffix(')').map(str::parse) {
        Some(Ok(times @ 1..=4)) => times,
        _ => return Err("a step is repeated 1 to 4 times, as in 8/5(2)".to_owned()),
    };
    if !path.contains('/') {
        return Err("write each step as FROM/TO, such as 8/5 6/5, bar/22* or 6/off".to_owned());
    }
    let places: Vec<u8> = path.split('/').map(parse_place).collect::<Result<_, _>>()?;
    let legs = places.windows(2).map(|ends| Leg {
        from: ends[0],
        to: ends[1],
    });
    Ok(legs.collect::<Vec<_>>().repeat(times))
}

pub(super) fn parse_move(game: &Backgammon, text: &str) -> Result<Move, String> {
    let mut legs = Vec::new();
    for path in paths(text).iter().filter(|&path| path != "pass") {
        legs.extend(parse_path(path)?);
    }
    let found = route::find_move(game, &legs, Reach::AnyDice, &|point| point)?;
    found.ok_or_else(|| "no checker can move, so the turn passes without a move".to_owned())
}

pub(super) fn position(game: &Backgammon) -> String {
    let board = game.course_board().map(|count| count.to_string());
    let before_roll = format!("{}/{}", board.join(","), SIGNS[game.mover()]);
    match game.dice() {
        Some([larger, smaller]) => format!("{before_roll}/{larger},{smaller}"),
        None => before_roll,
    }
}

fn parse_board(text: &str) -> Result<[Side; 2], String> {
    let count = |number: &str| match number.parse::<i8>() {
        Ok(count) if count.unsigned_abs() <= CHECKERS => Ok(count),
        _ => Err(format!("`{number}` is not a whole number from -15 to 15")),
    };
    let counts: Vec<i8> = text.split(',').map(count).collect::<Result<_, _>>()?;
    let board = <[i8; 29]>::try_from(&counts[..])
        .map_err(|_| format!("a board has 29 numbers, not {}", counts.len()))?;
    if board[0] != 0 {
        return Err(format!("index 0 is unused and holds 0, not {}", board[0]));
    }
    let sides = board::split(&board);
    for (seat, player) in SIGNS.into_iter().enumerate() {
        for index in [BARS[seat], TRAYS[seat]] {
            if board[index].signum() == -player {
                let count = board[index];
                return Err(format!(
                    "index {index} holds only checkers of player {player}, so not {count}"
                ));
            }
        }
    }
    for (side, player) in sides.iter().zip(SIGNS) {
        let total: u32 = side.counts().iter().copied().map(u32::from).sum();
        if total != u32::from(CHECKERS) {
            return Err(format!(
                "player {player} has 15 checkers, counting those borne off, not {total}"
            ));
        }
    }
    Ok(sides)
}

fn parse_dice(text: &str) -> Result<[u8; 2], String> {
    match text.split(',').map(str::parse::<u8>).collect::<Vec<_>>()[..] {
        [Ok(a @ 1..=6), Ok(b @ 1..=6)] => Ok([a.max(b), a.min(b)]),
        _ => Err(format!(
            "the dice are two numbers from 1 to 6, such as 3,1, not `{text}`"
        )),
    }
}

pub(super) fn parse_position(rules: &Backgammon, text: &str) -> Result<Backgammon, String> {
    let text: String = text.split_whitespace().collect();
    let (board, player, dice) = match text.split('/').collect::<Vec<_>>()[..] {
        [board, player] => (board, player, None),
        [board, player, dice] => (board, player, Some(dice)),
        _ => return Err("write BOARD/PLAYER/DICE, such as 0,-2,...,0/1/3,1".to_owned()),
    };
    let sides = parse_board(board)?;
    let mover = match player.parse() {
        Ok(1) => 0,
        Ok(-1) => 1,
        _ => return Err(format!("the player is 1 or -1, not `{player}`")),
    };
    let dice = dice.map(parse_dice).transpose()?;

    let (mover, stage, dice) = match (sides.map(|side| side.occupied() == 0), dice) {
        ([true, true], _) => return Err("only one side can bear off every checker".to_owned()),
        ([true, false], _) => (1, Stage::Over, [0; 2]),
        ([false, true], _) => (0, Stage::Over, [0; 2]),
        (_, Some(dice)) => (mover, Stage::Move, dice),
        _ if mover == 0 && sides == [Side::start(); 2] => (mover, Stage::Opening, [0; 2]),
        _ => (mover, Stage::Roll, [0; 2]),
    };
    Ok(Backgammon {
        sides,
        dice,
        mover,
        stage,
        larger_die: rules.larger_die,
    })
}
