//! Channels between the arena's own processes, which carry open files as well as bytes.
//!
//! The bytes are followed by a line with the sender's id and its handles. The receiver copies those
//! for itself, and answers with one byte. It may be any descendant of the process that was started,
//! as the Python of a virtual environment is.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{
    AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle, HandleOrNull, OwnedHandle,
};
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE};

use super::check;
use super::pipe::{BorrowedFd, OwnedFd, poll, two_way_pipe};

pub struct Socket {
    pipe: File,
    read_timeout: Mutex<Option<Duration>>,
}

impl Socket {
    pub fn pair() -> io::Result<(Self, Self)> {
        two_way_pipe().map(|(ours, theirs)| (ours.into(), theirs.into()))
    }

    pub fn set_read_timeout(&self, timeout: Option<Duration>) -> io::Result<()> {
        *(self.read_timeout.lock()).unwrap_or_else(PoisonError::into_inner) = timeout;
        Ok(())
    }
}

impl From<OwnedFd> for Socket {
    fn from(pipe: OwnedFd) -> Self {
        let (pipe, read_timeout) = (pipe.into(), Mutex::default());
        Self { pipe, read_timeout }
    }
}

impl From<Socket> for OwnedFd {
    fn from(socket: Socket) -> Self {
        socket.pipe.into()
    }
}

impl AsHandle for Socket {
    fn as_handle(&self) -> BorrowedHandle<'_> {
        self.pipe.as_handle()
    }
}

impl Read for &Socket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let timeout = *(self.read_timeout.lock()).unwrap_or_else(PoisonError::into_inner);
        if timeout.is_some_and(|timeout| !poll(self.as_handle(), None, timeout)[0]) {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        (&self.pipe).read(bytes)
    }
}

impl Read for Socket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&*self).read(bytes)
    }
}

impl Write for &Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.pipe).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn send_files(mut socket: &Socket, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let handles = files.iter().map(|file| file.as_raw_handle().addr());
    let line: String = handles.map(|handle| format!(" {handle}")).collect();
    let line = format!("{}{line}\n", std::process::id());
    socket.write_all(&[bytes, line.as_bytes()].concat())?;
    let answered = socket.read_exact(&mut [0]);
    answered.map_err(|_| io::ErrorKind::BrokenPipe.into())
}

pub fn send_number(socket: &Socket, number: i32, files: &[BorrowedFd]) -> io::Result<()> {
    send_files(socket, &number.to_le_bytes(), files)
}

pub fn receive_number(mut socket: &Socket) -> io::Result<(i32, Vec<OwnedFd>)> {
    // It was sent in one piece, and nothing follows it before the answer.
    let mut message = [0; 256];
    let length = socket.read(&mut message)?;
    let parts = message[..length].split_first_chunk();
    let (&number, line) = parts.ok_or(io::ErrorKind::UnexpectedEof)?;
    let line = String::from_utf8_lossy(line);
    let mut words = line.split_whitespace().flat_map(str::parse::<usize>);
    let sender = words.next().ok_or(io::ErrorKind::InvalidData)? as u32;
    // SAFETY: the call takes only numbers, and the new handle is nobody else's.
    let sender =
        unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_DUP_HANDLE, 0, sender)) };
    let sender = OwnedHandle::try_from(sender).map_err(|_| io::Error::last_os_error())?;
    let copy = |theirs| {
        let (from, theirs) = (sender.as_raw_handle(), without_provenance_mut(theirs));
        let mut ours = null_mut();
        // SAFETY: the system checks the handles, and the new one is nobody else's.
        unsafe {
            let to = GetCurrentProcess();
            check(DuplicateHandle(
                from,
                theirs,
                to,
                &mut ours,
                0,
                0,
                DUPLICATE_SAME_ACCESS,
            ))?;
            Ok(OwnedHandle::from_raw_handle(ours))
        }
    };
    let files = words.map(copy).collect::<io::Result<_>>()?;
    socket.write_all(&[0])?;
    Ok((i32::from_le_bytes(number), files))
}
