//! What each kind of bot needs, beyond the system's libraries.

use std::path::{Path, PathBuf};
use std::{env, fs};

use arena_entrants::{CommandLine, FileSet, Source, files_in};
use arena_os::{Interpreter, RealPath};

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
    /// The user's files that it may read.
    pub files: Vec<PathBuf>,
    /// The user's folders in which it may list names.
    pub folders: Vec<PathBuf>,
    /// Files and folders that are no bot's work, such as an interpreter's.
    pub installed: Vec<PathBuf>,
    /// Where an installed Python package would keep the `arena` command.
    pub packaged_commands: Vec<PathBuf>,
    /// More variables to keep.
    pub variables: &'static [&'static str],
}

impl Needs {
    pub fn of(source: &Source, files: &FileSet) -> Self {
        let mut needs = Self {
            files: files.paths().map(PathBuf::from).collect(),
            folders: files.folders().map(PathBuf::from).collect(),
            ..Self::default()
        };
        match source {
            Source::Builtin(_) | Source::Plugin(_) | Source::Learned(_) => {}
            Source::Python(_) => {
                needs.add_runtimes();
                needs.add_python(Interpreter::for_bots().ok());
            }
            Source::Command(line) => {
                needs.add_runtimes();
                needs.add_command(line);
            }
        }
        needs.add_library_path();
        needs
    }

    pub fn add_tables(&mut self, folder: &Path) {
        self.files.extend(files_in(folder).unwrap_or_default());
        self.folders.push(folder.into());
    }

    /// A folder on this path may be someone's project, so unless it is a `lib`, only its
    /// libraries count as installed.
    fn add_library_path(&mut self) {
        let path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let is_lib = |path: &Path| {
            (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"lib"))
        };
        for folder in env::split_paths(&path).filter(|path| path.is_absolute()) {
            if ["lib", "lib32", "lib64"]
                .iter()
                .any(|it| folder.ends_with(it))
            {
                self.installed.push(folder);
                continue;
            }
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let paths = entries.filter(|it| it.file_name().to_string_lossy().contains(".so"));
            let paths = paths.map(|entry| entry.path());
            self.installed.extend(paths.filter(|path| is_lib(path)));
        }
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
        if line.is_installed() || line.is_interpreter() {
            self.add_installation(&line.program);
        }
    }

    /// A virtual environment's Python is a link, and needs the installation at each of its ends.
    pub fn add_installation(&mut self, program: &Path) {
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
        let folders = python.installed_folders.iter();
        (self.packaged_commands).extend(folders.map(|it| it.join("arena/bin/arena")));
        self.installed.extend(python.installed_folders);
    }
}

/// A path, and what it leads to if it is a link.
fn both_ends(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [path.to_owned()].into_iter().chain(path.real_path())
}
