//! What a bot that is a program may do in the sandbox, on a system that allows namespaces and on
//! one that does not. `scripts/runtimes-trial` tries the runtimes that are too large for these tests.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::{fs, io};

use crate::support::{Ran, Row, Scratch, wait_until};

const GAME: &str = "builtin:random --game ur --set pieces=2 --seed 1 --threads 1 --out run";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Namespaces {
    Allowed,
    /// As in most containers.
    Forbidden,
}
use Namespaces::{Allowed, Forbidden};

/// Has the kernel answer one system call of this command's with this error.
pub fn refuse_call(command: &mut Command, call: libc::c_long, error: libc::c_int) {
    let step = |code: u32, k: u32, jf| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let mut steps = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 1),
        step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32, 0),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let install = move || {
        let filter = libc::sock_fprog {
            len: steps.len() as u16,
            filter: steps.as_mut_ptr(),
        };
        // SAFETY: the pointer is to a local, which the kernel copies.
        let failed = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize) != 0
                || libc::prctl(libc::PR_SET_SECCOMP, 2usize, &filter) != 0
        };
        if failed {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    };
    // SAFETY: it makes only system calls.
    unsafe { command.pre_exec(install) };
}

/// A folder with a Python bot, `team/bot.py`, that runs this code before its first move in each game.
fn with_bot(code: &str) -> Scratch {
    let dir = Scratch::new();
    let code = code.trim().replace('\n', "\n    ");
    let bot = format!(
        "import os, tempfile, time
def act():
    {code}
class Bot:
    fresh = True
    def choose(self, turn):
        if self.fresh:
            self.fresh = False
            act()
        return 0
"
    );
    dir.write("team/bot.py", bot);
    fs::create_dir(dir.path("tmp")).unwrap();
    dir
}

fn command(dir: &Scratch, namespaces: Namespaces, flags: &str) -> Command {
    let _ = fs::remove_dir_all(dir.path("run"));
    let mut command = dir.command(&format!("run team/bot.py {GAME} {flags}"));
    command.env("TMPDIR", dir.path("tmp"));
    if namespaces == Forbidden {
        refuse_call(&mut command, libc::SYS_unshare, libc::EPERM);
    }
    command
}

fn count_temp_folders(dir: &Scratch) -> usize {
    fs::read_dir(dir.path("tmp")).unwrap().count()
}

/// Plays a game from each seat, and finds no fault.
#[track_caller]
fn assert_plays(dir: &Scratch, namespaces: Namespaces, flags: &str) {
    let ran = Ran::from(&mut command(dir, namespaces, &format!("--games 2 {flags}"))).ok();
    let faults = fs::read_to_string(dir.path("run/faults.csv")).unwrap_or_default();
    assert!(
        faults.lines().count() <= 1,
        "{namespaces:?}: {faults}{ran:?}"
    );
    assert_eq!(count_temp_folders(dir), 0);
}

#[track_caller]
fn only_fault(dir: &Scratch, namespaces: Namespaces, flags: &str) -> Row {
    Ran::from(&mut command(dir, namespaces, &format!("--games 1 {flags}"))).ok();
    assert_eq!(count_temp_folders(dir), 0);
    dir.rows("run/faults.csv").pop().expect("a fault")
}

#[test]
fn each_seat_has_an_empty_temporary_folder_and_cache_that_go_with_it() {
    let dir = with_bot(
        "assert not os.listdir(tempfile.gettempdir())
for name in 'TMPDIR', 'XDG_CACHE_HOME':
    folder = os.path.join(os.environ[name], name, 'deep')
    os.makedirs(folder)
    with open(folder + '/a', 'w') as file: file.write('dice')
    os.rename(folder + '/a', folder + '/../b')
    assert open(folder + '/../b').read() == 'dice'
try: open('../tmp/outside', 'w')
except PermissionError: return
assert False",
    );
    assert_plays(&dir, Allowed, "");
    assert_plays(&dir, Forbidden, "");
}

#[test]
fn a_temporary_folder_holds_no_more_than_the_memory_limit() {
    for open in [
        "open(f'{tempfile.gettempdir()}/{n}', 'wb')",
        "tempfile.TemporaryFile()",
    ] {
        let dir = with_bot(&format!(
            "files = []
for n in range(64):
    files.append({open})
    files[-1].write(b'x' * (1 << 20))
while True: pass"
        ));
        let message = &only_fault(&dir, Allowed, "--memory 32M")["message"];
        assert!(message.contains("No space left"), "{message}");
        let message = &only_fault(&dir, Forbidden, "--memory 32M")["message"];
        assert!(message.contains("32 MiB in its temporary"), "{message}");
    }
}

