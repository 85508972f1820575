//! A Python game's source, and each choice of its options. Neither is ever freed.

pub mod node;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock};

use games::{GameInfo, OptionError, OptionSpec, Options};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::host::{Host, lock};
use crate::failure::fail;
use crate::file::{GameFile, LoadError};
use node::Node;

/// A move's code is its place among the legal moves.
const CODE_BITS: u32 = 13;
const MAX_NAME_CHARS: usize = 40;

static LOADED: Mutex<Vec<&Script>> = Mutex::new(Vec::new());

/// One version of a game's file.
#[derive(Debug)]
pub struct Script {
    pub file: GameFile,
    /// Only a [`Variant`] knows whether it has chance.
    pub info: GameInfo,
    variants: Mutex<Vec<&'static Variant>>,
}

/// What a game is with one choice of options.
#[derive(Deserialize)]
pub struct Traits {
    pub options: Vec<(String, String)>,
    pub seats: usize,
    pub has_chance: bool,
    pub has_secrets: bool,
    /// Whether it can be made again from a view.
    pub can_guess: bool,
}

pub struct Variant {
    pub script: &'static Script,
    /// The options as JSON, by which the process knows them.
    pub key: String,
    pub traits: Traits,
    pub info: GameInfo,
    pub start: OnceLock<Arc<Node>>,
    /// How many early positions are remembered for all games.
    pub remembered: AtomicUsize,
    pub array_sizes: OnceLock<Option<[usize; 2]>>,
}

impl std::fmt::Debug for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.info.name, self.key)
    }
}

/// The file's name, in the letters that a game's name may have.
fn name_of(path: &str) -> String {
    let stem = Path::new(path).file_stem().unwrap_or_default();
    let stem = stem.to_string_lossy().to_lowercase();
    let plain = |c: char| {
        if c.is_alphanumeric() || c == '_' {
            c
        } else {
            '-'
        }
    };
    stem.chars().map(plain).take(MAX_NAME_CHARS).collect()
}

fn specs<'a>(options: impl Iterator<Item = [&'a String; 2]>) -> &'static [OptionSpec] {
    let spec = |[key, default]: [&String; 2]| {
        OptionSpec::new(key.clone().leak(), default.clone().leak(), "")
    };
    Vec::from_iter(options.map(spec)).leak()
}

impl Script {
    /// Runs the source that `file` holds.
    pub fn load(file: &GameFile) -> Result<&'static Self, LoadError> {
        let mut loaded = lock(&LOADED);
        let is_same = |known: &&&Self| known.file == *file && known.file.path == file.path;
        if let Some(known) = loaded.iter().find(is_same) {
            return Ok(known);
        }
        file.verify()?;
        let (host, about) = Host::start(file, 0).map_err(|deed| LoadError {
            path: file.path.clone(),
            cause: format!("it {deed}"),
        })?;
        host.keep();
        let mut info = GameInfo::default();
        (info.name, info.summary) = (name_of(&file.path).leak(), about.summary.leak());
        info.options = specs(about.options.iter().map(<[_; 2]>::each_ref));
        // A page holds the place of a view, which has no fixed size.
        (info.version, info.view_size) = (1, size_of::<u64>());
        (info.code_bits, info.max_moves) = (CODE_BITS, 1 << CODE_BITS);
        let script = Box::leak(Box::new(Self {
            file: file.clone(),
            info,
            variants: Mutex::default(),
        }));
        loaded.push(script);
        Ok(script)
    }

    pub(super) fn variant(
        &'static self,
        options: &Options,
    ) -> Result<&'static Variant, OptionError> {
        let respell =
            |all: Options, (key, value): (&str, &str)| all.with(&key.replace('-', "_"), value);
        let options = options.iter().fold(Options::default(), respell);
        options.allow_specs(self.info.options)?;
        let key = serde_json::to_string(&BTreeMap::from_iter(options.iter())).expect("it is text");
        let mut variants = lock(&self.variants);
        if let Some(known) = variants.iter().find(|known| known.key == key) {
            return Ok(known);
        }
        let traits: Result<Traits, String> = self.ask("variant", [&key]);
        let traits = traits.map_err(|rule| {
            // The game does not say which of the options it refuses.
            let all = options.to_string();
            let (keys, last_value) = all.rsplit_once('=').unwrap_or_default();
            OptionError::invalid(keys, last_value, rule)
        })?;
        let mut info = self.info;
        info.has_chance = traits.has_chance;
        info.options = specs(traits.options.iter().map(|(key, value)| [key, value]));
        let variant = Box::leak(Box::new(Variant {
            script: self,
            key,
            traits,
            info,
            start: OnceLock::new(),
            remembered: AtomicUsize::new(0),
            array_sizes: OnceLock::new(),
        }));
        variants.push(variant);
        Ok(variant)
    }

    pub(super) fn host(&self) -> Arc<Host> {
        Host::of_this_thread(&self.file).unwrap_or_else(|deed| self.fail(&deed))
    }

    /// Asks a question that is about no game in progress.
    pub(super) fn ask<T: DeserializeOwned>(&self, question: &str, arguments: impl Serialize) -> T {
        (self.host().ask(question, arguments)).unwrap_or_else(|deed| self.fail(&deed))
    }

    pub(super) fn fail(&self, deed: &str) -> ! {
        fail(self.info.name, deed)
    }
}
