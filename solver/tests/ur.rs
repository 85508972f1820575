//! Solved tables against the rules, known values and damage.

use std::fs;
use std::sync::LazyLock;

use games::{Game, Options, Phase, Random, Rng, ur::Ur};
use solver::{TableError, UrTable, solve_ur};

/// The tables for 1, 2 and 3 pieces. A mapping outlives its file.
static TABLES: LazyLock<[UrTable; 3]> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    [1, 2, 3].map(|pieces| solve_ur(folder.path(), pieces, |_, _| {}).unwrap())
});

fn start(pieces: usize) -> Ur {
    Ur::new(&Options::default().with("pieces", pieces)).unwrap()
}

/// Seven-piece positions with their values.
fn known_values() -> impl Iterator<Item = (String, f64)> {
    include_str!("data/ur-values.jsonl").lines().map(|line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let position = case["position"].as_str().unwrap().to_owned();
        (position, case["win"].as_f64().unwrap())
    })
}

#[track_caller]
fn assert_value(table: &UrTable, position: &str, known: f64) {
    let value = table.win_chance(&start(7).with_position(position).unwrap(), 0);
    assert!((value - known).abs() < 1e-5, "{position}: {value} {known}");
}

#[test]
fn the_start_has_its_known_value() {
    for (pieces, known) in [(1, 0.530_049_8), (2, 0.518_572_9), (3, 0.516_201_1)] {
        let value = TABLES[pieces - 1].win_chance(&start(pieces), 0);
        assert!((value - known).abs() < 1e-6, "{pieces} pieces: {value}");
    }
}

#[test]
fn endgames_have_their_known_values() {
    let less_four_home = |side: &str| {
        let mut places: Vec<_> = side.split(',').collect();
        places.sort_by_key(|&place| place == "h");
        (places[3] == "h").then(|| places[..3].join(","))
    };
    let endgames = known_values().filter_map(|(position, known)| {
        let sides: Option<Vec<_>> = position.split('/').map(less_four_home).collect();
        Some((sides?.join("/"), known))
    });
    let checked = endgames.inspect(|(position, known)| assert_value(&TABLES[2], position, *known));
    assert!(checked.count() >= 10);
}

#[test]
#[ignore = "needs the table of `arena solve ur`; scripts/check-ur-table runs it"]
fn seven_pieces_have_their_known_values() {
    let table = UrTable::open(&solver::data_folder().unwrap(), 7).unwrap();
    assert!((table.win_chance(&start(7), 0) - 0.515_404_732_509).abs() < 1e-6);
    for (position, known) in known_values() {
        assert_value(&table, &position, known);
    }
}

/// The solver has its own form of the rules. This holds it to the referee's.
#[test]
fn a_value_is_the_mean_over_rolls_of_the_best_legal_move() {
    let (table, mut rng) = (&TABLES[2], Rng::from_number(1));
    for _ in 0..500 {
        let mut game = start(3);
        while let Phase::Chance(_) = game.phase() {
            let mut mean = 0.0;
            game.for_each_chance(|roll, probability| {
                let mut rolled = game;
                rolled.resolve(roll);
                mean += probability * table.win_chance(&rolled, 1);
            });
            assert!((table.win_chance(&game, 1) - mean).abs() < 1e-6, "{game:?}");
            game.resolve(game.sample_chance(&mut rng));
            match rng.pick(&game.moves()) {
                Some(&chosen) => game.play(chosen),
                None => game.pass(),
            }
        }
        assert_eq!(table.win_chance(&game, 1), game.outcome().unwrap().score(1));
    }
}

#[test]
fn any_changed_byte_and_any_other_length_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    solve_ur(folder.path(), 1, |_, _| {}).unwrap();
    let path = UrTable::path(folder.path(), 1);
    let whole = fs::read(&path).unwrap();
    let assert_refused = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let opened = UrTable::open(folder.path(), 1);
        assert!(matches!(opened, Err(TableError::Damaged { .. })));
    };
    for index in 0..whole.len() {
        let mut changed = whole.clone();
        changed[index] ^= 1 << (index % 8);
        assert_refused(&changed);
        assert_refused(&whole[..index]);
    }
    assert_refused(&[&whole[..], &[0]].concat());
}

#[test]
fn a_missing_table_names_the_command_that_builds_it() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = |pieces| {
        UrTable::open(folder.path(), pieces)
            .unwrap_err()
            .to_string()
    };
    assert!(complaint(7).ends_with("`arena solve ur`"));
    assert!(complaint(3).ends_with("`arena solve ur --set pieces=3`"));
    assert!(complaint(8).contains("1 to 7 pieces"));
}
