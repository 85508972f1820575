//! `arena games`, `moves` and `perft`.

use serde_json::json;

use crate::support::Scratch;

#[test]
fn games_lists_each_game_with_its_options() {
    let dir = Scratch::new();
    dir.arena("games").ok().prints("ur").prints("--set pieces=");
    assert_eq!(dir.arena("games --json").json()["games"][0]["name"], "ur");
    dir.arena("gmaes").exits(2).warns("games");
}

#[test]
fn moves_gives_each_move_with_the_position_after_it() {
    let listed = Scratch::new()
        .arena("moves --game ur --position 2,w,h/4,5,w/3 --json")
        .json();
    let moves = json!([
        {"move": "1:2-5", "after": "4,w,w/5,w,h"},
    ]);
    assert_eq!(
        listed,
        json!({"over": false, "points": [1, 0], "moves": moves})
    );
}

#[test]
fn a_forced_pass_is_an_empty_list_and_a_finished_game_is_over() {
    let dir = Scratch::new();
    let passes = dir.arena("moves --game ur --position w/w/0 --json").json();
    assert_eq!(
        (&passes["over"], &passes["moves"]),
        (&json!(false), &json!([]))
    );
    let over = dir
        .arena("moves --game quoridor --set size=3 --after ' B2  a1 B1' --json")
        .json();
    assert_eq!(over, json!({"over": true, "points": [1, 0], "moves": []}));
}

#[test]
fn moves_works_for_every_game() {
    for game in games::names() {
        Scratch::new()
            .arena(&format!("moves --game {game}"))
            .ok()
            .prints("Legal moves of seat");
    }
}

#[test]
fn perft_ends_with_the_count() {
    let counted = Scratch::new()
        .arena("perft --game oware-abapa --depth 5")
        .ok()
        .stdout;
    assert_eq!(counted.split_whitespace().last(), Some("5219"));
}

#[test]
fn a_bad_position_or_move_is_named_with_its_rule() {
    for (line, message) in [
        ("moves --game ur --position 5/5/1", "shared tile 5"),
        ("moves --game ur --position w/w", "no roll"),
        ("moves --game ur --after 1:w-0", "without chance"),
        (
            "moves --game quoridor --after 'e8 e5'",
            "move 2 of --after: `e5`",
        ),
        (
            "moves --game quoridor --set size=3 --after 'b2 a1 b1 a2'",
            "after the game is over",
        ),
        ("moves --game quoridor --set size=8", "size=8"),
        ("moves --game dominoes --set players=9", "55"),
        ("perft --game backgammon --depth 1", "has chance"),
    ] {
        Scratch::new().arena(line).exits(2).warns(message);
    }
}
