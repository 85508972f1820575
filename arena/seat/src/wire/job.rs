//! What a new process is told to do. It goes straight to that process, so that whatever made the
//! process never holds anything of one bot's that it could pass on to the next.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use arena_entrants::Profile;
use arena_os::{BorrowedFd, OwnedFd, Socket, receive_number, send_number};
use serde::{Deserialize, Serialize};

use super::config::SeatConfig;
use crate::sandbox::{Confinement, TempPlace};

/// The second argument of a seat's program, if the seat will be sandboxed.
pub const SANDBOXED_ARGUMENT: &str = "sandboxed";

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
    pub fn send(&self, mut socket: &Socket, files: &[BorrowedFd]) -> io::Result<()> {
        let json = serde_json::to_vec(self)?;
        let length = json.len().try_into().map_err(io::Error::other)?;
        send_number(socket, length, files)?;
        socket.write_all(&json)
    }
}

impl Setup {
    pub fn receive(mut socket: &Socket) -> io::Result<(Self, Vec<OwnedFd>)> {
        let (length, files) = receive_number(socket)?;
        let mut json = vec![0; length.try_into().map_err(io::Error::other)?];
        socket.read_exact(&mut json)?;
        Ok((serde_json::from_slice(&json)?, files))
    }
}
