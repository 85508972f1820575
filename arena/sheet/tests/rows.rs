//! A sheet gives the same rows, on their true lines, however it was saved.

use arena_sheet::Sheet;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each row's line, cells, and whether it was cut short.
fn read(bytes: &[u8]) -> Vec<(u64, Vec<String>, bool)> {
    let sheet = Sheet::from_bytes(bytes).unwrap();
    let header = sheet.headers().unwrap().find(|header| header.has("team"));
    let (header, mut read) = (header.unwrap(), Vec::new());
    let mut rows = sheet.rows(&header).unwrap();
    while let Some(row) = rows.next_row().unwrap() {
        let cells = row.texts().map(String::from).collect();
        read.push((row.line(), cells, row.is_cut_short()));
    }
    read
}

#[test]
fn rows_and_their_lines_survive_any_way_of_saving() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..100 {
        let delimiter = *[",", ";", "\t", "|"].choose(&mut rng).unwrap();
        let title = *["", "\"Class, 9\n\n", "sep=;\n"].choose(&mut rng).unwrap();
        let header = format!("Team{delimiter}Name\n");
        let (mut text, mut expected) = (format!("{title}{header}"), Vec::new());
        // Some files are longer than a buffer, whose end may then split a CRLF.
        for _ in 0..*[1, 5, 700].choose(&mut rng).unwrap() {
            let empty = format!("{delimiter} \n");
            text += ["", "", "\n", &empty, &header].choose(&mut rng).unwrap();
            let name = *["Zoë", "a,;|b", "two\nlines"].choose(&mut rng).unwrap();
            let line = text.matches('\n').count() as u64 + 1;
            expected.push((line, vec!["team 1".to_owned(), name.into()], false));
            text += &format!(" team 1{delimiter}\"{name}\"\n");
        }
        if rng.random() {
            text.pop();
            expected.last_mut().unwrap().2 = true;
        }
        let text = text.replace('\n', ["\n", "\r\n", "\r"].choose(&mut rng).unwrap());
        let marked = format!("\u{feff}{text}");
        let bytes: Vec<u8> = match rng.random_range(0..5) {
            0 => text.into(),
            1 => marked.into(),
            2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.chars().map(|latin_1| latin_1 as u8).collect(),
        };
        assert_eq!(read(&bytes), expected);
    }
}

#[test]
fn quotes_after_a_space_are_still_quotes() {
    assert_eq!(read(b"team, name\nRed, \"Ann\"\n")[0].1, ["Red", "Ann"]);
}

#[test]
fn what_is_not_text_is_refused_with_its_cause() {
    for (bytes, cause) in [
        (&b" \r\n\0\0"[..], "empty"),
        (b"PK\x03\x04\0", "save the sheet as CSV"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"t\0e\0a\0m\0", "not UTF-8"),
    ] {
        let error = Sheet::from_bytes(bytes).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
