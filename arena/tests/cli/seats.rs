//! Seats as a program that uses the library sees them.
#![cfg(target_os = "linux")]

use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use arena_core::limits::Limits;
use arena_seat::{Batch, Hosting, Isolation, Launcher, LoadedBot};
use games::ur::Ur;
use games::{Game, Options};

use crate::support::Scratch;

fn launcher(dir: &Scratch) -> Launcher {
    let path = dir.path("random.so").display().to_string();
    let bot = arena_bots::gather(&[path], false).unwrap().bots.remove(0);
    let hosting = Hosting {
        isolation: Isolation::ChildProcess,
        program: env!("CARGO_BIN_EXE_arena").into(),
    };
    let game = Ur::new(&Options::default()).unwrap();
    Launcher::new(&bot, &game, Limits::default(), &hosting, Arc::default())
}

/// Sends a batch of no requests, which only a live seat answers.
#[track_caller]
fn call(bot: &mut LoadedBot) {
    let batch = Batch {
        page: &bot.pages[0],
        allowance: Duration::from_secs(60),
        time_left: None,
    };
    bot.seat.answer(&batch, &mut []).unwrap();
}

#[test]
fn a_seat_outlives_the_thread_and_the_launcher_that_made_it() {
    let dir = Scratch::with_bots(&["random"]);
    let launch = || launcher(&dir).launch(0).unwrap();
    let mut bot = thread::scope(|scope| scope.spawn(launch).join().unwrap());
    for _ in 0..100 {
        call(&mut bot);
    }
}

#[test]
fn a_quick_bot_does_not_pin_its_callers_thread() {
    let cores = || {
        let status = fs::read_to_string("/proc/thread-self/status").unwrap();
        let line = status.lines().find(|line| line.starts_with("Cpus_allowed"));
        line.unwrap().to_owned()
    };
    let (dir, before) = (Scratch::with_bots(&["random"]), cores());
    let mut bot = launcher(&dir).launch(0).unwrap();
    for _ in 0..100 {
        call(&mut bot);
    }
    assert_eq!(cores(), before);
}
