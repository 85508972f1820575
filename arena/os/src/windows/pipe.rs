//! Waiting for pipes, and not waiting. Windows can wait with a timeout only on a named pipe that
//! was made for overlapped reads.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, HandleOrInvalid, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, HANDLE};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, PIPE_NOWAIT, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe,
    SetNamedPipeHandleState,
};
use windows_sys::Win32::System::Threading::{INFINITE, WaitForMultipleObjects};

use super::{check, is_error};

const PIPE_BYTES: u32 = 1 << 16;

pub type BorrowedFd<'a> = BorrowedHandle<'a>;
pub type OwnedFd = OwnedHandle;

pub trait AsFd {
    fn as_fd(&self) -> BorrowedFd<'_>;
}

impl<T: AsHandle> AsFd for T {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.as_handle()
    }
}

/// The two ends of a pipe that carries bytes both ways. The first can be polled, and the second is
/// an ordinary handle, which any program can use.
pub(super) fn two_way_pipe() -> io::Result<(OwnedHandle, OwnedHandle)> {
    let unique = RandomState::new().hash_one(0);
    let name = format!(r"\\.\pipe\arena-{}-{unique:x}", std::process::id());
    let wide: Vec<u16> = name.encode_utf16().chain([0]).collect();
    let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    let (mode, bytes) = (PIPE_REJECT_REMOTE_CLIENTS, PIPE_BYTES);
    // SAFETY: the name ends in a zero, and the new handle is nobody else's.
    let ours = unsafe {
        let made = CreateNamedPipeW(wide.as_ptr(), access, mode, 1, bytes, bytes, 0, null());
        HandleOrInvalid::from_raw_handle(made)
    };
    let ours = OwnedHandle::try_from(ours).map_err(|_| io::Error::last_os_error())?;
    // It has one instance, so this fails if another program has come first.
    let theirs = File::options().read(true).write(true).open(name)?;
    Ok((ours, theirs.into()))
}

pub fn pipe_to_poll() -> io::Result<(PipeReader, PipeWriter)> {
    two_way_pipe().map(|(ours, theirs)| (ours.into(), theirs.into()))
}

pub fn never_block(pipe: impl AsFd) -> io::Result<()> {
    let pipe = pipe.as_fd().as_raw_handle();
    // SAFETY: the mode is read during the call, and null leaves the other settings alone.
    check(unsafe { SetNamedPipeHandleState(pipe, &PIPE_NOWAIT, null(), null()) })
}

/// No other process can read it.
pub fn never_block_after_poll(_: &PipeReader) -> io::Result<()> {
    Ok(())
}

pub fn poll(first: BorrowedFd, second: Option<BorrowedFd>, timeout: Duration) -> [bool; 2] {
    let pipes = [first, second.unwrap_or(first)].map(|pipe| pipe.as_raw_handle());
    let count = 1 + usize::from(second.is_some());
    if !timeout.is_zero() {
        await_any(&pipes[..count], timeout);
    }
    [0, 1].map(|index| index < count && is_readable(pipes[index]))
}

/// A read of no bytes ends when there is something to read, and takes none of it.
fn await_any(pipes: &[HANDLE], timeout: Duration) {
    let (mut reads, mut nothing) = ([OVERLAPPED::default(); 2], 0);
    let begin = |(&pipe, read): (&HANDLE, &mut OVERLAPPED)| {
        // SAFETY: no byte is written, and the read is over before `reads` is dropped.
        let begun = check(unsafe { ReadFile(pipe, &mut nothing, 0, null_mut(), read) });
        begun.is_err_and(|error| is_error(&error, &[ERROR_IO_PENDING]))
    };
    let all = pipes.iter().zip(&mut reads);
    let pending = all.map(begin).take_while(|&is_pending| is_pending).count();
    if pending == pipes.len() {
        let milliseconds = timeout
            .as_micros()
            .div_ceil(1000)
            .min((INFINITE - 1).into());
        // SAFETY: the slice holds that many handles.
        unsafe { WaitForMultipleObjects(pending as u32, pipes.as_ptr(), 0, milliseconds as u32) };
    }
    for (&pipe, read) in pipes.iter().zip(&reads).take(pending) {
        // SAFETY: that read was begun on that pipe, and the second call waits for its end.
        unsafe {
            CancelIoEx(pipe, read);
            GetOverlappedResult(pipe, read, &mut 0, 1);
        }
    }
}

/// A pipe that has closed counts too.
fn is_readable(pipe: HANDLE) -> bool {
    let mut bytes = 0;
    // SAFETY: the one pointer that is not null is to a local.
    let is_open = unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut bytes, null_mut()) };
    is_open == 0 || bytes > 0
}
