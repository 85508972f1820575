//! Channels between the arena's own processes, which carry open files as well as bytes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};

use sendfd::{RecvWithFd, SendWithFd};

pub use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
pub use std::os::unix::net::UnixStream as Socket;

const MAX_FILES: usize = 8;

/// Takes the socket that is standard input, where a bot might read from it, and leaves nothing there.
pub fn take_input_socket() -> io::Result<Option<Socket>> {
    let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned()?);
    if socket.local_addr().is_err() {
        return Ok(None);
    }
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(Some(socket))
}

/// Sends open files with at least one of the bytes, and says how many bytes went.
pub fn send_files(socket: &Socket, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<usize> {
    let files: Vec<_> = files.iter().map(AsRawFd::as_raw_fd).collect();
    socket.send_with_fd(bytes, &files)
}

/// Sends a number, and open files with it.
pub fn send_number(mut socket: &Socket, number: i32, files: &[BorrowedFd]) -> io::Result<()> {
    let bytes = number.to_le_bytes();
    let sent = match files {
        [] => 0,
        _ => send_files(socket, &bytes, files)?,
    };
    socket.write_all(&bytes[sent..])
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
