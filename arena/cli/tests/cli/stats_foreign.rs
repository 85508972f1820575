//! `arena stats` on other tools' results: PGN, and CSV with other columns.

use serde_json::Value;

use crate::stats::stats;
use crate::support::Scratch;

/// What every file here says: Ann wins twice, draws once and loses once.
fn expected() -> Value {
    let csv = "bot_1,bot_2,winner\n\
        \"Lée, Ann\",Ben,\"Lée, Ann\"\nBen,\"Lée, Ann\",\"Lée, Ann\"\n\
        \"Lée, Ann\",Ben,draw\nBen,\"Lée, Ann\",Ben\n";
    let summary = stats(csv, "--json").json();
    assert_eq!(summary["standings"][0]["score"], 0.625);
    summary
}

const PGN: &str = r#"% written by a tool
[Event "The "Open" [A]"]
[White "Lée, Ann"]
[Black "Ben"]
[Result "1-0"]

1. e4 { a long thought, 0-1
[%clk 0:03:00] [White "Nobody"] } e5 (1... c5 $1) ; {not a comment
2. O-O 1-0

[Event "Open"][Black "Lée, Ann"] [White "Ben"]

1. d4 {never closed
[Event "Open"]
[White "Ben"]
[Black "Lée, Ann"]
[Result "*"]

1. d4 d5 0-1
[White "Lée, Ann"]
[Black "Ben"]
[Result "1/2-1/2"]
[White "Ben"]
[Black "Lée, Ann"]
[Result "1-0"]
1.c4 1-0
[White "Ben"]
[Black "?"]
[Result "1-0"]
"#;

#[test]
fn pgn_is_read_with_its_comments_in_any_encoding() {
    let utf_16 = format!("\u{feff}{PGN}");
    let files: [Vec<u8>; 6] = [
        PGN.into(),
        PGN.replace('\n', "\r\n").into(),
        PGN.replace('\n', "\r").into(),
        utf_16.clone().into(),
        PGN.chars().map(|latin_1| latin_1 as u8).collect(),
        utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let expected = expected();
    for file in files {
        let ran = stats(file, "--json").warns("line 11: this game has no result");
        assert_eq!(ran.warns("2 such games").json(), expected);
    }
    let swapped = stats(PGN, "--json --columns a=Black,b=White,result=Result").json();
    assert_eq!(swapped["standings"][0]["bot"], "Lée, Ann");
    assert_eq!(swapped["standings"][0]["score"], 0.625);
}

#[test]
fn a_pgn_gives_lengths_and_a_bad_result_is_named_by_its_line() {
    let game = "[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n[PlyCount \"83\"]\n\n1-0\n\n";
    stats(game, "").ok().prints("83.0 turns");
    let bad = game.to_owned() + &game.replace("\"1-0\"", "\"soon\"");
    stats(bad, "").exits(2).warns("line 8: the result `soon`");
}

/// A file whose rows end in these results.
fn sheet(header: &str, results: [&str; 4]) -> String {
    let players = ["\"Lée, Ann\";Ben", "Ben;\"Lée, Ann\""].into_iter().cycle();
    let rows = players
        .zip(results)
        .map(|(who, how)| format!("1;{who};{how}\r\n"));
    format!("Club night\r\n\r\nRound;{header}\r\n") + &rows.collect::<String>()
}

#[test]
fn each_way_to_write_a_result_gives_the_same_standings() {
    let expected = expected();
    for (header, columns, results) in [
        ("White;Black;Result", "", ["1-0", "0-1", "½-½", "1-0"]),
        (
            "P 1;P 2;Pts",
            "a=p1,b=P 2,result=pts",
            ["1", "0", "0,5", "1"],
        ),
        ("x;y;z", "a=x,b=y,result=z", ["W", "L", "D", "win"]),
        (
            "x;y;z",
            "a=x,b=y,winner=z",
            ["Lée, Ann", "lée, ann", "tie", "Ben"],
        ),
        (
            "white_id;black_id;z",
            "a=white_id,b=black_id,result=z",
            ["white", "black", "draw", "white"],
        ),
        (
            "HomeTeam;AwayTeam;FTR",
            "a=HomeTeam,b=AwayTeam,result=FTR",
            ["H", "A", "D", "H"],
        ),
        (
            "x;y;gx;gy",
            "a=x,b=y,score_a=gx,score_b=gy",
            ["3;1", "9;10", "0;0", "2;0"],
        ),
    ] {
        let flag = if columns.is_empty() {
            "".into()
        } else {
            format!("--columns '{columns}'")
        };
        let found = stats(sheet(header, results), &format!("--json {flag}")).json();
        assert_eq!(found, expected, "{header}");
    }
}

#[test]
fn a_list_of_winners_and_losers_says_nothing_of_seats() {
    let csv = "Winner,Loser\na,b\na,b\nb,a\na,BYE\n";
    let ran = stats(csv, "--json --columns winner=Winner,loser=Loser");
    let summary = ran.warns("line 5: this game").json();
    assert_eq!(summary["pairings"][0]["score"], 2.0 / 3.0);
    assert_eq!(summary["seats"], Value::Array(Vec::new()));
}

#[test]
fn a_refusal_lists_the_columns_and_shows_the_flag() {
    let csv = sheet("Home;Away;FTR", ["H", "A", "D", "-1"]);
    let refuses = |flags, cause| stats(&csv, flags).exits(2).warns(cause);
    refuses("", "`Round`, `Home`, `Away`, `FTR`").warns("--columns a=White");
    refuses("--columns a=Home,b=Guest,result=FTR", "no column `Guest`");
    refuses("--columns a=Home,b=Away", "result=COLUMN");
    refuses(
        "--columns a=Home,b=Away,result=FTR",
        "line 7: the result `-1`",
    );
}

#[test]
fn files_of_each_kind_count_together() {
    let dir = Scratch::new();
    dir.write("a.pgn", PGN);
    dir.write("b.csv", sheet("x;y;z", ["W", "L", "D", "W"]));
    dir.write("c.csv", "bot_1,bot_2,winner\nBen,Cy,Cy\n");
    let ran = dir.arena("stats a.pgn b.csv c.csv --columns a=x,b=y,result=z --json");
    assert_eq!(ran.json()["games"], 9);
}
