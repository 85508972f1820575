//! Seats that wait, with their bot's libraries imported, for its next match.

use std::fs;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// The most idle seats of all bots together. Each holds a few processes and open files.
const MAX_SEATS: usize = 256;
/// What is taken to be free where the system does not say.
const ASSUMED_FREE_BYTES: u64 = 2 << 30;

/// How many more seats and bytes may be kept.
struct Room {
    seats: usize,
    bytes: u64,
}

static ROOM: LazyLock<Mutex<Room>> = LazyLock::new(|| {
    Mutex::new(Room {
        seats: MAX_SEATS,
        // The other half is for the bots that are playing.
        bytes: free_memory() / 2,
    })
});

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One seat's bytes of the room, given back when this is dropped.
struct Reservation(u64);

impl Reservation {
    fn new(bytes: u64) -> Option<Self> {
        let mut room = lock(&ROOM);
        (room.seats, room.bytes) = (room.seats.checked_sub(1)?, room.bytes.checked_sub(bytes)?);
        Some(Self(bytes))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut room = lock(&ROOM);
        (room.seats, room.bytes) = (room.seats + 1, room.bytes + self.0);
    }
}

/// The idle seats of one bot.
pub struct IdleSeats<T>(Mutex<Vec<(T, Reservation)>>);

impl<T> Default for IdleSeats<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> IdleSeats<T> {
    /// Keeps a seat that holds this many bytes, or drops it if there is no room. No older seat makes
    /// way: a round robin visits bots in a cycle, so the oldest is the one that is needed soonest.
    pub fn keep(&self, seat: T, bytes: u64) {
        if let Some(reservation) = Reservation::new(bytes) {
            lock(&self.0).push((seat, reservation));
        }
    }

    pub fn take(&self) -> Option<T> {
        lock(&self.0).pop().map(|(seat, _)| seat)
    }
}

/// The bytes that the machine has free, or the limit of this container or cluster job if that is less.
fn free_memory() -> u64 {
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let machine = read("/proc/meminfo".as_ref()).lines().find_map(|line| {
        let kibibytes = line.strip_prefix("MemAvailable:")?.trim_end_matches("kB");
        Some(kibibytes.trim().parse::<u64>().ok()? << 10)
    });
    let mut free = machine.unwrap_or(ASSUMED_FREE_BYTES);
    for line in read("/proc/self/cgroup".as_ref()).lines() {
        let (root, group, file) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group, "memory.max"),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = read(&Path::new(root).join(group).join(file)).trim().parse();
            free = free.min(limit.unwrap_or(free));
        }
    }
    free
}
