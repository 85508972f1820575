//! Reports and exports replace only what the arena wrote and nobody changed.

use crate::support::Scratch;

fn with_backgammon() -> Scratch {
    let dir = Scratch::new();
    let bots = "builtin:random:name=a builtin:random:name=b builtin:random:name=c";
    dir.arena(&format!(
        "run {bots} --game backgammon --games 2 --seed 1 --out run"
    ))
    .ok();
    dir
}

/// A file as it would be without its seal.
fn unsealed(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines
        .filter(|line| !line.contains("arena checksum"))
        .collect()
}

#[test]
fn an_export_leaves_an_edited_file_and_then_writes_none() {
    let dir = with_backgammon();
    dir.arena("export run --out mat --game-id 0,4").ok();
    dir.arena("export run --out mat").ok();
    let (first, last) = (dir.text("mat/a--b.mat"), dir.text("mat/b--c.mat"));
    for mine in [last.clone() + "; a blunder\n", "my notes".into()] {
        dir.write("mat/b--c.mat", &mine);
        let ran = dir.arena("export run --out mat --game-id 0,4");
        ran.exits(2).warns("b--c.mat");
        assert_eq!(dir.text("mat/b--c.mat"), mine);
        assert_eq!(dir.text("mat/a--b.mat"), first);
        assert_eq!(dir.path("mat").read_dir().unwrap().count(), 3);
    }
    dir.write("mat/b--c.mat", unsealed(&last));
    dir.arena("export run --out mat")
        .ok()
        .warns("b--c.mat.1.bak");
    assert_eq!(dir.text("mat/b--c.mat.1.bak"), unsealed(&last));
}

#[test]
fn a_report_leaves_a_page_that_a_person_wrote_or_edited() {
    let (dir, report) = (with_backgammon(), "report run --no-judge --out page.html");
    dir.arena(&format!("{report} --for a")).ok();
    dir.arena(report).ok();
    let page = dir.text("page.html");
    for mine in [
        page.replace("<h1>", "<h1>Week 3: "),
        "<!doctype html><title>My course</title>".into(),
    ] {
        dir.write("page.html", &mine);
        dir.arena(report).exits(2).warns("left as it is");
        assert!(dir.text("page.html") == mine);
    }
    dir.write("page.html", unsealed(&page));
    dir.arena(report).ok();
    assert!(dir.text("page.html.1.bak") == unsealed(&page));
}

#[test]
fn no_report_is_written_unless_the_run_can_note_which_deals_it_shows() {
    let dir = with_backgammon();
    dir.write("run/shown.json", "damaged");
    dir.arena("report run --no-judge")
        .exits(2)
        .warns("shown.json");
    assert!(!dir.path("run/report.html").exists());
}
