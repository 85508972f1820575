//! A run's folder after an accident, a spreadsheet or an upgrade, and commands that cannot write.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;

use crate::frozen::release;
use crate::support::{Ran, Scratch};

const RUN: &str = "run --game ur --games 20 --seed 1 --out a";
/// It forfeits every game, and is disqualified at its third.
const FAULTY: &str =
    "run 1.10.py builtin:random --game ur --games 6 --seed 1 --disqualify-faults 3 --out a";

fn with_faults() -> Scratch {
    let dir = Scratch::new();
    let bot = "class Bot:\n    def choose(self, turn):\n        raise KeyError('a; \"b\", é')\n";
    dir.write("1.10.py", bot);
    dir.arena(FAULTY).ok();
    dir
}

#[test]
fn a_damaged_record_costs_no_result_as_the_old_files_are_kept() {
    let dir = Scratch::new();
    let unrepeatable = "import os\nclass Bot:\n    def choose(self, turn):\n        return os.urandom(1)[0] % len(turn.moves)\n";
    dir.write("dice.py", unrepeatable);
    let run = format!("{RUN} dice.py builtin:random");
    dir.arena(&run).ok();
    let (rows, mut record) = (dir.text("a/games.csv"), dir.bytes("a/moves.bin"));
    record[200] ^= 1;
    dir.write("a/moves.bin", &record);

    dir.arena(&run).ok().warns("as they were are in a/backup/1");
    assert_ne!(dir.text("a/games.csv"), rows);
    assert_eq!(dir.text("a/backup/1/games.csv"), rows);
    assert_eq!(dir.bytes("a/backup/1/moves.bin"), record);
    assert_eq!(
        dir.arena("stats a/backup/1/games.csv --json").json()["games"],
        20
    );

    // Without the rows, the rest of the record is all that the user has.
    dir.write("a/moves.bin", &record);
    fs::remove_file(dir.path("a/games.csv")).unwrap();
    dir.arena(&run).ok();
    assert_eq!(dir.bytes("a/backup/2/moves.bin"), record);
}

#[test]
fn a_kill_leaves_nothing_to_back_up() {
    let dir = release();
    dir.arena(
        "run builtin:simple builtin:random builtin:random --game ur --games 3 --out unfinished/odd",
    )
    .ok();
    dir.arena("run builtin:simple --game ur --games 4 --out runs/ur builtin:random builtin:random")
        .ok();
    assert!(!dir.path("unfinished/odd/backup").exists() && !dir.path("runs/ur/backup").exists());
}

#[test]
fn an_edited_games_csv_is_never_overwritten_however_its_lines_end() {
    let dir = Scratch::new();
    dir.arena(RUN).ok();
    let rows = dir.text("a/games.csv");
    for edited in [
        rows.replace('\n', ",mine\r"),
        rows.replace('\n', "\r"),
        rows.replace('\n', "\r\n"),
        rows.trim_end().to_owned() + "my note",
    ] {
        dir.write("a/games.csv", &edited);
        dir.arena(RUN).exits(2).warns("move the file away");
        assert_eq!(dir.text("a/games.csv"), edited);
    }
    dir.write("a/games.csv", format!("{rows}total,20"));
    dir.arena(RUN).ok();
    assert!(dir.text("a/backup/1/games.csv").ends_with("total,20"));
}

#[test]
fn edited_tables_are_kept_when_they_are_written_anew() {
    for file in ["standings.csv", "pairings.csv", "entrants.csv"] {
        let dir = Scratch::new();
        dir.arena(RUN).ok();
        let edited = dir.text(&format!("a/{file}")).replace("simple", "Ann");
        dir.write(&format!("a/{file}"), &edited);
        dir.arena(RUN).ok().warns(&format!("a/backup/1/{file}"));
        assert_eq!(dir.text(&format!("a/backup/1/{file}")), edited);
        dir.arena(&format!(
            "{RUN} builtin:random builtin:simple builtin:simple"
        ))
        .ok();
        assert!(!dir.path("a/backup/2").exists());
    }
}

