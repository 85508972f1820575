//! The recipes of `docs/analysis.md`, run with pandas and DuckDB on results that tempt them to guess.

use std::fmt::Write;
use std::process::Command;

use crate::support::{Ran, Scratch, repository};

/// The page's blocks of code in one language.
fn blocks(language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(repository().join("docs/analysis.md")).unwrap();
    let blocks = page.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language))
        .map(Into::into)
        .collect()
}

/// Bots whose names look like one number, and no draw in the rows from which a reader guesses types.
fn tempting_results() -> Scratch {
    let mut csv = String::from(
        "game_id,deal,bot_1,bot_2,score_1,score_2,points_1,points_2,winner,turns,end,at_fault\n",
    );
    for id in 0..40_000 {
        let [a, b] = [["1.1", "1.10"], ["1.10", "1.1"]][id % 2];
        let (score, winner) = match id {
            30_000.. => (0.5, ""),
            _ => (f64::from(a == "1.1"), "1.1"),
        };
        let (deal, other) = (id / 2, 1.0 - score);
        writeln!(
            csv,
            "{id},{deal},{a},{b},{score},{other},0,0,{winner},200,normal,"
        )
        .unwrap();
    }
    let dir = Scratch::new();
    dir.write("results/example/games.csv", csv);
    dir
}

fn python(dir: &Scratch, arguments: &[&str]) -> String {
    let mut python = Command::new("python3");
    python.current_dir(dir.path("")).arg("-c").args(arguments);
    Ran::from(&mut python).ok().stdout
}

#[test]
#[ignore = "needs pandas and DuckDB; scripts/test runs it"]
fn the_recipes_give_the_scores_that_the_arena_gives() {
    let dir = tempting_results();
    let scores = |file: &str| {
        let summary = dir.arena(&format!("stats {file} --json")).json();
        let lines = summary["standings"].as_array().unwrap().iter();
        lines
            .map(|l| format!("{} {}\n", l["bot"].as_str().unwrap(), l["score"]))
            .collect::<String>()
    };
    let truth = scores("results/example/games.csv");
    assert_eq!(truth, "1.1 0.875\n1.10 0.125\n");

    let [by_seat, long_games] = &blocks("python")[..] else {
        panic!("the page should have two pandas recipes");
    };
    let print = "for bot, score in by_deal.groupby('bot').mean().items(): print(bot, score)";
    let printed = python(&dir, &[&format!("{by_seat}\n{print}")]);
    assert!(printed.ends_with(&truth), "{printed}");
    python(&dir, &[long_games]);
    assert_eq!(scores("results/long.csv"), truth);

    let query = "import duckdb, sys
view, scores, *others = duckdb.extract_statements(sys.argv[1])
duckdb.execute(view)
for other in others: duckdb.execute(other).fetchall()
for bot, score, _ in duckdb.execute(scores).fetchall(): print(bot, score)";
    assert_eq!(python(&dir, &[query, &blocks("sql")[0]]), truth);
}
