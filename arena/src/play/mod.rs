//! A person against bots. The person is one more seat of the usual referee.

mod menu;
mod person;

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use games::Game;

use crate::limits::Limits;
use crate::referee::Rules;
use crate::replay::{Cast, Narrator, Terminal, play_single};
use crate::seat::Chair;
use crate::seat::wire::Shape;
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
pub fn play<G: Game>(rules: &Rules<G>, cast: Cast, seat: usize, bots: Vec<Chair>) -> Result<()> {
    let screen = Rc::new(RefCell::new(Screen {
        seat,
        narrator: Narrator::new(&rules.start, rules.opening_moves, Some(seat)),
        terminal: Terminal {
            cast,
            boards: false,
            evaluator: None,
        },
    }));
    let person = Box::new(Person(screen.clone()));
    let mut chairs = bots;
    chairs.insert(
        seat,
        Chair::local(person, Shape::of::<G>(), Limits::default())?,
    );

    let (entry, message) = play_single(rules, chairs, 0, 0, |step| {
        let screen = &mut *screen.borrow_mut();
        screen.terminal.show(&screen.narrator.follow(step));
    })?;
    if entry.at_fault == Some(seat) {
        println!("You left the game unfinished.");
    } else {
        let mut screen = screen.borrow_mut();
        screen.catch_up();
        screen.terminal.show_result(&entry, message.as_deref());
    }
    Ok(())
}
