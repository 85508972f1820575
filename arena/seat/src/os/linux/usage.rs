//! Reads what a seat's processes use. A process that has gone reads as zero.

use std::fs;
use std::time::{Duration, Instant};

use crate::os::Memory;

/// The shortest time between two searches for a seat's processes.
const SEARCH_PERIOD: Duration = Duration::from_millis(5);
/// Where there are many processes to look through, searches take one part in this of the time.
const SEARCH_SHARE: u32 = 100;
/// Linux gives times in `/proc` in these units.
const TICK: Duration = Duration::from_millis(10);

struct Process {
    id: i32,
    clock: Option<libc::clockid_t>,
    /// As last read.
    cpu: Duration,
    /// The most bytes of mapped files that it has been seen to hold.
    files: u64,
}

impl Process {
    fn new(id: i32) -> Self {
        let mut clock = 0;
        // SAFETY: the pointer is to a local.
        let found = unsafe { libc::clock_getcpuclockid(id, &mut clock) } == 0;
        Self {
            id,
            clock: found.then_some(clock),
            cpu: Duration::ZERO,
            files: 0,
        }
    }

    /// Reads the CPU time of all its threads, and says whether it is still there.
    fn read_clock(&mut self) -> bool {
        let mut time = libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        };
        // SAFETY: the pointer is to a local.
        let read = |clock| unsafe { libc::clock_gettime(clock, &mut time) } == 0;
        let is_there = self.clock.is_some_and(read);
        if is_there {
            self.cpu = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
        }
        is_there
    }

    /// The CPU time of the children that it has waited for.
    fn reaped_cpu(&self) -> Duration {
        let stat = stat_after_name(&format!("/proc/{}/stat", self.id));
        let ticks = stat.split(' ').skip(13).take(2).flat_map(str::parse::<u32>);
        ticks.map(|ticks| TICK * ticks).sum()
    }

    fn memory(&mut self) -> Memory {
        // The name in it is the bot's to choose, and need not be UTF-8.
        let status = fs::read(format!("/proc/{}/status", self.id)).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let bytes = |key: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(key));
            let kibibytes = line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok());
            kibibytes.unwrap_or(0u64) << 10
        };
        let used = bytes("RssAnon:") + bytes("RssShmem:") + bytes("VmSwap:");
        self.files = self.files.max(bytes("RssFile:"));
        Memory {
            used,
            peak: used.max(bytes("VmHWM:").saturating_sub(self.files)),
            reserved: bytes("VmData:"),
        }
    }

    fn is_runnable(&self) -> bool {
        let tasks = format!("/proc/{}/task", self.id);
        let state = |thread| stat_after_name(&format!("{tasks}/{thread}/stat"));
        numbered_entries(&tasks).any(|thread| state(thread).starts_with(['R', 'D']))
    }
}

/// The fields of a `stat` file, from the state on.
fn stat_after_name(path: &str) -> String {
    let stat = fs::read(path).unwrap_or_default();
    let fields = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(fields.trim_ascii_start()).into()
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// A seat's process, and the rest of its group, which the sandbox lets none of them leave.
pub struct Usage {
    group: i32,
    processes: Vec<Process>,
    /// `None` if the seat cannot start processes.
    next_search: Option<Instant>,
    /// Two counts of the CPU time of processes that have gone, each of which can miss some: what
    /// they were last seen to have used, and what their parents were told.
    departed: Duration,
    reaped: Duration,
}

impl Usage {
    pub fn new(seat: u32, starts_processes: bool) -> Self {
        Self {
            group: seat as i32,
            processes: vec![Process::new(seat as i32)],
            next_search: starts_processes.then(Instant::now),
            departed: Duration::ZERO,
            reaped: Duration::ZERO,
        }
    }

    fn search(&mut self) {
        let began = Instant::now();
        for id in numbered_entries("/proc") {
            // SAFETY: the call takes only a number.
            let is_ours = unsafe { libc::getpgid(id) } == self.group;
            if is_ours && self.processes.iter().all(|process| process.id != id) {
                self.processes.push(Process::new(id));
            }
        }
        let reaped = self.processes.iter().map(Process::reaped_cpu).sum();
        self.reaped = self.reaped.max(reaped);
        // On a busy machine, a search may seem long only because it had to wait for a core.
        let pause = (SEARCH_SHARE * began.elapsed()).clamp(SEARCH_PERIOD, 10 * SEARCH_PERIOD);
        self.next_search = Some(began + pause);
    }

    /// The CPU time of all the processes so far. This also finds the new ones.
    pub fn cpu(&mut self) -> Duration {
        if self.next_search.is_some_and(|due| due <= Instant::now()) {
            self.search();
        }
        let gone = self
            .processes
            .extract_if(.., |process| !process.read_clock());
        self.departed += gone.map(|process| process.cpu).sum::<Duration>();
        let live: Duration = self.processes.iter().map(|process| process.cpu).sum();
        live + self.departed.max(self.reaped)
    }

    /// The ids of the processes that were there when the clocks were last read.
    pub fn processes(&self) -> impl ExactSizeIterator<Item = i32> {
        self.processes.iter().map(|process| process.id)
    }

    pub fn memory(&mut self) -> Memory {
        let add = |all: Memory, one: Memory| Memory {
            used: all.used + one.used,
            peak: all.peak.max(one.peak).max(all.used + one.used),
            reserved: all.reserved.max(one.reserved),
        };
        let each = self.processes.iter_mut().map(Process::memory);
        each.fold(Memory::default(), add)
    }

    /// Whether a thread is running, or waits for a core or the disk.
    pub fn is_runnable(&mut self) -> bool {
        self.processes.iter().any(Process::is_runnable)
    }
}
