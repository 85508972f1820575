//! Finds a Python's real installation. What is on PATH may be a shim that takes a tenth of a second
//! to choose one, and reads files that a bot may not.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{PYTHON_NAMES, RealPath, find_program};

/// Any Python can run this, and it imports nothing from the working folder. It is one line, as a
/// shim may be a batch file.
const QUESTION: &str = "import os, sys; \
    facts = [str(sys.version_info >= (3, 8)), sys.executable, os.path.dirname(os.__file__)]; \
    sys.stdout.write(chr(0).join([''] + facts + sys.path + ['']))";
/// A folder with such a name in its path is part of an installation, wherever it is.
const PACKAGE_FOLDERS: [&str; 3] = ["dist-packages", "lib-dynload", "site-packages"];
const PATIENCE: Duration = Duration::from_secs(20);
const MAX_ANSWER_BYTES: u64 = 1 << 16;

/// An installed Python.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interpreter {
    /// Inside its virtual environment, if it has one.
    pub executable: PathBuf,
    /// Where its standard library and its installed packages are.
    pub installed_folders: Vec<PathBuf>,
    /// Where else it looks for modules, as `PYTHONPATH` or `pip install -e` tell it to. A bot can
    /// read only what it imports from these.
    pub own_folders: Vec<PathBuf>,
}

impl Interpreter {
    /// The Python that runs bots and games. An error gives the cause and the remedy.
    pub fn for_bots() -> Result<Self, String> {
        let named = env::var_os("ARENA_PYTHON").filter(|name| !name.is_empty());
        let mut found = Self::find(
            named
                .as_deref()
                .unwrap_or(PYTHON_NAMES[0].as_ref())
                .as_ref(),
        );
        for name in PYTHON_NAMES[1..].iter().filter(|_| named.is_none()) {
            found = found.or_else(|cause| Self::find(name.as_ref()).map_err(|_| cause));
        }
        found.map_err(|cause| {
            format!("{cause}; install Python 3.8 or later, or name one in ARENA_PYTHON")
        })
    }

    /// Runs the program outside any sandbox, once however often it is asked for.
    pub fn find(name: &Path) -> Result<Self, String> {
        type Found = BTreeMap<PathBuf, Result<Interpreter, String>>;
        static FOUND: Mutex<Found> = Mutex::new(BTreeMap::new());
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = found.entry(name.to_owned());
        entry.or_insert_with(|| Self::probe(name)).clone()
    }

    fn probe(name: &Path) -> Result<Self, String> {
        let answer = ask(&find_program(name)?);
        let name = name.display();
        let answer = answer.map_err(|error| format!("cannot run {name}: {error}"))?;
        match answer.split('\0').collect::<Vec<_>>()[..] {
            [_, "True", executable, standard, ref folders @ .., _] if !executable.is_empty() => {
                let is_installed = |folder: &PathBuf| {
                    folder.starts_with(standard)
                        || (folder.iter()).any(|part| PACKAGE_FOLDERS.iter().any(|it| part == *it))
                };
                let folders = folders.iter().map(PathBuf::from);
                let (installed_folders, own): (Vec<_>, Vec<_>) = folders
                    .filter(|it| it.is_absolute())
                    .partition(is_installed);
                Ok(Self {
                    executable: executable.into(),
                    installed_folders,
                    own_folders: own.iter().flat_map(|it| it.real_path()).collect(),
                })
            }
            [_, "False", ..] => Err(format!("{name} is too old")),
            _ => Err(format!(
                "{name} is not a working Python: it printed `{:.200}`",
                answer.trim()
            )),
        }
    }
}

/// All that the program prints, to either stream.
fn ask(program: &Path) -> io::Result<String> {
    let (output, writer) = io::pipe()?;
    let mut command = Command::new(program);
    crate::hide_window(&mut command);
    let mut child = (command.args(["-c", QUESTION]))
        .env("PYTHONIOENCODING", "utf-8:surrogateescape")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    // It holds the pipe open.
    drop(command);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = output.take(MAX_ANSWER_BYTES).read_to_end(&mut bytes);
        sender.send(read.map(|_| String::from_utf8_lossy(&bytes).into_owned()))
    });
    let answer = receiver.recv_timeout(PATIENCE);
    let _ = child.kill().and_then(|()| child.wait());
    answer.unwrap_or(Err(io::ErrorKind::TimedOut.into()))
}
