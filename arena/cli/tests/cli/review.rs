//! `arena review`.

use std::fs;

use serde_json::Value;

use crate::luck::build_bad_judge;
use crate::support::Scratch;

const UR: &str = "--game ur --set pieces=2 --seed 1";

/// A folder with the table for two pieces, and a run of the baselines in `run`.
fn played(flags: &str) -> Scratch {
    let dir = Scratch::new();
    dir.arena("solve ur --set pieces=2").ok();
    dir.arena(&format!("run {UR} --out run {flags}")).ok();
    dir
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn bot<'a>(review: &'a Value, name: &Value) -> &'a Value {
    let mut bots = review["bots"].as_array().unwrap().iter();
    bots.find(|bot| bot["bot"] == *name).unwrap()
}

#[test]
fn a_score_is_a_half_plus_luck_plus_the_gap_in_losses() {
    let dir = played("--games 3000");
    let review = dir.arena("review run --json").json();
    let pairing = &review["pairings"][0];
    let [a, b] = ["a", "b"].map(|key| number(&bot(&review, &pairing[key])["loss_per_game"]));
    assert!(a > 0.01 && b > 0.01);
    let explained = 0.5 + number(&pairing["luck"]) + b - a;
    assert!((number(&pairing["score"]) - explained).abs() < 1e-9);

    let error = number(&pairing["score_error"]);
    assert!(number(&pairing["luck"]).abs() < 4.0 * error);
    assert!(number(&pairing["adjusted_error"]) < error / 2.0);
    let stats = dir.arena("stats run --json").json();
    for key in ["a", "b", "games", "score"] {
        assert_eq!(pairing[key], stats["pairings"][0][key]);
    }
    let mut alone = dir.command("review run --json");
    let alone = crate::support::Ran::from(alone.env("RAYON_NUM_THREADS", "1"));
    assert_eq!(alone.json(), review);
}

#[test]
fn a_worst_move_loses_what_the_table_says() {
    let dir = played("--games 51");
    let review = dir.arena("review run --json --worst 3").json();
    let worst = review["bots"][0]["worst_moves"].as_array().unwrap();
    let losses: Vec<f64> = worst.iter().map(|line| number(&line["loss"])).collect();
    assert!(losses.len() == 3 && losses.is_sorted_by(|a, b| a > b));

    let position = worst[0]["position"].as_str().unwrap();
    let moves = dir
        .arena(&format!("moves --game ur --position {position} --json"))
        .json();
    let chance_after = |text: &Value| {
        let mut moves = moves["moves"].as_array().unwrap().iter();
        let after = moves.find(|m| m["move"] == *text).unwrap()["after"]
            .as_str()
            .unwrap();
        let next = dir
            .arena(&format!("solve ur --json --value {after}"))
            .json();
        let to = text.as_str().unwrap().rsplit('-').next().unwrap();
        match ["3", "7", "13"].contains(&to) {
            true => number(&next["value"]),
            false => 1.0 - number(&next["value"]),
        }
    };
    let loss = chance_after(&worst[0]["best"]) - chance_after(&worst[0]["played"]);
    assert!((loss - losses[0]).abs() < 1e-9);
    dir.arena("review run")
        .ok()
        .prints("Adjusted %")
        .prints(position);
}

#[test]
fn a_random_opening_is_nobodys_mistake() {
    let dir = played("--games 20 --opening-moves 30");
    let review = dir.arena("review run --json --worst 1000").json();
    let worst = review["bots"][1]["worst_moves"].as_array().unwrap();
    assert!(!worst.is_empty() && worst.iter().all(|line| number(&line["turn"]) > 30.0));
}

#[test]
fn what_cannot_be_reviewed_is_explained() {
    let dir = played("--games 40");
    let record = fs::read(dir.path("run/moves.bin")).unwrap();
    fs::write(dir.path("run/moves.bin"), &record[..record.len() / 2]).unwrap();
    dir.arena("review run").ok().warns("of the run's 40 games");
    fs::remove_file(dir.path("run/moves.bin")).unwrap();
    dir.arena("review run").exits(2).warns("no recorded game");
    dir.arena("review nowhere").exits(2).warns("nowhere");
    dir.arena("run --game oware --games 2 --out oware").ok();
    for (judge, cause) in [
        ("builtin:simple", "offers no win chances"),
        ("builtin:neural", "does not play oware"),
        ("missing.so", "missing.so"),
    ] {
        dir.arena(&format!("review oware --judge {judge}"))
            .exits(2)
            .warns(cause);
    }
}

#[test]
fn an_adjusted_comparison_decides_sooner_and_agrees_with_the_review() {
    let dir = Scratch::new();
    let compare = |flags: &str| {
        let bots = "builtin:simple builtin:random";
        dir.arena(&format!("compare {bots} {UR} --sprt 0,20 --json {flags}"))
    };
    dir.arena("solve ur --set pieces=2").ok();
    compare("--adjusted --sprt-model normalized")
        .exits(2)
        .warns("logistic");

    let (raw, adjusted) = (compare("").json(), compare("--adjusted --out run").json());
    assert_eq!([&raw["verdict"], &adjusted["verdict"]], ["better"; 2]);
    assert!(number(&adjusted["games"]) < number(&raw["games"]));
    assert_eq!(adjusted, compare("--adjusted --out run").json());
    let review = dir.arena("review run --json").json();
    for key in ["games", "adjusted_score", "adjusted_error"] {
        assert_eq!(adjusted[key], review["pairings"][0][key]);
    }
}

