//! What the judge proves, and what it says of the rest.

use serde_json::Value;

use crate::support::Scratch;

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_review_charges_a_perfect_player_nothing_and_shows_where_a_win_went() {
    let dir = Scratch::new();
    dir.arena("run negamax:depth=3 perfect --game connect-four --opening-moves 14 --games 12 --seed 1 --strict --out run").ok();
    let review = dir.arena("review run --json").json();
    let [perfect, other] = [0, 1].map(|rank| &review["bots"][rank]);
    assert_eq!(
        [&review["ranked_by"], &perfect["bot"]],
        ["score", "perfect"]
    );
    assert_eq!(
        [&perfect["loss_per_game"], &perfect["wins_thrown_away"]],
        [0.0, 0.0]
    );
    assert_eq!(other["loss_per_game"], other["proved_loss_per_game"]);
    // Each deal is played from both sides, so only mistakes move the score from a half.
    assert!((number(&other["score"]) + number(&other["loss_per_game"]) - 0.5).abs() < 1e-9);

    let thrown = &other["thrown_away"][0];
    let replay = dir
        .arena(&format!("replay run {} --json", thrown["game_id"]))
        .json();
    let turn = &replay["turns"][thrown["turn"].as_u64().unwrap() as usize - 1];
    assert_eq!([&turn["threw_away_win"], &turn["proved"]], [true, true]);
    assert_eq!(turn["better"], thrown["best"]);
    dir.arena("review run")
        .ok()
        .prints("proved: a win became a")
        .prints("are exact");
}

#[test]
fn endgames_are_proved_and_no_estimate_claims_certainty() {
    let dir = Scratch::new();
    for (number_of_run, (game, proved_turns)) in [
        ("othello", 20),
        ("kalah", 8),
        ("oware", 1),
        ("oware-abapa", 2),
        ("connect-four --set columns=9", 2),
    ]
    .into_iter()
    .enumerate()
    {
        let out = format!("run{number_of_run}");
        dir.arena(&format!(
            "run heuristic negamax:depth=2 --game {game} --games 1 --seed 1 --out {out}"
        ))
        .ok();
        let replay = dir
            .arena(&format!("replay {out} 0 --judge negamax:depth=1 --json"))
            .json();
        let turns = items(&replay["turns"]);
        assert_eq!(turns[0]["proved"], false, "{game}");
        assert!(
            turns
                .iter()
                .rev()
                .take(proved_turns)
                .all(|turn| turn["proved"] == true),
            "{game}"
        );
        for pair in turns
            .windows(2)
            .filter(|pair| pair.iter().all(|turn| turn["proved"] == true))
        {
            let seat = pair[1]["seat"].as_u64().unwrap() as usize - 1;
            let [before, after] = [0, 1].map(|turn| number(&pair[turn]["chances"][seat]));
            assert_eq!(before - after, number(&pair[1]["loss"]), "{game}: {pair:?}");
        }
    }
    let analysis = dir
        .arena("analyse simple --game quoridor --set size=3 --set walls=0 --json")
        .json();
    for valued in items(&analysis["moves"]) {
        assert!(
            valued["proved"] == false && (0.001..=0.999).contains(&number(&valued["judge_value"]))
        );
    }
}

#[test]
fn a_proof_overrules_a_judge_that_is_sure_of_the_opposite() {
    let dir = Scratch::new();
    let class = "class Judge:\n    def choose(self, turn):\n        return 0\n";
    dir.write("judge.py", format!("{class}    def win_chances(self, turn):\n        return [float(m.text != '3') for m in turn.moves]\n"));
    let ask = "analyse simple --game connect-four --after 3434345 --judge judge.py --json";
    let analysis = dir.arena(ask).json();
    for valued in items(&analysis["moves"]) {
        let (value, proved) = (number(&valued["judge_value"]), valued["proved"] == true);
        match valued["move"].as_str().unwrap() {
            "4" => assert!(value == 1.0 && proved),
            "3" => assert!(proved || value == 0.001),
            _ => assert!(value == 0.0 && proved),
        }
    }
}

#[test]
fn without_its_table_an_open_race_of_ur_has_about_its_true_value() {
    let dir = Scratch::new();
    dir.arena("run simple random --game ur --set pieces=1 --games 12 --seed 1 --out run")
        .ok();
    let replays = || {
        (0..12)
            .map(|id| dir.arena(&format!("replay run {id} --json")).json())
            .collect::<Vec<_>>()
    };
    let estimated = replays();
    dir.arena("solve ur --set pieces=1").ok();
    let mut races = 0;
    for (estimated, exact) in estimated.iter().zip(replays()) {
        for (estimated, exact) in items(&estimated["turns"])
            .iter()
            .zip(items(&exact["turns"]))
        {
            let [ours, true_value] = [estimated, exact].map(|turn| number(&turn["chances"][0]));
            assert!((ours - true_value).abs() < 0.1, "{estimated} {exact}");
            assert_eq!(
                estimated["proved"] == true,
                [0.0, 1.0].contains(&ours),
                "{estimated}"
            );
            races += usize::from(exact["position"] == "13/13" && exact["move"].is_null());
        }
    }
    assert!(races > 0);
}

#[test]
fn a_bot_that_beats_the_judges_play_is_not_ranked_by_its_losses() {
    let dir = Scratch::new();
    dir.arena("run negamax:depth=1,name=weak negamax:depth=4,name=strong --game quoridor --set size=5 --set walls=3 --games 30 --seed 1 --out run").ok();
    let review = |judge: &str, flags: &str| {
        dir.arena(&format!("review run --judge negamax:depth={judge} {flags}"))
    };
    let doubted = review("1", "--json").json();
    let [strong, weak] = [0, 1].map(|rank| &doubted["bots"][rank]);
    assert_eq!([&doubted["ranked_by"], &strong["bot"]], ["score", "strong"]);
    assert_eq!([&strong["trusted"], &weak["trusted"]], [false, true]);
    assert!(number(&strong["loss_per_game"]) > number(&weak["loss_per_game"]));
    review("1", "")
        .ok()
        .prints("losses of strong are not to be trusted: it beats weak");
    assert_eq!(review("4", "--json").json()["ranked_by"], "loss");
}

#[test]
fn perfect_proves_what_it_can_on_other_boards() {
    let dir = Scratch::new();
    let small = "--game connect-four --set columns=5 --set rows=4 --opening-moves 2";
    dir.arena(&format!(
        "run perfect heuristic {small} --games 6 --seed 1 --strict --out small"
    ))
    .ok();
    let review = dir.arena("review small --json").json();
    let perfect = items(&review["bots"])
        .iter()
        .find(|bot| bot["bot"] == "perfect");
    assert_eq!(perfect.unwrap()["loss_per_game"], 0.0);
    let wide = dir.arena("run perfect random --game connect-four --set columns=12 --opening-moves 2 --games 4 --seed 1 --strict --json");
    assert_eq!(wide.json()["pairings"][0]["score"], 1.0);
}

#[test]
fn a_bot_that_lacks_only_its_table_is_passed_over_without_a_warning() {
    let dir = Scratch::new();
    let ran = dir.arena("run perfect simple random --game ur --games 2");
    let ran = ran.ok().warns("Left out perfect").warns("`arena solve ur`");
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
}
