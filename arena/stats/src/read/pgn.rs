//! Results in Portable Game Notation. The moves are passed over, so the game need not be chess.

use std::io::{self, BufRead};

use arena_sheet::cell::{self, plain};

use super::columns::{Columns, Outcome};
use super::discs::{Habits, opens_as_othello};
use super::duel::Duel;
use super::result::first_score;
use crate::tally::Tally;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What may follow a game's last move.
const END_MARKERS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// Whether the start of a file has a line with a tag, such as `[Event "Final"]`.
pub fn is_pgn(start: &[u8]) -> bool {
    let mut lines = start.split(|byte| *byte == b'\n');
    lines.any(|line| split_tag(trim_start(line)).is_some())
}

fn trim_start(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    line.trim_ascii_start()
}

/// The name and the value of the tag that a text starts with, and the text after it.
fn split_tag(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let text = text.strip_prefix(b"[")?.trim_ascii_start();
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (name, text) = text.split_at(text.iter().take_while(is_in_name).count());
    let text = text.trim_ascii_start().strip_prefix(b"\"")?;
    // Many programs do not escape quotes, so the value ends at the quote before the bracket.
    let mut quotes = (0..text.len()).filter(|&at| text[at] == b'"');
    quotes.find_map(|at| {
        let rest = text[at + 1..].trim_ascii_start().strip_prefix(b"]")?;
        Some((name, &text[..at], rest))
    })
}

/// The tags that matter.
pub struct Tags {
    /// In the order of [`PgnGame::values`].
    names: [String; 5],
    /// Whether `--columns` gave them.
    are_given: bool,
}

impl Tags {
    const PLAYERS: [usize; 2] = [0, 1];
    const RESULT: usize = 2;
    const TURNS: usize = 3;

    /// The tags that `--columns` names, if the file's start has them, and otherwise PGN's own.
    /// So one command can read a PGN file and a CSV file with other columns.
    pub fn new(start: &[u8], columns: Option<&Columns>) -> Self {
        let start = String::from_utf8_lossy(start).to_lowercase();
        let has = |name: &String| start.contains(&format!("[{} ", name.to_lowercase()));
        let given = match columns {
            Some(Columns {
                players: [a, b],
                outcome: Outcome::Result(result),
                ..
            }) if [a, b, result].into_iter().all(has) => Some([&**a, b, result]),
            _ => None,
        };
        let [a, b, result] = given.unwrap_or(["White", "Black", "Result"]);
        Self {
            names: [a, b, result, "PlyCount", "Event"].map(Into::into),
            are_given: given.is_some(),
        }
    }

    fn place(&self, name: &[u8]) -> Option<usize> {
        let is_named = |tag: &String| tag.as_bytes().eq_ignore_ascii_case(name);
        self.names.iter().position(is_named)
    }
}

/// What has been read of one game.
#[derive(Default)]
pub struct PgnGame {
    /// The line of its first tag that matters, or 0 before that.
    pub line: u64,
    values: [Option<String>; 5],
    end_marker: Option<&'static str>,
    names_b_first: bool,
    /// `None` before its first move.
    opens_as_othello: Option<bool>,
}

impl PgnGame {
    /// `None` if it has no result, or a player is not known.
    pub fn duel(&self, tags: &Tags, tally: &mut Tally) -> Result<Option<Duel>, String> {
        let value = |place: usize| self.values[place].as_deref().unwrap_or_default();
        let players = Tags::PLAYERS.map(value);
        let columns = Tags::PLAYERS.map(|place| plain(tags.names[place].as_bytes()));
        let result = match value(Tags::RESULT) {
            "" | "?" | "*" => self.end_marker.unwrap_or_default(),
            // Neither player came.
            "0-0" => "*",
            result => result,
        };
        let mut score = first_score(result.as_bytes(), players, &columns)?;
        // PGN's own results give White's score first, whichever player is `a`.
        let is_for_white = columns[0].starts_with("black") && END_MARKERS.contains(&result);
        let habits = Habits {
            has_black_first: self.names_b_first || self.opens_as_othello == Some(true),
            has_columns: tags.are_given,
        };
        if is_for_white || habits.is_reversed(result, &columns)? {
            score = score.map(|score| 1.0 - score);
        }
        let mut duel = Duel::new(tally, players, score)?;
        if let Some(duel) = &mut duel {
            duel.turns = value(Tags::TURNS).parse().ok();
        }
        Ok(duel)
    }
}

