//! Waiting for pipes, and not waiting.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

/// A pipe whose reader stays in this process, and can be given to [`poll`].
pub fn pipe_to_poll() -> io::Result<(PipeReader, PipeWriter)> {
    io::pipe()
}

/// Makes a read or a write fail where it would wait. The pipe is not one to poll.
pub fn never_block(pipe: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// Waits until one of two files can be read or has closed, and says which.
pub fn poll(first: BorrowedFd, second: Option<BorrowedFd>, timeout: Duration) -> [bool; 2] {
    let files = [first, second.unwrap_or(first)];
    let mut files = files.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
    let polled = &mut files[..1 + usize::from(second.is_some())];
    // A failure leaves no event, as a timeout does.
    let _ = rustix::event::poll(polled, Timespec::try_from(timeout).ok().as_ref());
    files.map(|file| !file.revents().is_empty())
}

/// Makes a read fail if another process has taken what [`poll`] saw.
pub fn never_block_after_poll(pipe: &PipeReader) -> io::Result<()> {
    never_block(pipe)
}
