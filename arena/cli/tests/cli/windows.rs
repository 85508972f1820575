//! What is particular to Windows: its paths, its shells, and files that other programs hold.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::{Ran, Scratch, plugin, wait_until};

const FIRST: &str = "class Bot:
    def __init__(self, depth=1):
        print('é', depth)

    def choose(self, turn):
        return turn.moves[0]
";

const PROGRAM: &str = "import json, sys

for message in map(json.loads, sys.stdin):
    answers = {'load': {'ready': True}, 'turn': {'move': 0}}
    print(json.dumps(answers.get(message['type'], {})), flush=True)
";

/// Runs a line as it is typed in `cmd`, on a console that is not UTF-8.
fn in_cmd(dir: &Scratch, line: &str) -> Ran {
    let arena = dir.command("");
    let program = std::path::absolute(arena.get_program()).unwrap();
    let mut cmd = Command::new("cmd");
    cmd.raw_arg(format!(
        "/c chcp 850 >nul & \"{}\" {line}",
        program.display()
    ));
    cmd.envs(
        arena
            .get_envs()
            .flat_map(|(name, value)| Some((name, value?))),
    );
    Ran::from(cmd.current_dir(dir.path("")))
}

#[test]
fn wildcards_are_expanded_in_any_case_and_in_quotes() {
    let dir = Scratch::new();
    dir.add_bot("simple", "bots/simple.dll");
    dir.add_bot("random", "bots/Random.DLL");
    dir.add_bot("heuristic", "my bots [2]/heuristic.dll");
    in_cmd(
        &dir,
        r#"run bots\*.dll "my bots [2]\h*.dll" --game ur --games 100 --out run"#,
    )
    .ok();
    assert_eq!(dir.entrants(), ["Random", "heuristic", "simple"]);
    in_cmd(&dir, r"run none\*.dll builtin:random --game ur")
        .exits(2)
        .warns("left out");
}

#[test]
fn a_path_may_have_a_drive_options_spaces_and_accents() {
    let dir = Scratch::new();
    dir.write("Łukasz Müller/mój bot.py", FIRST);
    let bot = dir.path("Łukasz Müller").join("mój bot.py");
    let (bot, flags) = (bot.display(), "builtin:random --game ur --games 2 --out");
    in_cmd(&dir, &format!("run \"{bot}:depth=3\" {flags} \"é run\"")).ok();
    assert!(dir.text("é run/logs/mój bot.log").starts_with("é 3\n"));
    let missing = in_cmd(&dir, &format!(r"run C:\none\a.py:depth=3 {flags} other"));
    missing
        .exits(2)
        .warns(r"C:\none\a.py:depth=3: no such file");
    dir.arena("new con.py --game ur")
        .exits(2)
        .warns("no file can be called con.py");
}

#[test]
fn a_command_keeps_its_backslashes() {
    let dir = Scratch::new();
    dir.write("my team/bot.py", PROGRAM);
    let bot = r#"'exec:python "my team\bot.py"'"#;
    dir.arena(&format!(
        "run {bot} builtin:random --game ur --games 2 --strict"
    ))
    .ok();
}

#[test]
fn a_table_that_excel_holds_is_named_and_the_run_goes_on_afterwards() {
    const SHARE_READ: u32 = 1;
    let dir = Scratch::new();
    let run = "run builtin:simple builtin:random --game ur --seed 1";
    dir.arena(&format!("{run} --games 40 --out alone")).ok();
    for file in ["games.csv", "standings.csv", "pairings.csv", "faults.csv"] {
        let _ = fs::remove_dir_all(dir.path("run"));
        dir.arena(&format!("{run} --games 10 --out run")).ok();
        let mut as_excel = File::options();
        as_excel.read(true).write(true).share_mode(SHARE_READ);
        let held = as_excel.open(dir.path("run").join(file)).unwrap();
        let more = format!("{run} --games 40 --out run");
        dir.arena(&more)
            .exits(2)
            .warns(file)
            .warns("such as Excel; close it there");
        dir.arena("stats run").ok();
        drop(held);
        dir.arena(&more).ok();
        assert!(dir.results("run") == dir.results("alone"), "{file}");
    }
}

#[test]
fn a_library_that_is_loaded_can_be_built_again() {
    let dir = Scratch::new();
    dir.add_bot("simple", "bot.dll");
    // SAFETY: it is a house bot, and nothing of it is called.
    unsafe { arena_os::load_symbol::<usize>(&dir.path("bot.dll"), "arena_bot_table") }.unwrap();
    let new = fs::read(plugin("random")).unwrap();
    arena_entrants::install(&new, &dir.path("bot")).unwrap();
    assert!(dir.bytes("bot.dll") == new);
}

#[test]
fn a_file_that_is_no_library_for_windows_is_left_out_with_the_cause() {
    let dir = Scratch::new();
    let whole = fs::read(plugin("simple")).unwrap();
    dir.write("cut.dll", &whole[..whole.len() / 4]);
    dir.write("linux.so", b"\x7fELF\x02\x01\x01");
    dir.write(
        "program.dll",
        fs::read(env!("CARGO_BIN_EXE_arena")).unwrap(),
    );
    dir.leaves_out("cut.dll", "ur", "truncated");
    dir.leaves_out("linux.so", "ur", "built for Linux");
    dir.leaves_out("program.dll", "ur", "exec:");
}

#[test]
fn no_bot_runs_before_the_user_has_agreed_to_do_without_a_sandbox() {
    let dir = Scratch::new();
    dir.write("bot.py", format!("open('ran', 'w').close()\n{FIRST}"));
    let mut command = dir.command("run bot.py builtin:random --game ur --games 2");
    command.env("XDG_CONFIG_HOME", dir.path("fresh"));
    Ran::from(&mut command)
        .exits(2)
        .warns("no sandbox")
        .warns("allow-no-sandbox");
    assert!(!dir.path("ran").exists());
    Ran::from(command.arg("--no-sandbox")).ok();
    assert!(dir.path("ran").exists());
}

#[test]
fn no_process_outlives_an_arena_that_is_killed() {
    let dir = Scratch::new();
    // A file that a process holds open cannot be removed.
    let hold = "import time; held = open('held', 'w'); time.sleep(600)";
    let start = format!("subprocess.run([sys.executable, '-c', {hold:?}])");
    dir.write(
        "bot.py",
        format!("import subprocess, sys\n{start}\n{FIRST}"),
    );
    let mut command = dir.command("run bot.py builtin:random --game ur --load-time 10m");
    let mut arena = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| dir.path("held").exists());
    assert!(fs::remove_file(dir.path("held")).is_err());
    arena.kill().and_then(|()| arena.wait()).unwrap();
    wait_until(|| fs::remove_file(dir.path("held")).is_ok());
}
