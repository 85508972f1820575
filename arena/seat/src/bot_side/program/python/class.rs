//! Drives a Python class. It collects a batch's requests, and sends them in one frame.
//! sdk/python/arena_player.py is the other end.

use std::array;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use arena_core::end::Fault;
use arena_encoding::{Encoder, Turn};
use arena_game_loader::AnyGame;
use game_api::position::Position;
use games::Random;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::arrays::{Arrays, Row};
use super::connection::{Connection, Question, header};
use crate::bot_side::driver::{Decision, Driver};
use crate::bot_side::program::illegal;
use crate::bot_side::program::message::{Choice, Event, GameOver, Labelled, Wants};
use crate::bot_side::program::player::Player;
use crate::wire::news::News;
use crate::wire::{Abilities, MAX_LIVE_GAMES};

/// What separates the JSON of the legal moves, so that the host can look each one up.
const BETWEEN_MOVES: u8 = 0x1f;

/// How the host plays a class.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Through `choose`, one game at a time.
    OneGame,
    /// Through `choose_batch`.
    Batch,
}

/// The kinds of line.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Kind {
    Start = b'S',
    Choose = b'C',
    WinChances = b'W',
    Events = b'N',
    GameOver = b'O',
}

struct LiveGame {
    player: Player,
    id: i64,
    /// The text of each move so far, as the items of a JSON list.
    history: Vec<u8>,
}

pub struct ClassDriver {
    connection: Connection,
    /// The game at its start, unless it is in Python.
    rules: Option<Position>,
    seat: usize,
    style: Style,
    wants: Wants,
    arrays: Arrays,
    /// By slot.
    games: Vec<LiveGame>,
    games_started: i64,
    /// The JSON of the news that goes with the next request.
    events: Vec<u8>,
    result: Vec<u8>,
    /// How many of the batch's requests have come.
    collected: u32,
    /// The frame so far, and for each of its lines the request, and the kind and slot.
    frame: Vec<u8>,
    requests: Vec<u32>,
    lines: Vec<(Kind, usize)>,
    /// The decisions that wait for `choose_batch`, by request and slot.
    rows: Vec<(u32, usize)>,
}

fn write_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("every message is plain data");
}

impl ClassDriver {
    pub fn new(
        connection: Connection,
        rules: Option<Position>,
        seat: usize,
        style: Style,
        wants: Wants,
        encoder: Encoder,
    ) -> Self {
        Self {
            connection,
            rules,
            seat,
            style,
            wants,
            arrays: Arrays::new(encoder),
            games: Vec::new(),
            games_started: 0,
            events: Vec::new(),
            result: Vec::new(),
            collected: 0,
            frame: Vec::new(),
            requests: Vec::new(),
            lines: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Writes the fields that every line has, and a tab after them.
    fn begin_line(&mut self, kind: Kind, slot: usize) {
        if self.lines.is_empty() {
            self.frame.extend(header(0, 0));
        } else {
            self.frame.push(b'\n');
        }
        self.requests.push(self.collected);
        self.lines.push((kind, slot));
        let _ = write!(self.frame, "{}\t{slot}\t", char::from(kind as u8));
        self.frame.append(&mut self.events);
        self.frame.push(b'\t');
    }

    fn write_turn(&mut self, kind: Kind, slot: usize, decision: &Decision) {
        self.begin_line(kind, slot);
        let (game, frame) = (&mut self.games[slot], &mut self.frame);
        for played in game.player.face(decision) {
            if !game.history.is_empty() {
                game.history.push(b',');
            }
            write_json(&mut game.history, &played);
        }
        let _ = write!(
            frame,
            "{}\t",
            Duration::from_nanos(decision.time_left()).as_secs_f64()
        );
        frame.extend(game.player.view_json().as_bytes());
        frame.push(b'\t');
        for legal in game.player.listed_moves() {
            frame.extend(legal.as_bytes());
            frame.push(BETWEEN_MOVES);
        }
        frame.pop();
        frame.push(b'\t');
        frame.extend_from_slice(&game.history);
    }

    /// Sends the lines so far, and gives each with its answer.
    fn send_lines(&mut self, running: &AtomicU32) -> Result<Vec<(u32, Kind, usize, Value)>, Fault> {
        if self.lines.is_empty() {
            return Ok(Vec::new());
        }
        let kind = if self.lines.len() > 1 { b'L' } else { b'1' };
        let header = header(kind, self.frame.len() - header(0, 0).len());
        self.frame[..header.len()].copy_from_slice(&header);
        self.connection.process.write(&self.frame);
        self.frame.clear();

        let mut reply_to =
            |question, slot: usize| reply(&mut self.games.get_mut(slot)?.player, question);
        let answers = self
            .connection
            .read_answers(&self.requests, running, &mut reply_to);
        let lines = self.requests.drain(..).zip(self.lines.drain(..));
        let answered = lines.zip(answers?);
        Ok(answered
            .map(|((request, (kind, slot)), answer)| (request, kind, slot, answer))
            .collect())
    }

    fn choose_rows(&mut self, answers: &mut [u32], running: &AtomicU32) -> Result<(), Fault> {
        let draw =
            |&(_, slot): &(u32, usize)| array::from_fn(|_| self.games[slot].player.rng.unit());
        let random: Vec<_> = self.rows.iter().map(draw).collect();
        let pack = |&(_, slot): &(u32, usize)| self.games[slot].player.packed_moves();
        let moves: Vec<Vec<u8>> = self.rows.iter().map(pack).collect();
        let row = |(index, (request, slot)): (usize, (u32, usize))| {
            let LiveGame { player, id, .. } = &self.games[slot];
            Row {
                request,
                game_id: *id,
                turn: Turn {
                    seat: self.seat,
                    view: &player.view,
                    moves: &moves[index],
                    actions: &[],
                },
                random: random[index],
            }
        };
        let rows: Vec<Row> = self.rows.drain(..).enumerate().map(row).collect();
        self.arrays
            .choose(&mut self.connection, &rows, answers, running)
    }
}

/// The line that answers a bot's question about the decision in hand.
fn reply(player: &mut Player, question: Question) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    match (question, &player.rules) {
        (Question::After, _) => write_json(&mut line, &player.look_ahead().ok()?),
        (Question::State, None) => write_json(&mut line, &json!({"path": player.told.path})),
        (Question::State, Some(start)) => {
            let (history, view) = (start.pack(&player.history), &player.view);
            let game = AnyGame::of(&**start);
            write_json(
                &mut line,
                &json!({"game": game.argument(), "view": view, "history": history}),
            );
        }
    }
    line.push(b'\n');
    Some(line)
}

impl Driver for ClassDriver {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        let new_game = || LiveGame {
            player: Player::new(self.rules.clone(), self.seat),
            id: 0,
            history: Vec::new(),
        };
        self.games
            .resize_with(self.games.len().max(slot + 1), new_game);
        let game = &mut self.games[slot];
        game.history.clear();
        game.id = self.games_started;
        self.games_started += 1;
        let seed = game.player.start(seed);
        if self.style != Style::Batch {
            self.begin_line(Kind::Start, slot);
            write_json(&mut self.frame, &seed);
        }
        self.collected += 1;
        Ok(())
    }

