//! Opens a library, and finds and checks its table for a game.

use std::ffi::{CStr, c_char, c_void};

use std::mem::offset_of;
use std::path::Path;
use std::ptr;

use abi_stable::abi_stability::abi_checking::check_layout_compatibility;
use abi_stable::type_layout::TypeLayout;
use arena_core::end::Cause;
use arena_game_loader::AnyGame;
use bot_api::abi::{ENTRY_POINT, EntryPoint, LAYOUT_TAG, Table};

use super::{Fault, SeatConfig, unfit};

/// The most tables that a library may list.
const MAX_TABLES: u32 = 1000;
const REBUILD: &str = "rebuild it against this arena's bot-api, unedited";

fn entry_point(path: &Path) -> Result<EntryPoint, Fault> {
    match arena_os::library_defect(path) {
        Ok(None) => {}
        Ok(Some(defect)) => return Err(unfit(defect)),
        Err(error) => {
            return Err(
                unfit(format!("cannot read it: {error}; check its permissions"))
                    .because(Cause::Unreadable),
            );
        }
    }
    // SAFETY: this runs the bot's code, which is what was asked for. The ABI gives the symbol's type.
    let entry = unsafe { arena_os::load_symbol::<EntryPoint>(path, ENTRY_POINT) }
        .map_err(|error| unfit(format!("cannot load it: {error}; build it on this machine")))?;
    entry.ok_or_else(|| {
        unfit(format!(
            "the library is no bot, as it exports no `{ENTRY_POINT}`; add `bot_api::export!` and rebuild"
        ))
    })
}

/// Copies as much of a table as both sides know. The rest stays null.
///
/// # Safety
///
/// `theirs` points at a table that is as long as its first field says.
unsafe fn adopt(theirs: *const Table) -> Result<Table, Fault> {
    // SAFETY: the caller's promise.
    let size = unsafe { theirs.cast::<u32>().read_unaligned() } as usize;
    if size < offset_of!(Table, create) {
        return Err(unfit(format!("its table has only {size} bytes; {REBUILD}")));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { Table::read(theirs) })
}

/// # Safety
///
/// `text` is null, or a C string that is never freed.
unsafe fn string(text: *const c_char) -> &'static CStr {
    if text.is_null() {
        c""
    } else {
        // SAFETY: the caller's promise.
        unsafe { CStr::from_ptr(text) }
    }
}

pub fn find(path: &Path, config: &SeatConfig) -> Result<Table, Fault> {
    if config.shape.has_long_views {
        return Err(unfit("a library cannot play a game that is written in Python; enter a Python bot, or any program by `exec:`").because(Cause::OtherGame));
    }
    let ours = AnyGame::stored(&config.game, config.game_file.as_ref())?;
    let entry = entry_point(path)?;
    let (mut others, mut refusal) = (Vec::new(), None);
    // SAFETY: the entry point takes any index.
    let tables = (0..MAX_TABLES).map(|index| unsafe { entry(index) });
    for theirs in tables.take_while(|table| !table.is_null()) {
        // SAFETY: the ABI's promises about a table.
        let (table, game) = unsafe { adopt(theirs).map(|table| (table, string(table.game)))? };
        if game.to_bytes() != config.game.as_bytes() {
            others.push(game.to_string_lossy());
            continue;
        }
        // SAFETY: the ABI's promises about a table.
        match unsafe { check_types(&table, &ours) } {
            None => return Ok(table),
            defect => refusal = defect,
        }
    }
    let is_other_game = refusal.is_none() && !others.is_empty();
    let fault = unfit(refusal.unwrap_or_else(|| match &others[..] {
        [] => format!("it plays no game; {REBUILD}"),
        _ => format!(
            "it does not play {}, only {}; choose another --game or leave it out",
            config.game,
            others.join(", ")
        ),
    }));
    Err(if is_other_game {
        fault.because(Cause::OtherGame)
    } else {
        fault
    })
}

/// How the table's types differ from the game's, if they do.
///
/// # Safety
///
/// The table's tag and layouts are as the ABI describes them.
unsafe fn check_types(table: &Table, game: &AnyGame) -> Option<String> {
    let (types, name, version) = (game.types()?, game.name(), game.info().version);
    let rebuild = game
        .file()
        .map_or(REBUILD, |_| "rebuild it against this game's source");
    if table.game_version != version {
        let theirs = table.game_version;
        return Some(format!(
            "it plays version {theirs} of {name}, and this arena version {version}; {rebuild}"
        ));
    }
    // SAFETY: the ABI's promise about the tag.
    let tagged = unsafe { string(table.layout_tag) } == LAYOUT_TAG;
    let known = |layout| if tagged { layout } else { ptr::null() };
    // SAFETY: under a known tag, a layout is null or a static `TypeLayout`.
    let layout = |layout: *const c_void| unsafe { known(layout).cast::<TypeLayout>().as_ref() };
    let edited = if table.view_size as usize != types.sizes[0]
        || differ(layout(table.view_layout), types.layouts[0])
    {
        "view"
    } else if table.move_size as usize != types.sizes[1]
        || differ(layout(table.move_layout), types.layouts[1])
    {
        "move"
    } else {
        return None;
    };
    Some(format!(
        "it was built against edited types: the layout of {name}'s {edited} differs; {rebuild}"
    ))
}

fn differ(theirs: Option<&'static TypeLayout>, ours: Option<&'static TypeLayout>) -> bool {
    // The check wants the older version first, and either side may be the older.
    theirs.zip(ours).is_some_and(|(theirs, ours)| {
        check_layout_compatibility(theirs, ours).is_err()
            && check_layout_compatibility(ours, theirs).is_err()
    })
}
