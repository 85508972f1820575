//! `arena build` and `--build` confine every build. Each file that one reaches for is the test's own.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::{fs, io};

use crate::building::workspace;
use crate::support::{Ran, Scratch};

fn holds(dir: &Scratch, library: &str, word: &str) -> bool {
    String::from_utf8_lossy(&dir.bytes(library)).contains(word)
}

#[test]
fn a_students_c_can_include_nothing_from_outside_its_folder() {
    let dir = Scratch::new();
    dir.arena("new export/ann --game ur --lang c").ok();
    dir.arena("new export/ben --game ur --lang c").ok();
    dir.write("tokens.csv", "/* the_token */");
    let source = dir.text("export/ben/bot.c") + "#include \"../../tokens.csv\"\n";
    dir.write("export/ben/bot.c", source);
    let flags = "--game ur --games 1 --build";
    let ran = dir.duel("export", flags).ok();
    ran.warns("Permission denied").warns("--no-sandbox");
    assert_eq!(dir.entrants(), ["ann", "random"]);
    for line in [
        "build export/ben",
        "compare export/ben random --game ur --build",
    ] {
        dir.arena(line).exits(2).warns("Permission denied");
    }
    dir.arena("check export/ben --build")
        .exits(1)
        .warns("Permission denied");
    let tune = "tune export/ben --game ur --param x=0..1@0 --build";
    dir.arena(tune).exits(2).warns("Permission denied");
    dir.arena("build export/ben --no-sandbox").ok();
}

#[test]
fn a_crate_has_the_registry_but_its_script_and_its_settings_reach_nothing_of_the_users() {
    let dir = Scratch::new();
    workspace(&dir, "ann", "");
    dir.write("tokens.csv", "");
    let (secret, mark) = (dir.path("tokens.csv"), dir.path("mark"));
    let manifest = dir.text("ann/my-bot/Cargo.toml") + "[build-dependencies]\nitoa = '1'\n";
    dir.write("ann/my-bot/Cargo.toml", manifest);
    let script = format!(
        r#"fn main() {{
    assert!(std::fs::read({secret:?}).is_err() && std::fs::write({mark:?}, "").is_err());
    assert!(std::fs::write("src/lib.rs", "").is_err());
    println!("cargo::warning={{}} {{}}", itoa::Buffer::new().format(42), env!("WRAPPED"));
}}"#
    );
    dir.write("ann/my-bot/build.rs", script);
    let wrapper = format!("#!/bin/sh\ntouch {mark:?} 2>/dev/null\nWRAPPED=inside exec \"$@\"\n");
    dir.write("ann/my-bot/wrap", wrapper);
    fs::set_permissions(
        dir.path("ann/my-bot/wrap"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let config = "[build]\nrustc-wrapper = './wrap'\ntarget-dir = '../shared'\n";
    dir.write("ann/my-bot/.cargo/config.toml", config);

    let mut build = dir.command("build .");
    let built = Ran::from(build.current_dir(dir.path("ann/my-bot")));
    built.ok().warns("42 inside");
    assert!(holds(&dir, "ann/my-bot.so", "ann-word") && !mark.exists());
    let again = dir.arena("build ann/my-bot").ok();
    assert!(!again.stderr.contains("Compiling itoa"), "{again:?}");
}

#[test]
fn a_crate_can_depend_on_a_library_beside_it_but_not_on_another_bot() {
    let dir = Scratch::new();
    workspace(&dir, "ann", "");
    workspace(&dir, "ben", "");
    let manifest = dir.text("ann/my-bot/Cargo.toml");
    let depend_on = |path: &str| {
        dir.write(
            "ann/my-bot/Cargo.toml",
            manifest.replace("'words'", &format!("'{path}'")),
        );
        dir.arena("build ann/my-bot")
    };
    fs::rename(dir.path("ann/my-bot/words"), dir.path("ann/words")).unwrap();
    depend_on("../words").ok();
    assert!(holds(&dir, "ann/my-bot.so", "ann-word"));
    depend_on("../../ben/my-bot/words")
        .exits(2)
        .warns("another bot's");
}

#[test]
fn rust_builds_under_the_first_landlock_and_with_gnu_ld() {
    let dir = Scratch::new();
    workspace(&dir, "ann", "");
    dir.write("ann/my-bot/build.rs", "fn main() {}");
    // Any set of rules that does not grant moves between folders refuses them, as that version does.
    let refuse_moves = || {
        let make_block_device: u64 = 1 << 11;
        // SAFETY: the pointer is to a local, which the kernel copies.
        let failed = unsafe {
            let rules = libc::syscall(libc::SYS_landlock_create_ruleset, &make_block_device, 8, 0);
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, rules, 0) != 0
        };
        if failed {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    };
    let mut build = dir.command("build ann/my-bot");
    // SAFETY: it makes only system calls.
    unsafe { build.pre_exec(refuse_moves) };
    Ran::from(build.env("RUSTFLAGS", "-Clink-arg=-fuse-ld=bfd")).ok();
    assert!(holds(&dir, "ann/my-bot.so", "ann-word"));
}
