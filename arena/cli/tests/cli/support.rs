//! Running the arena in a scratch folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// The library of a bot in the workspace, built once for all tests. Under Wine there is no cargo,
/// so `ARENA_TEST_PLUGINS` names the folder in which they have been built.
pub fn plugin(package: &str) -> PathBuf {
    if let Some(folder) = std::env::var_os("ARENA_TEST_PLUGINS") {
        return Path::new(&folder).join(package.replace('-', "_") + ".dll");
    }
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let build = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "build",
            "--lib",
            "--message-format=json-render-diagnostics",
            "-p",
            package,
        ]);
        let built = Ran::from(cargo.current_dir(repository())).ok().stdout;
        let mut artifacts = built
            .lines()
            .filter(|line| line.contains("compiler-artifact"));
        let last: serde_json::Value = serde_json::from_str(artifacts.next_back().unwrap()).unwrap();
        let mut files = last["filenames"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|file| file.as_str());
        files
            .find(|file| file.ends_with(std::env::consts::DLL_SUFFIX))
            .unwrap()
            .into()
    };
    let mut built = BUILT
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner());
    built
        .entry(package.to_owned())
        .or_insert_with(build)
        .clone()
}

#[track_caller]
pub fn wait_until(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_holds(text: &serde_json::Value, part: &str) {
    assert!(
        text.as_str().unwrap().contains(part),
        "no `{part}` in {text}"
    );
}

/// A row of a CSV file, by column.
pub type Row = BTreeMap<String, String>;

/// A scratch folder in which the arena runs.
pub struct Scratch(tempfile::TempDir);

/// What a finished command left.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies bots of the workspace in, each as `NAME.so`.
    pub fn with_bots(packages: &[&str]) -> Self {
        let dir = Self::new();
        for package in packages {
            dir.add_bot(package, &format!("{package}.so"));
        }
        dir
    }

    pub fn add_bot(&self, package: &str, file: &str) {
        self.write(file, fs::read(plugin(package)).unwrap());
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn rows(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// What must be the same in equal runs: everything but think time.
    #[track_caller]
    pub fn results(&self, run: &str) -> (Vec<u8>, Vec<u8>, Vec<Row>) {
        let mut standings = self.rows(&format!("{run}/standings.csv"));
        for row in &mut standings {
            row.retain(|column, _| !column.contains("think"));
        }
        let file = |name| self.bytes(&format!("{run}/{name}"));
        (file("games.csv"), file("moves.bin"), standings)
    }

    /// The arena with these arguments, split as a shell would, and not yet started.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
        command.args(arena_os::split_words(line).unwrap());
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.env("ARENA_DATA", self.path("data"));
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        if cfg!(windows) {
            self.write(".config/arena/allow-no-sandbox", "");
            command.env("XDG_CONFIG_HOME", self.path(".config"));
        }
        // The crates that tests build share their dependencies, unoptimised and already fetched.
        command.env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("bots"),
        );
        command
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
            .env("CARGO_NET_OFFLINE", "true");
        command
    }

    pub fn arena(&self, line: &str) -> Ran {
        Ran::from(&mut self.command(line))
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

/// On Windows, a path in the output may have either kind of slash.
fn holds(output: &str, text: &str) -> bool {
    output.contains(text) || cfg!(windows) && output.replace('\\', "/").contains(text)
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that standard output holds this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(holds(&self.stdout, text), "no `{text}` in {self:#?}");
        self
    }

    /// Asserts that standard error holds this text.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(holds(&self.stderr, text), "no `{text}` in {self:#?}");
        self
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok().stdout).unwrap()
    }
}
