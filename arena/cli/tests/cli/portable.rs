//! What one system writes must open on another.

use crate::support::Scratch;

const TALKER: &str = r"import os

class Bot:
    def __init__(self, says=''):
        os.write(1, says.encode() + b'\r\n')
        self.fails = says == 'bot4'

    def choose(self, turn):
        assert not self.fails, r'no `C:\Users\Ann Lee\weights.bin`'
        return turn.moves[0]
";

#[test]
fn every_bot_has_a_log_of_its_own_under_a_name_that_windows_takes() {
    let dir = Scratch::new();
    dir.write("talker.py", TALKER);
    let names = ["Ann", "ann", "con", "NUL.x", "a:b?", "plain"];
    let bot = |(number, name)| format!("talker.py:says=bot{number},name={name} ");
    let bots: String = names.iter().enumerate().map(bot).collect();
    dir.arena(&format!("run {bots} --game ur --games 2 --out run"))
        .ok();

    let logs = [
        "Ann",
        "1%-ann",
        "2%-con",
        "3%-NUL.x",
        "4%-a%3Ab%3F",
        "plain",
    ];
    for (number, log) in logs.iter().enumerate() {
        let text = dir.text(&format!("run/logs/{log}.log"));
        let said: Vec<_> = text
            .lines()
            .filter(|line| line.starts_with("bot"))
            .collect();
        assert!(
            !said.is_empty() && said.iter().all(|line| *line == format!("bot{number}")),
            "{text}"
        );
    }
    dir.arena("report run --for a:b?").ok();
    let report = dir.text("run/report-a%3Ab%3F.html");
    assert!(report.contains("bot4") && !report.contains("Ann Lee"));
}

#[test]
fn the_file_that_stands_for_a_link_on_windows_is_followed() {
    let dir = Scratch::new();
    let run = "run builtin:simple builtin:random --game ur --seed 1";
    dir.arena(&format!("{run} --games 10 --out results/first"))
        .ok();
    dir.write("results/latest", "arena link 1: first\n");
    dir.arena("replay results/latest 0").ok();
    dir.arena("run results/latest@simple builtin:random --game ur --games 2 --out old")
        .ok();
    dir.arena(&format!("{run} --games 20 --out results/latest"))
        .ok();
    for path in [
        "results/latest",
        "results/latest/games.csv",
        "results/latest results/first",
    ] {
        let standings = dir.arena(&format!("stats {path} --json")).json();
        assert_eq!(standings["standings"][0]["games"], 20);
    }

    dir.arena(&format!("{run} --games 4")).ok();
    let standings = dir.arena("stats results/latest --json").json();
    assert_eq!(standings["standings"][0]["games"], 4);
}
