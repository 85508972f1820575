//! Channels between the arena's own processes, which carry open files as well as bytes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};

use sendfd::{RecvWithFd, SendWithFd};

pub use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
/// Of a pair, the first stays in this process, and the second goes to another.
pub use std::os::unix::net::UnixStream as Socket;

const MAX_FILES: usize = 8;

/// Takes the socket that is standard input, where a bot might read from it, and leaves nothing there.
pub(super) fn take_input_socket() -> io::Result<Option<Socket>> {
    let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned()?);
    if socket.local_addr().is_err() {
        return Ok(None);
    }
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(Some(socket))
}

/// Sends at least one byte, and open files with it.
pub fn send_files(mut socket: &Socket, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let files: Vec<_> = files.iter().map(AsRawFd::as_raw_fd).collect();
    let sent = match files[..] {
        [] => 0,
        _ => socket.send_with_fd(bytes, &files)?,
    };
    socket.write_all(&bytes[sent..])
}

/// Sends a number, and open files with it.
pub fn send_number(socket: &Socket, number: i32, files: &[BorrowedFd]) -> io::Result<()> {
    send_files(socket, &number.to_le_bytes(), files)
}

/// Receives a number. Also gives the files that came with it, which are closed when a program is started.
pub fn receive_number(mut socket: &Socket) -> io::Result<(i32, Vec<OwnedFd>)> {
    let (mut bytes, mut files) = ([0; 4], [0; MAX_FILES]);
    let (received, count) = loop {
        match socket.recv_with_fd(&mut bytes, &mut files) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => break result?,
        }
    };
    // SAFETY: the descriptors have just arrived, so nothing else owns them.
    let own = |&file| unsafe { OwnedFd::from_raw_fd(file) };
    let files: Vec<_> = files[..count].iter().map(own).collect();
    for file in &files {
        rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut bytes[received..])?;
    Ok((i32::from_le_bytes(bytes), files))
}
