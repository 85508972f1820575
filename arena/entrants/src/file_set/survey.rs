//! Finds the files of one bot.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::folder::{
    Listing, MAX_FILES, files_in, holds_bots, is_generated, is_output_or_job, too_many_files,
};
use super::imports::{Import, imports};
use super::rivals::Rivals;
use super::{Content, FileSet, Member};
use crate::Source;
use crate::build::{is_buildable, is_source_file};
use crate::files::{has_extension, is_library, is_python_file, name_of, resolved};
use crate::python_file::{PythonFile, read_source};
use arena_os::{LIBRARY, RealPath};

/// Weights, tables and compiled classes, which lie beside a bot only to be loaded.
const WEIGHTS: &[&str] = &[
    "bin",
    "ckpt",
    "class",
    "dat",
    "gguf",
    "h5",
    "hdf5",
    "jar",
    "joblib",
    "keras",
    "msgpack",
    "npy",
    "npz",
    "onnx",
    "pb",
    "pickle",
    "pkl",
    "pt",
    "pth",
    "safetensors",
    "tflite",
    "weights",
];

/// The files and folders that options name, from the bot's folder or from the working folder.
pub fn named_by_options<'a>(
    source: &Source,
    values: impl Iterator<Item = &'a String>,
    working_folder: &Path,
) -> Vec<PathBuf> {
    let own = source.file().and_then(Path::parent);
    // A Python bot runs in its own folder.
    let working = Some(working_folder).filter(|_| !matches!(source, Source::Python(_)));
    // Neither `depth=2` nor `separator=/` means a folder.
    let values = values.filter(|value| value.contains(char::is_alphanumeric));
    let values = values.filter(|value| value.parse::<f64>().is_err());
    let paths =
        values.flat_map(|value| own.into_iter().chain(working).map(move |at| at.join(value)));
    paths
        .filter(|path| path.is_file() || path.is_dir())
        .collect()
}

/// What a file is called, up to its first dot.
fn first_name(path: &Path) -> String {
    let name = name_of(path);
    name.split('.').next().unwrap_or_default().to_owned()
}

struct Survey {
    /// The other entrants.
    rivals: Vec<PathBuf>,
    /// The folder of the bot's own file.
    home: Option<PathBuf>,
    /// By path, the name of each file but the main ones.
    found: BTreeMap<PathBuf, PathBuf>,
    folders: Vec<PathBuf>,
    /// Python files whose imports are still to be followed.
    unread: Vec<PathBuf>,
    listings: HashMap<PathBuf, Rc<Listing>>,
}

pub fn survey(source: &Source, with: &[PathBuf], rivals: &Rivals) -> io::Result<FileSet> {
    let main: Vec<PathBuf> = source.main_files().into_iter().map(resolved).collect();
    let is_rival = |place: &&PathBuf| !main.iter().any(|file| file.starts_with(place));
    let mut survey = Survey {
        rivals: rivals.0.iter().filter(is_rival).cloned().collect(),
        home: None,
        found: BTreeMap::new(),
        folders: Vec::new(),
        unread: Vec::new(),
        listings: HashMap::new(),
    };
    // The folders that Python searches first, and the names by which a neighbour is the bot's.
    let (mut homes, mut names) = (Vec::new(), HashSet::new());
    for file in main.iter().filter(|file| !source.is_installed(file)) {
        // A link has the neighbours of both its ends.
        for end in [file.clone()].into_iter().chain(file.real_path()) {
            homes.extend(end.parent().map(Path::to_owned));
            names.insert(first_name(&end));
            let is_python = is_python_file(&end)
                || matches!(source, Source::Command(line) if line.is_python_script(&end));
            survey.unread.extend(is_python.then_some(end));
        }
    }
    let mut wanted = Vec::new();
    let mut named = with.to_vec();
    if let Source::Command(line) = source {
        named.extend(line.named.iter().filter(|path| path.is_dir()).cloned());
        named.extend(line.further_paths());
        wanted = line.python_flag("-c").map(imports).unwrap_or_default();
        wanted.extend(line.python_flag("-m").map(Import::parse));
        // Such as `java Bot` or `python3 -m bot`, whose code can only be here.
        if !wanted.is_empty() || line.named.is_empty() && main.is_empty() && !line.is_arena() {
            homes.extend(line.working_folder.real_path());
        }
    }
    homes.dedup();
    survey.home = homes.first().cloned();

    for path in &named {
        survey.add_named(path)?;
    }
    let python = source.python().ok().flatten();
    let module_folders = python.map(|python| python.own_folders).unwrap_or_default();
    let (archives, module_folders): (Vec<_>, Vec<_>) =
        module_folders.into_iter().partition(|path| path.is_file());
    archives.iter().try_for_each(|zip| survey.add_named(zip))?;
    let searched = [&homes[..], &module_folders].concat();
    survey.follow_imports(wanted, &searched, &mut names)?;
    for home in &homes {
        survey.add_neighbours(home, &main, &names)?;
    }
    survey.add_linked_libraries(&main);
    survey.folders.extend(homes);
    survey.read(main, module_folders)
}

