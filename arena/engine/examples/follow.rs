//! Plays a tournament on a second thread, follows its events, and cancels it part of the way.
//!
//! `cargo run -p arena-engine --example follow -- results/follow`

use std::sync::mpsc;
use std::thread;

use anyhow::Context;
use arena_engine::{Cancel, Event, Tournament};

fn main() -> anyhow::Result<()> {
    let folder = std::env::args()
        .nth(1)
        .context("name a folder for the run")?;
    let tournament = Tournament::new("ur", ["builtin:simple", "builtin:random"])
        .games(100_000_000)
        .out(folder);

    let (sender, events) = mpsc::channel();
    let cancel = Cancel::new();
    let switch = cancel.clone();
    let player = thread::spawn(move || tournament.play(&switch, |event| drop(sender.send(event))));

    for event in events {
        println!("{event:?}");
        if matches!(event, Event::Progress { played: 1000.., .. }) {
            cancel.cancel();
        }
    }
    let conclusion = player.join().expect("the tournament does not panic")?;
    println!(
        "{} games are in {}",
        conclusion.games,
        conclusion.folder().display()
    );
    Ok(())
}
