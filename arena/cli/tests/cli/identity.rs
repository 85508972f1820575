//! When a run takes a bot for one that it knows, and when for a new one.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::class::{FIRST, LAST, STARTER};
use crate::frozen::release;
use crate::support::{Ran, Scratch, wait_until};

pub const FLAGS: &str = "builtin:random --game ur --set pieces=1 --games 1 --threads 1 --out run";

/// The names in the run after this call, in the order of entry. A retired one ends in `!`.
#[track_caller]
pub fn enter(dir: &Scratch, bots: &str) -> String {
    dir.arena(&format!("run {bots} {FLAGS}")).ok();
    names(dir)
}

pub fn names(dir: &Scratch) -> String {
    let manifest: serde_json::Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
    let name = |bot: &serde_json::Value| {
        let mark = if bot["retired"] == true { "!" } else { "" };
        format!("{}{mark}", bot["name"].as_str().unwrap())
    };
    let names = manifest["bots"].as_array().unwrap().iter().map(name);
    let names: Vec<String> = names.filter(|name| name != "random").collect();
    names.join(" ")
}

fn student(dir: &Scratch, folder: &str, module: &str) {
    dir.write(&format!("{folder}/bot.py"), STARTER);
    dir.write(&format!("{folder}/ev.py"), module);
}

#[test]
fn a_newcomer_with_a_classmates_old_bytes_never_takes_his_name() {
    for (form, expected) in [
        ("NAME/bot.py", "ann/bot ben/bot! ben/bot#2 eve/bot"),
        ("NAME", "ann ben! ben#2 eve"),
    ] {
        let dir = Scratch::new();
        let bots = |names: &[&str]| -> String {
            names
                .iter()
                .map(|name| form.replace("NAME", name) + " ")
                .collect()
        };
        student(&dir, "ann", FIRST);
        student(&dir, "ben", LAST);
        enter(&dir, &bots(&["ann", "ben"]));
        student(&dir, "eve", LAST);
        dir.write("ben/bot.py", format!("{STARTER}# edited\n"));
        assert_eq!(enter(&dir, &bots(&["ann", "ben", "eve"])), expected);
        assert!(dir.text("run/games.csv").contains("eve"));
    }
}

#[test]
fn a_bot_that_moves_is_itself_but_another_students_copy_is_not() {
    let dir = Scratch::new();
    student(&dir, "class/ann", FIRST);
    dir.write("class/solo.py", STARTER);
    dir.write("class/ev.py", LAST);
    enter(&dir, "class/ann/bot.py class/solo.py");
    fs::rename(dir.path("class"), dir.path("moved")).unwrap();
    assert_eq!(enter(&dir, "moved/ann/bot.py moved/solo.py"), "bot solo");
    fs::rename(dir.path("moved/ann"), dir.path("moved/eve")).unwrap();
    dir.write("copy/solo.py", STARTER);
    dir.write("copy/ev.py", LAST);
    assert_eq!(
        enter(&dir, "moved/eve/bot.py copy/solo.py"),
        "bot! solo! eve/bot copy/solo"
    );
}

#[test]
fn bots_side_by_side_do_not_change_when_another_joins_with_its_files() {
    let dir = Scratch::with_bots(&["simple"]);
    dir.write("ann.py", STARTER);
    dir.write("ev.py", FIRST);
    enter(&dir, "ann.py simple.so");
    dir.write(
        "eve.py",
        STARTER.replace("ev", "eves") + "# open('eve.npy')",
    );
    dir.write("eves.py", LAST);
    dir.write("eve.npy", "");
    dir.add_bot("random", "other.so");
    assert_eq!(enter(&dir, "ann.py simple.so eve.py"), "ann simple eve");
    dir.write("weights.bin", "");
    assert!(enter(&dir, "simple.so").ends_with("simple#2"));
}

#[test]
fn a_zip_is_known_by_its_files_and_two_equal_zips_are_two_entrants() {
    let dir = Scratch::new();
    for zip in ["export/ann_1001_7001_a.zip", "export/ben_1002_7002_a.zip"] {
        dir.zip(zip, &[("bot.py", STARTER), ("ev.py", FIRST)]);
    }
    let ran = dir.arena(&format!("run export {FLAGS}")).ok();
    ran.warns("ann and ben are the same bytes");
    let again = [
        ("x/ev.py", FIRST),
        ("x/bot.py", STARTER),
        ("x/.DS_Store", ""),
    ];
    dir.zip("later/ann_1001_7003_b.zip", &again);
    dir.zip(
        "later/ben_1002_7004_a.zip",
        &[("bot.py", STARTER), ("ev.py", LAST)],
    );
    assert_eq!(enter(&dir, "later"), "ann ben! ben#2");
}

#[test]
fn a_program_stays_itself_when_its_interpreter_is_upgraded_but_not_when_its_module_is() {
    let dir = Scratch::new();
    dir.copy_in("examples/first_move.sh", "bot/loop.sh");
    dir.write("bot/main.sh", ". bot/loop.sh\n");
    let mut shell = fs::read("/bin/sh").unwrap();
    let mut play = || {
        shell.push(0);
        dir.write("tools/bin/myshell", &shell);
        let mode = fs::Permissions::from_mode(0o755);
        fs::set_permissions(dir.path("tools/bin/myshell"), mode).unwrap();
        let path = format!("{}:/usr/bin:/bin", dir.path("tools/bin").display());
        let mut run = dir.command(&format!("run 'exec:myshell bot/main.sh:with=bot' {FLAGS}"));
        Ran::from(run.env("PATH", path)).ok();
        names(&dir)
    };
    assert_eq!([play(), play()], ["main", "main"]);
    dir.write("bot/loop.sh", dir.text("bot/loop.sh") + "# edited\n");
    assert_eq!(play(), "main! main#2");
}

