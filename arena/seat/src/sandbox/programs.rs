//! What Python bots and commands need.

use std::path::{Path, PathBuf};

use arena_bots::{CommandLine, Interpreter};

use super::Needs;

/// What says where an interpreter's modules are, and how many threads they may start.
const VARIABLES: &[&str] = &[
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

impl Needs {
    pub(super) fn of_python_bot(file: &Path) -> Self {
        let mut needs = Self::of_program();
        needs.add_file(file);
        needs.add_python(Interpreter::for_bots().ok());
        needs
    }

    pub(super) fn of_command(line: &CommandLine) -> Self {
        let mut needs = Self::of_program();
        needs.add_python(line.python());
        for program in line.script_runners() {
            needs.add_installation(&program);
        }
        for path in &line.named {
            if path.is_dir() {
                needs.folders.push(path.clone())
            } else {
                needs.add_file(path)
            }
        }
        if !line.is_installed() {
            needs.add_file(&line.program);
        } else if line.named.is_empty() && !line.arguments.is_empty() {
            // Such as `python3 -m bot`, whose code can only be here.
            needs.folders.push(line.working_folder.clone());
        }
        needs.add_installation(&line.program);
        needs
    }

    fn of_program() -> Self {
        Self {
            variables: VARIABLES,
            starts_processes: true,
            ..Self::default()
        }
    }

    fn add_file(&mut self, path: &Path) {
        let more = Self::of_file(path);
        self.folders.extend(more.folders);
        self.installed.extend(more.installed);
    }

    /// A virtual environment's Python is a link, and needs the installation at each of its ends.
    fn add_installation(&mut self, program: &Path) {
        let ends = [Some(program.to_owned()), program.canonicalize().ok()];
        for end in ends.into_iter().flatten() {
            let bin = end.parent().filter(|folder| folder.ends_with("bin"));
            if let Some(prefix) = bin.and_then(Path::parent) {
                (self.installed).extend(INSTALLATION.map(|part| prefix.join(part)));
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
