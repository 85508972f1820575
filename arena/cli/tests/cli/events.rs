//! What a run reports as it goes: to a program that calls the library, and as JSON lines.

use std::thread;

use arena_engine::{Cancel, Event, Tournament};
use serde_json::{Value, json};

use crate::support::Scratch;

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_events_tell_the_whole_run() {
    let dir = Scratch::with_bots(&["faulty"]);
    let run = "run faulty.so:fault=illegal builtin:simple gone.so --game ur --games 20 --seed 1 --disqualify-faults 3";
    let events = lines(&dir.arena(&format!("{run} --out run --events")).ok().stdout);
    let of_kind = |kind: &'static str| events.iter().filter(move |event| event["event"] == kind);

    assert_eq!(
        (&events[0]["event"], &events[0]["bot"]),
        (&json!("left_out"), &json!("gone.so"))
    );
    assert_eq!(
        events[1],
        json!({"event": "started", "folder": "run", "bots": ["faulty", "simple"], "played": 0, "planned": 20})
    );
    assert_eq!(
        of_kind("fault")
            .map(|fault| &fault["game_id"])
            .collect::<Vec<_>>(),
        [0, 1, 2]
    );
    assert_eq!(
        of_kind("disqualified").collect::<Vec<_>>(),
        [&json!({"event": "disqualified", "game_id": 2, "bot": "faulty"})]
    );
    let wins = of_kind("games").map(|games| games["scores"][1].as_f64().unwrap());
    assert_eq!(wins.sum::<f64>(), 20.0);
    let [.., ended, results] = &events[..] else {
        panic!("{events:?}")
    };
    assert_eq!(
        *ended,
        json!({"event": "ended", "played": 20, "planned": 20, "finished": true})
    );
    assert_eq!(results["results"]["standings"][0]["bot"], "simple");
}

#[test]
fn events_go_to_the_end_of_a_file_and_leave_the_tables() {
    let dir = Scratch::new();
    for _ in 0..2 {
        dir.arena("run --game ur --games 4 --out run --events=events.jsonl")
            .ok()
            .prints("Rank");
    }
    let events = lines(&dir.text("events.jsonl"));
    let starts = events.iter().filter(|event| event["event"] == "started");
    assert_eq!(
        starts.map(|event| &event["played"]).collect::<Vec<_>>(),
        [0, 4]
    );
}

#[test]
fn the_library_plays_on_another_thread_is_cancelled_and_goes_on_as_the_command_would() {
    let dir = Scratch::with_bots(&["simple"]);
    let bots = [
        dir.path("simple.so").display().to_string(),
        "builtin:random".to_owned(),
    ];
    let tournament = Tournament::new("ur", bots)
        .set("pieces", 2)
        .games(4000)
        .seed(1)
        .threads(1);
    let tournament = tournament
        .out(dir.path("library"))
        .arena_binary(env!("CARGO_BIN_EXE_arena"));

    let (first, cancel) = (tournament.clone(), Cancel::new());
    let cancelled = thread::spawn(move || {
        first.play(&cancel, |event| {
            if matches!(event, Event::Games { .. }) {
                cancel.cancel();
            }
        })
    });
    let cancelled = cancelled.join().unwrap().unwrap();
    assert!(cancelled.error.is_none() && cancelled.games > 0);

    let cancel = Cancel::new();
    let finished = tournament.play(&cancel, |_| {}).unwrap();
    assert!(finished.is_finished() && !cancel.is_cancelled());
    assert_eq!(finished.new_games, 4000 - cancelled.games);
    dir.arena(
        "run simple.so builtin:random --game ur --set pieces=2 --games 4000 --seed 1 --out command",
    )
    .ok();
    assert_eq!(dir.results("library"), dir.results("command"));
}

#[test]
fn the_library_stops_an_endless_run_and_refuses_a_wrong_call() {
    let dir = Scratch::new();
    let endless = Tournament::new("ur", ["builtin:simple", "builtin:random"])
        .games(1 << 39)
        .out(dir.path("run"));
    let cancel = Cancel::new();
    assert!(
        !endless
            .play(&cancel, |_| cancel.cancel())
            .unwrap()
            .is_finished()
    );
    for (wrong, words) in [
        (endless.clone().games(0), "games is 0"),
        (endless.clone().threads(0), "threads is 0"),
        (endless.clone().set("pieces", 9), "pieces=9"),
        (Tournament::new("chess", ["builtin:random"]), "unknown game"),
    ] {
        let error = wrong.play(&Cancel::new(), |_| {}).err().unwrap();
        assert!(format!("{error:#}").contains(words), "{error:#}");
    }
}
