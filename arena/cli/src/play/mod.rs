//! A person against bots. The person is one more seat of the usual referee.
//!
//! To take a move back, the game begins again with the moves before it as its opening. The dice are
//! then the same, and the bots are fresh players that never saw the move.

mod menu;
mod page;
mod person;
mod screen;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use arena_core::record::GameRecord;
use arena_engine::single::play_single;
use arena_seat::LoadedBot;
use arena_view::replay::StartingPoint;

pub use page::play_on_page;
use person::{HELP, Person, ask};
use screen::Stop;
pub use screen::{LazyJudge, Screen};

/// How a game went.
pub struct Played {
    pub record: GameRecord,
    /// Of its fault. A person who leaves forfeits.
    pub message: Option<String>,
    pub is_finished: bool,
}

/// Plays one game, with the person in `seat`. `launch` gives the bots of the other seats, in order.
pub fn play(
    point: &StartingPoint,
    seat: usize,
    screen: Screen,
    mut launch: impl FnMut() -> Result<Vec<LoadedBot>>,
) -> Result<Played> {
    let output = screen.terminal.output;
    let screen = Arc::new(Mutex::new(screen));
    let (mut rules, mut opening) = (point.rules.clone(), point.moves.clone());
    output.say(format_args!("{HELP}\n"));
    loop {
        let (mut bots, asked) = (launch()?, screen.clone());
        let ask = move || {
            let screen = &mut *lock(&asked);
            ask(screen).map_err(|stop| screen.stop = Some(stop)).ok()
        };
        bots.insert(seat, Person::seated(&rules, ask)?);
        let follow = |step| lock(&screen).follow(step);
        let (record, message) = play_single(
            &rules,
            bots,
            point.deal,
            point.rotation,
            Some(&opening),
            follow,
        )?;

        let mut screen = lock(&screen);
        let stop = screen.stop.take();
        match stop {
            Some(Stop::Undo) => {
                (rules.opening_moves, opening) = screen.rewind(&point.rules);
                continue;
            }
            Some(Stop::Leave) => output.say("You left the game unfinished."),
            None => {
                screen.show_board();
                screen.terminal.show_result(&record, message.as_deref());
            }
        }
        return Ok(Played {
            record,
            message,
            is_finished: stop.is_none(),
        });
    }
}

/// The referee and the person's seat take turns at the screen, on one thread.
fn lock<T>(screen: &Mutex<T>) -> MutexGuard<'_, T> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}
