//! Builds a folder of Java into a jar that `java -jar` runs, with the system's `javac`.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use zip::write::SimpleFileOptions;

use super::DOES_NOT_COMPILE;
use crate::files::{entries, has_extension, is_real_folder};
use crate::sdk;

const MAIN_FILE: &str = "Bot.java";
/// Where editors and build tools keep a project's source.
const SOURCE_FOLDERS: [&str; 3] = ["src/main/java", "src", ""];
/// What they make, and what is no part of the bot.
const OTHER_FOLDERS: [&str; 5] = ["bin", "build", "out", "target", "test"];
/// The compiler's own JVM reserves little, as a build's memory is limited. Texts are joined in the
/// old way, as the new one takes tens of milliseconds of the first move that uses it.
const FLAGS: &str = "-J-Xmx512m -J-XX:CompressedClassSpaceSize=64m -J-XX:+UseSerialGC -J-XX:-UsePerfData \
    -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -g -proc:none -XDstringConcat=inline";

/// Whether the folder's Java is written for the arena's package, unlike a program that `exec:` names.
pub fn is_bot(folder: &Path) -> bool {
    SOURCE_FOLDERS.iter().any(|within| {
        let bytes = fs::read(folder.join(within).join(MAIN_FILE)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        text.contains("import arena.") || text.contains("arena.Player")
    })
}

/// Every file under a folder, as a path within `root`.
fn list(root: &Path, folder: &Path, files: &mut Vec<PathBuf>) {
    for path in entries(folder) {
        if !is_real_folder(&path) {
            files.extend(path.strip_prefix(root).map(PathBuf::from));
        } else if !OTHER_FOLDERS.iter().any(|name| path.ends_with(name)) {
            list(root, &path, files);
        }
    }
}

/// The content of the folder's jar: its classes, the arena's, and its other files as resources.
pub fn build(folder: &Path) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let [package, classes] = ["package", "classes"].map(|name| scratch.path().join(name));
    let ours = sdk::java_package();
    let mut files = Vec::new();
    list(folder, folder, &mut files);
    // The bot's own copy of the package is for its editor, and may be of another release.
    files.retain(|file| !ours.iter().any(|(path, _)| file.ends_with(path)));
    files.retain(|file| !has_extension(file, &["class", "jar"]));
    let (sources, resources): (Vec<_>, Vec<_>) =
        files.iter().partition(|it| has_extension(it, &["java"]));

    let mut javac = Command::new("javac");
    javac
        .args(FLAGS.split_whitespace())
        .current_dir(folder)
        .stdout(io::stderr());
    javac
        .arg("-d")
        .arg(&classes)
        .arg("-classpath")
        .arg(&classes);
    javac.args(sources.iter().map(|source| Path::new(".").join(source)));
    javac.args(ours.iter().map(|(path, _)| package.join(path)));
    sdk::write_files(&package, ours)?;
    let status = javac
        .status()
        .context("cannot run javac; install a JDK, of Java 11 or later")?;
    ensure!(status.success(), DOES_NOT_COMPILE);

    let mut compiled = Vec::new();
    list(&classes, &classes, &mut compiled);
    let bots: Vec<_> = compiled
        .iter()
        .filter(|class| class.ends_with("Bot.class"))
        .collect();
    let [bot] = &bots[..] else {
        bail!("it must have exactly one class that is named `Bot`");
    };
    let bot = arena_os::with_slashes(&bot.with_extension("")).replace('/', ".");
    // With no times in it, the same source gives the same jar.
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    jar.start_file("META-INF/MANIFEST.MF", options)?;
    write!(
        jar,
        "Manifest-Version: 1.0\nMain-Class: arena.Main\nImplementation-Title: {bot}\n"
    )?;
    let classes = compiled.iter().map(|name| (name, &*classes));
    let resources = resources
        .into_iter()
        .filter(|name| !name.starts_with("META-INF"));
    for (name, root) in classes.chain(resources.map(|name| (name, folder))) {
        jar.start_file_from_path(name, options)?;
        io::copy(&mut fs::File::open(root.join(name))?, &mut jar)?;
    }
    Ok(jar.finish()?.into_inner())
}
