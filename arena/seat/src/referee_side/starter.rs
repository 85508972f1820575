//! Starts and ends confined processes.

use std::env;
use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::path::Path;
use std::process::{self, ExitStatus};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use arena_os::{self as os, BorrowedFd, SeatProgram, Socket, Spawned, Spawner};

use crate::sandbox::{Confinement, TempFolder, TempPlace, ensure_sandbox_or_consent};
use crate::wire::config::SEAT_ARGUMENT;
use crate::wire::job::{Job, SANDBOXED_ARGUMENT, Setup};

/// Starts the processes of all the bots that have the same program and environment.
pub struct Starter {
    /// The process that made it. A forked copy of that process needs one of its own.
    owner: u32,
    program: SeatProgram,
    spawner: Spawner,
    /// Set once a sandbox is known to be whole, or to be done without.
    may_start: OnceLock<()>,
    has_namespaces: OnceLock<bool>,
}

impl Starter {
    /// The one for this program, which ends when its last user is dropped.
    pub fn shared(program: &Path, is_sandboxed: bool) -> Arc<Self> {
        static ALL: Mutex<Vec<Weak<Starter>>> = Mutex::new(Vec::new());
        let mut program = SeatProgram {
            path: program.to_owned(),
            arguments: vec![SEAT_ARGUMENT],
            variables: env::vars_os().collect(),
        };
        if is_sandboxed {
            // Any other variable might hold the seed, or a password.
            let kept = |name: &&str| Some((OsString::from(name), env::var_os(name)?));
            program.variables = os::SYSTEM_VARIABLES.iter().filter_map(kept).collect();
            program.arguments.push(SANDBOXED_ARGUMENT);
        }
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|starter| starter.strong_count() > 0);
        let mut living = all.iter().flat_map(Weak::upgrade);
        let found = living.find(|it| it.owner == process::id() && it.program == program);
        found.unwrap_or_else(|| {
            let new = Arc::new(Self {
                owner: process::id(),
                spawner: Spawner::new(program.clone()),
                program,
                may_start: OnceLock::new(),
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
        if confinement.is_sandboxed() && self.may_start.get().is_none() {
            ensure_sandbox_or_consent()?;
            self.may_start.get_or_init(|| ());
        }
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
        let Spawned {
            process,
            socket,
            output,
        } = self.spawner.spawn()?;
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
            process: Process {
                system: process,
                temp_folder: None,
            },
            socket,
            output,
        })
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
    /// It comes first, so that it is dead before its folder is removed.
    pub system: os::Process,
    /// Its temporary folder, if that is on disk.
    pub temp_folder: Option<Arc<TempFolder>>,
}

impl Process {
    /// Gives how it ended, if that is known.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        self.system.kill()
    }
}
