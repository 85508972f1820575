//! The seccomp filter: the system calls that a bot may not make.
//!
//! Calls added since Linux 5.0 are all said not to exist, and programs fall back on older ones. That
//! leaves a closed set, so a list of what is refused cannot go out of date.
//!
//! The kernel is slow to install a long filter. So most of it is installed once, in the fork server,
//! and each seat adds only the calls that it needed while it set itself up.

use std::collections::BTreeMap;
use std::{io, process};

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use crate::Rights;

/// The same on every architecture.
const FIRST_NEW_CALL: u32 = 424;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Changes to files that Landlock does not see.
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    // The network, and Unix sockets.
    SYS_socket, SYS_connect, SYS_bind,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, SYS_perf_event_open,
    SYS_migrate_pages, SYS_move_pages, SYS_setpriority, SYS_ioprio_set,
    SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr,
    // Ways to outlive the seat. A change of user clears the signal at the arena's death.
    SYS_setsid, SYS_setns,
    SYS_setuid, SYS_setreuid, SYS_setresuid, SYS_setfsuid,
    SYS_setgid, SYS_setregid, SYS_setresgid, SYS_setfsgid,
    // Memory that no process is charged for, and ways to pass notes between seats.
    SYS_memfd_create, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,
    SYS_msgctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_flock,
    // The kernel's own business.
    SYS_bpf, SYS_userfaultfd, SYS_syslog, SYS_fanotify_init, SYS_inotify_add_watch,
];

/// Older forms of those, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const REFUSED_HERE: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_HERE: &[c_long] = &[];

/// The refused calls that compilers make, on their own files.
const ATTRIBUTES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_flock,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

/// An argument's place, and how it compares with a value.
type Test = (u8, SeccompCmpOp, c_int);

fn has_bits(place: u8, bits: c_int) -> Test {
    (place, MaskedEq(bits as u64), bits)
}

/// By call, the cases in which it is refused. A case holds if all its tests do.
#[derive(Default)]
struct Refusals(BTreeMap<c_long, Vec<Vec<Test>>>);

impl Refusals {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    fn when(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        let cases = self.0.entry(call).or_default();
        cases.push(tests.into_iter().collect());
    }

    fn guard_files(&mut self) {
        // Before its third version, Landlock lets a file that is opened for reading be emptied.
        let empties = |place| [(place, MaskedEq((O_ACCMODE | O_TRUNC) as u64), O_TRUNC)];
        self.when(SYS_openat, empties(2));
        #[cfg(target_arch = "x86_64")]
        self.when(SYS_open, empties(1));
        // Other requests can change a file's attributes through a descriptor that only reads.
        let harmless = [TCGETS, TIOCGWINSZ, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX];
        self.when(SYS_ioctl, harmless.map(|request| (1, Ne, request as c_int)));
        // Such memory can be held without showing as the process's own.
        self.when(SYS_mmap, [has_bits(3, MAP_SHARED | MAP_ANONYMOUS)]);
        // A pair of streams leads nowhere else, but a datagram can be sent to any address.
        let kind = |kind| [(1, MaskedEq(0xf), kind)];
        self.when(SYS_socketpair, [(0, Ne, AF_UNIX)]);
        self.when(SYS_socketpair, kind(SOCK_DGRAM));
        self.when(SYS_socketpair, kind(SOCK_RAW));
    }

    fn guard_other_processes(&mut self) {
        const F_SETOWN_EX: c_int = 15;
        self.when(SYS_prlimit64, [(0, Ne, 0)]);
        self.when(SYS_sched_setaffinity, [(0, Ne, 0)]);
        self.when(SYS_clone, [has_bits(0, CLONE_NEWUSER)]);
        self.when(SYS_clone, [has_bits(0, CLONE_PARENT)]);
        // These have a file send signals.
        self.when(SYS_fcntl, [(1, Eq, F_SETOWN)]);
        self.when(SYS_fcntl, [(1, Eq, F_SETOWN_EX)]);
    }

    fn guard_own_processes(&mut self, starts_processes: bool) {
        self.always(&[SYS_setpgid, SYS_unshare]);
        self.when(SYS_prctl, [(0, Eq, PR_SET_PDEATHSIG)]);
        if !starts_processes {
            self.when(SYS_clone, [(0, MaskedEq(CLONE_THREAD as u64), 0)]);
            self.always(&[SYS_execve, SYS_execveat]);
            #[cfg(target_arch = "x86_64")]
            self.always(&[SYS_fork, SYS_vfork]);
        }
    }

    /// Leaves only signals to the seat's own process, which `abort` needs.
    fn guard_signals(&mut self) {
        self.always(&[SYS_tkill]);
        for call in [
            SYS_kill,
            SYS_tgkill,
            SYS_rt_sigqueueinfo,
            SYS_rt_tgsigqueueinfo,
        ] {
            self.when(call, [(0, Ne, process::id() as c_int)]);
        }
    }

    /// A filter under which the refused calls give this error number.
    fn compile(self, error: c_int) -> Result<BpfProgram, BackendError> {
        let condition = |(place, compare, value): Test| {
            SeccompCondition::new(place, SeccompCmpArgLen::Dword, compare, value as u32 as u64)
        };
        let rule = |tests: Vec<Test>| {
            SeccompRule::new(tests.into_iter().map(condition).collect::<Result<_, _>>()?)
        };
        let mut rules = BTreeMap::new();
        for (call, cases) in self.0 {
            rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        let refuse = SeccompAction::Errno(error as u32);
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture()?)?.try_into()
    }
}

fn architecture() -> Result<TargetArch, BackendError> {
    std::env::consts::ARCH.try_into()
}

/// The start of the filter, by hand, as `seccompiler` cannot compare the number of a call.
fn hide_new_calls() -> BpfProgram {
    let step = |code: u32, k, jf| seccompiler::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, FIRST_NEW_CALL, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
    ]
}

pub fn is_available() -> bool {
    let action = SECCOMP_RET_ERRNO;
    // SAFETY: the pointer is to a local.
    let asked = unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) };
    asked == 0 && architecture().is_ok()
}

/// Refuses what no seat may do, to this process and all that it starts.
pub fn refuse_common_calls() -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let mut refusals = Refusals::default();
    refusals.always(REFUSED);
    refusals.always(REFUSED_HERE);
    refusals.guard_files();
    refusals.guard_other_processes();
    install(Vec::new(), refusals, EPERM)
}

/// Refuses the rest. `signals_stay_inside` says that another guard already keeps signals among the
/// seat's own processes.
pub fn refuse_seats_calls(rights: &Rights, signals_stay_inside: bool) -> io::Result<()> {
    if rights.ignores_attributes {
        // Where two filters refuse a call, the later one's error is given, and 0 means success.
        let mut ignored = Refusals::default();
        ignored.always(ATTRIBUTES);
        install(Vec::new(), ignored, 0)?;
    }
    let mut refusals = Refusals::default();
    refusals.guard_own_processes(rights.starts_processes);
    if !signals_stay_inside {
        refusals.guard_signals();
    }
    install(hide_new_calls(), refusals, EPERM)
}

/// Does nothing on a system without seccomp, which the arena warns of.
fn install(mut steps: BpfProgram, refusals: Refusals, error: c_int) -> io::Result<()> {
    if !is_available() {
        return Ok(());
    }
    steps.extend(refusals.compile(error).map_err(io::Error::other)?);
    let program = sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr().cast(),
    };
    // Without this flag, some kernels turn on guards against speculation that slow the bot.
    let flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the steps have the kernel's layout, and it copies them.
    match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
