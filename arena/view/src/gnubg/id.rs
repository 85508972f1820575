//! GNU Backgammon's Position ID, which holds the checkers, and its Match ID, which holds the dice and
//! the turn. Each is a string of bits, packed from the lowest bit of the first byte, in base 64.

use std::fmt::{self, Display, Formatter};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use game_api::position::Position;
use games::backgammon::{BAR, Backgammon, CHECKERS};
use games::{Game, PositionError};
use serde::Serialize;

const POSITION_BYTES: usize = 10;
const POSITION_CHARACTERS: usize = 14;
const MATCH_BYTES: usize = 9;
const MATCH_CHARACTERS: usize = 12;

// Where each field of a Match ID begins, in bits. GNU Backgammon's player 1 is our first seat.
const CUBE_OWNER: u32 = 4;
const ON_ROLL: u32 = 6;
const GAME_STATE: u32 = 8;
const TO_DECIDE: u32 = 11;
const DICE: [u32; 2] = [15, 18];
const NO_JACOBY_RULE: u32 = 66;

const CENTRED: u128 = 3;
const PLAYING: u128 = 1;
const GAME_OVER: u128 = 2;

/// Both IDs of a position. It displays as `POSITION:MATCH`, which GNU Backgammon takes when pasted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GnubgId {
    pub position_id: String,
    pub match_id: String,
}

impl GnubgId {
    /// `None` unless the game is backgammon.
    pub fn of(game: &Position) -> Option<Self> {
        let game: &Backgammon = game.typed()?;
        let (mut checkers, mut length) = (0u128, 0);
        for seat in [game.mover() ^ 1, game.mover()] {
            // A one for each checker on a place, and then a zero.
            for &count in &game.checkers(seat)[1..] {
                checkers |= ((1 << count) - 1) << length;
                length += count + 1;
            }
        }
        let player = u128::from(game.mover() == 0);
        let state = game.outcome().map_or(PLAYING, |_| GAME_OVER);
        let [larger, smaller] = game.dice().unwrap_or_default().map(u128::from);
        let turn = CENTRED << CUBE_OWNER
            | player << ON_ROLL
            | state << GAME_STATE
            | player << TO_DECIDE
            | larger << DICE[0]
            | smaller << DICE[1]
            | 1 << NO_JACOBY_RULE;
        Some(Self {
            position_id: STANDARD_NO_PAD.encode(&checkers.to_le_bytes()[..POSITION_BYTES]),
            match_id: STANDARD_NO_PAD.encode(&turn.to_le_bytes()[..MATCH_BYTES]),
        })
    }
}

impl Display for GnubgId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.position_id, self.match_id)
    }
}

/// The game at a position, given in the game's own text or, in backgammon, by its IDs.
pub fn read_position(start: &Position, text: &str) -> Result<Position, PositionError> {
    let is_id = start.typed::<Backgammon>().is_some()
        && text.contains(char::is_alphabetic)
        && text.matches(',').count() < 2;
    if !is_id {
        return start.with_position(text);
    }
    let own_text = own_text(text).map_err(|rule| PositionError::new(text, rule))?;
    start.with_position(&own_text)
}

/// `BOARD/PLAYER[/DICE]`, from a Position ID that a Match ID or a roll may follow.
fn own_text(text: &str) -> Result<String, String> {
    let text: String = text.split_whitespace().collect();
    let text = without_label(without_label(&text, "gnubgid:"), "positionid:");
    let split = text.split_at_checked(POSITION_CHARACTERS);
    let split = split.and_then(|(id, rest)| Some((bits(id)?, rest)));
    let (checkers, rest) =
        split.ok_or("a Position ID is 14 letters, digits, + and /, such as 4HPwATDgc/ABMA")?;
    let (mover, dice) = turn(without_label(rest, "matchid:"))?;

    let board = board(checkers, mover)?.map(|count| count.to_string());
    let dice = dice.map_or(String::new(), |[a, b]| format!("/{a},{b}"));
    Ok(format!("{}/{}{dice}", board.join(","), [1, -1][mover]))
}

fn without_label<'a>(text: &'a str, label: &str) -> &'a str {
    match text.split_at_checked(label.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(label) => rest,
        _ => text,
    }
}

