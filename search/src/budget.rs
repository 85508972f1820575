//! How much a search may do.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Limits on one search. Depth and nodes repeat exactly; time does not.
///
/// ```
/// use std::time::Duration;
/// use search::Budget;
///
/// let usual = Budget::depth(4);
/// assert_eq!(usual.or_clocks(None, None), usual);
/// assert!(usual.or_clocks(Some(Duration::from_millis(100)), None).time.is_some());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most moves to look ahead.
    pub depth: Option<u32>,
    /// The most positions, or playouts, to visit.
    pub nodes: Option<u64>,
    /// The most CPU time to use, which is what the arena's clocks count. It is read from the
    /// thread that searches.
    pub time: Option<Duration>,
}

impl Budget {
    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Self {
        Self {
            depth: Some(depth),
            ..Self::default()
        }
    }

    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
            ..Self::default()
        }
    }

    /// A limit on time alone.
    pub fn time(time: Duration) -> Self {
        Self {
            time: Some(time),
            ..Self::default()
        }
    }

    /// A safe share of the user's clocks if either is set, and otherwise this budget.
    #[must_use]
    pub fn or_clocks(self, move_time: Option<Duration>, time_left: Option<Duration>) -> Self {
        let shares = [move_time.map(|t| t * 3 / 4), time_left.map(|t| t / 30)];
        shares.into_iter().flatten().min().map_or(self, Self::time)
    }

    /// Starts spending.
    pub fn start(self) -> Meter {
        Meter {
            nodes: 0,
            max_nodes: self.nodes.unwrap_or(u64::MAX),
            deadline: self.time.and_then(Deadline::after),
        }
    }
}

/// A moment on this thread's CPU clock.
#[derive(Clone, Debug)]
struct Deadline {
    cpu: Duration,
    /// That clock takes a system call to read, and never runs faster than the wall's. So it is
    /// not read before this.
    earliest: Instant,
}

impl Deadline {
    /// `None` if it is too far off to count to.
    fn after(time: Duration) -> Option<Self> {
        Some(Self {
            earliest: Instant::now().checked_add(time)?,
            cpu: ThreadTime::now().as_duration().checked_add(time)?,
        })
    }

    fn has_passed(&mut self) -> bool {
        let now = Instant::now();
        if now < self.earliest {
            return false;
        }
        let left = self.cpu.saturating_sub(ThreadTime::now().as_duration());
        self.earliest = now + left;
        left.is_zero()
    }
}

/// Counts a search's nodes against its [`Budget`].
#[derive(Clone, Debug)]
pub struct Meter {
    nodes: u64,
    max_nodes: u64,
    deadline: Option<Deadline>,
}

impl Meter {
    /// Counts a node, and says whether the budget allows it. After one no, every answer is no.
    #[inline]
    pub fn spend(&mut self) -> bool {
        const NODES_A_CLOCK_READ: u64 = 16;
        if self.nodes.is_multiple_of(NODES_A_CLOCK_READ)
            && self.deadline.as_mut().is_some_and(Deadline::has_passed)
        {
            self.max_nodes = 0;
        }
        let allowed = self.nodes < self.max_nodes;
        self.nodes += u64::from(allowed);
        allowed
    }

    /// The nodes counted so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
