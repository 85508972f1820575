//! Loads a game's library, asks it questions, and passes on its panics.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{fs, io, panic, ptr, slice};

use abi_stable::type_layout::TypeLayout;
use game_api::abi::{self, ENTRY_POINT, EntryPoint, Table};
use game_api::question::{About, Question};
use games::{GameInfo, OptionSpec};
use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::elf;
use crate::text::printable;

const MAX_NAME_BYTES: usize = 40;
const MAX_FILE_BYTES: u64 = 1 << 30;

static LOADED: OnceLock<Library> = OnceLock::new();
static FIRST_PANIC: OnceLock<String> = OnceLock::new();

thread_local! {
    /// The game's last panic on this thread.
    static PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// One build of a game. It is the same build wherever it is moved.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct GameFile {
    /// Absolute, and through no link.
    pub path: String,
    pub hash: String,
}

/// A library that cannot serve as a game.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the game {}: {}", printable(path), printable(cause))]
pub struct LoadError {
    path: String,
    /// The cause and the remedy.
    cause: String,
}

/// A game's library. It is never unloaded.
#[derive(Debug)]
pub struct Library {
    pub file: GameFile,
    pub info: GameInfo,
    /// The size of a move before it is padded, which is how a typed bot takes it.
    pub move_size: usize,
    pub(super) table: Table,
}

// SAFETY: a table points only at code, and at data that never changes and is never freed.
unsafe impl Send for Library {}
// SAFETY: as for `Send`.
unsafe impl Sync for Library {}

/// The library that this process has loaded, if any.
#[inline(always)]
pub fn loaded() -> Option<&'static Library> {
    LOADED.get()
}

/// Whether a file looks like a game's library and not a bot's. None of its code runs.
pub fn is_game_library(path: &Path) -> bool {
    read(path).is_ok_and(|(_, bytes)| {
        mentions(&bytes, ENTRY_POINT) && !mentions(&bytes, "arena_bot_table")
    })
}

fn mentions(library: &[u8], symbol: &str) -> bool {
    memchr::memmem::find(library, format!("{symbol}\0").as_bytes()).is_some()
}

fn read(path: &Path) -> Result<(GameFile, Vec<u8>), String> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => {
            "no such file; check the path, or make it with `arena build`".to_owned()
        }
        _ => format!("cannot read it: {error}"),
    };
    let path = path.canonicalize().map_err(unreadable)?;
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err("it is not a library; name the .so file that `arena build` makes".to_owned());
    }
    let bytes = fs::read(&path).map_err(unreadable)?;
    let file = GameFile {
        path: path
            .to_str()
            .ok_or("its path is not UTF-8; rename it")?
            .to_owned(),
        hash: format!("blake3:{}", blake3::hash(&bytes)),
    };
    Ok((file, bytes))
}

impl PartialEq for GameFile {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl GameFile {
    /// Fails if this build is no longer at its path. None of its code runs.
    pub fn verify(&self) -> Result<(), LoadError> {
        let found = read(Path::new(&self.path)).map(|(found, _)| found);
        let cause = match found {
            Ok(found) if found == *self && found.path == self.path => return Ok(()),
            Ok(_) => "it has been built again or replaced since the run began",
            Err(_) => "it is no longer there",
        };
        let cause = format!("{cause}; name the run's build with --game, or put it back");
        Err(LoadError {
            path: self.path.clone(),
            cause,
        })
    }

    /// Loads this very build, and gives the text that then names it to `for_game!`.
    pub fn load(&self) -> Result<&'static str, LoadError> {
        if let Some(library) = loaded() {
            if library.file == *self {
                return Ok(&library.file.path);
            }
            let (path, cause) = (self.path.clone(), library.excludes_others());
            return Err(LoadError { path, cause });
        }
        self.verify()?;
        Ok(&load(&self.path)?.file.path)
    }
}

