//! A game of any kind, before its options are chosen.

use std::path::Path;

use abi_stable::StableAbi;
use arena_core::end::{Fault, FaultKind};
use arena_core::text::printable;
use arena_os::LIBRARY;
use game_api::position::{Position, State};
use games::{Game, GameInfo, OptionError, Options};

use crate::file::{GameFile, LoadError, is_python};
use crate::plugin::{Library, PluginGame};
use crate::python::{PythonGame, Script};
use crate::types::Types;

/// A text that names no game that can be played.
#[derive(Debug, thiserror::Error)]
pub enum UnknownGame {
    /// It is no path, and no built-in game's name.
    #[error("unknown game `{}`; {}", printable(.0), advice(.0))]
    Name(String),
    /// It is the path of a file that cannot serve.
    #[error(transparent)]
    File(#[from] LoadError),
}

/// In a seat, a game that does not load keeps the bot from loading.
impl From<UnknownGame> for Fault {
    fn from(error: UnknownGame) -> Self {
        Self::new(FaultKind::Crash, error.to_string())
    }
}

fn advice(name: &str) -> String {
    let is_there = |extension: &&str| Path::new(name).with_extension(extension).is_file();
    if let Some(extension) = ["py", LIBRARY].into_iter().find(is_there) {
        return format!("did you mean {}.{extension}?", printable(name));
    }
    let names = games::names().join(", ");
    format!("this arena plays {names}, or a game of your own by its .py or .{LIBRARY} file")
}

/// Whether the text that names a game is the path of a file, and not a built-in game's name.
pub fn is_path(game: &str) -> bool {
    game.contains(std::path::is_separator) || Path::new(game).extension().is_some()
}

/// A game's rules. A process may hold any number of them.
#[derive(Clone, Debug)]
pub struct AnyGame(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Builtin {
        info: GameInfo,
        types: Types,
        type_name: &'static str,
        start: fn(&Options) -> Result<Position, OptionError>,
    },
    Library(&'static Library),
    Python(&'static Script),
}

impl AnyGame {
    /// Every built-in game.
    pub fn builtins() -> Vec<Self> {
        games::each_game!(G => Self::typed::<G>())
    }

    fn typed<G: Game>() -> Self {
        Self(Kind::Builtin {
            info: G::info(),
            types: Types {
                sizes: [size_of::<G::View>(), size_of::<G::Move>()],
                layouts: [Some(G::View::LAYOUT), Some(G::Move::LAYOUT)],
            },
            type_name: std::any::type_name::<G>(),
            start: |options| G::new(options).map(Position::of),
        })
    }

    /// The built-in game of this name. A path is no such name, so no code is run.
    pub fn builtin(name: &str) -> Result<Self, UnknownGame> {
        let found = Self::builtins().into_iter().find(|it| it.name() == name);
        found.ok_or_else(|| UnknownGame::Name(name.to_owned()))
    }

    /// The game that the user named. A file's code runs, with the arena's own rights.
    pub fn load(game: &str) -> Result<Self, UnknownGame> {
        if !is_path(game) {
            return Self::builtin(game);
        }
        let loaded = if is_python(game) {
            let (file, _) = GameFile::read(game.as_ref()).map_err(|cause| LoadError {
                path: game.to_owned(),
                cause,
            })?;
            Self(Kind::Python(Script::load(&file)?))
        } else {
            Self(Kind::Library(Library::load(game)?))
        };
        loaded.file().into_iter().for_each(GameFile::trust);
        Ok(loaded)
    }

    /// The game that was stored as a name and, unless it is built in, as this very build of a file.
    pub fn stored(name: &str, file: Option<&GameFile>) -> Result<Self, UnknownGame> {
        match file {
            Some(file) if file.source.is_some() => Ok(Self(Kind::Python(Script::load(file)?))),
            Some(file) => Ok(Self(Kind::Library(Library::load_build(file)?))),
            None => Self::builtin(name),
        }
    }

    /// The game that a position is of.
    pub fn of(position: &dyn State) -> Self {
        if let Some(game) = position.downcast::<PythonGame>() {
            return Self(Kind::Python(game.script()));
        }
        match position.downcast::<PluginGame>() {
            Some(game) => Self(Kind::Library(game.library)),
            None => Self::builtin(position.info().name).expect("any other game is built in"),
        }
    }

    /// The game at its start, before any roll or draw.
    pub fn start(&self, options: &Options) -> Result<Position, OptionError> {
        match self.0 {
            Kind::Builtin { start, .. } => start(options),
            Kind::Library(library) => PluginGame::start(library, options),
            Kind::Python(script) => PythonGame::start(script, options),
        }
    }

    /// What is fixed about it. Whether it has chance may depend on its options, so ask a position.
    pub fn info(&self) -> GameInfo {
        match self.0 {
            Kind::Builtin { info, .. } => info,
            Kind::Library(library) => library.info,
            Kind::Python(script) => script.info,
        }
    }

    /// The name that it gives itself.
    pub fn name(&self) -> &'static str {
        self.info().name
    }

    /// The build that it was loaded from, unless it is built in.
    pub fn file(&self) -> Option<&GameFile> {
        match self.0 {
            Kind::Builtin { .. } => None,
            Kind::Library(library) => Some(&library.file),
            Kind::Python(script) => Some(&script.file),
        }
    }

    /// What names it to `--game` and to [`load`](Self::load).
    pub fn argument(&self) -> &str {
        self.file().map_or(self.name(), |file| &file.path)
    }

    /// The types of its view and its move. A game in Python has none.
    pub fn types(&self) -> Option<Types> {
        match self.0 {
            Kind::Builtin { types, .. } => Some(types),
            Kind::Library(library) => Some(library.types()),
            Kind::Python(_) => None,
        }
    }

    /// The name of a built-in game's type, without its module.
    pub fn type_name(&self) -> Option<&'static str> {
        match self.0 {
            Kind::Builtin { type_name, .. } => type_name.rsplit(':').next(),
            Kind::Library(_) | Kind::Python(_) => None,
        }
    }
}