#[test]
fn merging_again_keeps_an_edited_file() {
    let dir = release();
    let merge = "merge runs/shard-1 runs/shard-2 --out a";
    dir.arena(merge).ok();
    dir.arena(merge).ok();
    assert!(!dir.path("a/backup").exists());
    let edited = dir.text("a/games.csv").replace('\n', ",mine\n");
    dir.write("a/games.csv", &edited);
    dir.arena(merge).ok().warns("a/backup/1");
    assert_eq!(dir.text("a/backup/1/games.csv"), edited);
}

#[test]
fn faults_as_a_spreadsheet_or_pandas_saves_them_read_the_same() {
    let dir = with_faults();
    let (clean, stats) = (dir.text("a/faults.csv"), dir.arena("stats a --json").json());
    let mut semicolons = csv::WriterBuilder::new()
        .delimiter(b';')
        .from_writer(Vec::new());
    let mut reader = csv::ReaderBuilder::new();
    for row in reader
        .has_headers(false)
        .from_reader(clean.as_bytes())
        .records()
    {
        semicolons.write_record(&row.unwrap()).unwrap();
    }
    let semicolons = String::from_utf8(semicolons.into_inner().unwrap()).unwrap();
    let utf_16 = format!("\u{feff}{clean}");
    let indexed = clean
        .lines()
        .map(|line| format!("0,{line}\n"))
        .collect::<String>();
    for saved in [
        format!(
            "\u{feff}{}",
            clean.replace(",true,", ",TRUE,").replace('\n', "\r\n")
        )
        .into_bytes(),
        indexed
            .replace(",true,", ",True,")
            .replace(",1.10,", ",1.1,")
            .into_bytes(),
        format!("Faults;;\n{};;;;\n", semicolons.replace(";true;", ";WAHR;")).into_bytes(),
        clean.replace(",true,", ",ИСТИНА,").into_bytes(),
        clean.replace('\n', "\r").trim_end().as_bytes().to_vec(),
        utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        dir.write("a/faults.csv", &saved);
        assert_eq!(dir.arena("stats a --json").json(), stats);
        dir.arena("report a").ok();
        dir.arena(&format!("{FAULTY} --strict")).exits(1);
        assert_eq!(dir.text("a/faults.csv"), clean);
        assert_eq!(dir.bytes("a/backup/1/faults.csv"), saved);
        fs::remove_dir_all(dir.path("a/backup")).unwrap();
    }
    dir.write("a/faults.csv", format!("{clean}\nsoon,a,panic,true,x\n"));
    dir.arena("stats a")
        .exits(2)
        .warns("line 7: game_id is `soon`");
}

#[test]
fn forfeits_still_count_once_faults_csv_is_moved_away() {
    let dir = with_faults();
    let stats = dir.arena("stats a --json").json();
    fs::remove_file(dir.path("a/faults.csv")).unwrap();
    assert_eq!(dir.arena("stats a --json").json(), stats);
    dir.arena(&format!("{FAULTY} --strict")).exits(1);
    let rows = dir.rows("a/faults.csv");
    let kinds: Vec<&str> = rows.iter().map(|row| &*row["kind"]).collect();
    assert_eq!(kinds, ["panic", "panic", "panic", "disqualified"]);
}

