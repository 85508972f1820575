//! What a compiled file says of itself. The system's loader would die of a cut library, or answer
//! in its own jargon.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::system::library::{MAGIC, linking};

/// What the system's loader reads.
pub(crate) struct Linking {
    pub is_program: bool,
    pub needed: Vec<String>,
}

/// The names of the shared libraries that a file is linked to. A file of another kind has none.
pub fn needed_libraries(path: &Path) -> Vec<String> {
    let linking = File::open(path).ok().and_then(|file| linking(file).ok());
    linking.map(|linking| linking.needed).unwrap_or_default()
}

/// The cause and the remedy, if the file shows that it cannot load as a library.
pub fn library_defect(path: &Path) -> io::Result<Option<String>> {
    const PROGRAM: &str = "it is a program, not a library; write `exec:` before its path";
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut start = Vec::new();
    (&file).take(5).read_to_end(&mut start)?;

    let foreign = |system| format!("it was built for {system}; build it on this machine");
    Ok(match start[..] {
        [] => Some("the file is empty; copy or build it again".to_owned()),
        _ if start.starts_with(MAGIC) || MAGIC.starts_with(&start) => match linking(file) {
            Ok(linking) => linking.is_program.then(|| PROGRAM.to_owned()),
            Err(_) => Some(format!(
                "the library is truncated, at {size} bytes; copy or build it again"
            )),
        },
        [0x7f, b'E', b'L', b'F', 1] => {
            cfg!(target_pointer_width = "64").then(|| foreign("a 32-bit system"))
        }
        [0x7f, b'E', b'L', b'F', ..] => Some(foreign("Linux")),
        [b'#', b'!', ..] => Some(PROGRAM.to_owned()),
        [b'M', b'Z', ..] => Some(foreign("Windows")),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            (!cfg!(target_os = "macos")).then(|| foreign("macOS"))
        }
        _ => Some(
            "it is not a shared library or a .py file; name the file that `arena build` makes, or write `exec:` before a command"
                .to_owned(),
        ),
    })
}
