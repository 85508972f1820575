//! Keeps a game that a person played as a run of one game, which every command can then read.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use arena_core::end::{End, Fault};
use arena_core::limits::Limits;
use arena_core::plan::{Block, ScheduledGame};
use arena_core::record::GameRecord;
use arena_core::rules::Rules;
use arena_entrants::Bot;
use arena_run::{Entrant, FaultRow, Folder, Manifest, Recovery, Run, Settings, Writer};

/// The name of the person's seat.
pub const PERSON: &str = "human";

/// Stands for the person among a run's bots.
pub fn person() -> Bot {
    Bot::builtin(PERSON)
}

/// Whether a person played in this run.
pub fn has_person(manifest: &Manifest) -> bool {
    let source = person().source;
    manifest
        .bots
        .iter()
        .any(|entrant| entrant.bot.source == source)
}

/// All that decided a game, apart from its moves.
pub struct SavedGame<'a> {
    pub seed: &'a str,
    pub rules: &'a Rules,
    pub deal: u64,
    /// The text of `rules.start`, unless that is the usual start.
    pub position: Option<String>,
    pub limits: Limits,
    /// By seat, each with a name of its own.
    pub bots: Vec<(String, Bot)>,
}

/// Refuses a folder that already holds a run.
pub fn ensure_free(folder: &Path) -> Result<()> {
    ensure!(
        Folder::stored_manifest(folder)?.is_none(),
        "{} already holds a run; choose another --out",
        folder.display()
    );
    Ok(())
}

impl SavedGame<'_> {
    /// Writes the game, with the id 0, into `out` or a new folder in `results/`, and gives the folder.
    /// `message` is that of its fault.
    pub fn save(
        self,
        out: Option<&Path>,
        record: &GameRecord,
        message: Option<&str>,
    ) -> Result<PathBuf> {
        let folder = Folder::lock(
            &out.map_or_else(|| new_folder(self.rules.start.info().name), Path::to_owned),
        )?;
        ensure_free(folder.path())?;
        let manifest = self.manifest();
        folder.save_manifest(&manifest)?;
        let (block, mut scheduled) = (&manifest.blocks[0], ScheduledGame::default());
        block.place(block.games.start, &mut scheduled);

        let run = Run::open(folder.path())?;
        let mut writer = Writer::open(&folder, &run, &Recovery::default())?;
        if let (End::Forfeit(kind), Some(seat)) = (record.end, record.at_fault) {
            let fault = Fault::new(kind, message.unwrap_or_default());
            writer.add_fault(&FaultRow::new(
                scheduled.id,
                &manifest.bots[seat].name,
                &fault,
                true,
            ));
        }
        writer.add_game(&scheduled, record)?;
        writer.flush()?;
        Ok(run.path)
    }

    fn manifest(self) -> Manifest {
        let (settings, seats) = (Settings::new(self.rules, 1, self.limits), self.bots.len());
        let mut manifest = Manifest::new(self.seed.to_owned(), settings);
        manifest.position = self.position;
        let entrant = |(name, bot)| Entrant {
            name,
            bot,
            retired: false,
        };
        manifest.bots = self.bots.into_iter().map(entrant).collect();
        manifest.blocks = vec![Block {
            bots: (0..seats).collect(),
            games: 0..1,
            first_deal: self.deal,
            ..Block::default()
        }];
        manifest
    }
}

/// It is not made `results/latest`, which stays the last run.
fn new_folder(game: &str) -> PathBuf {
    let stem = Folder::timestamped(&format!("play-{game}"));
    let numbered = (2..).map(|number| PathBuf::from(format!("{}-{number}", stem.display())));
    let mut candidates = [stem.clone()].into_iter().chain(numbered);
    let free = candidates.find(|path| !path.exists());
    free.expect("the numbers do not run out")
}
