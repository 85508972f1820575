//! What a bot can and cannot do. Each target is a file, socket or process that the test made, and
//! each refused act is shown to work with the sandbox off.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Child, Command};

use crate::support::{Ran, Scratch};

/// An act of the `faulty` bot's, and its target.
type Act<'a> = (&'a str, &'a str);

/// Has a bot try each act, in a run with these flags, and gives the acts that worked.
fn allowed<'a>(dir: &Scratch, acts: &[Act<'a>], flags: &str) -> Vec<Act<'a>> {
    // A file that an option names is the bot's own, so the `@` keeps the target from being one.
    let bot = |(act, target): &Act| format!("bots/faulty.so:with=bots,try={act},on=@{target}");
    let bots = acts.iter().map(bot).collect::<Vec<_>>().join(" ");
    let line = format!("run {bots} builtin:random builtin:simple --game ur --games 2 {flags}");
    let ran = Ran::from(dir.command(&line).env("SEED", "1")).ok();
    let worked = |act: &&Act| {
        let said = format!("{}: declined: ", bot(act));
        let (_, result) = ran.stderr.split_once(&said).expect(&ran.stderr);
        result.starts_with("allowed")
    };
    acts.iter().filter(worked).copied().collect()
}

#[track_caller]
fn assert_sandbox_refuses(dir: &Scratch, acts: &[Act]) {
    assert_eq!(allowed(dir, acts, ""), []);
    assert_eq!(allowed(dir, acts, "--no-sandbox"), acts);
}

fn scratch(files: &[&str]) -> Scratch {
    let dir = Scratch::new();
    dir.add_bot("faulty", "bots/faulty.so");
    files.iter().for_each(|file| dir.write(file, "text"));
    dir
}

fn reads<'a>(files: &[&'a str]) -> Vec<Act<'a>> {
    files.iter().map(|&file| ("read", file)).collect()
}

struct Bystander(Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_bot_cannot_change_even_its_own_files() {
    let acts =
        "create append remove rename link symlink mkdir chmod fchmod chown touch truncate empty";
    let files: Vec<_> = acts.split(' ').map(|act| format!("bots/{act}")).collect();
    let files: Vec<_> = files.iter().map(String::as_str).collect();
    let acts: Vec<_> = acts.split(' ').zip(files.iter().copied()).collect();
    assert_sandbox_refuses(&scratch(&files), &acts);
}

#[test]
fn a_bot_cannot_use_the_network_or_unix_sockets() {
    let dir = scratch(&[]);
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _stream = UnixListener::bind(dir.path("bots/stream")).unwrap();
    let _datagrams = UnixDatagram::bind(dir.path("bots/datagrams")).unwrap();
    let [tcp, udp] = [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().to_string());
    let acts = [
        ("tcp", &*tcp),
        ("udp", &*udp),
        ("unix", "bots/stream"),
        ("datagram", "bots/datagrams"),
    ];
    assert_sandbox_refuses(&dir, &acts);
}

#[test]
fn a_bot_cannot_signal_or_inspect_another_process() {
    let other = Bystander(Command::new("sleep").arg("600").spawn().unwrap());
    let id = other.0.id().to_string();
    let files = ["cmdline", "environ", "maps"].map(|file| format!("/proc/{id}/{file}"));
    let mut acts = reads(&files.each_ref().map(String::as_str));
    acts.extend(["signal", "signal_by_file", "renice", "limit"].map(|act| (act, &*id)));
    assert_sandbox_refuses(&scratch(&[]), &acts);
}

#[test]
fn a_plugin_cannot_start_a_process_or_slip_its_leash() {
    let acts = ["spawn", "outlive", "change_user", "leave_group"].map(|act| (act, "-"));
    assert_sandbox_refuses(&scratch(&[]), &acts);
}

#[test]
fn a_bot_can_use_threads_and_read_its_data_and_the_solved_tables() {
    let files = ["bots/weights", "bots/book/deep/openings", "data/table"];
    let mut acts = reads(&files);
    acts.extend([
        ("thread", "-"),
        ("list", "bots"),
        ("variable", "ARENA_DATA"),
    ]);
    acts.extend([("read", "/dev/urandom"), ("append", "/dev/null")]);
    assert_eq!(
        allowed(&scratch(&files), &acts, "--out bots/book/run"),
        acts
    );
}

#[test]
fn a_bot_cannot_read_what_may_hold_a_seed() {
    let files = [
        "elsewhere",
        "bots/results/notes",
        "bots/old/deep/shard/run.json",
        "bots/old/deep/shard/games.csv",
        "bots/old/job.sbatch",
        "bots/slurm-1_2.out",
        "bots/.history",
        "bots/go.sh",
    ];
    let dir = scratch(&files);
    dir.write("bots/go.sh", "arena run . --game ur --seed 7");
    dir.write("bots/old/deep/weights", "text");
    symlink("../elsewhere", dir.path("bots/link")).unwrap();
    let mut acts = reads(&files);
    acts.extend([("read", "bots/link"), ("variable", "SEED")]);
    assert_sandbox_refuses(&dir, &acts);

    let beside = [("read", "bots/old/deep/weights"), ("argument", "secret")];
    assert_eq!(allowed(&dir, &beside, "--seed secret"), beside[..1]);
}

#[test]
fn a_bot_cannot_read_a_run_whose_folder_is_made_after_it_first_loads() {
    for out in ["bots/book/new/run", "bots", "data/run", "link/run"] {
        let dir = scratch(&["bots/book/openings", "data/table"]);
        symlink("bots/book", dir.path("link")).unwrap();
        let bots = format!("bots/faulty.so:with=bots,peek={out}/run.json builtin:random");
        dir.arena(&format!("run {bots} --game ur --games 2 --out {out}"))
            .ok();
        let log = dir.text(&format!("{out}/logs/faulty.log"));
        assert!(log.contains("Permission denied"), "{out}: {log}");
    }
}