/// Loads a game into this process, and runs its code. Loading the same build again does nothing.
pub fn load(path: &str) -> Result<&'static Library, LoadError> {
    static LOADING: Mutex<()> = Mutex::new(());
    let _alone = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
    // The file may have been built again since, and what is under way must not notice.
    if let Some(library) = loaded().filter(|library| library.file.path == path) {
        return Ok(library);
    }
    let library = read(Path::new(path)).and_then(|(file, bytes)| match loaded() {
        Some(library) if library.file == file => Ok(library),
        Some(library) => Err(library.excludes_others()),
        None => open(file, &bytes).map(|library| LOADED.get_or_init(|| library)),
    });
    let path = path.to_owned();
    library.map_err(|cause| LoadError { path, cause })
}

fn open(file: GameFile, bytes: &[u8]) -> Result<Library, String> {
    const NO_GAME: &str = "it is not a game's library; `arena new-game` shows how to make one";
    if let Some(defect) = elf::defect(Path::new(&file.path)).map_err(|error| error.to_string())? {
        return Err(defect.to_string());
    }
    // A bot that is named as the game by mistake must not get to run here, outside its sandbox.
    if !mentions(bytes, ENTRY_POINT) {
        return Err(NO_GAME.to_owned());
    }
    // SAFETY: this runs the game's code, which the user has chosen to trust.
    let library = unsafe { unix::Library::open(Some(&file.path), RTLD_NOW | RTLD_LOCAL) };
    let library = library.map_err(|error| format!("{error}; build it on this machine"))?;
    // SAFETY: the ABI gives this symbol this type, and the library is never unloaded.
    let entry = unsafe { library.get::<EntryPoint>(ENTRY_POINT.as_bytes()) }.map(|entry| *entry);
    std::mem::forget(library);
    // SAFETY: the entry point takes nothing, and a table of any version begins with these two.
    let (table, header) = unsafe {
        let table = entry.map_err(|_| NO_GAME)?();
        (table, table.cast::<[u32; 2]>().as_ref())
    };
    let &[size, version] = header.ok_or(NO_GAME)?;
    if version != abi::VERSION || (size as usize) < size_of::<Table>() {
        return Err(format!(
            "its table is of version {version} and has {size} bytes, and this arena needs version {} \
             with {}; build it again with this arena",
            abi::VERSION,
            size_of::<Table>()
        ));
    }
    // SAFETY: the table has at least our fields. Those of a newer one are left out.
    let table = unsafe { table.read() };
    // SAFETY: this question needs no game.
    let (about, _) = unsafe { exchange::<About>(&table, ptr::null(), &Question::About) };
    let about = about.ok_or("it does not say what game it is; build it again with this arena")?;
    let move_size = about.move_size;
    Ok(Library {
        file,
        info: checked(about)?,
        move_size,
        table,
    })
}

fn checked(about: About) -> Result<GameInfo, String> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if !(1..=MAX_NAME_BYTES).contains(&about.name.len()) || !about.name.chars().all(is_plain) {
        return Err(format!(
            "its NAME is {:?}; give it 1 to {MAX_NAME_BYTES} small letters, digits or hyphens",
            about.name
        ));
    }
    let fits = about.view_size <= abi::MAX_VIEW_SIZE
        && (1..=abi::MAX_MOVE_SIZE).contains(&about.move_size)
        && (1..=abi::MAX_MOVES).contains(&about.max_moves)
        && (1..=32).contains(&about.code_bits);
    if !fits {
        return Err(
            "its view or its moves are too large; build it again with this arena".to_owned(),
        );
    }
    let spec = |[key, default, help]: [String; 3]| {
        OptionSpec::new(key.leak(), default.leak(), help.leak())
    };
    let mut info = GameInfo::default();
    (info.name, info.version, info.summary) =
        (about.name.leak(), about.version, about.summary.leak());
    info.options = Vec::from_iter(about.options.into_iter().map(spec)).leak();
    (info.has_chance, info.shares_history) = (about.has_chance, about.shares_history);
    (info.max_moves, info.code_bits, info.view_size) =
        (about.max_moves, about.code_bits, about.view_size);
    Ok(info)
}