    fn follow(&mut self, slot: usize, news: &News) -> Result<(), Fault> {
        let game_id = self.games[slot].id;
        if !news.events.is_empty() {
            let events = news
                .events
                .iter()
                .map(|event| Event::new(self.rules.as_ref(), event));
            let events: Vec<_> = events
                .map(|fields| Labelled::GameId { game_id, fields })
                .collect();
            write_json(&mut self.events, &events);
        }
        if let Some(result) = &news.result {
            let fields = GameOver::new(result, self.seat);
            write_json(&mut self.result, &Labelled::GameId { game_id, fields });
        }
        Ok(())
    }

    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault> {
        if self.style == Style::Batch {
            if !self.events.is_empty() {
                self.begin_line(Kind::Events, slot);
            }
            self.games[slot].player.face(decision);
            self.rows.push((self.collected, slot));
        } else {
            self.write_turn(Kind::Choose, slot, decision);
        }
        self.collected += 1;
        Ok(0)
    }

    fn win_chances(&mut self, slot: usize, decision: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        self.write_turn(Kind::WinChances, slot, decision);
        self.collected += 1;
        let (.., answer) =
            (self.send_lines(&AtomicU32::new(0))?.pop()).expect("a line was written");
        serde_json::from_value(answer).map_err(|error| illegal(error.to_string()))
    }

    fn end(&mut self, slot: usize) -> Result<(), Fault> {
        if !self.result.is_empty() {
            self.begin_line(Kind::GameOver, slot);
            self.frame.append(&mut self.result);
        } else if !self.events.is_empty() {
            self.begin_line(Kind::Events, slot);
        }
        self.collected += 1;
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            max_games: if self.style == Style::OneGame {
                1
            } else {
                MAX_LIVE_GAMES
            },
            holds_many_players: true,
            takes_arrays: self.style == Style::Batch,
            ..self.wants.abilities()
        }
    }

    fn collects(&self) -> bool {
        true
    }

    fn answer_collected(&mut self, answers: &mut [u32], running: &AtomicU32) -> Result<(), Fault> {
        self.collected = 0;
        for (request, kind, slot, answer) in self.send_lines(running)? {
            if kind == Kind::Choose {
                running.store(request, Relaxed);
                let Some(choice) = Choice::of_move(answer.clone()) else {
                    let last = self.games[slot].player.moves.len() - 1;
                    return Err(illegal(format!(
                        "chose index {answer}, but the legal moves are 0 to {last}"
                    )));
                };
                answers[request as usize] = self.games[slot].player.index_of(choice)?;
            }
        }
        self.choose_rows(answers, running)
    }
}
