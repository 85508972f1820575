//! Crashes, a full disk, and backups.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rand::{Rng, SeedableRng};
use serde_json::Value;

use super::site::{FIRST_MOVE, LAST_MOVE, MULTIPART, Site, eventually, multipart};
use crate::support::Ran;

fn numbered_bot(number: usize) -> String {
    format!("# {number}\n{FIRST_MOVE}")
}

/// Every receipt's upload is whole and gets its verdict.
fn assert_kept(site: &Site, receipts: &[(Value, String)]) {
    for (receipt, bot) in receipts {
        let verdict = site.verdict(&receipt["id"]);
        assert_eq!(verdict["state"], "accepted", "{verdict:#}");
        assert_eq!(
            [&verdict["hash"], &verdict["received"]],
            [&receipt["hash"], &receipt["received"]]
        );
        let file = site.get(&format!("/uploads/{}/file", receipt["id"]), &site.staff);
        assert_eq!(file.text, *bot);
    }
}

/// Every game that counts is there once, and is in its round's own `games.csv`.
fn assert_counted_once(site: &Site) {
    let games = site.staff_csv("games.csv");
    let ids: BTreeSet<_> = games
        .iter()
        .map(|game| (&game["run"], &game["game_id"]))
        .collect();
    assert_eq!(ids.len(), games.len());
    for upload in site.staff_csv("uploads.csv") {
        let played = |place| {
            let (team, version) = (format!("team_{place}"), format!("version_{place}"));
            let is_own = |game: &&crate::support::Row| {
                game[&team] == upload["team"] && game[&version] == upload["version"]
            };
            games.iter().filter(is_own).count()
        };
        assert_eq!((played(1) + played(2)).to_string(), upload["games"]);
    }
}

#[test]
fn kill_9_at_any_moment_loses_no_receipt_and_counts_no_game_twice() {
    let mut site = Site::new(&["Red", "Blue"]);
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut receipts = Vec::new();
    for life in 0..8 {
        site.serve();
        let pid = site.server.as_ref().unwrap().id().to_string();
        // Some deaths come during the upload, and some during the checks and rounds after it.
        let lifetime = Duration::from_millis(rng.random_range(0..[40, 1500][life % 2]));
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(lifetime);
                Ran::from(Command::new("sh").args(["-c", "kill -9 $0", &pid])).ok();
            });
            let bearer = format!("Bearer {}", site.token(["Red", "Blue"][life / 2 % 2]));
            let (headers, bot) = ([MULTIPART, ("authorization", &bearer)], numbered_bot(life));
            let body = multipart("bot.py", bot.as_bytes());
            if let Some(answer) = site.try_send("POST", "/api/uploads", &headers, &body) {
                receipts.push((answer.json(), bot));
            }
        });
        site.kill();
    }
    site.serve();
    for (team, number) in [("Red", 8), ("Blue", 9)] {
        let bot = numbered_bot(number);
        receipts.push((site.upload(team, "bot.py", &bot).json(), bot));
        site.kill();
        site.serve();
    }
    assert_kept(&site, &receipts);
    eventually("the last versions' games", || {
        let uploads = site.staff_csv("uploads.csv");
        let mut last = uploads.iter().filter(|row| {
            receipts
                .iter()
                .rev()
                .take(2)
                .any(|r| r.0["hash"] == *row["hash"])
        });
        last.all(|row| row["games"].parse::<u64>().unwrap() >= 54)
            .then_some(())
    });
    site.settled(2);
    assert_counted_once(&site);
}

#[test]
fn a_round_that_was_played_but_not_counted_is_counted_at_the_next_start() {
    let mut site = Site::new(&["Red"]);
    site.set("staff_games = 24", "staff_games = 100000");
    site.serve();
    site.enter("Red", "bot.py", FIRST_MOVE);
    let counted = |site: &Site| {
        site.standings()
            .get("Red")
            .and_then(|line| line["games"].as_u64())
    };
    // The first round is small, and the next has thousands of games.
    let long_round = eventually("a long round under way", || {
        let rounds = site.dir.path("league/rounds").read_dir().ok()?.flatten();
        let mut files = rounds.map(|round| round.path().join("games.csv"));
        files.find(|file| fs::read_to_string(file).is_ok_and(|text| text.lines().count() > 200))
    });
    site.pause();
    site.kill();
    site.serve();
    let (after, played) = (
        counted(&site),
        fs::read_to_string(long_round).unwrap().lines().count(),
    );
    assert!(after >= Some(played as u64 - 3), "{after:?} of {played}");
    site.kill();
    site.serve();
    assert_eq!(counted(&site), after);
    site.dir
        .arena("serve league --listen 127.0.0.1:0")
        .exits(2)
        .warns("another `arena serve`");
}

