//! Tells why a file is no whole library. The system's loader would die of a cut one, or answer
//! in its own jargon.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const HEADER_BYTES: usize = 64;

/// The cause and the remedy, if the file's header shows that it cannot load.
pub fn defect(path: &Path) -> io::Result<Option<String>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut header = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut header)?;

    let cut = format!("the library is truncated, at {size} bytes; copy or build it again");
    let foreign = |system| format!("it was built for {system}; build it on this machine");
    Ok(match header[..] {
        [] => Some("the file is empty; copy or build it again".to_owned()),
        [0x7f, b'E', b'L', b'F', ..] => (size < needed_size(&header)).then_some(cut),
        [b'M', b'Z', ..] => Some(foreign("Windows")),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            (!cfg!(target_os = "macos")).then(|| foreign("macOS"))
        }
        _ => Some("it is not a shared library; name the file that `arena build` makes".to_owned()),
    })
}

/// Where the section table ends, which linkers put last.
fn needed_size(header: &[u8]) -> u64 {
    let number = |at: usize, bytes: usize| {
        let bytes = header[at..at + bytes].iter().rev();
        bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    match header {
        _ if header.len() < HEADER_BYTES => HEADER_BYTES as u64,
        // 64 bits, little-endian.
        [_, _, _, _, 2, 1, ..] => number(40, 8).saturating_add(number(58, 2) * number(60, 2)),
        _ => 0,
    }
}
