//! Seats that wait, with their bot's libraries imported, for its next match.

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
        bytes: arena_os::free_memory().unwrap_or(ASSUMED_FREE_BYTES) / 2,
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