#[test]
fn a_run_stored_before_its_game_had_an_option_goes_on_with_the_default() {
    let dir = release();
    for run in ["runs/ur", "runs/shard-1"] {
        let manifest = dir.text(&format!("{run}/run.json"));
        dir.write(
            &format!("{run}/run.json"),
            manifest.replace(r#""pieces": "7""#, ""),
        );
    }
    let run = "run --game ur --games 4 --out runs/ur";
    let other = dir.arena(&format!("{run} --set pieces=3"));
    other.exits(2).warns("--set pieces=7, not pieces=3");
    dir.arena(run).ok().warns("Played 0 games");
    dir.arena("merge runs/shard-1 runs/shard-2 --out whole")
        .ok();
}

#[test]
fn a_run_of_another_version_of_its_game_is_neither_continued_nor_replayed() {
    let dir = release();
    for run in ["runs/ur", "runs/shard-2"] {
        let manifest = dir.text(&format!("{run}/run.json"));
        let newer = manifest.replace(r#""game_version": 1"#, r#""game_version": 9"#);
        dir.write(&format!("{run}/run.json"), newer);
    }
    for command in [
        "run --game ur --games 4 --out runs/ur",
        "replay runs/ur 0",
        "merge runs/shard-1 runs/shard-2 --out x",
    ] {
        dir.arena(command).exits(2).warns("version 9");
    }
    dir.arena("stats runs/ur/games.csv").ok();
}

#[test]
fn an_ending_that_only_a_newer_arena_knows_is_not_cut_off_as_damage() {
    let dir = Scratch::new();
    dir.arena(RUN).ok();
    // The end 99, no fault, a win of seat 1, and no turns, points or moves.
    let mut record = b"arena moves 1\n".to_vec();
    arena_run::moves_file::put_frame(&mut record, &[99, 0, 1, 0, 0, 0, 0]);
    dir.write("a/moves.bin", &record);
    dir.arena(RUN).exits(2).warns("upgrade the arena");
    assert_eq!(dir.bytes("a/moves.bin"), record);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_an_error_and_no_panic() {
    let dir = Scratch::new();
    let full = || File::options().write(true).open("/dev/full").unwrap();
    for command in [
        RUN,
        "games",
        "stats a --json",
        "replay a 0",
        "moves --game ur",
        "completions bash",
    ] {
        let ran = Ran::from(dir.command(command).stdout(full())).exits(2);
        assert!(!ran.warns("No space left").stderr.contains("panicked"));
    }
    assert_eq!(dir.rows("a/games.csv").len(), 20);
    Ran::from(dir.command(RUN).stderr(full())).exits(2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_whose_name_is_not_utf_8_holds_a_run() {
    let dir = Scratch::new();
    let name = OsStr::from_bytes(b"caf\xe9");
    for command in [
        "run --game ur --games 2 --out",
        "run --game ur --games 2 --json --out",
        "stats",
        "report",
    ] {
        Ran::from(dir.command(command).arg(name)).ok();
    }
    assert!(dir.path(name).join("report.html").is_file());
    let mut submit = dir.command("submit --game ur --dry-run --out");
    Ran::from(submit.arg(OsStr::from_bytes(b"\xff")))
        .exits(2)
        .warns("not UTF-8");
}

#[test]
fn a_number_of_games_may_be_written_as_people_write_it() {
    let dir = Scratch::new();
    let games = |text: &str| {
        dir.arena(&format!(
            "run --game ur --set pieces=1 --json --games '{text}'"
        ))
    };
    for text in ["1,200", "1_200", "1 200", "1.2e3", "12E2", "1.2k"] {
        assert_eq!(games(text).json()["games"], 1200, "{text}");
    }
    for text in ["1.200", "1,2", "1e-2", "many", ""] {
        games(text).exits(2).warns("write a whole number");
    }
    games("1e99").exits(2).warns("not in 1..=");
    dir.arena("compare builtin:simple builtin:random --game ur --games 1e6")
        .ok();
    dir.arena("check builtin:simple --game ur --games 1e1").ok();
}

#[test]
fn moves_never_sends_the_user_from_after_to_position_and_back() {
    let dir = Scratch::new();
    for flag in ["--after 6-6", "--position x"] {
        let ran = dir.arena(&format!("moves --game dominoes {flag}")).exits(2);
        let said = ran.warns("arena replay").stderr;
        assert!(!said.contains("use --"), "{said}");
    }
}
