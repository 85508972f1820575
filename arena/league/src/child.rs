//! Child `arena` processes.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// How long a child has to save its games once it is asked to stop.
const GRACE: Duration = Duration::from_secs(5);
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// What a child left.
pub struct Ended {
    pub status: ExitStatus,
    /// Whether it was asked to stop.
    pub was_stopped: bool,
    pub stdout: String,
    pub stderr: String,
}

/// The last line that the arena prints when it fails, if `ARENA_ERROR_EVENT` is set.
#[derive(serde::Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Failure {
    Error { message: String },
}

impl Ended {
    /// What it said was wrong.
    pub fn error(&self) -> String {
        match self.stdout.lines().last().map(serde_json::from_str) {
            Some(Ok(Failure::Error { message })) => {
                message.lines().next().unwrap_or_default().to_owned()
            }
            _ => format!("the arena ended with {}", self.status),
        }
    }
}

/// A command that runs in `folder`, and dies with the thread that starts it.
pub fn command(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_remove("ARENA_TOKEN");
    // A bot may read what is on that path, and a relative entry would be the league's own folder.
    command.env_remove("PYTHONPATH");
    command.env("ARENA_ERROR_EVENT", "1");
    // The user wrote these paths from another folder.
    for name in ["ARENA_PYTHON", "ARENA_DATA"] {
        let path = std::env::var(name).ok().filter(|path| path.contains('/'));
        if let Some(path) = path.and_then(|path| std::path::absolute(path).ok()) {
            command.env(name, path);
        }
    }
    command.stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    arena_os::shield_from_ctrl_c(&mut command);
    arena_os::die_with_parent(&mut command);
    command
}

/// Runs a [`command`] to its end, or until `should_stop` says so.
pub fn run(command: &mut Command, should_stop: &dyn Fn() -> bool) -> Result<Ended> {
    run_reading(command, should_stop, read)
}

/// The same for a command that prints events. Each is shown to `take` as it comes, and is not kept.
pub fn follow<E: serde::de::DeserializeOwned>(
    command: &mut Command,
    should_stop: &dyn Fn() -> bool,
    mut take: impl FnMut(E) + Send,
) -> Result<Ended> {
    run_reading(command, should_stop, move |pipe| {
        let mut last = String::new();
        for line in pipe
            .into_iter()
            .flat_map(|pipe| BufReader::new(pipe).lines().map_while(Result::ok))
        {
            match serde_json::from_str(&line) {
                Ok(event) => take(event),
                Err(_) => last = line,
            }
        }
        last
    })
}

fn run_reading(
    command: &mut Command,
    should_stop: &dyn Fn() -> bool,
    read_stdout: impl FnOnce(Option<ChildStdout>) -> String + Send,
) -> Result<Ended> {
    let program = Path::new(command.get_program()).display().to_string();
    let child = command.spawn();
    let mut child = child.with_context(|| format!("cannot start {program}"))?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        let (stdout, stderr) = (
            scope.spawn(|| read_stdout(stdout)),
            scope.spawn(|| read(stderr)),
        );
        let (status, was_stopped) = wait(&mut child, should_stop)?;
        Ok(Ended {
            status,
            was_stopped,
            stdout: stdout.join().unwrap_or_default(),
            stderr: stderr.join().unwrap_or_default(),
        })
    })
}

fn read(pipe: Option<impl Read>) -> String {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        let _ = pipe.by_ref().take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes);
        let _ = io::copy(&mut pipe, &mut io::sink());
    }
    String::from_utf8_lossy(&bytes).into()
}

fn wait(child: &mut Child, should_stop: &dyn Fn() -> bool) -> io::Result<(ExitStatus, bool)> {
    let (began, mut stopped) = (Instant::now(), None::<Instant>);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok((status, stopped.is_some()));
        }
        match stopped {
            None if should_stop() => {
                arena_os::interrupt(child)?;
                stopped = Some(Instant::now());
            }
            Some(time) if time.elapsed() > GRACE => child.kill()?,
            _ => {}
        }
        let pause = began.elapsed() / 20;
        thread::sleep(pause.clamp(Duration::from_millis(2), Duration::from_millis(100)));
    }
}