#[test]
fn a_temporary_folder_on_disk_goes_with_an_arena_that_is_killed() {
    let dir = with_bot(
        "if os.path.exists(RUN): tempfile.mkstemp(); print('made', flush=True); time.sleep(300)",
    );
    // It is also asked for a move before the run has a folder.
    let run = format!("{:?}", dir.path("run/run.json"));
    dir.write("team/bot.py", dir.text("team/bot.py").replace("RUN", &run));
    let mut command = command(&dir, Forbidden, "--move-time 5m");
    let quiet = command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut arena = quiet.spawn().unwrap();
    wait_until(|| dir.path("run/logs/bot.log").exists());
    let count = count_temp_folders(&dir);
    arena.kill().and_then(|()| arena.wait()).unwrap();
    assert_eq!(count, 1);
    wait_until(|| count_temp_folders(&dir) == 0);
}

#[test]
fn pythons_pools_work() {
    let dir = with_bot(
        "import concurrent.futures, multiprocessing.pool
for pool in multiprocessing.Pool, multiprocessing.pool.ThreadPool, concurrent.futures.ProcessPoolExecutor:
    with pool(2) as workers:
        assert list(workers.map(abs, [-1, -2])) == [1, 2]
total = multiprocessing.Value('i')
def add():
    for _ in range(500):
        with total.get_lock(): total.value += 1
adders = [multiprocessing.Process(target=add) for _ in range(2)]
for step in 'start', 'join':
    for adder in adders: getattr(adder, step)()
assert total.value == 1000",
    );
    assert_plays(&dir, Allowed, "");
    assert_plays(&dir, Forbidden, "");
}

#[test]
fn ctypes_finds_a_library() {
    let dir = with_bot("import ctypes.util; assert ctypes.util.find_library('m')");
    assert_plays(&dir, Allowed, "");
    assert_plays(&dir, Forbidden, "");
}

#[test]
fn a_program_and_its_children_read_their_own_proc_and_no_other() {
    let dir = with_bot(
        "import glob, subprocess
assert 'VmRSS' in open('/proc/self/status').read()
subprocess.run(['cat', '/proc/self/maps'], check=True, capture_output=True)
for path in glob.glob('/proc/[0-9]*/cmdline'):
    assert b'--' + b'seed' not in open(path, 'rb').read()",
    );
    assert_plays(&dir, Allowed, "");
}

#[test]
fn pages_that_a_fork_shares_count_once_until_they_are_written() {
    let forking = |in_child: &str| {
        with_bot(&format!(
            "table = bytearray(b'x') * (40 << 20)
for _ in range(3):
    if not os.fork():
        {in_child}
        time.sleep(100)
end = time.process_time() + 0.1
while time.process_time() < end: pass"
        ))
    };
    assert_plays(&forking("pass"), Allowed, "--memory 100M");
    let dir = forking("table[::4096] = bytes(10 << 10)");
    let waiting = dir.text("team/bot.py").replace("+ 0.1", "+ 100");
    dir.write("team/bot.py", waiting);
    assert_eq!(only_fault(&dir, Allowed, "--memory 100M")["kind"], "memory");
}

#[test]
fn load_time_limits_loading_and_may_change_when_a_run_goes_on() {
    let dir = with_bot("pass");
    let slow = dir.text("team/bot.py") + "while time.process_time() < 0.4: pass\n";
    dir.write("team/bot.py", slow);
    let run = |time| dir.arena(&format!("run team/bot.py {GAME} --games 1 {time}"));
    run("--load-time 200ms").exits(2).warns("--load-time");
    run("--load-time 60s --strict").ok();
    run("--load-time 30s --strict").ok();
    run("--strict").ok();
}

#[test]
fn a_program_that_does_not_load_in_the_users_folder_runs_in_its_own() {
    let dir = Scratch::new();
    let serve = r#"while read -r line; do echo '{"ready": true, "move": 0}'; done"#;
    dir.write("team/weights", "");
    for (script, weights) in [("own", "weights"), ("users", "team/weights")] {
        let path = format!("team/{script}.sh");
        let text = format!("#!/bin/sh\nset -e\ncat {weights} ${{1#*=}}\n{serve}\n");
        dir.write(&path, text);
        fs::set_permissions(dir.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
        for bot in [
            "exec:@:with=team/weights",
            "exec:sh ./@ --book=team/weights",
        ] {
            dir.duel(&bot.replace('@', &path), "--game ur --games 2 --strict")
                .ok();
        }
    }
}

#[test]
fn a_long_message_reaches_the_faults_whole() {
    let dir = Scratch::new();
    let error = format!("first {} last", "x".repeat(20_000));
    let turn = format!(r#"*'"moves"'*) echo '{{"error": "{error}"}}'"#);
    let answers = format!(r#"{turn};; *) echo '{{"ready": true}}'"#);
    let script = format!("while read -r line; do case $line in {answers};; esac; done\n");
    dir.write("bot.sh", script);
    dir.forfeits("exec:sh bot.sh", "--game ur", "panic", &error);
}