fn bits(id: &str) -> Option<u128> {
    let bytes = STANDARD_NO_PAD.decode(id).ok()?;
    Some((bytes.iter().rev()).fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

/// The seat to move and its roll, from what follows a Position ID.
fn turn(text: &str) -> Result<(usize, Option<[u8; 2]>), String> {
    let match_id = text.strip_prefix(':').unwrap_or(text);
    if let Some(bits) = (match_id.len() == MATCH_CHARACTERS)
        .then(|| bits(match_id))
        .flatten()
    {
        let dice = DICE.map(|start| (bits >> start & 7) as u8);
        let mover = usize::from(bits >> ON_ROLL & 1 == 0);
        return Ok((mover, (dice != [0; 2]).then_some(dice)));
    }
    match text.trim_start_matches([':', '/']).as_bytes() {
        [] => Ok((0, None)),
        [a @ b'1'..=b'6', b @ b'1'..=b'6'] | [a @ b'1'..=b'6', b',' | b'-', b @ b'1'..=b'6'] => {
            Ok((0, Some([a - b'0', b - b'0'])))
        }
        _ => Err(format!(
            "after a Position ID comes a Match ID, as in :cAkAAAAAAAAA, or a roll, as in /3,1, not `{text}`"
        )),
    }
}

/// The 29 numbers of our own text.
fn board(mut checkers: u128, mover: usize) -> Result<[i32; 29], String> {
    let mut board = [0; 29];
    for seat in [mover ^ 1, mover] {
        let (sign, mut left) = ([1, -1][seat], i32::from(CHECKERS));
        for place in 1..=usize::from(BAR) {
            let count = checkers.trailing_ones();
            checkers >>= count + 1;
            let index = match (place == usize::from(BAR), seat) {
                (true, _) => 25 + seat,
                (false, 0) => place,
                (false, _) => 25 - place,
            };
            if count > 0 && board[index] != 0 {
                return Err("this Position ID puts both sides on one point".to_owned());
            }
            board[index] += sign * count as i32;
            left -= count as i32;
        }
        if left < 0 {
            return Err("this Position ID gives a side more than 15 checkers".to_owned());
        }
        board[27 + seat] = sign * left;
    }
    if checkers != 0 {
        return Err("this Position ID has checkers left over after both sides".to_owned());
    }
    Ok(board)
}

#[cfg(test)]
mod tests {
    use games::{Options, Phase, Random, Rng};

    use super::*;

    fn start() -> Position {
        Position::of(Backgammon::new(&Options::default()).unwrap())
    }

    fn read(text: &str) -> Option<String> {
        read_position(&start(), text).unwrap().position()
    }

    #[test]
    fn every_position_of_a_game_reads_back_from_its_ids() {
        let mut rng = Rng::from_number(1);
        for _ in 0..30 {
            let mut game = start();
            while game.phase() != Phase::Over {
                match (game.phase(), rng.pick(&game.moves())) {
                    (Phase::Chance(_), _) => {
                        let roll = game.sample_chance(&mut rng);
                        game.resolve(roll)
                    }
                    (_, Some(&picked)) => game.play(picked),
                    (_, None) => game.pass(),
                }
                let id = GnubgId::of(&game).unwrap().to_string();
                assert_eq!(read(&id), game.position(), "{id}");
            }
        }
    }

    #[test]
    fn an_id_is_read_however_it_was_copied() {
        let mut rolled = start();
        rolled.resolve(games::Chance(31));
        for text in [
            "4HPwATDgc/ABMA:cIkFAAAAAAAA",
            "GNUbg ID: 4HPwATDgc/ABMA:cIkFAAAAAAAA",
            " Position ID: 4HPwATDgc/ABMA\n Match ID   : cIkFAAAAAAAA\n",
            "4HPwATDgc/ABMA cIkFAAAAAAAA",
            "4HPwATDgc/ABMA/3,1",
            "4HPwATDgc/ABMA 1-3",
            "4HPwATDgc/ABMA:31",
        ] {
            assert_eq!(read(text), rolled.position(), "{text}");
        }
        assert_eq!(read("4HPwATDgc/ABMA"), start().position());
    }

    #[test]
    fn a_wrong_id_is_refused_with_its_cause() {
        for (text, cause) in [
            ("4HPwATDgc", "14 letters"),
            ("4HPwATDgc/ABMé", "14 letters"),
            ("4HPwATDgc/ABMA/7,1", "or a roll"),
            ("/////////////w", "more than 15"),
            ("AAAAAAAAAAAAgA", "left over"),
            ("AQAAAAAAAgAAAA", "both sides on one point"),
        ] {
            let error = read_position(&start(), text).unwrap_err();
            assert!(error.to_string().contains(cause), "{text}: {error}");
        }
    }
}
