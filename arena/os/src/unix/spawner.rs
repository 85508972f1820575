//! Makes each seat by copying a fork server: a small process that runs no bot's code and sees no
//! deal. A copy is as fresh as a new program would be, and costs far less.
//!
//! A seat is its server's child, and a server lives until its socket closes. So a seat outlives the
//! thread that asked for it, but not the arena.
//!
//! A server's standard input is a socket. The arena writes one number to it, and reads one back:
//!
//! - [`START`], with the new process's socket and the pipe for its output, gives that process's id;
//! - a process's id ends that process, with all that it started, and gives its wait status.
//!
//! A negative answer is an error number.

use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::{env, io, thread};

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Resource, Signal, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdout};

use super::kernel::{become_fork_server, become_seat};
use super::process::fork;
use super::socket::{Socket, receive_number, send_number, take_input_socket};
use crate::{CorePin, SeatProgram, Spawned};

const START: i32 = 0;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Server {
    /// The process that started it. A forked copy of that process must leave it alone.
    owner: u32,
    process: Child,
    /// Held from a request until its answer.
    socket: Mutex<Socket>,
}

impl Server {
    fn start(program: &SeatProgram) -> io::Result<Self> {
        allow_many_files();
        let (socket, servers_end) = Socket::pair()?;
        let process = (program.command().arg0("arena"))
            .stdin(OwnedFd::from(servers_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        CorePin::free_child(Pid::from_child(&process));
        Ok(Self {
            owner: std::process::id(),
            process,
            socket: Mutex::new(socket),
        })
    }

    /// The outer error means that the server has gone.
    fn ask(&self, request: i32, files: &[BorrowedFd]) -> io::Result<io::Result<i32>> {
        let socket = lock(&self.socket);
        send_number(&socket, request, files)?;
        Ok(match receive_number(&socket)? {
            (error @ ..0, _) => Err(io::Error::from_raw_os_error(-error)),
            (answer, _) => Ok(answer),
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.owner == std::process::id() {
            let _ = lock(&self.socket).shutdown(Shutdown::Both);
            let _ = self.process.wait();
        }
    }
}

/// Lifts the usual limit of 1,024 open files, which many workers' seats and bots' logs would pass.
fn allow_many_files() {
    const WANTED: u64 = 1 << 16;
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        let mut limit = process::getrlimit(Resource::Nofile);
        let allowed = limit.maximum.map_or(WANTED, |most| most.min(WANTED));
        limit.current = limit.current.map(|current| current.max(allowed));
        let _ = process::setrlimit(Resource::Nofile, limit);
    });
}

/// Makes new processes of one program. Another server is started when all are busy, up to one for
/// each core.
pub struct Spawner {
    program: SeatProgram,
    servers: Mutex<Vec<Arc<Server>>>,
    max_servers: usize,
}

impl Spawner {
    /// Starts nothing yet.
    pub fn new(program: SeatProgram) -> Self {
        Self {
            program,
            servers: Mutex::default(),
            max_servers: thread::available_parallelism().map_or(1, usize::from),
        }
    }

    /// A process that has just returned from [`await_spawn`].
    pub fn spawn(&self) -> io::Result<Spawned> {
        let ((socket, childs_socket), (output, childs_output)) = (Socket::pair()?, io::pipe()?);
        // Every server may have been killed, and is then replaced.
        for _ in 0..=self.max_servers {
            let server = self.idle_server()?;
            let Ok(id) = server.ask(START, &[childs_socket.as_fd(), childs_output.as_fd()]) else {
                lock(&self.servers).retain(|other| !Arc::ptr_eq(other, &server));
                continue;
            };
            let process = Process {
                id: Pid::from_raw(id?).ok_or(io::ErrorKind::InvalidData)?,
                server: Some(server),
                status: None,
            };
            return Ok(Spawned {
                process,
                socket,
                output,
            });
        }
        let program = self.program.path.display();
        Err(io::Error::other(format!("{program} does not serve seats")))
    }

    fn idle_server(&self) -> io::Result<Arc<Server>> {
        let mut servers = lock(&self.servers);
        let idle = servers.iter().find(|s| s.socket.try_lock().is_ok());
        if let Some(server) = idle {
            return Ok(server.clone());
        }
        if servers.len() < self.max_servers {
            servers.push(Arc::new(Server::start(&self.program)?));
        } else {
            servers.rotate_left(1);
        }
        Ok(servers[servers.len() - 1].clone())
    }
}

/// A process and all that it starts, killed when this is dropped or the arena ends.
pub struct Process {
    pub(crate) id: Pid,
    /// `None` once the process has been ended.
    server: Option<Arc<Server>>,
    status: Option<ExitStatus>,
}

impl Process {
    /// Gives how it ended, unless its server has gone, and has taken it along.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        if let Some(server) = self.server.take().filter(|s| s.owner == std::process::id()) {
            let answer = server.ask(self.id.as_raw_nonzero().get(), &[]);
            self.status = answer.ok().and_then(Result::ok).map(ExitStatus::from_raw);
        }
        self.status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The other end of a [`Spawner`]. It returns in each new process, with that one's socket and what
/// `prepare` gave, which was called before any of them. It gives `None` once the arena has gone.
///
/// # Safety
///
/// The process must have only one thread, and own no descriptor but the three standard ones.
pub unsafe fn await_spawn<T>(prepare: impl FnOnce() -> T) -> io::Result<Option<(Socket, T)>> {
    // SAFETY: as the caller promises.
    unsafe { become_fork_server() };
    let arena = take_input_socket()?.ok_or_else(crate::not_started_by_arena)?;
    let (prepared, server) = (prepare(), process::getpid());
    // It may outlive the use of the folder that it was started in.
    env::set_current_dir("/")?;
    loop {
        let (request, files) = match receive_number(&arena) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            received => received?,
        };
        let answer = match (request, <[OwnedFd; 2]>::try_from(files)) {
            // SAFETY: this process has started no thread.
            (START, Ok([socket, output])) => match unsafe { fork() } {
                Ok(None) => {
                    drop(arena);
                    dup2_stdout(&output)?;
                    dup2_stderr(output)?;
                    become_seat(server)?;
                    return Ok(Some((socket.into(), prepared)));
                }
                // With a group of its own, one signal reaches all that it starts. It starts nothing
                // before it is told what to do, which is only after this answer.
                Ok(Some(seat)) => process::setpgid(Some(seat), Some(seat))
                    .map(|()| seat.as_raw_nonzero().get())
                    .map_err(io::Error::from),
                Err(error) => Err(error),
            },
            (id, _) => match Pid::from_raw(id.max(0)) {
                Some(seat) => end_group(seat),
                None => Err(io::ErrorKind::InvalidInput.into()),
            },
        };
        let error_number = |error: io::Error| -error.raw_os_error().unwrap_or(libc::EINVAL);
        send_number(&arena, answer.unwrap_or_else(error_number), &[])?;
    }
}

/// Kills a child and every process in its group, waits for them all, and gives the child's status.
fn end_group(child: Pid) -> io::Result<i32> {
    let _ = process::kill_process_group(child, Signal::KILL);
    // With the sandbox off, the child may have left its group.
    let _ = process::kill_process(child, Signal::KILL);
    let ended = retry_on_intr(|| process::waitpid(Some(child), WaitOptions::empty()))?;
    // The rest are orphans by now, which `become_fork_server` has made this process's children.
    while retry_on_intr(|| process::waitpgid(child, WaitOptions::empty())).is_ok() {}
    let (_, status) = ended.ok_or(io::ErrorKind::NotFound)?;
    Ok(status.as_raw())
}
