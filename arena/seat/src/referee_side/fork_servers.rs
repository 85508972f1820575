//! Starts and ends confined processes, through fork servers.
//!
//! A seat is its server's child, and a server lives until its socket closes. So a seat outlives the
//! thread that asked for it, but not the arena.

use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::net::Shutdown;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::{env, thread};

use arena_os::{self as os, AsFd, BorrowedFd, OwnedFd, Pid, Socket, receive_number, send_number};

use crate::sandbox::{Confinement, TempFolder, TempPlace, ensure_sandbox_or_consent, environment};
use crate::wire::config::SEAT_ARGUMENT;
use crate::wire::job::{Job, SANDBOXED_ARGUMENT, START, Setup};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How a server is started. Bots for which this is the same share their servers.
#[derive(PartialEq)]
struct ServerKind {
    /// The process that starts it. A forked copy of that process needs servers of its own.
    owner: u32,
    program: PathBuf,
    is_sandboxed: bool,
    variables: Vec<(OsString, OsString)>,
}

struct Server {
    owner: u32,
    process: Child,
    /// Held from a request until its answer.
    socket: Mutex<Socket>,
}

impl Server {
    fn start(kind: &ServerKind) -> io::Result<Self> {
        if kind.is_sandboxed {
            ensure_sandbox_or_consent()?;
        }
        os::allow_many_files();
        let (socket, servers_end) = Socket::pair()?;
        let mut command = Command::new(&kind.program);
        os::list_as(&mut command, "arena");
        os::shield_from_ctrl_c(&mut command);
        let process = command
            .arg(SEAT_ARGUMENT)
            .args(kind.is_sandboxed.then_some(SANDBOXED_ARGUMENT))
            .env_clear()
            .envs(kind.variables.iter().cloned())
            .stdin(OwnedFd::from(servers_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        os::CorePin::free_child(Pid::from_child(&process));
        Ok(Self {
            owner: kind.owner,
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
        if self.owner == process::id() {
            let _ = lock(&self.socket).shutdown(Shutdown::Both);
            let _ = self.process.wait();
        }
    }
}

/// Servers of one kind. Another is started when all are busy, up to one for each core.
pub struct ForkServers {
    kind: ServerKind,
    servers: Mutex<Vec<Arc<Server>>>,
    max_servers: usize,
    has_namespaces: OnceLock<bool>,
}

impl ForkServers {
    /// The servers for this program, which end when their last user is dropped.
    pub fn shared(program: &Path, is_sandboxed: bool) -> Arc<Self> {
        static ALL: Mutex<Vec<Weak<ForkServers>>> = Mutex::new(Vec::new());
        let is_kept = |name: &OsString| environment::KEPT.iter().any(|kept| name == kept);
        let variables = env::vars_os().filter(|(name, _)| !is_sandboxed || is_kept(name));
        let kind = ServerKind {
            owner: process::id(),
            program: program.to_owned(),
            is_sandboxed,
            variables: variables.collect(),
        };
        let mut all = lock(&ALL);
        all.retain(|servers| servers.strong_count() > 0);
        let found = all.iter().flat_map(Weak::upgrade).find(|s| s.kind == kind);
        found.unwrap_or_else(|| {
            let new = Arc::new(Self {
                kind,
                servers: Mutex::default(),
                max_servers: thread::available_parallelism().map_or(1, usize::from),
                has_namespaces: OnceLock::new(),
            });
            all.push(Arc::downgrade(&new));
            new
        })
    }

    /// Starts a process that confines itself and does the job. `files` go with the job. A process
    /// that needs a temporary folder and is given none gets a new one.
    pub fn start(
        &self,
        confinement: &Confinement,
        job: Job,
        files: &[BorrowedFd],
        mut temp_folder: Option<Arc<TempFolder>>,
    ) -> io::Result<Started> {
        let temp = match &temp_folder {
            Some(folder) => TempPlace::Disk(folder.path().into()),
            None if !confinement.has_temp_folder() => TempPlace::Nowhere,
            None if !confinement.reads_memory_folder() && self.has_namespaces(confinement) => {
                TempPlace::Memory
            }
            None => {
                let folder = temp_folder.insert(Arc::new(TempFolder::new()?));
                TempPlace::Disk(folder.path().into())
            }
        };
        let mut started = self.start_in(temp, confinement, job, files)?;
        started.process.temp_folder = temp_folder;
        Ok(started)
    }

    /// Containers and some distributions forbid namespaces, each at another step, so only a trial tells.
    fn has_namespaces(&self, confinement: &Confinement) -> bool {
        *self.has_namespaces.get_or_init(|| {
            let probe = self.start_in(TempPlace::Memory, confinement, Job::Probe, &[]);
            probe.is_ok_and(|probe| io::Read::read_exact(&mut &probe.socket, &mut [0]).is_ok())
        })
    }

    fn start_in(
        &self,
        temp: TempPlace,
        confinement: &Confinement,
        job: Job,
        files: &[BorrowedFd],
    ) -> io::Result<Started> {
        let ((socket, childs_socket), (output, childs_output)) = (Socket::pair()?, io::pipe()?);
        let process = self.fork(&[childs_socket.as_fd(), childs_output.as_fd()])?;
        drop((childs_socket, childs_output));
        let setup = Setup {
            confinement,
            temp,
            working_folder: env::current_dir().unwrap_or_default().into(),
            job,
        };
        match setup.send(&socket, files) {
            // It has already died, and its output says why.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            sent => sent?,
        }
        Ok(Started {
            process,
            socket,
            output,
        })
    }

    fn fork(&self, files: &[BorrowedFd]) -> io::Result<Process> {
        // Every server may have been killed, and is then replaced.
        for _ in 0..=self.max_servers {
            let server = self.idle_server()?;
            let Ok(id) = server.ask(START, files) else {
                lock(&self.servers).retain(|other| !Arc::ptr_eq(other, &server));
                continue;
            };
            return Ok(Process {
                id: Pid::from_raw(id?).ok_or(io::ErrorKind::InvalidData)?,
                server: Some(server),
                status: None,
                temp_folder: None,
            });
        }
        let program = self.kind.program.display();
        Err(io::Error::other(format!("{program} does not serve seats")))
    }

    fn idle_server(&self) -> io::Result<Arc<Server>> {
        let mut servers = lock(&self.servers);
        let idle = servers.iter().find(|s| s.socket.try_lock().is_ok());
        if let Some(server) = idle {
            return Ok(server.clone());
        }
        if servers.len() < self.max_servers {
            servers.push(Arc::new(Server::start(&self.kind)?));
        } else {
            servers.rotate_left(1);
        }
        Ok(servers[servers.len() - 1].clone())
    }
}

/// A new process, and the ways to hear from it.
pub struct Started {
    pub process: Process,
    pub socket: Socket,
    /// Its standard output and error.
    pub output: PipeReader,
}

/// A process and all that it starts, killed when this is dropped.
pub struct Process {
    pub id: Pid,
    /// `None` once the process has been ended.
    server: Option<Arc<Server>>,
    status: Option<ExitStatus>,
    /// Its temporary folder, if that is on disk.
    pub temp_folder: Option<Arc<TempFolder>>,
}

impl Process {
    /// Gives how it ended, unless its server has gone, and has taken it along.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        if let Some(server) = self.server.take().filter(|s| s.owner == process::id()) {
            let answer = server.ask(self.id.as_raw_nonzero().get(), &[]);
            self.status = answer.ok().and_then(Result::ok).map(os::status_from_number);
        }
        self.status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