#[test]
#[ignore = "mounts a small disk, which needs user namespaces"]
fn a_full_disk_refuses_uploads_and_loses_none() {
    let mut site = Site::new(&["Red", "Blue"]);
    let script = r#"mkdir disk && mount -t tmpfs -o size=12m none disk && cp -a league disk/ &&
        exec "$0" serve disk/league --listen 127.0.0.1:0 --json"#;
    let mut server = Command::new("unshare");
    server.args(["-rm", "sh", "-c", script, env!("CARGO_BIN_EXE_arena")]);
    server.current_dir(site.dir.path(""));
    site.serve_with(server);
    let pid = site.server.as_ref().unwrap().id();
    let filler = format!("/proc/{pid}/root{}", site.dir.path("disk/filler").display());

    let mut receipts = Vec::new();
    for (number, room) in [0, 8, 30, 100, 0].into_iter().enumerate() {
        let bot = numbered_bot(number);
        receipts.push((site.upload("Red", "bot.py", &bot).json(), bot));
        let full = fs::write(&filler, vec![0; 12 << 20]).unwrap_err();
        assert_eq!(full.kind(), std::io::ErrorKind::StorageFull);
        let file = fs::File::options().write(true).open(&filler).unwrap();
        file.set_len(file.metadata().unwrap().len().saturating_sub(room << 10))
            .unwrap();

        site.upload("Blue", "bot.py", vec![b'#'; 4 << 20])
            .is(507)
            .says("disk is full");
        let answer = site.upload("Blue", "bot.py", LAST_MOVE);
        match answer.status {
            507 => {}
            _ => receipts.push((answer.json(), LAST_MOVE.to_owned())),
        }
        site.get("/", "").is(200);
        site.get("/staff", &site.staff).is(200);
        file.set_len(0).unwrap();
    }
    site.enter("Blue", "bot.py", LAST_MOVE);
    assert_kept(&site, &receipts);
    site.pause();
    eventually("the last round's end", || {
        let page = site.get("/staff", &site.staff).text;
        (!page.contains("</a> is being played")).then_some(())
    });
    assert_counted_once(&site);
}

#[test]
fn a_backup_of_a_running_league_serves_as_the_league_did() {
    let mut site = Site::new(&["Red", "Blue"]);
    site.dir.write("league/staff/own/bot.py", LAST_MOVE);
    site.set("\"builtin:simple\"", "\"staff/own/bot.py\"");
    site.serve();
    let first = site.upload("Red", "bot.py", FIRST_MOVE).json();
    let before = site.settled(1)["Red"]["score"].clone();
    let game = site.staff_csv("games.csv").pop().unwrap();
    site.pause();
    let second = site.upload("Blue", "bot.py", LAST_MOVE).json();
    site.dir
        .arena("league backup league league/copy")
        .exits(2)
        .warns("inside");
    site.dir.arena("league backup league backups/today").ok();
    site.dir
        .arena("league backup league backups/today")
        .exits(2)
        .warns("exists");

    site.kill();
    fs::remove_dir_all(site.dir.path("league")).unwrap();
    site.serve_with(
        site.dir
            .command("serve backups/today --listen 127.0.0.1:0 --json"),
    );
    assert_kept(
        &site,
        &[(first, FIRST_MOVE.into()), (second, LAST_MOVE.into())],
    );
    assert_eq!(site.standings()["Red"]["score"], before);
    let round = game["run"].trim_start_matches("rounds/");
    site.get(
        &format!("/games/{round}/{}", game["game_id"]),
        site.token("Red"),
    )
    .is(200);
    site.post("/staff/pause", &site.staff, "paused=false")
        .is(303);
    site.settled(2);
}

#[test]
fn a_round_that_a_backup_holds_and_its_database_does_not_is_credited_to_nobody() {
    let mut site = Site::new(&["Red"]);
    site.dir.arena("league backup league copy").ok();
    site.serve();
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.settled(1);
    site.kill();
    // As if the database had been copied before all these rounds, and the folders after them.
    fs::rename(site.dir.path("league/rounds"), site.dir.path("copy/rounds")).unwrap();
    site.serve_with(site.dir.command("serve copy --listen 127.0.0.1:0 --json"));
    site.enter("Red", "bot.py", LAST_MOVE);
    site.settled(1);
    assert_credited_rightly(&site, "copy");
}

/// Each counted run has one build of each of its bots, and that is the version which it is credited to.
fn assert_credited_rightly(site: &Site, league: &str) {
    let (uploads, mut seen) = (site.staff_csv("uploads.csv"), BTreeSet::new());
    for game in site
        .staff_csv("games.csv")
        .iter()
        .filter(|game| seen.insert((game["run"].clone(), game["team_2"].clone())))
    {
        let Some(upload) = uploads
            .iter()
            .find(|u| u["team"] == game["team_2"] && u["version"] == game["version_2"])
        else {
            continue;
        };
        let run = arena_run::Run::open(&site.dir.path(league).join(&game["run"])).unwrap();
        let mut own = run
            .manifest
            .bots
            .iter()
            .filter(|bot| bot.name.starts_with(site.pseudonym(&game["team_2"])));
        assert!(
            own.next()
                .unwrap()
                .bot
                .argument
                .starts_with(&format!("bots/{}/", upload["id"]))
        );
        assert!(own.next().is_none(), "{game:?}");
    }
}

#[test]
fn kills_and_backups_during_an_import_and_a_final_lose_nothing() {
    let mut site = Site::new(&["Red", "Blue"]);
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    site.dir.write("export/Red/bot.py", FIRST_MOVE);
    site.dir.write("export/Blue/bot.py", LAST_MOVE);
    for line in ["league import league export", "league final league"] {
        for _ in 0..4 {
            let mut command = site.dir.command(line);
            let mut child = command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            thread::sleep(Duration::from_millis(rng.random_range(0..700)));
            site.dir.arena("league backup league copy").ok();
            child.kill().unwrap();
            child.wait().unwrap();
            fs::rename(
                site.dir.path("league"),
                site.dir.path(format!("lost-{}", child.id())),
            )
            .unwrap();
            fs::rename(site.dir.path("copy"), site.dir.path("league")).unwrap();
        }
        site.dir.arena(line).ok();
    }
    site.serve();
    site.pause();
    assert_eq!(site.staff_csv("uploads.csv").len(), 2);
    for row in site.staff_csv("marks.csv") {
        assert_eq!(
            [&row["basis"], &row["random_games"], &row["simple_games"]],
            ["final", "10", "10"]
        );
    }
    assert_credited_rightly(&site, "league");
}
