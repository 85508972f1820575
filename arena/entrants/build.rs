//! Lists the files that the binary carries, so that `arena new` and `arena build` need no checkout,
//! and hashes the source of each house bot, which is its build.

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

    fs::write(out.join("house.rs"), house_sources(&root)?)?;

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

/// A Rust expression for the name of each house bot, with the hash of its source.
fn house_sources(root: &Path) -> io::Result<String> {
    println!("cargo::rerun-if-changed=../house/src/lib.rs");
    let house = fs::read_to_string(root.join("arena/house/src/lib.rs"))?;
    let mut entries = String::new();
    for line in house.lines().filter(|line| line.starts_with("#[path")) {
        let Some((_, rest)) = line.split_once("/bots/") else {
            continue;
        };
        let name = rest.split('/').next().unwrap_or_default();
        let mut hasher = blake3::Hasher::new();
        for file in files_that_decide_play(root, name)? {
            hasher.update(&without_comments(&file, fs::read(root.join(&file))?));
        }
        entries += &format!("({name:?}, \"{}\"),", hasher.finalize());
    }
    Ok(format!("&[{entries}]"))
}

/// The code and data of a house bot, and of the crates that it thinks with. The rules have a
/// version of their own, and the ABI decides no move.
fn files_that_decide_play(root: &Path, name: &str) -> io::Result<Vec<String>> {
    let (mut crates, mut files, mut next) = (vec![format!("bots/{name}")], Vec::new(), 0);
    while let Some(folder) = crates.get(next).cloned() {
        next += 1;
        println!("cargo::rerun-if-changed=../../{folder}");
        let manifest = fs::read_to_string(root.join(&folder).join("Cargo.toml"))?;
        let table = manifest
            .split("\n[")
            .find(|it| it.starts_with("dependencies]"));
        let used = table.unwrap_or_default().lines();
        let used = used.filter_map(|line| line.split(['.', ' ']).next());
        for used in used.filter(|used| !["", "#", "bot-api", "games"].contains(used)) {
            let places = [used.to_owned(), format!("bots/{used}")].into_iter();
            let is_new = |place: &String| !crates.contains(place);
            let is_crate = |place: &String| root.join(place).join("Cargo.toml").exists();
            let found: Vec<String> = places.filter(is_crate).filter(is_new).collect();
            crates.extend(found);
        }
        for entry in fs::read_dir(root.join(&folder))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            let is_idle =
                ["Cargo.toml", "benches", "examples", "target", "tests"].contains(&&*name);
            if !is_idle && !name.starts_with('.') && !name.ends_with(".md") {
                list(root, &format!("{folder}/{name}"), &mut files)?;
            }
        }
    }
    files.sort();
    Ok(files)
}

fn without_comments(file: &str, content: Vec<u8>) -> Vec<u8> {
    if !file.ends_with(".rs") {
        return content;
    }
    let text = String::from_utf8_lossy(&content);
    let code = text.lines().map(str::trim);
    let code = code.filter(|line| !line.starts_with("//"));
    code.collect::<String>().into_bytes()
}
