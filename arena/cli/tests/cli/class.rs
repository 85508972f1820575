//! A team's folder or zip, and a class as course systems export it.

use std::fs;
use std::process::Command;

use games::{Random, Rng};

use crate::support::{Ran, Scratch};

/// A bot that takes its move from the module `ev`.
pub const STARTER: &str =
    "import ev\nclass Bot:\n    def choose(self, turn):\n        return ev.pick(turn)\n";
pub const FIRST: &str = "def pick(turn):\n    return 0\n";
pub const LAST: &str = "def pick(turn):\n    return len(turn.moves) - 1\n";
pub const ALONE: &str = "class Bot:\n    def choose(self, turn):\n        return 0\n";
const TEST: &str = "class Fake:\n    def choose(self, turn):\n        raise SystemExit\n";
const QUICK: &str = "--game ur --set pieces=1 --games 1";

impl Scratch {
    /// Writes a zip of these names and texts, with Python's `zipfile`.
    pub fn zip(&self, name: &str, files: &[(&str, &str)]) {
        let lines = files
            .iter()
            .map(|(file, text)| format!("z.writestr({file:?}, {text:?})"));
        self.zip_with(name, &lines.collect::<Vec<_>>().join("\n"));
    }

    /// Writes a zip by a script, in which it is `z`.
    pub fn zip_with(&self, name: &str, script: &str) {
        self.write(name, "");
        let script = format!(
            "import zipfile\nz = zipfile.ZipFile({name:?}, 'w', zipfile.ZIP_DEFLATED)\n{script}\nz.close()"
        );
        let mut python = Command::new("python3");
        Ran::from(python.args(["-c", &script]).current_dir(self.path(""))).ok();
    }

    fn zip_folder(&self, name: &str, folder: &str) {
        let script =
            format!("import pathlib\nfor p in pathlib.Path({folder:?}).rglob('*'): z.write(p)");
        self.zip_with(name, &script);
    }
}

#[test]
fn a_folder_or_a_zip_is_one_bot_named_for_it() {
    let dir = Scratch::new();
    let files = [
        ("bot.py", STARTER),
        ("ev.py", LAST),
        ("train.py", "import bot"),
        ("test_bot.py", TEST),
    ];
    for (name, text) in files {
        dir.write(&format!("team/{name}"), text);
        dir.write(&format!("nested/team/src/{name}"), text);
    }
    dir.zip("flat/team.zip", &files);
    dir.zip(
        "mac/team.zip",
        &[
            ("My Bot/", ""),
            ("My Bot/bot.py", STARTER),
            ("My Bot/ev.py", LAST),
            ("My Bot/.DS_Store", ""),
            ("My Bot/venv/pyvenv.cfg", ""),
            ("My Bot/venv/lib/agent.py", TEST),
            ("__MACOSX/My Bot/._bot.py", "x"),
        ],
    );
    dir.zip(
        "windows/team.ZIP",
        &[("a\\b\\bot.py", STARTER), ("a\\b\\ev.py", LAST)],
    );
    dir.zip_folder("twice/team.zip", "flat");

    let flags = "--game ur --games 2 --strict";
    dir.duel("team/bot.py:name=team", flags).ok();
    let expected = dir.text("run/games.csv");
    for bot in [
        "team",
        "team/",
        "nested/team",
        "flat/team.zip",
        "mac/team.zip",
        "windows/team.ZIP",
        "twice/team.zip",
    ] {
        dir.duel(bot, flags).ok();
        assert_eq!(dir.text("run/games.csv"), expected, "{bot}");
    }
    dir.arena("replay run 0 --rerun")
        .ok()
        .prints("exactly as it did");
    dir.arena(&format!("check flat/team.zip {QUICK}"))
        .ok()
        .prints("team");
}

