//! Acts that the sandbox must refuse or allow. The test makes each target.

use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::net::{TcpStream, UdpSocket};
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::process::Command;
use std::time::SystemTime;
use std::{env, io, thread};

pub fn attempt(act: &str, target: &str) -> io::Result<()> {
    let beside = format!("{target}.new");
    match act {
        "read" => File::open(target)?.read_exact(&mut [0]),
        "list" => fs::read_dir(target).map(drop),
        "create" => fs::write(beside, "x"),
        "append" => File::options().append(true).open(target).map(drop),
        "remove" => fs::remove_file(target),
        "rename" => fs::rename(target, beside),
        "link" => fs::hard_link(target, beside),
        "symlink" => symlink(target, beside),
        "mkdir" => fs::create_dir(beside),
        "chmod" => fs::set_permissions(target, Permissions::from_mode(0o600)),
        "fchmod" => File::open(target)?.set_permissions(Permissions::from_mode(0o600)),
        "chown" => chown(target, None, None),
        "touch" => File::open(target)?.set_modified(SystemTime::UNIX_EPOCH),
        "tcp" => TcpStream::connect(target).map(drop),
        "udp" => UdpSocket::bind("127.0.0.1:0")?
            .send_to(b"x", target)
            .map(drop),
        "unix" => UnixStream::connect(target).map(drop),
        "datagram" => UnixDatagram::pair()?.0.send_to(b"x", target).map(drop),
        "variable" => env::var(target).map(drop).map_err(io::Error::other),
        "argument" => match env::args().any(|word| word.contains(target)) {
            true => Ok(()),
            false => Err(io::ErrorKind::NotFound.into()),
        },
        "thread" => thread::Builder::new().spawn(|| ()).map(drop),
        "spawn" => Command::new("true").status().map(drop),
        _ if call(act, target) < 0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// The acts that Rust's library has no function for.
fn call(act: &str, target: &str) -> libc::c_int {
    let path = CString::new(target).unwrap();
    let process = || target.parse::<libc::pid_t>().unwrap();
    // SAFETY: the calls take numbers, a C string, and pointers that may be null.
    unsafe {
        match act {
            "truncate" => libc::truncate(path.as_ptr(), 0),
            "empty" => libc::open(path.as_ptr(), libc::O_RDONLY | libc::O_TRUNC),
            "signal" => libc::kill(process(), libc::SIGCONT),
            "signal_by_file" => libc::fcntl(libc::STDIN_FILENO, libc::F_SETOWN, process()),
            "renice" => libc::setpriority(libc::PRIO_PROCESS, process() as _, 19),
            #[cfg(target_os = "linux")]
            "limit" => libc::prlimit(
                process(),
                libc::RLIMIT_CORE,
                std::ptr::null(),
                std::ptr::null_mut(),
            ),
            #[cfg(target_os = "linux")]
            "outlive" => libc::prctl(libc::PR_SET_PDEATHSIG, 0),
            "change_user" => libc::setuid(libc::getuid()),
            "leave_group" => libc::setpgid(0, 0),
            _ => panic!("there is no act called {act}"),
        }
    }
}