impl Survey {
    fn listing(&mut self, folder: &Path) -> Rc<Listing> {
        let entry = self.listings.entry(folder.into());
        entry.or_insert_with(|| Listing::of(folder).into()).clone()
    }

    fn is_rivals(&self, path: &Path) -> bool {
        self.rivals.iter().any(|place| path.starts_with(place))
    }

    /// A file is named from the bot's own folder if it is in that, and otherwise from `base`.
    fn add(&mut self, file: &Path, base: &Path) {
        if self.found.contains_key(file) {
            return;
        }
        let in_home = (self.home.as_ref()).and_then(|home| file.strip_prefix(home).ok());
        let name = in_home.or(file.strip_prefix(base).ok()).unwrap_or(file);
        self.found.insert(file.into(), name.into());
        self.unread
            .extend(is_python_file(file).then(|| file.into()));
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        base: &Path,
        keep: fn(&Path) -> bool,
    ) -> io::Result<()> {
        for file in files_in(folder)? {
            if keep(&file) && !self.is_rivals(&file) {
                self.add(&file, base);
            }
        }
        Ok(())
    }

    /// What the user names is taken, even if it is a link, is hidden or is another entrant.
    fn add_named(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            let folder = path.real_path()?;
            for file in files_in(&folder)? {
                self.add(&file, &folder);
            }
            self.folders.push(folder);
        } else if path.is_file() {
            let file = resolved(path);
            let folder = file.parent().unwrap_or(&file);
            self.add(&file, folder);
            // Python lists a folder to find a module in it.
            self.folders.push(folder.into());
        }
        Ok(())
    }

    /// Adds the modules that are `wanted`, and all that those and the unread files import. `names`
    /// gains the name of each.
    fn follow_imports(
        &mut self,
        mut wanted: Vec<Import>,
        searched: &[PathBuf],
        names: &mut HashSet<String>,
    ) -> io::Result<()> {
        let mut seen = HashSet::new();
        loop {
            for import in wanted.drain(..) {
                if !seen.contains(&import) {
                    for folder in searched {
                        self.add_module(folder, folder, &import.parts, names)?;
                    }
                    seen.insert(import);
                }
            }
            let Some(file) = self.unread.pop() else {
                return Ok(());
            };
            for import in imports(&read_source(&file)) {
                let start = file.ancestors().nth(import.level).unwrap_or(&file);
                let base = searched.iter().find(|base| start.starts_with(base));
                match (import.level, base) {
                    (0, _) => wanted.push(import),
                    (_, Some(base)) => self.add_module(start, base, &import.parts, names)?,
                    (_, None) => {}
                }
            }
        }
    }

    /// A package counts whole. A plain folder does not, or `import export` would reach a class's.
    fn add_module(
        &mut self,
        folder: &Path,
        base: &Path,
        parts: &[String],
        names: &mut HashSet<String>,
    ) -> io::Result<()> {
        let [name, inner_parts @ ..] = parts else {
            return Ok(());
        };
        let listing = self.listing(folder);
        let modules = listing.files.iter().filter(|file| {
            has_extension(file, &["py", "pyc", "pyd", "so"]) && first_name(file) == *name
        });
        for file in modules {
            if !self.is_rivals(file) {
                self.add(file, base);
                names.insert(name.clone());
            }
        }
        let inner = folder.join(name);
        if !listing.folders.contains(&inner) || is_generated(&inner) {
            return Ok(());
        }
        let mut marks = ["__init__.py", "__main__.py"].iter();
        let Some(mark) = marks.find(|mark| inner.join(mark).is_file()) else {
            return self.add_module(&inner, base, inner_parts, names);
        };
        if !self.found.contains_key(&inner.join(mark)) {
            self.add_folder(&inner, base, |_| true)?;
        }
        // Where `pip install --target` puts the libraries that a package links to.
        let libraries = folder.join(format!("{name}.libs"));
        if listing.folders.contains(&libraries) {
            self.add_folder(&libraries, base, |_| true)?;
        }
        Ok(())
    }

    /// Weights, and whatever shares the name of a main file. `names` has those of the modules too.
    fn add_neighbours(
        &mut self,
        home: &Path,
        main: &[PathBuf],
        names: &HashSet<String>,
    ) -> io::Result<()> {
        let listing = self.listing(home);
        let ends = main
            .iter()
            .cloned()
            .chain(main.iter().flat_map(|it| it.real_path()));
        let main_names: HashSet<String> = ends.map(|file| first_name(&file)).collect();
        let is_named_for_another_bot = |name: &str| {
            let script = home.join(format!("{name}.py"));
            !names.contains(name)
                && (home.join(format!("{name}.{LIBRARY}")).exists()
                    || PythonFile::read(&script).defines_bot)
        };
        for file in &listing.files {
            let name = first_name(file);
            let is_part = if main_names.contains(&name) {
                !is_python_file(file) && !is_library(file) && !is_output_or_job(file)
            } else {
                has_extension(file, WEIGHTS) && !is_named_for_another_bot(&name)
            };
            if is_part && !self.is_rivals(file) {
                self.add(file, home);
            }
        }
        for folder in &listing.folders {
            // Or a student's `export.py` would get the class's export.
            if !main_names.contains(&name_of(folder)) || is_generated(folder) || holds_bots(folder)
            {
                continue;
            }
            // A library already stands for the source that it was built from.
            let keep: fn(&Path) -> bool = match is_buildable(folder) {
                true => |file| !is_source_file(file) && !has_extension(file, &["lock", "md"]),
                false => |_| true,
            };
            self.add_folder(folder, home, keep)?;
        }
        Ok(())
    }

    /// What compiled code imports: the shared libraries beside it that it is linked to.
    fn add_linked_libraries(&mut self, main: &[PathBuf]) {
        let mut waiting: Vec<PathBuf> = main.iter().flat_map(|it| it.real_path()).collect();
        waiting.extend(self.found.keys().filter(|it| is_library(it)).cloned());
        while let Some(file) = waiting.pop() {
            let folder = file.parent().unwrap_or(&file);
            for name in arena_os::needed_libraries(&file) {
                // `libx.so.1` is usually a link to `libx.so.1.2`.
                let library = folder.join(name_of(name.as_ref()));
                let end = library.real_path().unwrap_or_default();
                if self.listing(folder).files.contains(&end)
                    && (is_library(&end) || name_of(&end).contains(".so"))
                    && !self.is_rivals(&end)
                    && !self.found.contains_key(&library)
                {
                    self.add(&library, folder);
                    waiting.push(library);
                }
            }
        }
    }

    fn read(mut self, main: Vec<PathBuf>, module_folders: Vec<PathBuf>) -> io::Result<FileSet> {
        self.found.retain(|path, _| !main.contains(path));
        if self.found.len() > MAX_FILES {
            return Err(too_many_files());
        }
        let member = |(path, name): (PathBuf, PathBuf)| {
            let content = Content::of(&path)?;
            Ok(Member {
                path,
                name,
                content,
            })
        };
        let main = main.into_iter().map(|path| (path, PathBuf::new()));
        let mut members: Vec<Member> = main.map(member).collect::<io::Result<_>>()?;
        // What the arena cannot read, the bot cannot either.
        let mut others: Vec<Member> = self.found.into_iter().flat_map(member).collect();
        others.sort_by(|one, other| one.name.cmp(&other.name));
        members.extend(others);
        self.folders.sort();
        self.folders.dedup();
        Ok(FileSet {
            members,
            folders: self.folders,
            module_folders,
            is_copy: false,
        })
    }
}