/// Plays a run in which `ann/ev.py` is broken as soon as a game has begun.
fn edited_in_mid_run(dir: &Scratch, flags: &str) -> (Option<i32>, String) {
    student(dir, "ann", FIRST);
    let waits = "import os, time\ndef pick(turn):
    while os.path.exists(RUN) and not os.path.exists(GO): print('waiting', flush=True); time.sleep(0.02)
    return 0\n";
    // It is also asked for moves before the run has a folder.
    let [run, go] = ["run/run.json", "go"].map(|name| format!("{:?}", dir.path(name)));
    let waits = format!("RUN, GO = {run}, {go}\n{waits}");
    dir.write("ann/ev.py", waits);
    let mut run = dir.command(&format!("{EDITED_RUN} --out run {flags}"));
    let quiet = run.stdout(Stdio::null()).stderr(Stdio::piped());
    let child = quiet.spawn().unwrap();
    wait_until(|| dir.path("run/logs/ann.log").exists());
    dir.write("ann/ev.py", "broken");
    dir.write("go", "");
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr).into();
    (ended.status.code(), said)
}

const EDITED_RUN: &str =
    "run ann builtin:random --game ur --games 8 --seed 1 --threads 1 --move-time 5m --strict";

#[test]
fn an_edit_during_a_run_changes_none_of_its_games() {
    let dir = Scratch::new();
    let (status, said) = edited_in_mid_run(&dir, "");
    assert!(
        status == Some(0) && said.contains("ann was edited"),
        "{said}"
    );
    dir.write("ann/ev.py", FIRST);
    dir.arena(&format!("{EDITED_RUN} --out quiet")).ok();
    assert_eq!(dir.text("run/games.csv"), dir.text("quiet/games.csv"));
}

#[test]
fn an_edit_of_a_bot_outside_the_sandbox_stops_the_run() {
    let (status, said) = edited_in_mid_run(&Scratch::new(), "--no-sandbox");
    assert!(
        status == Some(2) && said.contains("ann changed during the run"),
        "{said}"
    );
}

#[test]
fn output_that_is_saved_beside_a_bot_is_no_part_of_it() {
    let dir = Scratch::new();
    dir.write("bot.py", STARTER);
    dir.write("ev.py", FIRST);
    for _ in 0..2 {
        let output = File::options()
            .append(true)
            .create(true)
            .open(dir.path("out.json"));
        Ran::from(
            dir.command(&format!("run bot.py {FLAGS}"))
                .stdout(output.unwrap()),
        )
        .ok();
        assert_eq!(names(&dir), "bot");
        dir.write("notes.log", "new");
    }
}

#[test]
fn a_stored_shard_merges_with_one_that_names_its_bot_for_the_folder() {
    let dir = release();
    let bots = "bots/ann bots/greedy.py exec:bots/first_move.sh";
    dir.arena(&format!(
        "run {bots} --game ur --games 4 --seed 1 --shard 2/2 --out two"
    ))
    .ok();
    dir.arena("merge jobs/files/shards/1 two --out whole").ok();
    let rows = dir.text("whole/games.csv");
    assert!(rows.lines().count() == 13 && !rows.contains("ann"));
}

#[test]
fn a_run_of_format_1_knows_its_bots_by_folder_and_then_notices_their_modules() {
    let dir = release();
    let run = "run bots/ann bots/greedy.py exec:bots/first_move.sh --game ur --games 4 --out unfinished/files";
    dir.arena(run).ok();
    let rows = dir.rows("unfinished/files/games.csv");
    assert_eq!((rows.len(), &*rows[0]["bot_1"]), (12, "bot"));
    dir.write("bots/ann/salt.txt", "salt");
    let rerun = dir.arena("replay unfinished/files 0 --rerun");
    rerun.ok().warns("has changed since the run");
    dir.arena(run).ok().warns("Played 8 games");
}

#[test]
fn retired_builds_do_not_count_against_the_limit_of_bots() {
    let dir = Scratch::new();
    enter(&dir, "builtin:simple");
    let mut manifest: serde_json::Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
    let bots = manifest["bots"].as_array_mut().unwrap();
    for number in 0..498 {
        let mut old = bots[0].clone();
        (old["name"], old["label"]) = (format!("v{number}").into(), format!("v{number}").into());
        old["retired"] = true.into();
        bots.push(old);
    }
    dir.write("run/run.json", manifest.to_string());
    assert!(enter(&dir, "builtin:simple:name=new").ends_with("v497! new"));
}

#[test]
fn a_stale_build_is_refused_and_two_entrants_of_the_same_bytes_are_named() {
    let dir = Scratch::new();
    dir.arena("new mine --game ur --lang c").ok();
    dir.arena("build mine").ok();
    dir.write("old.so", dir.bytes("mine.so"));
    let compare = "compare mine old.so --game ur --games 2";
    let fresh = dir
        .arena(compare)
        .ok()
        .warns("mine and old are the same bytes");
    assert!(!fresh.stderr.contains("stale"));

    dir.write("mine/bot.c", dir.text("mine/bot.c") + "// edited\n");
    let library = File::open(dir.path("mine.so")).unwrap();
    library
        .set_modified(SystemTime::now() - Duration::from_secs(60))
        .unwrap();
    for command in [compare, "run mine.so builtin:random --game ur --games 2"] {
        dir.arena(command)
            .exits(2)
            .warns("mine.so is stale")
            .warns("mine/bot.c is newer");
    }
    let built = dir.arena(&format!("{compare} --build")).ok();
    assert!(!built.stderr.contains("stale"), "{built:?}");
}
