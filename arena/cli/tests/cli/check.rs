//! `arena check`.

use crate::support::{Ran, Scratch};

fn check(options: &str, flags: &str) -> Ran {
    let line = format!("check faulty.so:{options} --game ur --set pieces=2 --games 40 {flags}");
    Scratch::with_bots(&["faulty"]).arena(&line)
}

#[track_caller]
fn assert_unfit(options: &str, flags: &str, problem: &str, remedy: &str) {
    let ran = check(options, flags)
        .exits(1)
        .prints("faulty is UNFIT for ur");
    ran.prints(problem).prints("To fix it: ").prints(remedy);
}

#[test]
fn a_bot_is_checked_in_each_game_that_it_plays_and_nothing_is_written() {
    let dir = Scratch::with_bots(&["expectimax"]);
    let line = "check builtin:random expectimax.so:depth=1 --games 3 --json";
    let report = dir.arena(line).json();
    let games_of = |bot: &str| -> Vec<_> {
        let checks = report["checks"].as_array().unwrap().iter();
        let fit = checks.filter(|check| check["bot"] == bot && check["fit"] == true);
        fit.map(|check| check["game"].as_str().unwrap()).collect()
    };
    assert_eq!(games_of("random"), games::names());
    assert_eq!(games_of("expectimax"), ["ur"]);
    assert!(!dir.path("results").exists());

    let ran = dir.arena("check expectimax.so --game oware");
    ran.exits(1).prints("does not play oware");
}

#[test]
fn a_bot_is_checked_at_a_table_of_more_than_two() {
    let dir = Scratch::with_bots(&["random"]);
    let ran = dir.arena("check random.so --game dominoes --set players=4 --games 5");
    ran.ok().prints("random is fit for dominoes: 5 legal games");
}

#[test]
fn a_bot_that_does_not_load_is_unfit_and_the_rest_are_still_checked() {
    let dir = Scratch::new();
    dir.write("text.so", "no library");
    let ran = dir.arena("check missing.so text.so builtin:simple --games 1");
    let ran = ran.exits(1).prints("missing.so is UNFIT: it does not load");
    assert_eq!(ran.stdout.matches("text is UNFIT").count(), 1);
    ran.prints("simple is fit for ur");
}

#[test]
fn each_fault_is_named_with_its_remedy() {
    assert_unfit("fault=illegal", "", "illegal_move in seat 1", "legal moves");
    assert_unfit("fault=panic,at=create", "", "on purpose", "the place");
    assert_unfit("fault=segfault,at=drop", "", "SIGSEGV", "bad pointer");
    assert_unfit("fault=loop", "--move-time 20ms", "timeout", "search less");
    assert_unfit("fault=hog", "--memory 16M", "16 MiB", "--memory");
    assert_unfit("try=create,on=notes", "", "Permission denied", "sandbox");
}

#[test]
fn global_state_is_found() {
    let ran = check("fault=counter,at=moves", "").ok();
    ran.prints("in a batch").prints("global");
    assert_unfit("fault=abort,after=2", "", "among other games", "global");
}

#[test]
fn moves_that_do_not_repeat_are_fit_and_noted_with_a_clock_or_without() {
    for flags in ["", "--move-time 1s"] {
        let ran = check("fault=entropy,at=moves", flags).ok();
        ran.prints("second try").prints("generator");
    }
}

#[test]
fn a_leak_is_found() {
    let options = "fault=leak,amount=2";
    assert_unfit(options, "--memory 16M", "among other games", "free what");
}

#[test]
fn a_bot_that_is_too_slow_for_a_batch_is_fit() {
    let ran = check("fault=think,amount=5", "--move-time 30ms");
    ran.ok().prints("is fit for ur");
}

#[test]
fn what_a_bot_used_in_loading_or_in_earlier_moves_is_never_charged_to_one_move() {
    let dir = Scratch::new();
    let bot = "import time
class Bot:
    def choose(self, turn):
        end = time.process_time() + 0.0007
        while time.process_time() < end:
            pass
        return 0
";
    dir.write("bot.py", bot);
    dir.arena("check bot.py --game ur --move-time 40ms --games 12")
        .ok();
}