/// The answer, unless the game panicked, and the game that the question made or else null.
///
/// # Safety
///
/// `game` is null, or a live game of this table.
unsafe fn exchange<T: DeserializeOwned>(
    table: &Table,
    game: *const c_void,
    question: &Question,
) -> (Option<T>, *mut c_void) {
    unsafe extern "C" fn keep(answer: *mut c_void, json: *const u8, length: usize) {
        // SAFETY: the context is the vector below, and the game passes `length` bytes.
        unsafe { *answer.cast::<Vec<u8>>() = slice::from_raw_parts(json, length).to_vec() };
    }
    let question = serde_json::to_vec(question).expect("a question is plain data");
    let mut answer = Vec::<u8>::new();
    let exchange = abi::Exchange {
        question: question.as_ptr(),
        length: question.len(),
        context: (&raw mut answer).cast(),
        answer: keep,
    };
    // SAFETY: the caller's promise, and the exchange outlives the call.
    let made = unsafe { (table.ask)(game, &exchange) };
    (serde_json::from_slice(&answer).ok(), made)
}

impl Library {
    fn excludes_others(&self) -> String {
        let path = &self.file.path;
        format!(
            "a process can load one game, and this one has a build of {path}; start a new process"
        )
    }

    /// The layouts of the view and of the move, if they are of a kind that this arena knows.
    pub fn layouts(&self) -> [Option<&'static TypeLayout>; 2] {
        // SAFETY: the tag is a C string, and under this one a layout is a static `TypeLayout`.
        [self.table.view_layout, self.table.move_layout].map(|layout| unsafe {
            let is_known = CStr::from_ptr(self.table.layout_tag) == abi::LAYOUT_TAG;
            is_known.then(|| &*layout.cast())
        })
    }

    /// The answer to a question, and the game that it made or else null.
    ///
    /// # Safety
    ///
    /// `game` is null, or a live game of this library.
    pub(super) unsafe fn ask_about<T: DeserializeOwned>(
        &self,
        game: *const c_void,
        question: &Question,
    ) -> (T, *mut c_void) {
        // SAFETY: the caller's promise.
        let (answer, made) = unsafe { exchange(&self.table, game, question) };
        (answer.unwrap_or_else(|| self.pass_on_panic()), made)
    }

    /// The answer to a question that needs no game, and makes none.
    pub(super) fn ask<T: DeserializeOwned>(&self, question: &Question) -> T {
        // SAFETY: the game is null.
        unsafe { self.ask_about(ptr::null(), question) }.0
    }

    /// Goes on with the panic that the game has just reported on this thread.
    #[cold]
    pub(super) fn pass_on_panic(&self) -> ! {
        // SAFETY: this question needs no game.
        let (message, _) =
            unsafe { exchange::<String>(&self.table, ptr::null(), &Question::LastPanic) };
        let message = message.filter(|message| !message.is_empty());
        self.fail(
            message
                .as_deref()
                .unwrap_or("gave an answer that cannot be read"),
        )
    }

    /// Panics in the game's name, without the standard report, which would point at the arena.
    #[cold]
    pub(super) fn fail(&self, deed: &str) -> ! {
        let message = format!("the game `{}` {}", self.info.name, printable(deed));
        FIRST_PANIC.get_or_init(|| message.clone());
        PANIC.set(Some(message.clone()));
        panic::resume_unwind(Box::new(message))
    }
}

/// The game's first panic in this process. Whoever catches a panic can thus tell whose it was,
/// even if it has crossed threads.
pub fn first_panic() -> Option<&'static str> {
    FIRST_PANIC.get().map(String::as_str)
}

/// Goes on with a panic of the game that something on this thread has caught, if there is one.
pub fn resume_panic() {
    if let Some(message) = PANIC.take() {
        panic::resume_unwind(Box::new(message));
    }
}

/// The library of [`PluginGame`](super::PluginGame).
#[inline(always)]
pub(super) fn library() -> &'static Library {
    loaded().expect("`for_game!` loads the library before it names `PluginGame`")
}
