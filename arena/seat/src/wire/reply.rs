//! The messages between the referee and a child, and the memory in which the child answers.
//!
//! The child can write anything there at any time, so the referee copies values out before it
//! checks them, and every value is one that it can survive.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use arena_core::end::{Cause, Fault, FaultKind};
use arena_os as os;
use bytemuck::{Pod, Zeroable};
use memmap2::{MmapOptions, MmapRaw};

use super::MAX_ANSWER_WORDS;

/// The longest message of a child's that is kept whole, in bytes.
const MESSAGE_BYTES: usize = 64 << 10;

/// What the referee sends to start a batch.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Call {
    pub page: u32,
    pub requests: u32,
    pub time_left: u64,
}

/// The one byte that a child sends back when it has loaded, or has answered a batch.
pub const DONE: u8 = 0xa7;

/// The faults that a child may report, each by the byte `FIRST_FAULT` plus its index.
const FAULTS: [FaultKind; 5] = [
    FaultKind::IllegalMove,
    FaultKind::Panic,
    FaultKind::Crash,
    FaultKind::Timeout,
    FaultKind::Memory,
];
const FIRST_FAULT: u8 = DONE + 1;

#[repr(C)]
pub struct Reply {
    /// The index of the request in hand.
    pub running: AtomicU32,
    /// The bot's [`Abilities`](super::Abilities), once it has loaded.
    pub abilities: AtomicU32,
    cause: AtomicU8,
    answers: [AtomicU32; MAX_ANSWER_WORDS],
    message: [AtomicU8; MESSAGE_BYTES],
}

impl Reply {
    pub fn store_answers(&self, answers: &[u32]) {
        for (shared, &answer) in self.answers.iter().zip(answers) {
            shared.store(answer, Relaxed);
        }
    }

    pub fn load_answers(&self, answers: &mut [u32]) {
        for (shared, answer) in self.answers.iter().zip(answers) {
            *answer = shared.load(Relaxed);
        }
    }

    /// Leaves a fault's message, and gives the byte that reports it.
    pub fn store_fault(&self, fault: &Fault) -> u8 {
        let message = with_both_ends(fault.message.replace('\0', "\u{fffd}").into_bytes());
        for (shared, byte) in self.message.iter().zip(message.into_iter().chain([0])) {
            shared.store(byte, Relaxed);
        }
        self.cause.store(fault.cause as u8, Relaxed);
        let index = FAULTS.iter().position(|&kind| kind == fault.kind);
        FIRST_FAULT + index.unwrap_or_default() as u8
    }

    /// The fault that a byte other than [`DONE`] reports.
    pub fn load_fault(&self, status: u8) -> Fault {
        let Some(&kind) = FAULTS.get(usize::from(status.wrapping_sub(FIRST_FAULT))) else {
            return Fault::new(FaultKind::Crash, "wrote to the arena's own channel");
        };
        let bytes = self.message.iter().map(|byte| byte.load(Relaxed));
        let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        let cause = Cause::ALL.get(usize::from(self.cause.load(Relaxed)));
        Fault::new(kind, String::from_utf8_lossy(&bytes))
            .because(cause.copied().unwrap_or_default())
    }
}

/// Cuts the middle out of a message that is too long. A panic names its cause first, and Python last.
fn with_both_ends(mut message: Vec<u8>) -> Vec<u8> {
    const CUT: &[u8] = b"\n[...]\n";
    let kept = (MESSAGE_BYTES - CUT.len()) / 2;
    if message.len() > MESSAGE_BYTES {
        message.splice(kept..message.len() - kept, CUT.iter().copied());
    }
    message
}

/// A mapping of a [`Reply`].
pub struct SharedReply(MmapRaw);

impl SharedReply {
    /// New memory, and the file through which a child maps it.
    pub fn create() -> io::Result<(Self, File)> {
        let file = os::shared_memory(size_of::<Reply>())?;
        Ok((Self::map(&file)?, file))
    }

    pub fn map(file: &File) -> io::Result<Self> {
        if file.metadata()?.len() < size_of::<Reply>() as u64 {
            return Err(io::Error::other("the memory for replies is too small"));
        }
        MmapOptions::new()
            .len(size_of::<Reply>())
            .map_raw(file)
            .map(Self)
    }
}

impl std::ops::Deref for SharedReply {
    type Target = Reply;

    fn deref(&self) -> &Reply {
        // SAFETY: the mapping is aligned and as long as a `Reply`, its file cannot shrink, and a
        // `Reply` is all atomics, for which any bytes are valid.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_that_is_too_long_keeps_its_start_and_its_end() {
        let (reply, _) = SharedReply::create().unwrap();
        let message = format!("first {} last", "x".repeat(MESSAGE_BYTES));
        let status = reply.store_fault(&Fault::new(FaultKind::Panic, message));
        let kept = reply.load_fault(status).message;
        assert!(kept.starts_with("first x") && kept.contains("[...]") && kept.ends_with("x last"));
    }
}
