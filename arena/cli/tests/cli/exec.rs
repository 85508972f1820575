//! Programs that speak the JSON-lines protocol.

use serde_json::{Value, json};

use crate::support::Scratch;

/// A folder with `bot.sh`, which copies each message to its log and runs `on_turn` at a turn.
fn with_script(on_turn: &str) -> Scratch {
    let dir = Scratch::new();
    let script = format!(
        r#"while read -r message; do
    printf '%s\n' "$message" >&2
    case $message in
    *'"type":"load"'*) echo '{{"ready": true, "author": "me"}}' ;;
    *'"type":"turn"'*) {on_turn} ;;
    *'"type":"after"'*) echo '{{"move": 0}}' ;;
    *) echo '{{}}' ;;
    esac
done"#
    );
    dir.write("bot.sh", script);
    dir
}

#[test]
fn the_example_plays_as_simple_does() {
    let dir = Scratch::new();
    dir.copy_in("examples/first_move.sh", "first move.sh");
    dir.duel("builtin:simple", "--game dominoes --games 6").ok();
    let simple = dir.text("run/games.csv");
    dir.duel(
        "exec:'./first move.sh':name=simple",
        "--game dominoes --games 6",
    )
    .ok();
    assert_eq!(dir.text("run/games.csv"), simple);
    dir.arena("replay run 1 --rerun").ok();
}

#[test]
fn the_messages_are_those_of_version_1() {
    let dir = with_script(r#"echo '{"ask": "after"}'"#);
    let flags = "--game oware-abapa --games 1 --opening-moves 0 --move-time 2s --game-time 1m";
    dir.duel("exec:sh bot.sh:depth=3", flags).ok();
    let log = dir.text("run/logs/bot.log");
    let lines = log.lines().take(6).map(serde_json::from_str);
    let messages: Vec<Value> = lines.map(Result::unwrap).collect();
    let [load, start, turn, after, later, _] = &messages[..] else {
        panic!("{log}")
    };
    assert_eq!(
        *load,
        json!({"type": "load", "protocol": 1, "game": "oware-abapa", "game_version": 1,
            "game_options": {}, "seats": 2, "seat": 0, "options": {"depth": "3"},
            "move_time": 2.0, "game_time": 60.0})
    );
    assert_eq!(start["type"], "start");
    assert!(start["seed"].as_u64().unwrap() < 1 << 53);
    assert_eq!(turn["view"]["pits"], json!([4; 12].to_vec()));
    assert_eq!(turn["moves"][0], json!({"text": "1", "pit": 0}));
    assert_eq!(
        (&turn["history"], &turn["time_left"]),
        (&json!([]), &json!(60.0))
    );
    let first = &after["after"][0];
    assert_eq!(
        (&first["seat"], &first["points"]),
        (&json!(1), &json!([0, 0]))
    );
    assert_eq!(
        (&first["scores"], &first["position"]),
        (&Value::Null, &Value::Null)
    );
    assert_eq!(later["history"][0], "1");
    assert!(later["time_left"].as_f64().unwrap() < 60.0);
}

#[test]
fn garbage_and_silence_forfeit() {
    for (on_turn, end, words) in [
        ("echo thinking", "illegal_move", "wrote `thinking`"),
        (
            r"printf '\300\377\n'",
            "illegal_move",
            r"wrote `\xc0\xff`: an answer is UTF-8",
        ),
        (
            "cat /dev/zero",
            "illegal_move",
            "a line of over 65536 bytes",
        ),
        (
            r#"yes '{"ask": "after"}'"#,
            "illegal_move",
            "twice in one turn",
        ),
        (r#"echo '{"error": "lost my way"}'"#, "panic", "lost my way"),
        ("exit 3", "crash", "exited with status 3"),
        ("exec >&-", "crash", "closed its standard output"),
        ("sleep 600", "timeout", "slept or waited"),
        ("(while :; do :; done)", "timeout", "CPU time"),
    ] {
        with_script(on_turn).forfeits("exec:sh bot.sh", "--game ur --move-time 200ms", end, words);
    }
}

#[test]
fn a_program_that_will_not_start_is_left_out_with_the_cause() {
    let dir = with_script("");
    dir.copy_in("examples/first_move.sh", "odd.sh");
    dir.write("odd.sh", "#!/no/such/interpreter\n");
    for (bot, words) in [
        ("exec:", "write a command"),
        ("exec:sh 'bot.sh", "a quote in its command is not closed"),
        ("exec:no-such-program", "no program no-such-program on PATH"),
        ("exec:bot.sh", "write ./bot.sh"),
        ("exec:./bot.sh", "make it executable"),
        ("exec:./odd.sh", "the interpreter that its first line names"),
        ("exec:sh missing.sh", "missing.sh"),
        ("exec:true", "exited with status 0"),
        ("exec:cat", "missing field `ready`"),
        (
            r#"exec:echo '{"decline": "only chess"}'"#,
            "declined: only chess",
        ),
    ] {
        dir.leaves_out(bot, "ur", words);
    }
}

#[test]
fn a_change_to_a_named_file_or_an_argument_is_a_new_build() {
    let dir = with_script(r#"echo '{"move": 0}'"#);
    let builds_after = |bot: &str| {
        dir.arena(&format!(
            "run '{bot}' builtin:random --game ur --games 2 --out run"
        ))
        .ok();
        let run: Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
        run["bots"].as_array().unwrap().len() - 1
    };
    dir.write("weights", "1");
    assert_eq!(builds_after("exec:sh bot.sh --net=weights"), 1);
    assert_eq!(builds_after("exec:sh bot.sh --net=weights"), 1);
    dir.write("weights", "2");
    assert_eq!(builds_after("exec:sh bot.sh --net=weights"), 2);
    assert_eq!(builds_after("exec:sh bot.sh --net=weights --fast"), 3);
}
