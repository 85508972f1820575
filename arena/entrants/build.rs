//! Lists the files that the binary carries, so that `arena new` and `arena build` need no checkout.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The crates that a bot or a game may depend on.
const CRATES: [&str; 5] = ["bot-api", "game-api", "games", "search", "solver"];

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let (root, out) = (
        variable("CARGO_MANIFEST_DIR").join("../.."),
        variable("OUT_DIR"),
    );

    let mut sdk = vec!["LICENSE".to_owned(), "bot-api/include".to_owned()];
    for name in CRATES {
        sdk.extend([format!("{name}/Cargo.toml"), format!("{name}/src")]);
    }
    fs::write(out.join("sdk.rs"), embed(&root, &sdk)?)?;
    fs::write(
        out.join("templates.rs"),
        embed(&root, &["sdk/templates".to_owned()])?,
    )?;

    println!("cargo::rerun-if-changed=../../Cargo.toml");
    let workspace = fs::read_to_string(root.join("Cargo.toml"))?;
    fs::write(out.join("workspace.toml"), sdk_workspace(&workspace))
}

/// A Rust expression for the path and text of every file at or under these paths.
fn embed(root: &Path, paths: &[String]) -> io::Result<String> {
    let mut files = Vec::new();
    for path in paths {
        println!("cargo::rerun-if-changed=../../{path}");
        list(root, path, &mut files)?;
    }
    files.sort();
    let entry = |file| {
        format!(
            r#"({file:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../", {file:?}))),"#
        )
    };
    Ok(format!(
        "&[{}]",
        files.iter().map(entry).collect::<String>()
    ))
}

fn list(root: &Path, path: &str, files: &mut Vec<String>) -> io::Result<()> {
    if !root.join(path).is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    for entry in fs::read_dir(root.join(path))? {
        let name = entry?.file_name();
        // Editors and interpreters leave such files behind.
        let name = name.to_str().filter(|name| !name.starts_with(['.', '_']));
        if let Some(name) = name {
            list(root, &format!("{path}/{name}"), files)?;
        }
    }
    Ok(())
}

/// A workspace of the SDK's crates alone, with the tables that they inherit from.
fn sdk_workspace(whole: &str) -> String {
    let tables = whole
        .split("\n[")
        .filter(|table| table.starts_with("workspace."));
    let inherited: String = tables.flat_map(|table| ["\n[", table]).collect();
    format!("[workspace]\nresolver = \"3\"\nmembers = {CRATES:?}\n{inherited}")
}
