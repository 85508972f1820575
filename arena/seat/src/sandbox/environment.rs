//! The environment variables of a seat's processes.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// Names with their values.
pub type Variables = Vec<(String, OsString)>;

/// The variables by which libraries find a place for temporary files, caches and settings.
const TEMP_FOLDERS: [&str; 6] = [
    "ARENA_TEMP",
    "KERAS_HOME",
    "MPLCONFIGDIR",
    "NUMBA_CACHE_DIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
];

const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
/// How the line begins in which a JVM repeats its options, each time that it starts.
pub const JAVA_NOTICE: &[u8] = b"Picked up JAVA_TOOL_OPTIONS: ";
/// The share of the memory limit that a JVM's heap may take. The JVM itself needs the rest.
const JAVA_HEAP_PERCENT: u32 = 60;

/// Those of these variables that this process has.
pub fn current(names: &[&str]) -> Variables {
    let value = |&name: &&str| Some((name.to_owned(), env::var_os(name)?));
    names.iter().filter_map(value).collect()
}

/// What fits a program to its memory limit, in bytes, and leads it to its temporary folder.
pub fn for_program(memory: u64, temp_folder: Option<&Path>) -> Variables {
    let mut variables = Variables::new();
    // A JVM sizes its heap by the machine's memory, and prints its failures on standard output.
    let mut java = OsString::from(format!(
        "-XX:MaxRAM={memory} -XX:MaxRAMPercentage={JAVA_HEAP_PERCENT} -XX:-UsePerfData \
         -XX:+DisplayVMOutputToStderr"
    ));
    if let Some(folder) = temp_folder {
        let names = TEMP_FOLDERS.iter().chain(arena_os::TEMP_VARIABLES);
        variables.extend(names.map(|&name| (name.to_owned(), folder.into())));
        // Libraries name their caches for the user, and /etc/passwd cannot be read.
        variables.push(("USER".to_owned(), "arena".into()));
        java.push(format!(" \"-Djava.io.tmpdir={}\"", folder.display()));
    }
    // With the sandbox off, the user's own options come later, and so prevail.
    if let Some(own) = env::var_os(JAVA_OPTIONS) {
        java.extend([" ".into(), own]);
    }
    variables.push((JAVA_OPTIONS.to_owned(), java));
    variables
}
