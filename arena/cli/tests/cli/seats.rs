//! Seats as a program that uses the library sees them.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use arena_core::limits::Limits;
use arena_seat::{Batch, Hosting, Isolation, Launcher, LoadedBot};
use game_api::position::Position;
use games::ur::Ur;
use games::{Game, Options};

use crate::support::{Scratch, wait_until};

fn launcher(dir: &Scratch) -> Launcher {
    launcher_on(dir, env!("CARGO_BIN_EXE_arena").as_ref())
}

fn launcher_on(dir: &Scratch, program: &Path) -> Launcher {
    let path = dir.path("random.so").display().to_string();
    let bot = arena_entrants::gather(&[path]).unwrap().bots.remove(0);
    let hosting = Hosting {
        isolation: Isolation::ChildProcess,
        program: program.into(),
    };
    let game = Ur::new(&Options::default()).unwrap();
    Launcher::new(
        &bot,
        &Position::of(game),
        Limits::default(),
        &hosting,
        Arc::default(),
    )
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

/// The ids of the processes that hold a file open.
fn holders(file: &Path) -> Vec<String> {
    let file = file.canonicalize().unwrap();
    let holds = |process: &fs::DirEntry| {
        let mut open = fs::read_dir(process.path().join("fd"))
            .into_iter()
            .flatten()
            .flatten();
        open.any(|link| fs::read_link(link.path()).is_ok_and(|target| target == file))
    };
    let processes = fs::read_dir("/proc").unwrap().flatten().filter(holds);
    processes
        .map(|process| process.file_name().into_string().unwrap())
        .collect()
}

/// On 9p, a rule of Landlock's lapses once nothing holds its path open.
#[test]
fn a_seat_holds_open_what_it_may_read() {
    let dir = Scratch::with_bots(&["random"]);
    dir.write("weights.bin", "");
    let bot = launcher(&dir).launch(0).unwrap();
    assert_eq!(holders(&dir.path("weights.bin")).len(), 1);
    drop(bot);
    assert_eq!(holders(&dir.path("weights.bin")).len(), 0);
}

#[test]
fn a_fork_server_that_is_killed_is_replaced() {
    let dir = Scratch::with_bots(&["random"]);
    dir.write("weights.bin", "");
    // Under another name, the program has servers that no other test shares.
    symlink(env!("CARGO_BIN_EXE_arena"), dir.path("arena")).unwrap();
    let launcher = launcher_on(&dir, &dir.path("arena"));
    let _first = launcher.launch(0).unwrap();
    let seat = &holders(&dir.path("weights.bin"))[0];
    let status = fs::read_to_string(format!("/proc/{seat}/status")).unwrap();
    let server = status.lines().find_map(|line| line.strip_prefix("PPid:"));
    let server = server.unwrap().trim().parse().unwrap();
    // SAFETY: the call takes only numbers.
    assert_eq!(unsafe { libc::kill(server, libc::SIGKILL) }, 0);
    wait_until(|| holders(&dir.path("weights.bin")).is_empty());
    call(&mut launcher.launch(0).unwrap());
}

#[test]
fn a_launcher_with_other_options_gives_them_to_the_bot() {
    let dir = Scratch::new();
    dir.add_bot("faulty", "random.so");
    let options =
        [("fault", "panic"), ("at", "load")].map(|(key, value)| (key.into(), value.into()));
    let usual = launcher(&dir);
    let error = usual.with_options(options).launch(0).err().unwrap();
    assert!(error.to_string().contains("on purpose"), "{error}");
    call(&mut usual.launch(0).unwrap());
}

/// Its seat is the one that was started to check it, before the run had begun.
#[test]
fn a_run_holds_a_quick_python_bot_to_one_core() {
    let dir = Scratch::new();
    let source = "\
import os
class Bot:
    def choose(self, turn):
        if len(os.sched_getaffinity(0)) == 1:
            print('on one core')
        return turn.moves[0]
";
    dir.write("bot.py", source);
    dir.arena("run bot.py builtin:random --game ur --games 100 --threads 1 --batch 1 --out run")
        .ok();
    assert!(dir.text("run/logs/bot.log").contains("on one core"));
}
