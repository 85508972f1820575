//! Loads a game's library, asks it questions, and passes on its panics.

use std::ffi::{CStr, c_void};
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{ptr, slice};

use arena_os::RealPath;
use game_api::abi::{self, ENTRY_POINT, EntryPoint, Table};
use game_api::question::{About, Question};
use games::{GameInfo, OptionSpec};
use serde::de::DeserializeOwned;

use crate::failure::fail;
use crate::file::{GameFile, LoadError};
use crate::types::Types;

const MAX_NAME_BYTES: usize = 40;

/// A library cannot be unloaded, so each build is opened once and remembered.
static OPENED: Mutex<Vec<(Stamp, &Library)>> = Mutex::new(Vec::new());

/// A file's size and time, by which it is known to be unchanged without being read.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// A game's library. It is never unloaded.
#[derive(Debug)]
pub struct Library {
    pub file: GameFile,
    pub info: GameInfo,
    /// The size of a move before it is padded, which is how a typed bot takes it.
    move_size: usize,
    pub(super) is_simultaneous: bool,
    pub(super) table: Table,
}

// SAFETY: a table points only at code, and at data that never changes and is never freed.
unsafe impl Send for Library {}
// SAFETY: as for `Send`.
unsafe impl Sync for Library {}

/// Whether a file looks like a game's library and not a bot's. None of its code runs.
pub fn is_game_library(path: &Path) -> bool {
    GameFile::read(path).is_ok_and(|(_, bytes)| {
        mentions(&bytes, ENTRY_POINT) && !mentions(&bytes, "arena_bot_table")
    })
}

fn mentions(library: &[u8], symbol: &str) -> bool {
    memchr::memmem::find(library, format!("{symbol}\0").as_bytes()).is_some()
}

impl Library {
    /// Loads the build that is at a path now, and runs its code.
    pub fn load(path: &str) -> Result<&'static Self, LoadError> {
        let canonical = Path::new(path).real_path().unwrap_or(path.into());
        let now = stamp(&canonical);
        let is_known = |known: Stamp, file: &GameFile| {
            now.is_some() && known == now && Path::new(&file.path) == canonical
        };
        let library = Self::find_or_open(is_known, || GameFile::read(&canonical));
        let path = path.to_owned();
        library.map_err(|cause| LoadError { path, cause })
    }

    /// Loads this very build. Once it is loaded, the file may change, and what is under way does
    /// not notice.
    pub fn load_build(file: &GameFile) -> Result<&'static Self, LoadError> {
        let is_known = |_, known: &GameFile| known == file && known.path == file.path;
        let read = || Ok((file.clone(), file.verify().map_err(|error| error.cause)?));
        let path = file.path.clone();
        // The file may have moved, as with its league, and have been loaded from its new place.
        let moved = |cause| Self::find_or_open(|_, known| known == file, || Err(cause));
        (Self::find_or_open(is_known, read).or_else(moved))
            .map_err(|cause| LoadError { path, cause })
    }

    fn find_or_open(
        is_known: impl Fn(Stamp, &GameFile) -> bool,
        read: impl FnOnce() -> Result<(GameFile, Vec<u8>), String>,
    ) -> Result<&'static Self, String> {
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, known)) = opened.iter().find(|(at, it)| is_known(*at, &it.file)) {
            return Ok(known);
        }
        let (file, bytes) = read()?;
        // The system's loader answers a path that it has seen with the build that it saw.
        let mut copy = None;
        if opened.iter().any(|(_, known)| known.file.path == file.path) {
            let written = tempfile::NamedTempFile::new()
                .and_then(|mut copy| copy.write_all(&bytes).map(|()| copy.into_temp_path()));
            copy = Some(written.map_err(|error| format!("cannot copy it: {error}"))?);
        }
        let path = copy.as_deref().unwrap_or(file.path.as_ref());
        let library = Box::leak(Box::new(open(file.clone(), path, &bytes)?));
        opened.push((stamp(file.path.as_ref()), library));
        Ok(library)
    }
}

fn open(file: GameFile, path: &Path, bytes: &[u8]) -> Result<Library, String> {
    const NO_GAME: &str = "it is not a game's library; `arena new-game` shows how to make one";
    if let Some(defect) = arena_os::library_defect(path).map_err(|error| error.to_string())? {
        return Err(defect.to_string());
    }
    // A bot that is named as the game by mistake must not get to run here, outside its sandbox.
    if !mentions(bytes, ENTRY_POINT) {
        return Err(NO_GAME.to_owned());
    }
    // SAFETY: the user has chosen to trust the game's code. The ABI gives the symbol's type.
    let entry = unsafe { arena_os::load_symbol::<EntryPoint>(path, ENTRY_POINT) }
        .map_err(|error| format!("{error}; build it on this machine"))?;
    // SAFETY: the entry point takes nothing, and a table of any version begins with these two.
    let (table, header) = unsafe {
        let table = entry.ok_or(NO_GAME)?();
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
    let (move_size, is_simultaneous) = (about.move_size, about.is_simultaneous);
    Ok(Library {
        file,
        info: checked(about)?,
        move_size,
        is_simultaneous,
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
    if about.is_simultaneous && about.shares_history {
        return Err(
            "it sets both SIMULTANEOUS and SHARES_HISTORY, which would show a secret move"
                .to_owned(),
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
    pub fn types(&self) -> Types {
        // SAFETY: the tag is a C string, and under this one a layout is a static `TypeLayout`.
        let layouts = [self.table.view_layout, self.table.move_layout].map(|layout| unsafe {
            let is_known = CStr::from_ptr(self.table.layout_tag) == abi::LAYOUT_TAG;
            is_known.then(|| &*layout.cast())
        });
        let sizes = [self.info.view_size, self.move_size];
        Types { sizes, layouts }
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

    #[cold]
    pub(super) fn fail(&self, deed: &str) -> ! {
        fail(self.info.name, deed)
    }
}
