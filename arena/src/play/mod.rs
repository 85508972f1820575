//! A person against bots. The person is one more seat of the usual referee.

mod menu;
mod person;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use arena_core::limits::Limits;
use arena_core::rules::Rules;
use arena_engine::single::play_single;
use arena_seat::LoadedBot;
use arena_seat::wire::Shape;
use arena_view::replay::{Narrator, SeatNames};
use games::Game;

use crate::terminal::Terminal;
use person::Person;

/// What the person is shown of the game, by the referee's steps and by their own prompt in turn.
struct Screen<G> {
    seat: usize,
    narrator: Narrator<G>,
    terminal: Terminal<G>,
}

impl<G: Game> Screen<G> {
    /// Shows the latest rolls or draws, and the board.
    fn catch_up(&mut self) {
        self.terminal.show(&self.narrator.flush());
        let board = self.narrator.game().draw(Some(self.seat));
        println!("\n{}\n", board.trim_end());
    }
}

/// Plays one game, with the person in `seat` and `bots` in the other seats, in order.
pub fn play<G: Game>(
    rules: &Rules<G>,
    seat_names: SeatNames,
    seat: usize,
    bots: Vec<LoadedBot>,
) -> Result<()> {
    let screen = Arc::new(Mutex::new(Screen {
        seat,
        narrator: Narrator::new(&rules.start, rules.opening_moves, Some(seat)),
        terminal: Terminal {
            seat_names,
            boards: false,
            evaluator: None,
        },
    }));
    let person = Box::new(Person(screen.clone()));
    let mut loaded_bots = bots;
    loaded_bots.insert(
        seat,
        LoadedBot::local(person, Shape::of::<G>(), Limits::default())?,
    );

    let (record, message) = play_single(rules, loaded_bots, 0, 0, |step| {
        let screen = &mut *screen.lock().unwrap();
        screen.terminal.show(&screen.narrator.follow(step));
    })?;
    if record.at_fault == Some(seat) {
        println!("You left the game unfinished.");
    } else {
        let mut screen = screen.lock().unwrap();
        screen.catch_up();
        screen.terminal.show_result(&record, message.as_deref());
    }
    Ok(())
}
