//! No student vanishes from an export, and a file that is no bot is told why.

use std::fs;
use std::process::Command;

use crate::class::{ALONE, LAST, STARTER};
use crate::support::{Ran, Scratch};

const QUICK: &str = "--game ur --set pieces=1 --games 1";

fn notebook(code: &str) -> String {
    let lines: Vec<&str> = code.split_inclusive('\n').collect();
    let cell = |kind, source| serde_json::json!({"cell_type": kind, "source": source});
    let cells = [
        cell("markdown", serde_json::json!(["My bot"])),
        cell(
            "code",
            "%matplotlib inline\nif False:\n  !pip install x".into(),
        ),
        cell("code", "%%bash\nls -l".into()),
        cell("code", "n = (7\n  %len('ab'))".into()),
        cell("code", lines.into()),
    ];
    serde_json::json!({"cells": cells, "nbformat": 4}).to_string()
}

fn tar(dir: &Scratch, flags: &str, name: &str, folder: &str) {
    dir.write(name, "");
    Ran::from(
        Command::new("tar")
            .args([flags, name, folder])
            .current_dir(dir.path("")),
    )
    .ok();
}

#[track_caller]
fn assert_left_out(dir: &Scratch, causes: &[(&str, &str)]) {
    let mut rows = dir.rows("run/entrants.csv");
    rows.retain(|row| row["status"] == "left_out");
    assert_eq!(rows.len(), causes.len(), "{rows:?}");
    for (student, cause) in causes {
        let row = rows.iter().find(|row| row["bot"] == *student);
        assert!(
            row.is_some_and(|row| row["cause"].contains(cause)),
            "{student}: {rows:?}"
        );
    }
}

#[test]
fn tar_archives_and_notebooks_play_and_every_other_hand_in_is_listed() {
    for name in ["export/@.", "export/@_1001_7001_work.", "export/@/work."] {
        let dir = Scratch::new();
        let path = |student: &str, end: &str| name.replace('@', student) + end;
        dir.write("team/bot.py", STARTER);
        dir.write("team/ev.py", LAST);
        tar(&dir, "czf", &path("ann", "tar.gz"), "team");
        tar(&dir, "cf", &path("ben", "tar"), "./team");
        dir.write(&path("cat", "ipynb"), notebook(ALONE));
        dir.write(&path("dee", "ipynb"), notebook("print(1)"));
        dir.write(&path("eli", "rar"), "Rar!");
        dir.write(&path("fay", "7z"), "7z");
        dir.write(&path("gus", "pdf"), "%PDF");
        dir.write(&path("hal", "tgz"), [0x1f, 0x8b, 8, 0]);
        dir.write(&path("ida", "py"), ALONE);
        dir.duel("export", QUICK).ok();
        assert_eq!(
            dir.entrants(),
            ["ann", "ben", "cat", "ida", "random"],
            "{name}"
        );
        let causes = [
            ("dee", "a notebook must define a class"),
            ("eli", "cannot open; make a .zip"),
            ("fay", "cannot open; make a .zip"),
            ("gus", "holds no bot"),
            ("hal", "damaged"),
        ];
        assert_left_out(&dir, &causes);
    }
}

#[test]
fn a_notebook_plays_with_the_modules_and_data_beside_it() {
    let dir = Scratch::new();
    dir.write(
        "ann/work.ipynb",
        notebook(&format!("open('book')\n{STARTER}")),
    );
    dir.write("ann/ev.py", LAST);
    dir.write("ann/book", "");
    dir.write("export/ben/bot.py", ALONE);
    fs::rename(dir.path("ann"), dir.path("export/ann")).unwrap();
    dir.duel("export", &format!("{QUICK} --strict")).ok();
    assert_eq!(dir.entrants(), ["ann", "ben", "random"]);
}

#[test]
fn one_students_link_costs_no_other_student_a_place() {
    let dir = Scratch::new();
    let script = format!(
        "for name in 'ann', 'ben': z.writestr(name + '/bot.py', {ALONE:?})
for name in 'ben/latest', 'cat/bot.py':
    i = zipfile.ZipInfo(name); i.external_attr = 0o120777 << 16; z.writestr(i, '../ann/bot.py')"
    );
    dir.zip_with("export.zip", &script);
    dir.duel("export.zip", QUICK).ok();
    assert_eq!(dir.entrants(), ["ann", "ben", "random"]);
    assert_left_out(&dir, &[("cat", "bot.py is a link")]);
}

#[test]
fn a_file_with_a_macs_accents_opens_by_the_name_that_code_has() {
    let dir = Scratch::new();
    let bot = format!("open('mod\u{e8}le.json')\n{ALONE}");
    dir.write("export/ann/bot.py", &bot);
    dir.write("export/ann/mode\u{300}le.json", "");
    tar(&dir, "czf", "export/ben.tgz", "export/ann");
    let script = "z.write('export/ann/bot.py'); z.writestr('export/ann/mode@@le.json', '')";
    dir.zip_with("export/cat.zip", script);
    // A Mac writes the name as UTF-8, and does not say so.
    let mut zip = dir.bytes("export/cat.zip");
    while let Some(at) = zip.windows(4).position(|bytes| bytes == b"@@le") {
        zip[at..at + 2].copy_from_slice("\u{300}".as_bytes());
    }
    dir.write("export/cat.zip", zip);
    dir.duel("export", &format!("{QUICK} --strict")).ok();
    assert_eq!(dir.entrants(), ["ann", "ben", "cat", "random"]);
}

#[test]
fn a_tar_archive_is_held_to_the_limits_of_a_zip() {
    let dir = Scratch::new();
    for (script, cause) in [
        ("add('../bot.py')", "leads out of its folder"),
        ("add('bot.py', type=tarfile.LNKTYPE)", "is a link"),
        (
            "for n in range(10001): add(str(n))",
            "more than 10000 files",
        ),
    ] {
        dir.write("export/ben/report.pdf", "");
        let script = format!(
            "import tarfile\nt = tarfile.open('export/ann.tgz', 'w:gz')
def add(name, type=tarfile.REGTYPE): i = tarfile.TarInfo(name); i.type = type; t.addfile(i)
{script}\nt.close()"
        );
        Ran::from(
            Command::new("python3")
                .args(["-c", &script])
                .current_dir(dir.path("")),
        )
        .ok();
        dir.leaves_out("export", "ur", cause);
    }
}

#[test]
fn a_file_that_is_no_bot_as_it_stands_is_told_the_real_cause() {
    let dir = Scratch::new();
    let wide = format!("\u{feff}{ALONE}");
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("bot.py.txt", ALONE);
    dir.write("hidden/bot.py.txt", ALONE);
    dir.write("work.ipynb", notebook(ALONE));
    dir.write("wide.py", &wide);
    dir.write("team/mine.py", &wide);
    dir.write("team/ev.py", LAST);
    dir.write("script", "#!/bin/sh\n");
    dir.write("program", fs::read("/bin/sh").unwrap());
    for (bot, cause) in [
        ("bot.py.txt", "named bot.py"),
        ("bot.py", "did you mean bot.py.txt?"),
        ("work.ipynb", "Jupyter notebook"),
        ("wide.py", "save it as UTF-8"),
        ("team", "save it as UTF-8"),
        ("hidden", "named bot.py"),
        ("script", "write `exec:`"),
        ("program", "write `exec:`"),
    ] {
        dir.leaves_out(bot, "ur", cause);
    }
}
