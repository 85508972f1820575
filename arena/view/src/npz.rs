//! A run's decisions as training data, in numpy's `.npz` format: a zip of one `.npy` file an array.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_encoding::{Encoder, Turn};
use arena_run::Run;
use game_api::position::{Move, Position};
use serde::Serialize;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// The zip's comment, which tells an export from a file of the user's, and gives its version.
const MARK: &str = "arena export 1";

/// What an export wrote.
#[derive(Debug, Serialize)]
pub struct TrainingData {
    pub path: PathBuf,
    pub games: u64,
    pub rows: u64,
    pub notes: Vec<String>,
}

/// One array, whose values wait in a temporary file until their number is known.
struct Column {
    name: &'static str,
    /// As numpy spells it.
    dtype: &'static str,
    width: Option<usize>,
    values: BufWriter<File>,
}

fn npy_header(dtype: &str, shape: &[u64]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape})}}");
    // With the ten bytes before it and its newline, it takes 128: the values are aligned to 64.
    let header = format!("{fields:<117}\n");
    let length = (header.len() as u16).to_le_bytes();
    [&b"\x93NUMPY\x01\x00"[..], &length, header.as_bytes()].concat()
}

struct Table {
    encoder: Encoder,
    columns: Vec<Column>,
    rows: u64,
}

impl Table {
    fn new(encoder: Encoder, folder: &Path) -> io::Result<Self> {
        let layout = [
            ("observations", "<f4", Some(encoder.observation_size())),
            ("masks", "|b1", Some(encoder.action_count())),
            ("actions", "<i8", None),
            ("returns", "<f4", None),
            ("game_ids", "<i8", None),
            ("seats", "<i8", None),
        ];
        let column = |(name, dtype, width)| {
            let values = BufWriter::new(tempfile::tempfile_in(folder)?);
            Ok(Column {
                name,
                dtype,
                width,
                values,
            })
        };
        Ok(Self {
            columns: layout.into_iter().map(column).collect::<io::Result<_>>()?,
            encoder,
            rows: 0,
        })
    }

    /// Adds a row for each action of each move after the opening.
    fn add_game(&mut self, rules: &Rules, game: &ScheduledGame, record: &GameRecord) -> Result<()> {
        let (opening, mut turns) = (rules.of_deal(game.deal).opening_moves, 0);
        let mut added = Ok(());
        retrace(rules, game.deal, record, |position, step| {
            turns += u32::from(!matches!(step, Step::Chance { .. }));
            if let (Step::Move { seat, played }, true) = (step, turns > opening && added.is_ok()) {
                let seats = position.seats() as f64;
                let reward = (record.score(seat) * seats - 1.0) / (seats - 1.0);
                added = self.add_move(position, seat, played, reward as f32, game.id);
            }
        })?;
        added
    }

    fn add_move(
        &mut self,
        game: &Position,
        seat: usize,
        played: Move,
        reward: f32,
        game_id: u64,
    ) -> Result<()> {
        let (moves, view) = (game.moves(), self.encoder.view(&**game, seat));
        let start = Turn {
            seat,
            view: &view.context("the seat to move has no view")?,
            moves: &game.pack(&moves),
            actions: &[],
        };
        let is_played = |index: usize| moves[index] == played;
        let seen_after = |legal: Move| {
            let view = &self.encoder.view(&*game.after(legal), seat)?;
            let (moves, mut row) = (&[][..], vec![0.0; self.encoder.observation_size()]);
            self.encoder.observe(
                &Turn {
                    view,
                    moves,
                    ..start
                },
                &mut row,
            );
            Some(row)
        };
        // Moves with the same effect share their actions, as do those of two pieces on one square.
        let has_its_effect = |index: usize| {
            seen_after(moves[index]).is_some_and(|row| Some(row) == seen_after(played))
        };
        let actions = actions_to(&self.encoder, start, &is_played)
            .or_else(|| actions_to(&self.encoder, start, &has_its_effect))
            .with_context(|| format!("no actions make the move {}", game.move_text(played)))?;
        let mut observation = vec![0.0; self.encoder.observation_size()];
        let mut mask = vec![0; self.encoder.action_count()];
        for (taken, &action) in actions.iter().enumerate() {
            let actions = &actions[..taken];
            self.encoder
                .observe(&Turn { actions, ..start }, &mut observation);
            self.encoder.mask(&Turn { actions, ..start }, &mut mask);
            let observation: Vec<_> = observation.iter().map(|x| x.to_le_bytes()).collect();
            let mask: Vec<_> = mask.iter().map(|&flag| flag as u8).collect();
            let row: [&[u8]; 6] = [
                observation.as_flattened(),
                &mask,
                &u64::from(action).to_le_bytes(),
                &reward.to_le_bytes(),
                &game_id.to_le_bytes(),
                &(seat as u64).to_le_bytes(),
            ];
            for (column, bytes) in self.columns.iter_mut().zip(row) {
                column.values.write_all(bytes)?;
            }
            self.rows += 1;
        }
        Ok(())
    }

