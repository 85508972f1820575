//! Bots in Java, on a laptop and in a league.

use crate::league::site::{Site, zip};
use crate::support::Scratch;

#[test]
#[ignore = "needs a JDK"]
fn the_starter_builds_and_plays_and_a_league_takes_its_source_or_its_jar() {
    let dir = Scratch::new();
    dir.arena("new beans --game ur --lang java").ok();
    let run = "run beans builtin:random --game dominoes --games 4 --seed 1";
    dir.arena(&format!("{run} --build --out run")).ok();
    assert!(dir.rows("run/games.csv").len() == 4 && !dir.text("run/games.csv").contains("crash"));
    dir.arena("check beans.jar --game quoridor --set size=5 --games 2")
        .ok();

    let mut site = Site::new(&["Red"]);
    site.serve();
    site.pause();
    site.enter("Red", "Mine.jar", dir.bytes("beans.jar"));
    let packaged = "package course; import arena.*;
public class Bot implements Player {
    public Move choose(Turn turn) {
        int roll = turn.view().get(\"roll\").asInt(), tokens = turn.view().get(\"mine\").asInts().length;
        if (roll < 1 || tokens != 7 || Bot.class.getResource(\"/weights.txt\") == null) throw new Error();
        return Helper.last(turn);
    }
}";
    let helper = "package course; class Helper {
        static arena.Move last(arena.Turn turn) { return turn.moves().get(turn.moves().size() - 1); } }";
    let files = [
        ("course/Bot.java", packaged),
        ("course/Helper.java", helper),
        ("course/weights.txt", "1"),
    ];
    site.enter(
        "Red",
        "mine.zip",
        zip(&files.map(|(name, text)| (name, text.as_bytes()))),
    );

    let source = dir.text("beans/Bot.java");
    let line = source
        .lines()
        .position(|line| line.contains("return best;"))
        .unwrap()
        + 1;
    for (slip, part) in [
        ("return turn.moves().get(99);", "reason"),
        ("return bets;", "log"),
    ] {
        let upload = site.upload("Red", "Bot.java", source.replace("return best;", slip));
        let verdict = site.verdict(&upload.is(202).json()["id"]);
        assert_eq!(verdict["state"], "rejected");
        assert!(
            verdict[part]
                .as_str()
                .unwrap()
                .contains(&format!("Bot.java:{line}")),
            "{verdict}"
        );
    }

    dir.write("beans/Bot.java", source + "// Changed.\n");
    dir.arena(run).exits(2).warns("stale");
}
