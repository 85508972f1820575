//! How the arena asks for a new process, and tells it what to do.
//!
//! A fork server's standard input is a socket. The arena writes one number to it, and reads one back:
//!
//! - [`START`], with the new process's socket and the pipe for its output, gives that process's id;
//! - a process's id ends that process, with all that it started, and gives its wait status.
//!
//! A negative answer is an error number. The [`Setup`] then goes straight to the new process, so
//! that the server never holds anything of one bot's that it could pass on to the next.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use arena_entrants::Profile;
use sendfd::{RecvWithFd, SendWithFd};
use serde::{Deserialize, Serialize};

use super::config::SeatConfig;
use crate::sandbox::{Confinement, TempPlace};

pub const START: i32 = 0;
/// A fork server's second argument, if its processes will be sandboxed.
pub const SANDBOXED_ARGUMENT: &str = "sandboxed";
const MAX_FILES: usize = 8;

/// What a new process does once it is confined.
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Plays in the seat with this number.
    Seat(usize, Box<SeatConfig>),
    /// Builds folders. In `out`, it writes `N.so` for each, or the cause of its failure as `N.txt`.
    Build {
        folders: Vec<PathBuf>,
        profile: Profile,
        out: PathBuf,
    },
    /// Tries so many games of the game at this path, and writes how it fared to its socket, as JSON.
    CheckGame(String, u32),
    /// Writes one byte to its socket, to show that it could be confined.
    Probe,
}

/// All that a new process is told. The arena sends a borrowed [`Confinement`].
#[derive(Serialize, Deserialize)]
pub struct Setup<C = Confinement> {
    pub confinement: C,
    pub temp: TempPlace,
    pub working_folder: OsString,
    pub job: Job,
}

impl Setup<&Confinement> {
    /// Also sends the job's open files.
    pub fn send(&self, mut socket: &UnixStream, files: &[BorrowedFd]) -> io::Result<()> {
        let json = serde_json::to_vec(self)?;
        let length = json.len().try_into().map_err(io::Error::other)?;
        send_number(socket, length, files)?;
        socket.write_all(&json)
    }
}

impl Setup {
    pub fn receive(mut socket: &UnixStream) -> io::Result<(Self, Vec<OwnedFd>)> {
        let (length, files) = receive_number(socket)?;
        let mut json = vec![0; length.try_into().map_err(io::Error::other)?];
        socket.read_exact(&mut json)?;
        Ok((serde_json::from_slice(&json)?, files))
    }
}

pub fn send_number(mut socket: &UnixStream, number: i32, files: &[BorrowedFd]) -> io::Result<()> {
    let bytes = number.to_le_bytes();
    let files: Vec<_> = files.iter().map(AsRawFd::as_raw_fd).collect();
    let sent = match files[..] {
        [] => 0,
        _ => socket.send_with_fd(&bytes, &files)?,
    };
    socket.write_all(&bytes[sent..])
}

/// Also gives the files that came with it, which are closed when a program is started.
pub fn receive_number(mut socket: &UnixStream) -> io::Result<(i32, Vec<OwnedFd>)> {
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
