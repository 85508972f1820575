//! On a system that lacks a guard, the arena stops unless its user has agreed.
#![cfg(target_os = "linux")]

use crate::class::ALONE;
use crate::sandbox_programs::refuse_call;
use crate::support::{Ran, Scratch};

fn without(dir: &Scratch, call: libc::c_long, line: &str) -> Ran {
    let mut command = dir.command(line);
    refuse_call(&mut command, call, libc::ENOSYS);
    Ran::from(command.env("XDG_CONFIG_HOME", dir.path(".config")))
}

#[test]
fn without_landlock_or_seccomp_no_bot_runs_until_the_user_agrees() {
    for (call, guard) in [
        (libc::SYS_landlock_create_ruleset, "lacks Landlock"),
        (libc::SYS_seccomp, "lacks seccomp"),
    ] {
        let dir = Scratch::new();
        dir.write("a/bot.py", ALONE);
        let run = "run a builtin:random --game ur --games 1 --strict";
        for line in [run, "check a --game ur --games 1"] {
            let ran = without(&dir, call, line).exits(2);
            ran.warns(guard)
                .warns("--no-sandbox")
                .warns("allow-no-sandbox");
        }
        assert!(!dir.path("results").exists());
        without(
            &dir,
            call,
            "run builtin:simple builtin:random --game ur --games 1",
        )
        .ok();
        without(&dir, call, &format!("{run} --no-sandbox")).ok();
        dir.write(".config/arena/allow-no-sandbox", "");
        without(&dir, call, run).ok();
    }
}

#[test]
fn a_folder_that_cannot_be_locked_takes_no_run_until_the_user_agrees() {
    let dir = Scratch::new();
    let run = "run builtin:simple builtin:random --game ur --games 1 --out run";
    let refused = without(&dir, libc::SYS_flock, run).exits(2);
    refused.warns("cannot lock run").warns("allow-no-lock");
    assert!(!dir.path("run/games.csv").exists());
    dir.write(".config/arena/allow-no-lock", "");
    without(&dir, libc::SYS_flock, run).ok();
}