#[test]
fn an_export_gives_an_entrant_for_each_student_and_a_cause_for_each_that_cannot_play() {
    let dir = Scratch::new();
    let folder = |student: &str| format!("export/{student}_assignsubmission_file");
    for (student, file, text) in [
        ("Ann Lee_11", "bot.py", STARTER),
        ("Ann Lee_11", "ev.py", FIRST),
        ("Ann Lee_12", "bot (1).py", ALONE),
        ("Ása Þórs_13", "project/final/my_agent.py", STARTER),
        ("Ása Þórs_13", "project/final/ev.py", LAST),
        ("Ása Þórs_13", "project/tests/fake.py", TEST),
        (
            "Cy_14",
            "mine.py",
            "from base import Bot as B, Bot\nclass Mine(Bot): pass\n",
        ),
        ("Cy_14", "base.py", ALONE),
        ("Dee_15", "one.py", ALONE),
        ("Dee_15", "two.py", ALONE),
        ("Eli_16", "report.pdf", ""),
        ("Fay_17", "bot.py", ALONE),
        ("Fay_17", "bot (1).py", TEST),
        ("Gus_18", "work.zip", "Rar!"),
        ("Ida_20", "bot.py", "import nothing_like_it"),
    ] {
        dir.write(&format!("{}/{file}", folder(student)), text);
    }
    let zipped = format!("{}/hand-in.zip", folder("Hal_19"));
    dir.zip(&zipped, &[("x/agent.py", STARTER), ("x/ev.py", LAST)]);
    dir.write("export/Hal_19_assignsubmission_onlinetext/text.html", "");
    dir.zip_folder("export.zip", "export");

    for export in ["export", "export.zip"] {
        dir.duel(export, QUICK).ok();
        let playing = [
            "Ann Lee (11)",
            "Ann Lee (12)",
            "Cy",
            "Hal",
            "random",
            "Ása Þórs",
        ];
        assert_eq!(dir.entrants(), playing);
        let rows = dir.rows("run/entrants.csv");
        assert_eq!(rows.len(), playing.len() + 5);
        for (student, cause) in [
            ("Dee", "ambiguous: one.py, two.py"),
            ("Eli", "holds no bot, only report.pdf"),
            ("Fay", "ambiguous: bot (1).py, bot.py"),
            ("Gus", "not a zip"),
            ("Ida", "nothing_like_it"),
        ] {
            let row = rows.iter().find(|row| row["bot"] == student).unwrap();
            assert_eq!(row["status"], "left_out");
            assert!(row["cause"].contains(cause), "{row:?}");
        }
    }
}

#[test]
fn loose_files_with_a_students_name_in_front_are_put_together() {
    let dir = Scratch::new();
    for (file, text) in [
        ("canvas/leeann_1001_70001_bot.py", STARTER),
        ("canvas/leeann_1001_70002_ev-1.py", FIRST),
        ("canvas/roybo_LATE_1002_70003_player.py", ALONE),
        (
            "board/HW 1_leeann_attempt_2025-01-30-09-00-00_bot.py",
            "broken",
        ),
        (
            "board/HW 1_leeann_attempt_2025-01-31-09-00-00_bot.py",
            STARTER,
        ),
        ("board/HW 1_leeann_attempt_2025-01-31-09-00-00_ev.py", FIRST),
        (
            "board/HW 1_leeann_attempt_2025-01-31-09-00-00.txt",
            "receipt",
        ),
        ("board/HW 1_roybo_attempt_2025-01-31-09-00-00_x.py", ALONE),
        ("sections/monday/leeann/code/bot.py", ALONE),
        ("sections/monday/roybo/x.py", ALONE),
        ("mixed/leeann.py", ALONE),
        ("mixed/roybo/a/b/x.py", ALONE),
        ("mixed/grades.csv", ""),
    ] {
        dir.write(file, text);
    }
    for zip in [
        "canvas/wuxi_1003_70004_final.zip",
        "board/HW 1_wuxi_attempt_2025-01-31-09-00-00_a.zip",
        "sections/monday/wuxi.zip",
        "mixed/wuxi.zip",
    ] {
        dir.zip(zip, &[("bot.py", ALONE)]);
    }
    for export in ["canvas", "board", "sections", "mixed"] {
        dir.duel(export, &format!("{QUICK} --strict")).ok();
        assert_eq!(
            dir.entrants(),
            ["leeann", "random", "roybo", "wuxi"],
            "{export}"
        );
    }
}

#[test]
fn a_folder_of_bots_stays_one_whatever_else_is_in_it() {
    let dir = Scratch::new();
    for (file, text) in [
        ("bot.py", ALONE),
        ("net_64_32_small.py", STARTER),
        ("ev.py", FIRST),
        ("test_all.py", TEST),
        ("old/v1.py", ALONE),
        ("notes/plan.md", ""),
    ] {
        dir.write(&format!("bots/{file}"), text);
    }
    dir.duel("bots", &format!("{QUICK} --strict")).ok();
    assert_eq!(dir.entrants(), ["bot", "net_64_32_small", "random"]);
}

