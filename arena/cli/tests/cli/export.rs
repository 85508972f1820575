//! `arena export`, and GNU Backgammon's IDs. The ignored tests hold both against GNU Backgammon itself.

use std::fs::File;
use std::process::Command;

use serde_json::Value;

use crate::support::{Ran, Scratch};

const BOTS: &str = "builtin:random 'builtin:heuristic:name=../Zoë: 1' builtin:simple";

fn exported(games: u32) -> (Scratch, Vec<Value>) {
    let dir = Scratch::new();
    dir.arena(&format!(
        "run {BOTS} --game backgammon --games {games} --seed 1 --out run"
    ))
    .ok();
    let export = dir.arena("export run --format mat --out mat --json").json();
    (dir, export["files"].as_array().unwrap().clone())
}

/// What GNU Backgammon prints for these commands.
fn gnubg(dir: &Scratch, commands: &str) -> String {
    dir.write("commands", commands);
    let mut gnubg = Command::new("gnubg");
    let path = format!("{}:/usr/games", std::env::var("PATH").unwrap());
    gnubg
        .args(["--tty", "--quiet", "--no-rc"])
        .current_dir(dir.path(""));
    gnubg
        .env("PATH", path)
        .env("HOME", dir.path(""))
        .env("LC_ALL", "C.UTF-8");
    let ran = Ran::from(gnubg.stdin(File::open(dir.path("commands")).unwrap())).ok();
    ran.stdout + &ran.stderr
}

/// A file's names, scores, rolls, steps and results. The steps of a move are sorted.
fn content(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.starts_with(';'));
    let words = lines
        .flat_map(str::split_whitespace)
        .filter(|word| !word.ends_with(')'));
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    let are_steps = |a: &String, b: &String| a.contains('/') && b.contains('/');
    for steps in words.chunk_by_mut(are_steps) {
        // Of two checkers that land on one point, either may be written as the one that hits.
        let hits = steps.iter().filter(|step| step.ends_with('*')).count();
        steps.iter_mut().for_each(|step| step.retain(|c| c != '*'));
        steps.sort();
        steps[0] += &"*".repeat(hits);
    }
    words
}

#[test]
fn each_pairing_gets_a_file_whose_results_are_the_runs() {
    let (dir, files) = exported(6);
    let rows = dir.rows("run/games.csv");
    assert_eq!(files.len(), 3);
    assert_eq!(files[0]["path"], "mat/random--___Zoë__1.mat");
    for (file, rows) in files.iter().zip(rows.chunks(6)) {
        let text = dir.text(file["path"].as_str().unwrap());
        let wins = text.lines().filter(|line| line.contains("Wins"));
        assert_eq!(wins.clone().count(), 6);
        for (line, row) in wins.zip(rows) {
            let column = if line.find("Wins").unwrap() < 20 {
                "a"
            } else {
                "b"
            };
            assert_eq!(file[column], row["winner"]);
        }
        assert_eq!(file["game_ids"][5].to_string(), rows[5]["game_id"]);
    }
    dir.arena("export run --sample 2")
        .ok()
        .prints("run/mat/random--simple.mat (2 games)");
    dir.arena("export run --game-id 7").ok().prints("(1 game)");
}

#[test]
fn what_cannot_be_exported_is_explained() {
    let (dir, _) = exported(2);
    dir.arena("export run --game-id 6")
        .exits(2)
        .warns("from 0 to 5");
    dir.arena("export run --out run/games.csv")
        .exits(2)
        .warns("cannot write in");
    dir.arena("export run --format pgn").exits(2).warns("mat");
    dir.arena("run --game ur --games 2 --out ur").ok();
    dir.arena("export ur --out none")
        .exits(2)
        .warns("is for backgammon");
    assert!(!dir.path("none").exists());
}

#[test]
fn a_position_id_names_the_same_position_as_the_released_text() {
    let moves = |position: &str| {
        let line = format!("moves --game backgammon --json --position '{position}'");
        Scratch::new().arena(&line).json()
    };
    let by_text = moves("0,-2,0,0,0,0,5,0,3,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,2,0,0,0,0/1/3,1");
    assert_eq!(by_text, moves("4HPwATDgc/ABMA/3,1"));
    assert_eq!(by_text["position_id"], "4HPwATDgc/ABMA");
    let mut listed = by_text["moves"].as_array().unwrap().iter();
    let point = listed.find(|legal| legal["move"] == "8/5 6/5").unwrap();
    assert_eq!(point["after_id"], "sGfwATDgc/ABMA");
}

#[test]
#[ignore = "needs gnubg, which scripts/test installs"]
fn gnubg_imports_every_game_and_exports_it_unchanged() {
    let (dir, mut files) = exported(20);
    let quitter = "class Quitter:\n    def choose(self, turn):\n        return 0 if turn.view.dice[0] < 6 else -7\n";
    dir.write("quitter.py", quitter);
    dir.arena("run quitter.py builtin:random --game backgammon --games 8 --seed 1 --out forfeits")
        .ok();
    let forfeits = dir
        .arena("export forfeits --json")
        .warns("resignations")
        .json();
    files.push(forfeits["files"][0].clone());
    for file in files {
        let path = file["path"].as_str().unwrap();
        let said = gnubg(
            &dir,
            &format!("import mat {path}\nexport match mat again.mat\n"),
        );
        assert!(
            !said.contains("WARNING") && !said.contains("Unrecognised"),
            "{said}"
        );
        assert_eq!(
            content(&dir.text("again.mat")),
            content(&dir.text(path)),
            "{path}"
        );
        std::fs::remove_file(dir.path("again.mat")).unwrap();
    }
}

#[test]
#[ignore = "needs gnubg, which scripts/test installs"]
fn gnubg_gives_each_position_of_a_game_the_id_that_we_do() {
    let (dir, _) = exported(2);
    let replay = dir.arena("replay run 0 --json --no-judge").json();
    let mut commands =
        "set player 0 human\nset automatic roll off\nset automatic game off\nnew game\n".to_owned();
    commands += "set board 4HPwATDgc/ABMA\nset turn 1\n";
    let turns = replay["turns"].as_array().unwrap();
    let turns = &turns[..turns.len() - 1];
    for turn in turns {
        let dice = turn["words"].as_str().unwrap()["rolls ".len()..][..3].replace('-', " ");
        let played = turn["move"].as_str().unwrap_or("move");
        commands += &format!("set dice {dice}\n{played}\n");
    }
    let said = gnubg(&dir, &commands);
    let mut theirs = said
        .lines()
        .filter_map(|line| Some(line.split_once("Position ID: ")?.1));
    for turn in turns {
        assert!(theirs.any(|id| turn["position_id"] == id), "{turn}\n{said}");
    }

    // It also reads our pair of IDs as the same checkers, turn and roll.
    let analysis = dir
        .arena("analyse builtin:simple --run run --turn 8 --json")
        .json();
    let [position, turn] = ["position_id", "match_id"].map(|key| analysis[key].as_str().unwrap());
    let said = gnubg(
        &dir,
        &format!("set player 0 human\nset gnubgid {position}:{turn}\nshow turn\n"),
    );
    let dice = &turns[7]["words"].as_str().unwrap()["rolls ".len()..][..3];
    assert!(said.contains(position) && said.contains(turn), "{said}");
    assert!(
        said.contains(&format!("Rolled {}", dice.replace('-', ""))),
        "{said}"
    );
}
