//! Makes each seat by starting the program again, in a job of its own. Its standard input is its socket.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, OwnedHandle};
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, SetStdHandle};

use super::job::Job;
use super::pipe::pipe_to_poll;
use super::process::KILLED;
use super::socket::Socket;
use crate::{SeatProgram, Spawned};

/// How long the processes of a job may take to go, and to let go of their files.
const END_WAIT: Duration = Duration::from_secs(5);

pub struct Spawner(SeatProgram);

impl Spawner {
    pub fn new(program: SeatProgram) -> Self {
        Self(program)
    }

    pub fn spawn(&self) -> io::Result<Spawned> {
        let ((socket, childs_socket), (output, childs_output)) = (Socket::pair()?, pipe_to_poll()?);
        let job = Arc::new(Job::killed_on_close()?);
        let child = (self.0.command().stdin(OwnedHandle::from(childs_socket)))
            .stdout(childs_output.try_clone()?)
            .stderr(childs_output)
            .spawn()?;
        // It starts nothing before it is told what to do, and ends if its socket closes first.
        job.add(child.as_raw_handle())?;
        Ok(Spawned {
            process: Process { child, job },
            socket,
            output,
        })
    }
}

pub struct Process {
    child: Child,
    pub(super) job: Arc<Job>,
}

impl Process {
    pub fn kill(&mut self) -> Option<ExitStatus> {
        self.job.terminate(KILLED);
        let status = self.child.wait().ok();
        let began = Instant::now();
        while self.job.totals().ActiveProcesses > 0 && began.elapsed() < END_WAIT {
            thread::sleep(Duration::from_millis(1));
        }
        status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub unsafe fn await_spawn<T>(prepare: impl FnOnce() -> T) -> io::Result<Option<(Socket, T)>> {
    let input = io::stdin().as_raw_handle();
    // SAFETY: the call takes only a handle, and checks it.
    if unsafe { GetFileType(input) } != FILE_TYPE_PIPE {
        return Err(crate::not_started_by_arena());
    }
    // Unlike standard input, the copy is not inherited, and no bot reads it by mistake.
    let socket = io::stdin().as_handle().try_clone_to_owned()?;
    let nothing = File::open("NUL")?.into_raw_handle();
    // SAFETY: nothing has read standard input, which C's `dup2` closes, and Rust is given another.
    unsafe {
        libc::dup2(libc::open_osfhandle(nothing as isize, libc::O_RDONLY), 0);
        SetStdHandle(STD_INPUT_HANDLE, nothing);
    }
    Ok(Some((socket.into(), prepare())))
}
