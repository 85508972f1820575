//! How often a team may do something.

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use crate::refusal::Refusal;
use crate::time;

const HOUR: i64 = 3600;

/// When each team did it in the last hour, oldest first.
#[derive(Default)]
pub struct Allowance(Mutex<HashMap<i64, VecDeque<i64>>>);

impl Allowance {
    /// Counts one more, unless the team has had `limit` of `what` in the last hour.
    pub fn spend(&self, team: i64, limit: usize, what: &str) -> Result<(), Refusal> {
        let (mut teams, now) = (self.0.lock().unwrap(), time::now());
        let times = teams.entry(team).or_default();
        times.retain(|time| time + HOUR > now);
        let Some(excess) = times.len().checked_sub(limit) else {
            times.push_back(now);
            return Ok(());
        };
        Err(match times.get(excess) {
            Some(oldest) => Refusal::too_many(format!(
                "a team may start {limit} {what} in an hour; try again in {} min",
                (oldest + HOUR - now + 59) / 60
            )),
            None => Refusal::forbidden(format!("the staff have turned {what} off")),
        })
    }
}
