//! Moves one after another, as players write them: `e8 e2 a3h`, `4453` or `f5d6c3`.

use game_api::position::{Move, Position};
use games::{MoveError, Phase, connect_four::ConnectFour, kalah::Kalah, othello::Othello};

/// Moves that have been played from some position, in a game without chance.
#[derive(Clone)]
pub struct Line {
    pub moves: Vec<Move>,
    /// Those moves, and the passes among them.
    pub turns: u32,
    /// Where they lead.
    pub game: Position,
}

/// The move at which a line goes wrong.
#[derive(Debug, thiserror::Error)]
#[error("move {number}: {cause}")]
pub struct LineError {
    /// From 1.
    pub number: usize,
    pub cause: MoveError,
}

/// Plays the moves of a text, which spaces or commas part. A pass may be written or left out. Moves
/// may also be run together, in a game where that has one reading.
pub fn parse_moves(start: &Position, text: &str) -> Result<Line, LineError> {
    let mut line = Line {
        moves: Vec::new(),
        turns: 0,
        game: start.clone(),
    };
    let length = length_of_every_move(start);
    for mut word in text.split(|c: char| c.is_whitespace() || c == ',') {
        while !word.is_empty() {
            word = &word[line.play_first(word, length)?..];
        }
    }
    Ok(line)
}

/// The length that the text of every move has, if there is one. Otherwise `12` could be one move or
/// two, and a mistyped move could pass for two others.
fn length_of_every_move(start: &Position) -> Option<usize> {
    let widest = (start.typed().map(ConnectFour::columns)).or(start.typed().map(Kalah::pit_count));
    let is_one_digit = widest.is_some_and(|widest| widest < 10);
    (is_one_digit.then_some(1)).or(start.typed::<Othello>().map(|_| 2))
}

impl Line {
    /// Plays the move or the pass that a word begins with, and gives the length of its text.
    fn play_first(&mut self, word: &str, length: Option<usize>) -> Result<usize, LineError> {
        const PASS: &str = "pass";
        let number = self.moves.len() + 1;
        let refuse = |rule: &str| {
            let cause = MoveError::new(word, rule);
            Err(LineError { number, cause })
        };
        if self.game.info().has_chance {
            return refuse("in a game with chance, a list of moves names no position");
        }
        if self.game.phase() == Phase::Over {
            return refuse("it comes after the game is over");
        }
        let is_pass = (word.get(..PASS.len())).is_some_and(|text| text.eq_ignore_ascii_case(PASS));
        if self.game.moves().is_empty() {
            self.game.pass();
            self.turns += 1;
            if is_pass {
                return Ok(PASS.len());
            }
        }
        let first = length
            .filter(|_| !is_pass)
            .and_then(|length| word.get(..length));
        let text = first.unwrap_or(word);
        let legal = self.game.parse_move(text);
        let legal = legal.map_err(|cause| LineError { number, cause })?;
        self.game.play(legal);
        self.moves.push(legal);
        self.turns += 1;
        Ok(text.len())
    }
}
