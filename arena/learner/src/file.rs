//! The one file that holds a learned bot and the history of its training.
//!
//! It is a line with the format's version, a line of JSON, the weights as little-endian `f32`, and
//! the CRC-32 of all that.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use game_api::position::Position;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::features::{Features, Traits};
use crate::model::Model;
use crate::sight::Observer;

/// What the file is called in the folder that it was trained in.
pub const FILE_NAME: &str = "bot.learned";

/// Begins the file, and is followed by the version.
const MARK: &str = "arena learned ";
/// It changes with the inputs or the shape of the network, too.
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;
/// Training gives no weight near this, and below it no sum overflows.
const MAX_WEIGHT: f32 = 1e4;

/// The game that a network is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LearnedGame {
    /// Its name.
    pub name: String,
    /// The version of its rules.
    pub version: u32,
    /// Every option, with the defaults.
    pub options: BTreeMap<String, String>,
}

impl LearnedGame {
    pub(crate) fn of(start: &Position) -> Self {
        let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        Self {
            name: start.info().name.to_owned(),
            version: start.info().version,
            options: start.options().iter().map(owned).collect(),
        }
    }
}

impl fmt::Display for LearnedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name.escape_debug())?;
        if self.version != 1 {
            write!(f, " version {}", self.version)?;
        }
        let mut options = self.options.iter();
        options.try_for_each(|(key, value)| {
            write!(f, " {}={}", key.escape_debug(), value.escape_debug())
        })
    }
}

/// How much training there has been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Of CPU time, over all threads.
    pub seconds: f64,
    /// The games that it has played against itself.
    pub games: u64,
    /// The decisions in those games that it has learned from.
    pub positions: u64,
}

/// How the learner did against one opponent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Its mean share of the win.
    pub score: f64,
    /// The games that this rests on.
    pub games: u64,
}

/// The learner's strength at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The training until then.
    #[serde(flatten)]
    pub progress: Progress,
    /// By the names in [`OPPONENTS`](crate::OPPONENTS). One is missing if there was no time for a game.
    pub against: BTreeMap<String, Score>,
}

/// What a bot has learned, and how that went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The game.
    pub game: LearnedGame,
    /// All its training.
    #[serde(flatten)]
    pub progress: Progress,
    /// From the first.
    pub checkpoints: Vec<Checkpoint>,
}

impl History {
    /// The history in a learned bot's file. It needs no game.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(read(path)?.0.history)
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    history: History,
    /// The version of the game's encoding.
    encoding: u32,
    traits: Traits,
}

fn read(path: &Path) -> Result<(Header, Vec<f32>), Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    read.map_err(Error::at(path))?;

    let (content, checksum) = bytes.split_last_chunk().ok_or(Error::Damaged)?;
    let mut parts = content.splitn(3, |&byte| byte == b'\n');
    let mut next = || parts.next().ok_or(Error::Damaged);
    let version = str::from_utf8(next()?)
        .ok()
        .and_then(|line| line.strip_prefix(MARK));
    match version.and_then(|version| version.parse().ok()) {
        Some(VERSION) if crc32fast::hash(content) == u32::from_le_bytes(*checksum) => {}
        Some(version) if version > VERSION => return Err(Error::Newer(version)),
        _ => return Err(Error::Damaged),
    }
    let header = serde_json::from_slice(next()?).map_err(|_| Error::Damaged)?;
    let weights = next()?.as_chunks().0.iter();
    let weights: Vec<f32> = weights.map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let is_sound = weights.iter().all(|weight| weight.abs() < MAX_WEIGHT);
    is_sound.then_some((header, weights)).ok_or(Error::Damaged)
}

/// The network in a file, if it is for the game that has this start.
pub fn load(path: &Path, start: &Position) -> Result<(Model, History), Error> {
    let (header, weights) = read(path)?;
    let (learned, wanted) = (&header.history.game, LearnedGame::of(start));
    let other = |learned| Error::OtherGame {
        learned,
        wanted: wanted.to_string(),
    };
    if *learned != wanted {
        return Err(other(learned.to_string()));
    }
    let features = Features::new(Observer::new(&**start)?, start.seats(), header.traits);
    let features =
        features.filter(|features| features.observer.encoder.version() == header.encoding);
    match features.and_then(|features| Model::with_weights(features, &weights)) {
        Some(model) => Ok((model, header.history)),
        None => Err(other(
            "a game of the same name with another board or other moves".into(),
        )),
    }
}

/// Replaces the file in one step, so that a kill leaves the old one or the new.
pub fn save(path: &Path, model: &Model, history: &History) -> Result<(), Error> {
    let header = Header {
        history: history.clone(),
        encoding: model.features.observer.encoder.version(),
        traits: model.features.traits.clone(),
    };
    let header = serde_json::to_string(&header).expect("it is plain data");
    let mut bytes = format!("{MARK}{VERSION}\n{header}\n").into_bytes();
    bytes.extend(
        model
            .stored_weights()
            .iter()
            .flat_map(|weight| weight.to_le_bytes()),
    );
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());

    let draft = path.with_file_name(".draft");
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(&bytes)?;
        file.sync_all()
    });
    written
        .and_then(|()| arena_os::rename_over(&draft, path))
        .map_err(Error::at(path))
}
