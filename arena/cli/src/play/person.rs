//! The driver that asks a person, on standard input.

use std::io::{self, BufRead, IsTerminal, Read, stdin};

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::Limits;
use arena_core::rules::Rules;
use arena_core::text::printable;
use arena_seat::wire::Shape;
use arena_seat::{Decision, Driver, LoadedBot};
use game_api::position::Position;

use super::menu::Menu;
use super::screen::{Screen, Stop};
use crate::terminal::Output;

/// How much of the list is shown unasked. It takes all of Quoridor's first moves.
const MENU_LINES: usize = 17;
/// Far more than any move takes.
const MAX_LINE_BYTES: u64 = 200;
pub const HELP: &str = "Type a move from the list, or one of these words:
  hint    the judge's best moves        list   every move
  undo    take your last move back      board  the board again
  prints  what the bots have printed    quit   save the game and leave";

/// It gives the index of a legal move, or `None` to stop the game.
pub struct Person(Box<dyn FnMut() -> Option<usize> + Send>);

impl Person {
    pub fn seated(
        rules: &Rules,
        ask: impl FnMut() -> Option<usize> + Send + 'static,
    ) -> io::Result<LoadedBot> {
        let person = Box::new(Self(Box::new(ask)));
        LoadedBot::local(person, Shape::of(&*rules.start), Limits::default())
    }
}

impl Driver for Person {
    fn start(&mut self, _: usize, _: &[u8; 32]) -> Result<(), Fault> {
        Ok(())
    }

    /// A fault is the only way to stop the referee, so leaving and taking a move back both are one.
    fn choose(&mut self, _: usize, _: &Decision) -> Result<u32, Fault> {
        let chosen = (self.0)().map(|index| index as u32);
        chosen.ok_or_else(|| Fault::new(FaultKind::Crash, "left the game"))
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }
}

/// Asks until it has the index of a legal move, or a reason to stop the game.
pub fn ask(screen: &mut Screen) -> Result<usize, Stop> {
    let game = screen.game();
    let texts = game.moves().into_iter().map(|legal| game.move_text(legal));
    let (menu, output) = (Menu::new(texts.collect()), screen.terminal.output);
    let list = |max_lines| output.say(menu.lines(max_lines).join("\n"));
    screen.show_board();
    list(MENU_LINES);
    loop {
        let line = prompt(output).ok_or(Stop::Leave)?;
        match &*line.to_ascii_lowercase() {
            "quit" | "exit" | "q" => return Err(Stop::Leave),
            "undo" | "back" if screen.can_undo() => return Err(Stop::Undo),
            "undo" | "back" => output.say("You have no move to take back."),
            "hint" => screen.show_hint(),
            "prints" => screen.show_prints(),
            "list" => list(usize::MAX),
            "board" => screen.show_board(),
            "help" | "?" | "" => output.say(HELP),
            _ => match interpret(&line, &menu, &game) {
                Ok(index) => {
                    screen.note_choice();
                    return Ok(index);
                }
                Err(why) => output.say(format_args!("{why}. {}", menu.advice())),
            },
        }
    }
}

fn interpret(text: &str, menu: &Menu, game: &Position) -> Result<usize, String> {
    if let Some(index) = menu.pick(text) {
        return Ok(index);
    }
    let wanted = game.parse_move(text).map_err(|error| error.to_string())?;
    let index = game.moves().iter().position(|&legal| legal == wanted);
    index.ok_or_else(|| format!("`{text}` is not in the list"))
}

/// The next line, safe to print, or `None` where the input ends.
fn prompt(output: Output) -> Option<String> {
    output.write("Your move: ");
    let line = read_line();
    // A terminal has already shown what was typed.
    if line.is_none() || !stdin().is_terminal() {
        output.say(line.as_deref().unwrap_or_default());
    }
    line
}

pub fn read_line() -> Option<String> {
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
