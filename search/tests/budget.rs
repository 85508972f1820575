//! A budget of time counts what the arena's clocks count.

use std::thread;
use std::time::Duration;

use cpu_time::ThreadTime;
use search::Budget;

#[test]
fn waiting_spends_none_of_a_budget_of_time() {
    let (time, began) = (Duration::from_millis(20), ThreadTime::now());
    let mut meter = Budget::time(time).start();
    thread::sleep(2 * time);
    while meter.spend() {}
    assert!(began.elapsed() >= time);
}
