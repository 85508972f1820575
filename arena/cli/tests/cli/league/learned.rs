//! Bots that `arena train` made, from the staff and from a team.

use super::site::{Site, eventually, zip};
use crate::support::Scratch;
use crate::train::train;

const GAME: &str = "connect-four --set columns=4 --set rows=4";

#[test]
fn a_league_takes_a_learned_bot_from_a_team_only_if_the_teacher_allows_it() {
    let dir = Scratch::new();
    train(&dir, &format!("--game {GAME}"), 1);
    let bot = dir.bytes("pupil/bot.learned");
    let zipped = zip(&[("pupil/bot.learned", &bot)]);

    let mut site = Site::of_game(GAME, &["Red"]);
    let staff_bot = format!(
        "[staff_bots]\ncoach = \"{}:nodes=2\"",
        dir.path("pupil").display()
    );
    site.set("[staff_bots]", &staff_bot);
    site.serve();
    for (name, content) in [("mine.learned", &bot), ("pupil.zip", &zipped)] {
        let answer = site.upload("Red", name, content);
        answer.is(422).says("takes no bot that `arena train` made");
    }

    site.kill();
    site.set("learned = false", "learned = true");
    site.serve();
    site.enter("Red", "pupil.zip", &zipped);
    let has_played = || {
        site.standings().get("coach")?["games"]
            .as_u64()
            .filter(|&games| games > 0)
    };
    eventually("the staff bot's games", has_played);
}
