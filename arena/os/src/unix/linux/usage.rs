//! Reads what a seat's processes use. A process that has gone reads as zero.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use crate::{Memory, Pid};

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
        let status = read_text(&format!("/proc/{}/status", self.id));
        let bytes = |key| bytes_under(key, &status).unwrap_or(0);
        let used = bytes("RssAnon:") + bytes("RssShmem:") + bytes("VmSwap:");
        self.files = self.files.max(bytes("RssFile:"));
        Memory {
            used,
            peak: used.max(bytes("VmHWM:").saturating_sub(self.files)),
            reserved: bytes("VmData:"),
        }
    }

    /// What it has written to, with a page that several processes share divided among them. A
    /// process can hide this figure, and is then charged for the whole of each page.
    fn share_of_memory(&mut self) -> u64 {
        let totals = read_text(&format!("/proc/{}/smaps_rollup", self.id));
        let parts = ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"].map(|key| bytes_under(key, &totals));
        let share: Option<u64> = parts.into_iter().sum();
        share.unwrap_or_else(|| self.memory().used)
    }

    /// Whether both have the very same memory, as a parent and child do until the child starts a program.
    fn has_memory_of(&self, other: &Self) -> bool {
        const KCMP_VM: libc::c_int = 1;
        // SAFETY: the call takes only numbers.
        unsafe { libc::syscall(libc::SYS_kcmp, self.id, other.id, KCMP_VM, 0usize, 0usize) == 0 }
    }

    fn is_runnable(&self) -> bool {
        let tasks = format!("/proc/{}/task", self.id);
        let state = |thread| stat_after_name(&format!("{tasks}/{thread}/stat"));
        numbered_entries(&tasks).any(|thread| state(thread).starts_with(['R', 'D']))
    }
}

/// A file of `/proc`. A process's name is the bot's to choose, and need not be UTF-8.
fn read_text(path: &str) -> String {
    // Such a file claims to be empty, so `fs::read` would take it in many small pieces.
    let mut bytes = Vec::with_capacity(4096);
    let _ = File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The figure of a line such as `RssAnon:  12 kB`.
fn bytes_under(key: &str, text: &str) -> Option<u64> {
    let line = text.lines().find_map(|line| line.strip_prefix(key))?;
    let kibibytes: u64 = line.trim_end_matches("kB").trim().parse().ok()?;
    Some(kibibytes << 10)
}

/// The fields of a `stat` file, from the state on.
fn stat_after_name(path: &str) -> String {
    let stat = read_text(path);
    let fields = stat.rsplit(')').next().unwrap_or_default();
    fields.trim_start().to_owned()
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
    /// When that was last read.
    last_reaped: Instant,
}

impl Usage {
    /// Begins to watch a seat, and what it starts if it may start anything.
    pub fn new(seat: &crate::Process, starts_processes: bool) -> Self {
        let group = seat.id.as_raw_nonzero().get();
        Self {
            group,
            processes: vec![Process::new(group)],
            next_search: starts_processes.then(Instant::now),
            departed: Duration::ZERO,
            reaped: Duration::ZERO,
            last_reaped: Instant::now(),
        }
    }

    fn search(&mut self) {
        let began = Instant::now();
        for id in numbered_entries("/proc") {
            // SAFETY: the call takes only a number. (`rustix` cannot give a kernel thread's group, 0.)
            let is_ours = unsafe { libc::getpgid(id) } == self.group;
            if is_ours && self.processes.iter().all(|process| process.id != id) {
                self.processes.push(Process::new(id));
            }
        }
        // On a busy machine, a search may seem long only because it had to wait for a core.
        let pause = (SEARCH_SHARE * began.elapsed()).clamp(SEARCH_PERIOD, 10 * SEARCH_PERIOD);
        self.next_search = Some(began + pause);
    }

    /// The CPU time of all the processes so far. This also finds the new ones.
    pub fn cpu(&mut self) -> Duration {
        if let Some(due) = self.next_search {
            let now = Instant::now();
            if due <= now {
                self.search();
            }
            // This is cheap, and if it waited for a search, one move's time would fall on the next.
            if due <= now || self.last_reaped + SEARCH_PERIOD <= now {
                let reaped = self.processes.iter().map(Process::reaped_cpu).sum();
                (self.reaped, self.last_reaped) = (self.reaped.max(reaped), now);
            }
        }
        let gone = self
            .processes
            .extract_if(.., |process| !process.read_clock());
        self.departed += gone.map(|process| process.cpu).sum::<Duration>();
        let live: Duration = self.processes.iter().map(|process| process.cpu).sum();
        live + self.departed.max(self.reaped)
    }

    /// Has the next reading look for new processes, however lately it has looked.
    pub fn look_again(&mut self) {
        self.next_search = self.next_search.map(|_| Instant::now());
    }

    /// The ids of the processes that were there when the clocks were last read.
    pub fn processes(&self) -> impl ExactSizeIterator<Item = Pid> {
        let id = |process: &Process| Pid::from_raw(process.id).expect("no process has the id 0");
        self.processes.iter().map(id)
    }

    /// The memory of all its processes together.
    pub fn memory(&mut self) -> Memory {
        let add = |all: Memory, one: Memory| Memory {
            used: all.used + one.used,
            peak: all.peak.max(one.peak),
            reserved: all.reserved.max(one.reserved),
        };
        let each = self.processes.iter_mut().map(Process::memory);
        each.fold(Memory::default(), add)
    }

    /// The memory in use, with each shared page counted once. The kernel visits every page to tell.
    pub fn distinct_memory(&mut self) -> u64 {
        let mut total = 0;
        for index in 0..self.processes.len() {
            let (earlier, rest) = self.processes.split_at_mut(index);
            if !earlier.iter().any(|other| rest[0].has_memory_of(other)) {
                total += rest[0].share_of_memory();
            }
        }
        total
    }

    /// The bytes on disk of the files that the processes hold open, and that have no name any more.
    pub fn deleted_files(&self) -> u64 {
        let open_files = |process: &Process| fs::read_dir(format!("/proc/{}/fd", process.id));
        let links = self.processes.iter().flat_map(open_files).flatten();
        let files = links.flatten().flat_map(|link| fs::metadata(link.path()));
        let deleted = files.filter(|file| file.is_file() && file.nlink() == 0);
        let sizes = deleted.map(|file| ((file.dev(), file.ino()), 512 * file.blocks()));
        sizes.collect::<BTreeMap<_, _>>().values().sum()
    }

    /// Whether a thread is running, or waits for a core or the disk.
    pub fn is_runnable(&self) -> bool {
        self.processes.iter().any(Process::is_runnable)
    }
}
