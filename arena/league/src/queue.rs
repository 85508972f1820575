//! The order in which waiting uploads are checked.
//!
//! The team whose checks have had the least time goes first. While slow uploads fill every ordinary
//! lane, an express lane gives each other upload a short turn, which is all that most need.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::checker::{Turn, check_upload};
use crate::league::{League, ensure_sandbox};
use crate::store::versions::{self, Version};

/// Whether a worker's step found anything to do.
pub enum Step {
    Worked,
    Idle,
}

/// The lanes for uploads that need a build, or for those that do not.
#[derive(Clone, Copy)]
pub struct Lanes {
    needs_build: bool,
    pub ordinary: usize,
    pub express: usize,
    express_time: Duration,
}

pub const LANES: [Lanes; 2] = [
    Lanes {
        needs_build: false,
        ordinary: 3,
        express: 3,
        express_time: Duration::from_secs(30),
    },
    Lanes {
        needs_build: true,
        ordinary: 2,
        express: 1,
        express_time: Duration::from_secs(90),
    },
];

#[derive(Default)]
struct History {
    /// By team: the time that its checks have had.
    spent: HashMap<i64, Duration>,
    /// The uploads that an express turn was too short for.
    slow: HashSet<i64>,
    /// The ordinary lanes that are at work, without a build and with one.
    busy: [usize; 2],
}

#[derive(Default)]
pub struct Queue(Mutex<History>);

impl Queue {
    /// Each team's oldest waiting upload, in the order of their turns.
    fn next_up(&self, league: &League) -> Result<Vec<Version>> {
        let (mut waiting, mut teams) = (versions::waiting(&*league.db()?)?, HashSet::new());
        waiting.retain(|version| teams.insert(version.team));
        let history = self.0.lock().unwrap();
        waiting.sort_by_key(|version| history.spent.get(&version.team).copied());
        Ok(waiting)
    }

    /// Takes one turn in an ordinary lane, or in an express one.
    pub fn check_next(&self, league: &League, lanes: Lanes, is_express: bool) -> Result<Step> {
        let kind = usize::from(lanes.needs_build);
        if is_express && self.0.lock().unwrap().busy[kind] < lanes.ordinary {
            return Ok(Step::Idle);
        }
        let mut waiting = self.next_up(league)?;
        waiting.retain(|version| version.needs_build == lanes.needs_build);
        if is_express {
            let history = self.0.lock().unwrap();
            waiting.retain(|version| !history.slow.contains(&version.id));
            drop(history);
            return self.check_first(league, &waiting, lanes.express_time);
        }
        self.0.lock().unwrap().busy[kind] += 1;
        let step = self.check_first(league, &waiting, Duration::MAX);
        self.0.lock().unwrap().busy[kind] -= 1;
        step
    }

    fn check_first(&self, league: &League, waiting: &[Version], allowed: Duration) -> Result<Step> {
        let mut step = Ok(Step::Idle);
        for version in waiting {
            let began = Instant::now();
            // An upload that the machine fails on must not hold up those behind it.
            match check_upload(league, version, allowed) {
                Ok(Turn::Taken) => {}
                Ok(turn) => {
                    let mut history = self.0.lock().unwrap();
                    *history.spent.entry(version.team).or_default() += began.elapsed();
                    history
                        .slow
                        .extend((turn == Turn::TooShort).then_some(version.id));
                    return Ok(Step::Worked);
                }
                Err(error) => {
                    step = Err(error).context(format!("cannot check upload {}", version.id))
                }
            }
        }
        step
    }
}

/// Returns once no upload is waiting. It shares the work with a server, if one is running.
pub fn check_waiting_uploads(league: &League) -> Result<()> {
    ensure_sandbox()?;
    let queue = Queue::default();
    let work = || loop {
        let waiting = queue.next_up(league)?;
        if league.is_stopping() || waiting.is_empty() {
            return anyhow::Ok(());
        }
        if let Step::Idle = queue.check_first(league, &waiting, Duration::MAX)? {
            league.wait_for_work();
        }
    };
    thread::scope(|scope| {
        let helper = scope.spawn(work);
        work().and(helper.join().expect("a check does not panic"))
    })
}
