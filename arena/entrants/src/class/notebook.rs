//! Turns a Jupyter notebook into the Python file that its code cells make.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::Deserialize;

/// Its pictures make a notebook far larger than its code.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Text,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

/// Whether a line is for IPython, as `%matplotlib inline` and `!pip install torch` are.
fn is_magic(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix(['%', '!']);
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '%'))
}

/// The code of one cell. That of a cell in another language is empty.
fn code_of(cell: &str) -> String {
    let cell_magic = cell.trim_start().strip_prefix("%%");
    let holds_python = |magic: &str| {
        let names = ["time", "capture", "writefile"];
        names.iter().any(|name| magic.starts_with(name))
    };
    if cell_magic.is_some_and(|magic| !holds_python(magic)) {
        return String::new();
    }
    // Within brackets, a line may begin with the operator `%`.
    let mut depth = 0;
    let line = |line: &str| {
        let code = line.trim_start();
        if depth <= 0 && is_magic(line) {
            return format!("{}pass  # {code}\n", &line[..line.len() - code.len()]);
        }
        let code = code.split('#').next().unwrap_or_default();
        depth += code.matches(['(', '[', '{']).count() as i64;
        depth -= code.matches([')', ']', '}']).count() as i64;
        format!("{line}\n")
    };
    cell.lines().map(line).collect()
}

/// `None` if the file is no notebook.
pub fn python_of(notebook: &Path) -> Option<String> {
    let file = BufReader::new(File::open(notebook).ok()?.take(MAX_BYTES));
    let Notebook { cells } = serde_json::from_reader(file).ok()?;
    let code = cells.into_iter().filter(|cell| cell.cell_type == "code");
    let code = code.map(|cell| match cell.source {
        Text::Whole(text) => code_of(&text),
        Text::Lines(lines) => code_of(&lines.concat()),
    });
    Some(code.collect::<Vec<_>>().join("\n"))
}
