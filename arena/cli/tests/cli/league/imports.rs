//! Whose an imported hand-in is, and which of a team's plays.

use serde_json::Value;

use super::finals::open;
use super::site::{FIRST_MOVE, Site, zip};

fn class() -> Site {
    let mut site = Site::new(&[]);
    site.dir.write(
        "class.csv",
        "team,name,username\nRed,Łukasz Nowak,lnowak\nRed,Bo Kim,bo_kim\nBlue,Kim Roe,kim\n",
    );
    site.add("--from class.csv");
    site
}

fn bot(mark: &str) -> String {
    format!("# {mark}\n{FIRST_MOVE}")
}

/// Imports a zip whose files are bots, each told by its mark.
fn import(site: &Site, files: &[(&str, &str)]) -> Vec<Value> {
    let bots: Vec<String> = files.iter().map(|(_, mark)| bot(mark)).collect();
    let files: Vec<_> = files
        .iter()
        .zip(&bots)
        .map(|((name, _), bot)| (*name, bot.as_bytes()))
        .collect();
    site.dir.write("export.zip", zip(&files));
    let answer = site
        .dir
        .arena("league import league export.zip --json")
        .json();
    answer["submissions"].as_array().unwrap().clone()
}

/// The mark of the bot that plays for Red.
fn playing(site: &Site) -> Option<String> {
    let league = open(site);
    let db = league.db().unwrap();
    let team = arena_league::roster::find_team(&db, "Red").unwrap();
    let version = arena_league::lineup::playing(&db, &league.settings(), &team).unwrap()?;
    let source = site.dir.text(&format!("league/{}", version.bot));
    Some(source.lines().next()?[2..].to_owned())
}

#[test]
fn the_latest_import_plays_though_its_files_were_seen_before() {
    let site = class();
    let ids = ["A", "B", "A"].map(|mark| {
        let found = import(&site, &[("Lukasz Nowak/bot.py", mark)]);
        assert_eq!(playing(&site).unwrap(), mark);
        found[0]["id"].clone()
    });
    assert_eq!(ids[0], ids[2]);
}

#[test]
fn of_two_team_mates_the_later_plays_or_else_the_staff_choose_once() {
    let site = class();
    let dated = [
        ("HW_1_bo_kim_attempt_2025-02-02-09-00-00_bot.py", "later"),
        ("HW_1_lnowak_attempt_2025-02-01-09-00-00_bot.py", "earlier"),
    ];
    let found = import(&site, &dated);
    assert_eq!(
        [&found[0]["student"], &found[0]["team"], &found[1]["effect"]],
        ["bo_kim", "Red", "older"]
    );
    assert_eq!(playing(&site).unwrap(), "later");

    let undated = [
        ("Bo Kim_1_assignsubmission_file/bot.py", "Bo's"),
        ("Łukasz Nowak_2_assignsubmission_file/bot.py", "other"),
    ];
    let found = import(&site, &undated);
    assert_eq!([&found[0]["effect"], &found[1]["effect"]], ["undecided"; 2]);
    site.dir
        .arena("league marks league")
        .warns("no marks for Red: the staff must choose");
    site.dir
        .arena(&format!("league choose league {}", found[0]["id"]))
        .ok();
    assert_eq!(import(&site, &undated)[1]["effect"], "unchanged");
    assert_eq!(playing(&site).unwrap(), "Bo's");
}

