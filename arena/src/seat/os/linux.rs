//! The process boundary on Linux.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::PathBuf;
use std::time::Duration;

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    match result {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}

fn seal(file: &File, seals: libc::c_int) -> io::Result<()> {
    // SAFETY: the descriptor is open, and the call takes only numbers.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, seals) }).map(drop)
}

/// A file of zeros with no name. Its size is fixed, or a child could crash the arena by cutting it.
pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    let file = unsafe { File::from_raw_fd(checked(libc::memfd_create(c"arena".as_ptr(), flags))?) };
    file.set_len(bytes as u64)?;
    seal(&file, libc::F_SEAL_SHRINK | libc::F_SEAL_GROW)?;
    Ok(file)
}

/// Leaves only the mappings that exist now able to write.
pub fn seal_read_only(file: &File) -> io::Result<()> {
    match seal(file, libc::F_SEAL_FUTURE_WRITE) {
        // Kernels before 5.1 lack this seal, as they lack the sandbox, which the arena warns of.
        Err(error) if error.raw_os_error() == Some(libc::EINVAL) => Ok(()),
        result => result,
    }
}

/// This very program, even if its file has since been rebuilt.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Names this process, and ties its life to the worker thread that started it.
pub fn become_seat() {
    // SAFETY: the calls take a C string and a number.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"arena-seat".as_ptr());
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
}

/// Reads what a child uses. A child that has gone reads as zero.
pub struct Usage {
    pid: u32,
    clock: Option<libc::clockid_t>,
}

impl Usage {
    pub fn new(pid: u32) -> Self {
        let mut clock = 0;
        // SAFETY: the pointer is to a local.
        let found = unsafe { libc::clock_getcpuclockid(pid as _, &mut clock) } == 0;
        let clock = found.then_some(clock);
        Self { pid, clock }
    }

    /// The CPU time of all its threads.
    pub fn cpu(&mut self) -> Duration {
        let mut time = libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        };
        if let Some(clock) = self.clock {
            // SAFETY: the pointer is to a local.
            unsafe { libc::clock_gettime(clock, &mut time) };
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// The bytes of memory that it has written to. Mapped files, such as solved tables, are free.
    pub fn memory(&mut self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid)).unwrap_or_default();
        let kibibytes = |line: &str| {
            let (key, value) = line.split_once(':')?;
            let counts = matches!(key, "RssAnon" | "RssShmem" | "VmSwap");
            counts.then(|| value.trim_end_matches("kB").trim().parse::<u64>().ok())?
        };
        status.lines().filter_map(kibibytes).sum::<u64>() << 10
    }

    /// Whether one of its threads is running, or waits for a core or the disk.
    pub fn is_runnable(&mut self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid));
        threads.into_iter().flatten().flatten().any(|thread| {
            let stat = fs::read(thread.path().join("stat")).unwrap_or_default();
            let after_name = stat.rsplit(|&byte| byte == b')').next();
            matches!(after_name, Some([b' ', b'R' | b'D', ..]))
        })
    }
}
