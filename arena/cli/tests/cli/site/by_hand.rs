//! Playing by clicking.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use super::student::{PHONE, Student};
use crate::league::site::{Site, eventually};
use crate::support::{Scratch, repository};

/// Each game, with options that make it short.
const GAMES: [&str; 12] = [
    "noughts.py",
    "tricks.py",
    "tron.py",
    "backgammon",
    "connect-four",
    "dominoes --set players=3",
    "kalah --set pits=3",
    "othello",
    "oware",
    "oware-abapa",
    "quoridor --set size=5 --set walls=2",
    "ur --set pieces=2",
];

/// Plays to the end: by the board, by the buttons and by the keyboard, in turn. Gives how often
/// it clicked the board.
fn play_to_the_end(student: &mut Student) -> usize {
    let mut board_clicks = 0;
    let step = |student: &mut Student| student.get("#hand-board", "dataset.step");
    for turn in 0.. {
        let status = eventually("a turn", || {
            Some(student.text("#hand-status")).filter(|text| text.starts_with(['Y', 'A']))
        });
        if status != "Your move." {
            assert!(status.contains("The game ends after"), "{status}");
            student.assert_sound();
            break;
        }
        let before = step(student);
        if turn % 3 == 0 {
            let first = student.text("#hand-moves button");
            let begins = format!("{{ const names = [...document.querySelectorAll('[data-spot]')].map(spot => spot.dataset.spot);
                names.filter(name => {first:?}.startsWith(name)).sort().at(-1) }}");
            let spot = student.0.eval(&begins);
            if spot.is_string() {
                student.click(&format!("[data-spot={spot}]"));
                board_clicks += 1;
            }
            // A spot that leaves a choice offers its buttons.
            if spot.is_null() || student.get("#hand-moves .link", "tagName").is_string() {
                student.click("#hand-moves button");
            }
        } else if turn % 3 == 1 {
            student.click("#hand-moves button");
        } else {
            assert_eq!(
                student.0.eval("document.activeElement.parentNode.id"),
                "hand-moves"
            );
            student.0.press("ArrowRight");
            student.0.press("ArrowLeft");
            student.enter();
        }
        eventually("the answer", || (step(student) != before).then_some(()));
    }
    board_clicks
}

#[test]
fn every_game_is_played_to_its_end_on_a_phone_with_no_league() {
    let (dir, mut student) = (Scratch::new(), Student::at("about:blank", PHONE));
    for game in GAMES {
        if game.ends_with(".py") {
            dir.write(
                game,
                std::fs::read(repository().join("examples/games").join(game)).unwrap(),
            );
        }
        let mut command = dir.command(&format!(
            "play builtin:random --game {game} --seed 1 --web --json"
        ));
        let mut server = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next();
        let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let address: Value = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
            student.0.navigate(address["url"].as_str().unwrap());
            assert!(play_to_the_end(&mut student) > 0 || game.ends_with(".py"));
        }));
        server.kill().unwrap();
        server.wait().unwrap();
        assert!(played.is_ok(), "{game}");
    }
    let saved = || {
        dir.path("results")
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|run| run.path().join("games.csv").exists())
    };
    eventually("every game saved", || {
        (saved().count() >= GAMES.len()).then_some(())
    });
}

#[test]
fn a_team_plays_its_own_bot_and_a_reload_goes_on_with_the_game() {
    let mut site = Site::of_game("connect-four", &["Red"]);
    site.serve();
    site.pause();
    let bot = "class Bot:\n    def choose(self, turn):\n        print('<i>hm')\n        return turn.moves[-1]\n";
    site.enter("Red", "bot.py", bot);
    let mut student = Student::of_team(&site, "Red", PHONE);
    student.go_by("nav [href$=play]");
    student.get("[name=against] :last-child", "toggleAttribute('selected')");
    student.click("#new-game button");
    student.watch("#hand-status", "Your move.");
    student.click("#hand-typed input");
    student.write("4");
    student.enter();
    student.watch("#hand-told", "version-1 plays 7");
    student.reload();
    student.watch(
        "#hand-told",
        "your seat plays 4\n[version-1] <i>hm\nversion-1 plays 7",
    );
    play_to_the_end(&mut student);
}

#[test]
fn every_bot_that_is_offered_plays_the_game() {
    for game in games::names() {
        let mut site = Site::of_game(game, &["Red"]);
        site.serve();
        site.pause();
        let (token, page) = (site.token("Red"), site.get("/play", site.token("Red")).text);
        let options = page
            .split_once("</select>")
            .unwrap()
            .0
            .split("<option>")
            .skip(1);
        let names: Vec<&str> = options
            .flat_map(|option| option.split('<').next())
            .collect();
        assert!(names.contains(&"heuristic"), "{game}: {names:?}");
        for name in names {
            let id = &site
                .post("/play", token, &format!("against={name}&seat=2"))
                .json()["id"];
            let table = site.get(&format!("/play/{id}?step=0"), token).json();
            assert_eq!(table["step"], 1, "{game}, {name}: {table}");
        }
    }
}

#[test]
fn a_move_counts_once_and_the_board_shows_no_hidden_tile() {
    let mut site = Site::of_game("dominoes", &["Red"]);
    site.serve();
    let (token, mut checked) = (site.token("Red"), 0);
    while checked < 3 {
        let id = site.post("/play", token, "against=random&seat=1").json()["id"].take();
        let table = site.get(&format!("/play/{id}?step=0"), token).json();
        if !table["result"].is_null() {
            continue;
        }
        // Only the tiles that were laid and those of the hand, which have spots, show their numbers.
        let shapes = table["board"].as_array().unwrap().iter();
        let shapes = shapes.map(|shape| {
            table["shapes"][shape.as_u64().unwrap() as usize]
                .as_str()
                .unwrap()
        });
        let is_half =
            |shape: &&str| (0..=9).any(|pips| shape.ends_with(&format!(">{pips}</text>")));
        let told = table["told"].as_array().unwrap().iter();
        let laid = told
            .filter(|line| line.as_str().unwrap().contains("plays"))
            .count();
        let known = laid + table["spots"].as_array().unwrap().len();
        assert_eq!(shapes.filter(is_half).count(), 2 * known);

        let play = || {
            site.post(&format!("/play/{id}"), token, "step=1&move=0")
                .json()
        };
        let next = play();
        assert_eq!(next["step"], 2);
        assert_eq!(play(), next);
        checked += 1;
    }
}
