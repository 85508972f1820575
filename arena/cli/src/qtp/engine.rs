//! Answers a controller's commands.

use std::io::{self, BufRead, Read, Write};

use arena_core::text::printable;
use arena_seat::qtp::move_words;
use arena_seat::qtp::{COLOURS, Reply};
use games::Game;
use games::quoridor::Move;

use super::ServedBot;
use super::board::Board;
use super::command::{Command, NAMES, Refusal};

/// The rest of a longer line could only be surplus arguments, and is dropped.
const MAX_LINE_BYTES: u64 = 4096;

pub struct Engine {
    name: String,
    board: Board,
    served_bot: ServedBot,
}

impl Engine {
    /// Fails, with the cause, if the bot does not load.
    pub fn new(served_bot: ServedBot) -> anyhow::Result<Self> {
        let board = Board::new(9, [10; 2])?;
        served_bot.probe(board.start())?;
        Ok(Self {
            name: printable(&format!("arena {}", served_bot.name())),
            board,
            served_bot,
        })
    }

    /// Returns after `quit`, or at the end of the input.
    pub fn serve(&mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        let mut line = Vec::new();
        while read_line(&mut input, &mut line)? {
            let Some(command) = Command::parse(&line) else {
                continue;
            };
            let is_last = command == Ok(Command::Quit);
            let reply = match command.and_then(|command| self.obey(command)) {
                Ok(text) => Reply::Success(text.into()),
                Err(refusal) => Reply::Failure(refusal.to_string().into()),
            };
            output.write_all(&reply.to_bytes())?;
            output.flush()?;
            if is_last {
                break;
            }
        }
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Result<String, Refusal> {
        let board = &mut self.board;
        match command {
            Command::Name => return Ok(self.name.clone()),
            Command::Known(is_known) => return Ok(is_known.to_string()),
            Command::List => return Ok(NAMES.join("\n")),
            Command::GenMove(seat) => return self.generate(seat).map(move_text),
            Command::Winner => return Ok(winner_text(board.winner())),
            Command::ShowBoard => return Ok(without_empty_lines(&board.now().draw(None))),
            Command::Quit => {}
            Command::BoardSize(size) => *board = Board::new(size, board.stocks())?,
            Command::ClearBoard => *board = Board::new(board.now().size().into(), board.stocks())?,
            Command::Walls(count) => board.set_walls(count)?,
            Command::Undo(count) => board.undo(count)?,
            Command::Play(seat, text) => {
                let legal = board.turn_of(seat).parse_move(&text);
                board.play(seat, legal.map_err(|_| Refusal::IllegalMove)?);
            }
        }
        Ok(String::new())
    }

    fn generate(&mut self, seat: usize) -> Result<Move, Refusal> {
        if self.board.winner().is_some() {
            return Err(Refusal::GameOver);
        }
        let chosen = self.served_bot.choose(&self.board, seat);
        let chosen =
            chosen.map_err(|error| Refusal::BotFailed(printable(&format!("{error:#}"))))?;
        self.board.play(seat, chosen);
        Ok(chosen)
    }
}

/// Says whether there was a line.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let count = input.take(MAX_LINE_BYTES).read_until(b'\n', line)?;
    if count as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(count > 0)
}

fn move_text(played: Move) -> String {
    match move_words(played) {
        (cell, None) => cell,
        (cell, Some(way)) => format!("{cell} {way:.1}"),
    }
}

fn winner_text(winner: Option<usize>) -> String {
    winner.map_or("false".into(), |seat| format!("true {}", COLOURS[seat]))
}

/// An empty line would end the reply.
fn without_empty_lines(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.collect::<Vec<_>>().join("\n")
}