#[test]
fn the_last_attempt_that_can_play_does_however_often_the_export_is_imported() {
    let broken = "broken\nclass Bot\n";
    let blackboard = |day, file| format!("HW_1_bo_kim_attempt_2025-02-0{day}-09-00-00_{file}");
    let autolab = |number, file| format!("bo@example.edu_{number}_{file}");
    let layouts: [&dyn Fn(u32, &'static str) -> String; 2] = [&blackboard, &autolab];
    for name in layouts {
        for (last, state) in [("bot.py", "rejected"), ("essay.pdf", "refused")] {
            let site = class();
            site.dir
                .write("mail.csv", "username,email\nbo_kim,bo@example.edu\n");
            site.dir.arena("league add league --from mail.csv").ok();
            let names = [name(1, "bot.py"), name(2, "bot.py"), name(3, last)];
            let files = [
                (&*names[0], "first"),
                (&*names[1], "second"),
                (&*names[2], broken),
            ];
            for _ in 0..2 {
                let found = import(&site, &files);
                assert_eq!(
                    (&found[0]["state"], &found[0]["attempts"], found.len()),
                    (&state.into(), &3.into(), 1)
                );
                assert_eq!(playing(&site).unwrap(), "second", "{names:?}");
            }
            let mended = name(4, "bot.py");
            import(&site, &[files[0], files[1], files[2], (&mended, "mended")]);
            assert_eq!(playing(&site).unwrap(), "mended");
        }
    }
}

#[test]
fn of_two_namesakes_the_staff_see_the_teams_and_the_files() {
    let mut site = Site::new(&[]);
    site.dir.write(
        "class.csv",
        "team,name,email\nRed,Bo Kim,a@x\nBlue,Bo Kim,b@x\n",
    );
    site.add("--from class.csv");
    let found = import(
        &site,
        &[("Bo Kim_7_assignsubmission_file/bot.py", "Red's own")],
    );
    site.serve();
    let path = format!("/staff/unmatched/{}", found[0]["unmatched"]);
    site.get("/staff/teams", &site.staff)
        .says("Bo Kim (a@x) of Red")
        .says(&path);
    site.get(&path, &site.staff).is(200).says("bot.py");
}

#[test]
fn an_import_displaces_a_team_s_own_upload_only_if_it_is_known_to_be_later() {
    let mut site = class();
    site.serve();
    site.pause();
    site.enter("Red", "bot.py", bot("own"));
    let older = import(
        &site,
        &[("1-2 - Bo Kim - Jan 31, 2025 900 AM/bot.py", "older")],
    );
    let undated = import(&site, &[("Bo Kim/bot.py", "undated")]);
    assert_eq!(
        [&older[0]["effect"], &undated[0]["effect"]],
        ["older", "undecided"]
    );
    assert_eq!(playing(&site).unwrap(), "own");
    site.get("/staff/teams", &site.staff)
        .says("Which hand-in plays for Red?");
}

#[test]
fn what_cannot_be_matched_waits_for_the_staff_whose_answer_is_remembered() {
    let site = class();
    let export = |mark| {
        import(
            &site,
            &[
                ("Bo Kym_7_assignsubmission_file/bot.py", mark),
                ("Default group_assignsubmission_file/bot.py", "x"),
                ("anon_Ab3xZ_56789_bot.py", "y"),
                ("studenttest_1234_56789_bot.py", "z"),
            ],
        )
    };
    let found = export("first");
    assert!(
        found
            .iter()
            .all(|row| row["state"] == "unmatched" && row["team"].is_null()),
        "{found:#?}"
    );
    assert!(
        found[0]["reason"]
            .as_str()
            .unwrap()
            .contains("Bo Kim (bo_kim)")
    );
    site.dir
        .arena(&format!(
            "league assign league {} bo_kim",
            found[0]["unmatched"]
        ))
        .ok();
    site.dir
        .arena(&format!(
            "league assign league {} --drop",
            found[3]["unmatched"]
        ))
        .ok();
    assert_eq!(playing(&site).unwrap(), "first");
    let states: Vec<Value> = export("second")
        .iter()
        .map(|row| row["state"].clone())
        .collect();
    assert_eq!(states, ["accepted", "unmatched", "unmatched", "refused"]);
    assert_eq!(playing(&site).unwrap(), "second");
}

#[test]
fn the_export_s_own_name_is_never_a_team_and_a_dry_run_changes_nothing() {
    let site = Site::new(&[]);
    assert_eq!(import(&site, &[("bot.py", "a")])[0]["state"], "unmatched");
    site.dir.write(
        "export.zip",
        zip(&[
            ("export/Ann Lee/bot.py", bot("b").as_bytes()),
            ("export/index.html", b""),
        ]),
    );
    let shown = site
        .dir
        .arena("league import league export.zip --dry-run")
        .ok();
    shown
        .prints("Ann Lee (a new team): waiting")
        .prints("In nobody's hand-in: index.html");
    assert_eq!(
        site.dir.arena("league marks league --json").json()["teams"],
        Value::Array(Vec::new())
    );
    assert_eq!(
        import(&site, &[("Ann Lee/bot.py", "b")])[0]["team"],
        "Ann Lee"
    );
}

#[test]
fn a_count_in_a_canvas_name_may_be_the_student_s_own() {
    let site = class();
    let opens = "\nimport os\nfor name in ['net-1.txt', 'net-2.txt', 'book.txt']: open(os.path.dirname(__file__) + '/' + name)";
    let files = ["bot-1.py", "net-1.txt", "net-2.txt", "book-3.txt"]
        .map(|file| format!("kimbo_1234_56789_{file}"));
    let found = import(&site, &files.each_ref().map(|name| (&**name, opens)));
    assert_eq!(found[0]["state"], "accepted", "{found:#?}");
}

#[test]
fn a_hand_in_that_students_of_two_teams_share_is_for_the_staff_to_assign() {
    let mut site = Site::new(&[]);
    site.dir
        .write("class.csv", "team,email\nRed,a@x\nBlue,b@x\n");
    site.add("--from class.csv");
    site.dir.write("export/submission_1/bot.py", FIRST_MOVE);
    let metadata = "submission_1:\n  :submitters:\n  - :email: a@x\n  - :email: b@x\n";
    site.dir.write("export/submission_metadata.yml", metadata);
    let imported = site.dir.arena("league import league export").ok();
    imported.prints("a@x: unmatched").prints("different teams");
}
