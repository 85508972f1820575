//! Building a stranger's source in the sandbox. Each file that a build reaches for is the test's own.
#![cfg(target_os = "linux")]

use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{fs, io};

use arena_seat::{BuildLimits, BuildReport, ConfinedBuilder};

use crate::support::Scratch;

fn builder(dir: &Scratch, limits: BuildLimits) -> ConfinedBuilder {
    ConfinedBuilder {
        program: env!("CARGO_BIN_EXE_arena").into(),
        kit: dir.path("league/kit"),
        limits,
    }
}

fn build(dir: &Scratch, limits: BuildLimits) -> BuildReport {
    let (source, library) = (dir.path("league/team"), dir.path("built.so"));
    let report = builder(dir, limits).build(&source, &library, &AtomicBool::new(false));
    report.unwrap()
}

/// A league's folder, with a secret and a starter bot in C that has this text added.
fn with_c_bot(more: &str) -> Scratch {
    let dir = Scratch::new();
    dir.arena("new league/team --game ur --lang c").ok();
    dir.write("league/secret", "the_token");
    let more = more.replace("LEAGUE", dir.path("league").to_str().unwrap());
    dir.write("league/team/bot.c", dir.text("league/team/bot.c") + &more);
    dir
}

#[track_caller]
fn assert_built_bot_plays(dir: &Scratch, report: &BuildReport) {
    assert_eq!(report.outcome, Ok(()), "{}", report.log);
    dir.duel("built.so", "--game ur --games 2 --strict").ok();
}

#[track_caller]
fn assert_fails(dir: &Scratch, limits: BuildLimits, words: &str) -> String {
    let BuildReport { outcome, log } = build(dir, limits);
    assert!(
        outcome.as_ref().is_err_and(|cause| cause.contains(words)),
        "{outcome:?}: {log}"
    );
    assert!(!dir.path("built.so").exists());
    log
}

#[test]
fn a_c_bot_is_built_and_its_folder_is_left_alone() {
    let dir = with_c_bot("");
    assert_built_bot_plays(&dir, &build(&dir, BuildLimits::default()));
    assert_eq!(fs::read_dir(dir.path("league")).unwrap().count(), 2);
    assert_eq!(fs::read_dir(dir.path("league/team")).unwrap().count(), 2);
}

#[test]
fn a_build_cannot_include_a_file_from_outside_its_folder() {
    let dir = with_c_bot("#include \"LEAGUE/secret\"\n");
    let log = assert_fails(&dir, BuildLimits::default(), "does not compile");
    assert!(log.contains("Permission denied"), "{log}");

    let dir = with_c_bot("#include \"link\"\n");
    std::os::unix::fs::symlink(dir.path("league/secret"), dir.path("league/team/link")).unwrap();
    let log = assert_fails(&dir, BuildLimits::default(), "does not compile");
    assert!(!log.contains("the_token"), "{log}");
}

#[test]
fn a_build_is_held_to_its_time_memory_disk_and_output() {
    let usual = BuildLimits::default();
    let assembly = |text| with_c_bot(&format!("__asm__(\"{text}\");\n"));
    let (time, memory, disk) = (Duration::from_millis(1), 100 << 20, 10 << 20);
    let endless = with_c_bot("#include \"/dev/zero\"\n");
    assert_fails(&endless, BuildLimits { time, ..usual }, "took over 1ms");
    assert_fails(
        &endless,
        BuildLimits { memory, ..usual },
        "100 MiB of memory",
    );

    let large = assembly(".data; .fill 15000000, 1, 7");
    assert_fails(&large, BuildLimits { disk, ..usual }, "10 MiB");

    let noisy = assembly(r#".rept 5000; .error \"\\033[31m on purpose\"; .endr"#);
    let log = assert_fails(&noisy, usual, "does not compile");
    assert!(log.len() <= 64 << 10 && log.ends_with("dropped]") && !log.contains('\x1b'));
}

#[test]
fn a_build_can_be_stopped() {
    let dir = with_c_bot("");
    let (source, library) = (dir.path("league/team"), dir.path("built.so"));
    let builder = builder(&dir, BuildLimits::default());
    let stopped = builder.build(&source, &library, &AtomicBool::new(true));
    assert_eq!(stopped.unwrap_err().kind(), io::ErrorKind::Interrupted);
}

/// Fails the build unless each act is refused, or has no effect.
const BUILD_SCRIPT: &str = r#"use std::fs;
use std::os::unix::fs::PermissionsExt;
fn main() {
    assert!(fs::read("LEAGUE/secret").is_err());
    assert!(fs::write("LEAGUE/team/new", "").is_err());
    assert!(fs::read_dir("LEAGUE").is_err());
    assert!(fs::write("KIT/vendor/new", "").is_err());
    assert!(fs::read_dir("KIT/target").is_err());
    assert!(std::net::TcpStream::connect("ADDRESS").is_err());
    let _ = fs::set_permissions("LEAGUE/secret", fs::Permissions::from_mode(0));
    println!("cargo::warning=all were tried");
}
"#;

#[test]
#[ignore = "compiles the SDK for release; scripts/test runs it"]
fn a_rust_bot_is_built_offline_on_the_kit_and_its_script_is_confined() {
    let dir = Scratch::new();
    dir.arena("new league/team --game oware").ok();
    dir.write("league/secret", "the_token");
    let first = build(&dir, BuildLimits::default());
    assert_eq!(first.outcome, Ok(()), "{}", first.log);
    assert_eq!(first.log.matches("Compiling").count(), 1, "{}", first.log);

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let kit = fs::read_dir(dir.path("league/kit")).unwrap().next();
    let script = BUILD_SCRIPT
        .replace("LEAGUE", dir.path("league").to_str().unwrap())
        .replace("KIT", kit.unwrap().unwrap().path().to_str().unwrap())
        .replace("ADDRESS", &listener.local_addr().unwrap().to_string());
    dir.write("league/team/build.rs", script);
    let mode = || {
        fs::metadata(dir.path("league/secret"))
            .unwrap()
            .permissions()
    };
    let before = mode();
    let second = build(&dir, BuildLimits::default());
    assert!(second.log.contains("all were tried"), "{second:?}");
    assert_eq!((second.outcome, mode()), (Ok(()), before));
    dir.duel("built.so", "--game oware --games 2 --strict").ok();
}