#[test]
fn a_replay_shows_the_loss_of_a_worst_move_unless_the_table_is_damaged() {
    let dir = played("--games 10");
    let worst = &dir.arena("review run --json").json()["bots"][0]["worst_moves"][0];
    let replay = || {
        dir.arena(&format!("replay run {} --no-boards", worst["game_id"]))
            .ok()
    };
    let (shown, turn) = (replay().stdout, format!("{}. ", worst["turn"]));
    let line = shown.lines().find(|line| line.trim().starts_with(&turn));
    let loss = format!("gave away {:.1}", 100.0 * number(&worst["loss"]));
    assert!(line.unwrap().contains(&loss), "{shown}");

    dir.write("data/ur-2.table", "");
    assert!(!replay().warns("cut short").stdout.contains("chance to win"));
}

#[test]
fn in_every_game_the_better_bot_gives_less_away_and_only_a_solved_game_is_called_exact() {
    let dir = Scratch::new();
    for game in games::names() {
        let bots = format!("builtin:random builtin:{}", arena_house::strongest(game));
        dir.arena(&format!(
            "run {bots} --game {game} --games 2 --seed 1 --out {game}"
        ))
        .ok();
        let review = dir.arena(&format!("review {game} --json")).json();
        assert_eq!(review["bots"][1]["bot"], "random", "{game}");
        assert_eq!(review["judge"]["exact"], game == "connect-four", "{game}");
        let luck = match game {
            "dominoes" => "playouts",
            "ur" | "backgammon" => "judge",
            _ => "none",
        };
        assert_eq!(review["judge"]["luck"], luck, "{game}");
    }
    let ran = dir.arena("review ur").ok();
    ran.prints("an estimate")
        .prints("`arena solve ur` makes them exact");
}

#[test]
fn a_sample_takes_whole_deals_from_every_pairing_on_any_number_of_threads() {
    let dir = Scratch::new();
    let bots = "builtin:random builtin:simple builtin:heuristic";
    dir.arena(&format!("run {bots} {UR} --games 40 --out run"))
        .ok();
    dir.arena(&format!("run {bots} {UR} --games 12 --out short"))
        .ok();
    build_bad_judge(&dir, "ur");
    let review = |flags: &str| {
        dir.arena(&format!("review {flags} --judge bad.so --json"))
            .json()
    };
    let (sampled, short) = (
        review("run --sample 11 --threads 3"),
        review("short --threads 1"),
    );
    assert_eq!([&sampled["games"], &sampled["recorded_games"]], [36, 120]);
    assert_eq!(sampled["pairings"], short["pairings"]);
    assert_eq!(sampled["judge"]["name"], "bad");
    dir.arena("review run --sample 11")
        .ok()
        .prints("a sample: 36 of the run's 120 games");
}

#[test]
fn with_three_seats_luck_is_shared_out_and_a_comparison_can_take_it_out() {
    let dir = Scratch::new();
    let game = "--game dominoes --set players=3 --set max-pip=4 --set hand=3 --seed 1";
    let compare = format!("compare builtin:heuristic builtin:random {game} --games 90 --adjusted");
    let compared = dir.arena(&format!("{compare} --out run --json")).json();
    let gap = number(&compared["adjusted_score"]) - number(&compared["score"]);
    assert!(gap != 0.0 && gap.abs() < 0.15, "{compared}");
    assert_eq!(compared["judge"]["exact"], false);

    let review = dir.arena("review run --sample 30 --json").json();
    let bots = review["pairings"].as_array().unwrap();
    let total = |key: &str| bots.iter().map(|bot| number(&bot[key])).sum::<f64>();
    assert_eq!(bots.len(), 3);
    assert!((total("score") - 1.0).abs() < 1e-9 && total("luck").abs() < 1e-9);
}

#[test]
fn a_python_bot_can_judge_and_its_failure_is_explained() {
    let dir = Scratch::new();
    let judge = |chance: &str| {
        let class = "class Judge:\n    def choose(self, turn):\n        return 0\n";
        let method = "    def win_chances(self, turn):\n        return";
        dir.write(
            "judge.py",
            format!("{class}{method} [{chance} for i in range(len(turn.moves))]\n"),
        );
        dir.arena("review run --judge judge.py --worst 1000 --json")
    };
    dir.arena("run --game oware-abapa --games 4 --seed 1 --out run")
        .ok();
    // To a judge that likes the first move best, `simple` errs only where that can be proved.
    let review = judge("0.5 - i / 100").json();
    let has_small_loss = |name: &str| {
        let worst = bot(&review, &name.into())["worst_moves"]
            .as_array()
            .unwrap();
        worst.iter().any(|line| number(&line["loss"]) < 0.1)
    };
    assert!(has_small_loss("random") && !has_small_loss("simple"));
    judge("50.0")
        .exits(2)
        .warns("the judge, judge, failed")
        .warns("from 0 to 1");
}