#[test]
fn no_student_is_lost_to_the_files_beside_the_bot() {
    let dir = Scratch::new();
    for (file, text) in [
        ("export/ann/bot.py", "from agent import Bot\n"),
        ("export/ann/agent.py", ALONE),
        ("export/ben/mine.py", ALONE),
        ("export/ben/job.slurm", ""),
        ("export/cat/bot.py", ALONE),
        ("export/cat/pyvenv.cfg", ""),
        ("export/Dee_7_assignsubmission_file/bot (1).py", ALONE),
    ] {
        dir.write(file, text);
    }
    dir.duel("export", &format!("{QUICK} --strict")).ok();
    assert_eq!(dir.entrants(), ["Dee", "ann", "ben", "cat", "random"]);
    dir.duel(
        "export/ann",
        &format!("export/Dee_7_assignsubmission_file {QUICK}"),
    )
    .ok();
    assert_eq!(dir.entrants(), ["Dee", "ann", "random"]);
}

#[test]
fn a_students_c_is_built_where_no_classmate_can_read_it() {
    let dir = Scratch::new();
    dir.arena("new source --game ur --lang c").ok();
    dir.zip_folder("export/ann.zip", "source");
    dir.write("export/ben/hw/bot.c", dir.text("source/bot.c"));
    let ran = dir.duel("export", QUICK).exits(2);
    ran.warns("export/ann.zip: it is not built; add --build");
    dir.duel("export", &format!("{QUICK} --build --strict"))
        .ok();
    assert_eq!(dir.entrants(), ["ann", "ben", "random"]);
    let manifest: serde_json::Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
    let library = std::path::Path::new(manifest["bots"][0]["path"].as_str().unwrap());
    assert_eq!(fs::read_dir(library.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn a_zip_that_may_not_be_unpacked_is_left_out_with_the_reason() {
    let dir = Scratch::new();
    for (script, cause) in [
        ("z.writestr('../bot.py', '')", "leads out of its folder"),
        ("z.writestr('/bot.py', '')", "leads out of its folder"),
        (
            "z.writestr('a/b', ''); z.writestr('a', ''); z.writestr('c', '')",
            "twice",
        ),
        (
            "i = zipfile.ZipInfo('bot.py'); i.external_attr = 0o120777 << 16; z.writestr(i, 'x')",
            "is a link",
        ),
        (
            "z.writestr('bot.py', ''); z.filelist[0].flag_bits |= 1",
            "password",
        ),
        (
            "z.writestr('bot.py', ''); z.filelist[0].file_size = 1 << 31",
            "more than 1024 MiB",
        ),
        (
            "z.writestr('bot.py', ' ' * 9999); z.filelist[0].file_size = 9",
            "damaged",
        ),
        (
            "for n in range(10001): z.writestr(str(n), '')",
            "more than 10000 files",
        ),
        (
            "z.writestr('bot.py', 'x', zipfile.ZIP_BZIP2)",
            "not compressed with Deflate",
        ),
        ("z.writestr('a/' * 40 + 'bot.py', '')", "too deep"),
    ] {
        dir.zip_with("export/ann.zip", script);
        dir.write("export/ben/report.pdf", "");
        dir.leaves_out("export", "ur", cause);
    }
    assert!(!dir.path(".cache/arena/unpacked/bot.py").exists());
}

#[test]
fn a_zip_with_any_bytes_changed_unpacks_within_its_limits_or_is_refused() {
    let dir = Scratch::new();
    dir.zip(
        "a.zip",
        &[("bot.py", STARTER), ("lib/ev.py", &LAST.repeat(20))],
    );
    let limits = arena_entrants::ZipLimits {
        max_unpacked_bytes: 2000,
        ..Default::default()
    };
    let (sound, mut rng, mut refused) = (dir.bytes("a.zip"), Rng::from_number(1), 0);
    for round in 0..500 {
        let mut bytes = sound.clone();
        for _ in 0..=rng.below(3) {
            bytes[rng.below(sound.len())] = [b'.', b'/', 0xff, rng.below(256) as u8][rng.below(4)];
        }
        dir.write("b.zip", bytes);
        let (home, into) = (
            dir.path(round.to_string()),
            dir.path(format!("{round}/bot")),
        );
        refused +=
            usize::from(arena_entrants::unpack_zip(&dir.path("b.zip"), &into, limits).is_err());
        assert!(size_of_files(&into) <= 2000 && size_of_files(&home) == size_of_files(&into));
    }
    assert!((100..500).contains(&refused), "{refused}");
}

fn size_of_files(path: &std::path::Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| size_of_files(&entry.unwrap().path()))
            .sum(),
        Err(_) => fs::metadata(path).map_or(0, |file| file.len()),
    }
}