    fn write(self, file: &File) -> Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        zip.set_comment(MARK)?;
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(1))
            .large_file(true);
        for column in self.columns {
            let mut shape = vec![self.rows];
            shape.extend(column.width.map(|width| width as u64));
            zip.start_file(format!("{}.npy", column.name), options)?;
            zip.write_all(&npy_header(column.dtype, &shape))?;
            let mut values = column.values.into_inner()?;
            values.rewind()?;
            io::copy(&mut values, &mut zip)?;
        }
        Ok(zip.finish()?.flush()?)
    }
}

/// The actions, from the start of the turn, that complete a move which `is_wanted` accepts.
fn actions_to(
    encoder: &Encoder,
    turn: Turn,
    is_wanted: &dyn Fn(usize) -> bool,
) -> Option<Vec<u32>> {
    encoder.legal_actions(&turn).into_iter().find_map(|action| {
        let actions = &[turn.actions, &[action as u32]].concat();
        match encoder.act(&turn, action as i64).ok()? {
            arena_encoding::Step::Move(index) => is_wanted(index).then(|| actions.clone()),
            arena_encoding::Step::More => actions_to(encoder, Turn { actions, ..turn }, is_wanted),
        }
    })
}

fn is_export(path: &Path) -> bool {
    let archive = File::open(path).ok().map(ZipArchive::new);
    matches!(archive, Some(Ok(archive)) if archive.comment() == MARK.as_bytes())
}

/// Writes the games that `wanted` accepts into one file, which may replace an earlier export.
pub fn export_npz(
    run: &Run,
    path: &Path,
    wanted: &mut dyn FnMut(&ScheduledGame) -> bool,
) -> Result<TrainingData> {
    let (rules, shown) = (run.manifest.rules()?, path.display());
    let encoder = Encoder::new(&*rules.start);
    if let Some(lack) = encoder.lack() {
        bail!(lack);
    }
    ensure!(
        !path.exists() || is_export(path),
        "{shown} is not an export, so nothing is written; name another file with --out"
    );
    let cannot = || format!("cannot write {shown}");
    let whole = std::path::absolute(path).with_context(cannot)?;
    let folder = whole.parent().with_context(cannot)?;
    fs::create_dir_all(folder).with_context(cannot)?;
    let mut table = Table::new(encoder, folder).with_context(cannot)?;

    let (mut stored, mut games, mut forfeits) = (run.games()?, 0, 0);
    while let Some((scheduled, record)) = stored.read()? {
        if !wanted(scheduled) {
            continue;
        }
        // A forfeit's result says nothing of the moves.
        if record.at_fault.is_some() {
            forfeits += 1;
            continue;
        }
        let added = table.add_game(&rules, scheduled, record);
        added.with_context(|| format!("cannot export game {}", scheduled.id))?;
        games += 1;
    }
    let (rows, source) = (table.rows, run.path.display());
    ensure!(rows > 0, "{source} has no played game to export");
    // The file is written aside, so that a failure leaves an earlier export as it was.
    let drafts = tempfile::tempdir_in(folder).with_context(cannot)?;
    let draft = drafts.path().join("draft");
    let put = || {
        table.write(&File::create(&draft)?)?;
        anyhow::Ok(arena_os::rename_over(&draft, path)?)
    };
    put().with_context(cannot)?;
    let note = (forfeits > 0).then(|| format!("Forfeited games are left out: {forfeits}."));
    Ok(TrainingData {
        path: path.to_owned(),
        games,
        rows,
        notes: note.into_iter().collect(),
    })
}
