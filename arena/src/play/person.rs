//! The driver that asks a person, on standard input.

use std::io::{BufRead, IsTerminal, Read, Write, stdin, stdout};
use std::sync::{Arc, Mutex};

use arena_core::end::{Fault, FaultKind};
use arena_core::text::printable;
use arena_seat::{Decision, Driver};
use games::Game;

use super::Screen;
use super::menu::Menu;

/// How much of the list is shown unasked. It takes all of Quoridor's first moves.
const MENU_LINES: usize = 17;
/// Far more than any move takes.
const MAX_LINE_BYTES: u64 = 200;
const HELP: &str = "Type a move or its number. `list` shows every move, `board` the board, and `quit` ends the game.";

pub struct Person<G>(pub Arc<Mutex<Screen<G>>>);

impl<G: Game> Driver for Person<G> {
    fn start(&mut self, _: usize, _: &[u8; 32]) -> Result<(), Fault> {
        println!("{HELP}\n");
        Ok(())
    }

    /// A person's only fault is to leave.
    fn choose(&mut self, _: usize, decision: &Decision) -> Result<u32, Fault> {
        let chosen = ask(&mut self.0.lock().unwrap(), decision.moves::<G>());
        let index = chosen.ok_or_else(|| Fault::new(FaultKind::Crash, "left the game"))?;
        Ok(index as u32)
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }
}

/// Asks until it has the index of a move, or the person leaves.
fn ask<G: Game>(screen: &mut Screen<G>, moves: &[G::Move]) -> Option<usize> {
    let menu = Menu::new(moves);
    let list = |most| println!("{}", menu.lines(most).join("\n"));
    screen.catch_up();
    list(MENU_LINES);
    loop {
        let line = prompt()?;
        match &*line.to_ascii_lowercase() {
            "quit" | "exit" | "q" => return None,
            "list" => list(usize::MAX),
            "board" => screen.catch_up(),
            "help" | "?" | "" => println!("{HELP}"),
            _ => match interpret(&line, &menu, screen.narrator.game(), moves) {
                Ok(index) => return Some(index),
                Err(why) => println!("{why}. Type a move, or a number from 1 to {}.", moves.len()),
            },
        }
    }
}

fn interpret<G: Game>(
    text: &str,
    menu: &Menu,
    game: &G,
    moves: &[G::Move],
) -> Result<usize, String> {
    if let Some(index) = menu.pick(text) {
        return Ok(index);
    }
    let wanted = game.parse_move(text).map_err(|error| error.to_string())?;
    let index = moves.iter().position(|&legal| legal == wanted);
    index.ok_or_else(|| format!("`{text}` is not in the list"))
}

/// The next line, safe to print, or `None` where the input ends.
fn prompt() -> Option<String> {
    print!("Your move: ");
    stdout().flush().ok()?;
    let line = read_line();
    // A terminal has already shown what was typed.
    if line.is_none() || !stdin().is_terminal() {
        println!("{}", line.as_deref().unwrap_or_default());
    }
    line
}

fn read_line() -> Option<String> {
    let (mut input, mut line) = (stdin().lock(), Vec::new());
    (&mut input)
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut line)
        .ok()?;
    if *line.last()? != b'\n' && line.len() as u64 == MAX_LINE_BYTES {
        input.skip_until(b'\n').ok()?;
        // So that the start of a long line cannot pass for a move.
        line.extend(b"...");
    }
    Some(printable(&String::from_utf8_lossy(&line)))
}