/// The games of a PGN file, one after another.
pub struct PgnReader<'a, R> {
    text: R,
    tags: &'a Tags,
    line_number: u64,
    is_in_comment: bool,
    game: PgnGame,
    finished: std::collections::VecDeque<PgnGame>,
}

impl<'a, R: BufRead> PgnReader<'a, R> {
    pub fn new(text: R, tags: &'a Tags) -> Self {
        Self {
            text,
            tags,
            line_number: 0,
            is_in_comment: false,
            game: PgnGame::default(),
            finished: Default::default(),
        }
    }

    pub fn next_game(&mut self) -> io::Result<Option<PgnGame>> {
        let mut bytes = Vec::new();
        while self.finished.is_empty() {
            bytes.clear();
            if self.text.read_until(b'\n', &mut bytes)? == 0 {
                self.finish_game();
                break;
            }
            self.line_number += 1;
            self.read_line(trim_start(bytes.trim_ascii_end()));
        }
        Ok(self.finished.pop_front())
    }

    fn read_line(&mut self, mut rest: &[u8]) {
        // A comment that was never closed must not swallow the games after it.
        self.is_in_comment &= split_tag(rest).is_none_or(|tag| self.tags.place(tag.0).is_none());
        if !self.is_in_comment && rest.starts_with(b"%") {
            return;
        }
        while !rest.is_empty() {
            if self.is_in_comment {
                let Some(end) = rest.iter().position(|&byte| byte == b'}') else {
                    return;
                };
                (self.is_in_comment, rest) = (false, &rest[end + 1..]);
            } else if let Some((name, value, after)) = split_tag(rest) {
                self.read_tag(name, value);
                rest = after;
            } else {
                let end = rest.iter().position(|byte| b"{;[".contains(byte));
                let (moves, after) = rest.split_at(end.unwrap_or(rest.len()));
                self.read_moves(moves);
                self.is_in_comment = after.starts_with(b"{");
                rest = match after {
                    [] | [b';', ..] => &[],
                    [b'[', ..] if !moves.is_empty() => after,
                    [_, after @ ..] => after,
                };
            }
        }
    }

    fn read_tag(&mut self, name: &[u8], value: &[u8]) {
        let Some(place) = self.tags.place(name) else {
            return;
        };
        // Some files have tags and no moves.
        if self.game.end_marker.is_some() || self.game.values[place].is_some() {
            self.finish_game();
        }
        if self.game.line == 0 {
            self.game.line = self.line_number;
        }
        let value = cell::text(value)
            .replace("\\\"", "\"")
            .replace("\\\\", "\\");
        self.game.values[place] = Some(value);
        let [a, b] = Tags::PLAYERS.map(|place| self.game.values[place].is_some());
        self.game.names_b_first |= b && !a;
    }

    fn read_moves(&mut self, moves: &[u8]) {
        let moves = moves.trim_ascii();
        if self.game.opens_as_othello.is_none() && !moves.is_empty() {
            self.game.opens_as_othello = Some(opens_as_othello(moves));
        }
        let last_word = moves.rsplit(u8::is_ascii_whitespace).next();
        let is_last = |marker: &&str| Some(marker.as_bytes()) == last_word;
        if let Some(marker) = END_MARKERS.into_iter().find(is_last) {
            self.game.end_marker = Some(marker);
        }
    }

    fn finish_game(&mut self) {
        let game = std::mem::take(&mut self.game);
        if game.line > 0 {
            self.finished.push_back(game);
        }
    }
}
