//! `arena stats`: files as other programs save them, and bad ones.

use std::fs::File;

use crate::stats::stats;
use crate::support::{Ran, Scratch};

const PLAIN: &str = "\
deal,bot_1,bot_2,score_1,score_2,winner,turns,at_fault
999,zoë,=b,1,0,zoë,1200,
999,=b,zoë,0.5,0.5,,30,
1000,zoë,=b,0,1,=b,41,zoë
1000,=b,zoë,0,1,zoë,52,
";

#[test]
fn a_file_that_went_through_a_spreadsheet_gives_the_same_result() {
    let semicolons = PLAIN.replace(',', ";").replace('.', ",");
    let cells = |line: &'static str| line.split(',');
    let reversed = |line| cells(line).rev().collect::<Vec<_>>().join(",") + ",extra\n";
    let quoted = |line| {
        cells(line)
            .map(|c| format!("\" {c} \","))
            .collect::<String>()
            + "\n"
    };
    let texts = [
        format!("\u{feff}{PLAIN}"),
        format!("sep=;\r\n{}", semicolons.replace('\n', "\r\n")),
        format!(
            "\"Class of 9, results\n\n,,,\n{}",
            PLAIN.replace('\n', "\n,,,,,,,\n\n")
        ),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace("bot_", "Bot ").replace("deal", "DEAL"),
        PLAIN.replace("0.5", "50%").replace("1200", "\"1,200\""),
        PLAIN
            .replace("999,", "999.0,")
            .replace("1000,zoë", "1.000,zoë"),
        PLAIN.replace(",\n", "\n").replace(",,", ",NA,"),
        PLAIN.replace("score_", "other_").replace(",,", ",Draw,"),
        PLAIN.replace(
            "\n1000,zoë",
            &format!("\n{}\n1000,zoë", PLAIN.lines().next().unwrap()),
        ),
        PLAIN.lines().map(reversed).collect(),
        PLAIN.lines().map(quoted).collect(),
    ];
    let utf_16 = format!("\u{feff}{}", PLAIN.replace(',', "\t"));
    let encoded = [
        utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        PLAIN.chars().map(|latin_1| latin_1 as u8).collect(),
    ];
    let expected = stats(PLAIN, "--json").json();
    assert_eq!(expected["pairings"][0]["score"], 0.625);
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(stats(&bytes, "--json").json(), expected, "{text}");
    }
}

#[test]
fn names_that_differ_only_in_letter_case_are_pointed_out() {
    let csv = "bot_1,bot_2,winner\nAda,b,ADA\nada,b,b\n";
    stats(csv, "").prints("Ada and ada differ only in letter case");
}

#[test]
fn thirds_that_were_rounded_are_thirds() {
    let csv = "bot_1,bot_2,bot_3,score_1,score_2,score_3\na,b,c,0.33,0.33,0.33\n";
    let score = stats(csv, "--json").json()["standings"][0]["score"].as_f64();
    assert!((score.unwrap() - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn a_bad_row_is_named_by_its_line_and_cause() {
    for (row, cause) in [
        (
            "7,a,b,won,0,a,9,",
            "score_1 is `won`, not a number from 0 to 1",
        ),
        ("7,a,b,2,-1,a,9,", "score_1 is `2`"),
        ("7,a,b,1,,a,9,", "score_2 is empty"),
        ("7,a,b,1,1,,9,", "the scores add up to 2"),
        ("7,a,,1,0,a,9,", "bot_2 is empty"),
        ("7,a,b,1,0,c,9,", "winner is `c`, which is no bot"),
        (
            "7,a,b,1,0,b,9,",
            "winner is `b`, but another bot scored more",
        ),
        ("7,a,b,1,0,a,9,c", "at_fault is `c`"),
        ("x,a,b,1,0,a,9,", "deal is `x`, not a whole number"),
        ("7,a,b,1,0,a,-9,", "turns is `-9`, which is out of range"),
        ("7,a,b,1,0,a,9.000,", "turns is `9.000`, which may mean"),
        ("7,a,b,1", "the header has 8 cells, but this row has 4"),
        (
            "7,a,b,0,5,0,5,,9,",
            "the header has 8 cells, but this row has 10",
        ),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let csv = format!("Title\n{PLAIN}\n{row}\n").replace('\n', line_end);
            let message = format!("in.csv, line 8: {cause}");
            stats(csv, "").exits(2).warns(&message);
        }
    }
}

#[test]
fn an_unusable_file_is_refused_with_its_cause() {
    for (csv, cause) in [
        ("", "the file is empty"),
        ("PK\x03\x04", "save the sheet as CSV"),
        ("white,black\na,b\n", "bot_1 and bot_2"),
        ("bot_1,bot_2\na,b\n", "or winner"),
        ("bot_1,bot_2,score_1\na,b,1\n", "score_2 is missing"),
        (
            "bot_1,bot_2,winner,Winner\n",
            "two columns are named winner",
        ),
        ("bot_1,bot_2,winner\n", "no games"),
    ] {
        stats(csv, "").exits(2).warns(cause);
    }
    let dir = Scratch::new();
    dir.arena("stats gone.csv").exits(2).warns("gone.csv");
    dir.arena("stats .").exits(2).warns("holds no games.csv");
}

#[test]
fn a_dash_reads_standard_input() {
    let dir = Scratch::new();
    dir.write("in.csv", PLAIN);
    let input = File::open(dir.path("in.csv")).unwrap();
    let ran = Ran::from(dir.command("stats - --json").stdin(input));
    assert_eq!(ran.json()["games"], 4);
}
