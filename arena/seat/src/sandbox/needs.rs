//! What each kind of bot needs, beyond the system's libraries and the solved tables.

use std::path::{Path, PathBuf};
use std::{env, fs};

use arena_entrants::{CommandLine, Interpreter, Source};

/// What says where an interpreter's modules are, and how many threads they may start.
const PROGRAM_VARIABLES: &[&str] = &[
    "JAVA_HOME",
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "PYTHONHOME",
    "PYTHONNOUSERSITE",
    "PYTHONPATH",
    "PYTHONUSERBASE",
];
/// What a program in `PREFIX/bin` may read of `PREFIX`. The rest may be a home folder.
const INSTALLATION: [&str; 4] = ["lib", "lib64", "libexec", "pyvenv.cfg"];
/// What common libraries run or read. Python's `ctypes` finds a library through `ldconfig`.
const PROGRAM_FILES: [&str; 8] = [
    "/sbin/ldconfig",
    "/sbin/ldconfig.real",
    "/etc/crypto-policies",
    "/etc/fonts",
    "/etc/matplotlibrc",
    "/etc/mime.types",
    "/etc/timezone",
    "/sys/devices/system/node",
];
/// Distributions keep these runtimes' settings in folders such as `/etc/java-17-openjdk`, and link
/// to them from the installation.
const SETTINGS_IN_ETC: [&str; 2] = ["java", "python"];

#[derive(Debug, Default)]
pub struct Needs {
    /// The bot's own folders. They are searched, and what may hold a seed stays hidden.
    pub folders: Vec<PathBuf>,
    /// Files, and folders that no run is kept in, such as an interpreter's. They are not searched.
    pub installed: Vec<PathBuf>,
    /// More variables to keep.
    pub variables: &'static [&'static str],
}

impl Needs {
    pub fn of(source: &Source) -> Self {
        let mut needs = Self::default();
        match source {
            Source::Builtin(_) => {}
            Source::Plugin(path) => needs.add_file(path),
            Source::Python(file) => {
                needs.add_runtimes();
                needs.add_file(file);
                needs.add_python(Interpreter::for_bots().ok());
            }
            Source::Command(line) => {
                needs.add_runtimes();
                needs.add_command(line);
            }
        }
        needs
    }

    fn add_runtimes(&mut self) {
        self.variables = PROGRAM_VARIABLES;
        self.installed.extend(PROGRAM_FILES.map(PathBuf::from));
        let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if SETTINGS_IN_ETC.iter().any(|start| name.starts_with(start)) {
                self.installed.push(entry.path());
            }
        }
        // A script that starts Java does not show which.
        if let Some(home) = env::var_os("JAVA_HOME") {
            self.add_installation(&Path::new(&home).join("bin/java"));
        }
    }

    fn add_command(&mut self, line: &CommandLine) {
        self.add_python(line.python());
        for program in line.script_runners() {
            self.add_installation(&program);
        }
        for path in &line.named {
            if path.is_dir() {
                self.folders.push(path.clone())
            } else {
                self.add_file(path)
            }
        }
        if !line.is_installed() {
            self.add_file(&line.program);
        } else if line.named.is_empty() && !line.arguments.is_empty() {
            // Such as `python3 -m bot`, whose code can only be here.
            self.folders.push(line.working_folder.clone());
        }
        self.add_installation(&line.program);
    }

    /// A file and its folder; for a link, the folder at each of its ends.
    fn add_file(&mut self, path: &Path) {
        let folder = |file: PathBuf| file.parent().map(Path::to_owned);
        self.folders.extend(both_ends(path).filter_map(folder));
        self.installed.push(path.to_owned());
    }

    /// A virtual environment's Python is a link, and needs the installation at each of its ends.
    fn add_installation(&mut self, program: &Path) {
        for end in both_ends(program) {
            let bin = end.parent().filter(|folder| folder.ends_with("bin"));
            if let Some(prefix) = bin.and_then(Path::parent) {
                (self.installed).extend(INSTALLATION.map(|part| prefix.join(part)));
                if prefix.join("conf/security/java.security").exists() {
                    self.installed.push(prefix.join("conf"));
                }
            }
            self.installed.push(end);
        }
    }

    fn add_python(&mut self, python: Option<Interpreter>) {
        let Some(python) = python else { return };
        self.add_installation(&python.executable);
        // `PYTHONPATH` may name a project, with runs in it.
        let is_installed = |path: &PathBuf| path.is_file() || path.iter().any(|part| part == "lib");
        let (installed, projects): (Vec<_>, Vec<_>) =
            python.module_folders.into_iter().partition(is_installed);
        self.installed.extend(installed);
        self.folders.extend(projects);
    }
}

/// A path, and what it leads to if it is a link.
fn both_ends(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [path.to_owned()].into_iter().chain(path.canonicalize())
}
