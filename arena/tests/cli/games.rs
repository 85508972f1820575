//! `arena games`, `moves` and `perft`.

use crate::support::Scratch;

#[test]
fn games_lists_each_game_with_its_options() {
    let dir = Scratch::new();
    dir.arena("games").ok().prints("ur").prints("--set pieces=");
    assert_eq!(dir.arena("games --json").json()["games"][0]["name"], "ur");
    dir.arena("gmaes").exits(2).warns("games");
}
