//! Backgammon games as `.mat` files: a session of unlimited length, with a column for each bot.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_run::Run;
use game_api::position::Position;
use games::Game;
use games::backgammon::{Backgammon, Move};
use serde::Serialize;

use crate::own_file::{BLANK_SEAL, Occupant, seal};

const SITE: &str = "; [Site \"arena\"]";

/// The characters from the start of a line to the second bot's column.
const FIRST_COLUMN_WIDTH: usize = 33;
/// GNU Backgammon keeps 31 bytes of a name. This leaves room to tell two alike names apart.
const MAX_NAME_BYTES: usize = 26;

/// What an export wrote.
#[derive(Debug, Serialize)]
pub struct Export {
    pub files: Vec<ExportedFile>,
    pub notes: Vec<String>,
}

/// The file of one pairing.
#[derive(Debug, Serialize)]
pub struct ExportedFile {
    pub path: PathBuf,
    /// The bots of the left and the right column.
    pub a: String,
    pub b: String,
    pub games: u64,
    /// In the order of the file, which has no place for them: GNU Backgammon warns of a comment between games.
    pub game_ids: Vec<u64>,
    /// The points that each has won so far.
    #[serde(skip)]
    points: [i64; 2],
}

/// Writes the games that `wanted` accepts into `folder`, a file for each pairing.
pub fn export_mat(
    run: &Run,
    folder: &Path,
    wanted: &mut dyn FnMut(&ScheduledGame) -> bool,
) -> Result<Export> {
    let game = &run.manifest.settings.game;
    ensure!(
        game == Backgammon::NAME && run.manifest.settings.game_file.is_none(),
        "the mat format is for backgammon, and this is a run of {game}; `arena replay --json` gives the moves of any game"
    );
    ensure!(
        run.manifest.position.is_none() && run.manifest.settings.opening_list.is_empty(),
        "this game began at a set position, and the games of a mat file begin at the usual one"
    );
    let rules = run.manifest.rules()?;
    let names = plain_names(run.manifest.bots.iter().map(|entrant| &*entrant.name));
    let mut files: BTreeMap<[usize; 2], ExportedFile> = BTreeMap::new();
    let mut open: Option<([usize; 2], BufWriter<File>)> = None;
    let cannot = || format!("cannot write in {}", folder.display());
    // The files are written aside, so that a refusal or a failure leaves the folder as it was.
    let mut drafts = None;

    let (mut games, mut forfeits, mut unplayed) = (run.games()?, 0, 0);
    while let Some((scheduled, record)) = games.read()? {
        if !wanted(scheduled) {
            continue;
        }
        // A forfeit before the first move leaves nothing that a mat file could hold.
        if record.packed_moves().is_empty() {
            unplayed += 1;
            continue;
        }
        forfeits += u64::from(record.at_fault.is_some());
        let left_seat = usize::from(scheduled.bots[0] > scheduled.bots[1]);
        let pair = [left_seat, left_seat ^ 1].map(|seat| scheduled.bots[seat]);
        let [a, b] = pair.map(|bot| &names[bot]);
        let file = files.entry(pair).or_insert_with(|| ExportedFile {
            path: folder.join(format!("{a}--{b}.mat")),
            a: run.manifest.bots[pair[0]].name.clone(),
            b: run.manifest.bots[pair[1]].name.clone(),
            games: 0,
            game_ids: Vec::new(),
            points: [0; 2],
        });
        let writer = match &mut open {
            Some((of, writer)) if *of == pair => writer,
            _ => {
                close(open.take()).with_context(cannot)?;
                let drafts = match &mut drafts {
                    Some(drafts) => drafts,
                    none => none.insert(drafts_in(folder).with_context(cannot)?),
                };
                &mut open
                    .insert((pair, file.open(drafts.path()).with_context(cannot)?))
                    .1
            }
        };
        let text = file.add(&rules, scheduled, record, [a, b], left_seat)?;
        writer.write_all(text.as_bytes()).with_context(cannot)?;
    }
    close(open).with_context(cannot)?;
    let mut export = Export {
        files: files.into_values().collect(),
        notes: notes(&rules.start, forfeits, unplayed),
    };
    if let Some(drafts) = drafts {
        export.put_in_place(drafts.path())?;
    }
    Ok(export)
}

fn drafts_in(folder: &Path) -> std::io::Result<tempfile::TempDir> {
    fs::create_dir_all(folder)?;
    tempfile::tempdir_in(folder)
}

impl Export {
    fn put_in_place(&mut self, drafts: &Path) -> Result<()> {
        let mut occupants = Vec::new();
        for ExportedFile { path, .. } in &self.files {
            let shown = path.display();
            let occupant =
                Occupant::of(path, SITE).with_context(|| format!("cannot read {shown}"))?;
            ensure!(
                occupant != Occupant::Person,
                "{shown} is not an export, or has been edited, so nothing is written; move it away, or name another folder with --out"
            );
            occupants.push(occupant);
        }
        for (file, occupant) in self.files.iter().zip(occupants) {
            let (draft, shown) = (file.draft(drafts), file.path.display());
            let put = || {
                seal(&mut File::options().read(true).write(true).open(&draft)?)?;
                let copy = occupant.keep(&file.path)?;
                arena_os::rename_over(&draft, &file.path).map(|()| copy)
            };
            let copy = put().with_context(|| format!("cannot write {shown}"))?;
            let note = |copy: PathBuf| format!("The older {shown} is kept as {}.", copy.display());
            self.notes.extend(copy.map(note));
        }
        Ok(())
    }
}

fn close(open: Option<([usize; 2], BufWriter<File>)>) -> std::io::Result<()> {
    open.map_or(Ok(()), |(_, mut writer)| writer.flush())
}

fn notes(start: &Position, forfeits: u64, unplayed: u64) -> Vec<String> {
    let mut notes = Vec::new();
    if forfeits > 0 {
        notes.push(format!(
            "Forfeits are written as resignations for one point: {forfeits}."
        ));
    }
    if unplayed > 0 {
        notes.push(format!(
            "Games forfeited before their first move are left out: {unplayed}."
        ));
    }
    if start
        .options()
        .iter()
        .any(|option| option == ("larger-die", "false"))
    {
        notes
            .push("The run has larger-die=false, so GNU Backgammon may find illegal moves.".into());
    }
    notes
}

impl ExportedFile {
    fn draft(&self, drafts: &Path) -> PathBuf {
        drafts.join(self.path.file_name().unwrap_or_default())
    }

    /// Begins the draft, or goes on with it where a pairing's games are in several parts of the run.
    fn open(&self, drafts: &Path) -> std::io::Result<BufWriter<File>> {
        if self.games > 0 {
            return Ok(BufWriter::new(
                File::options().append(true).open(self.draft(drafts))?,
            ));
        }
        let mut writer = BufWriter::new(File::create(self.draft(drafts))?);
        write!(writer, "{SITE}\n; {BLANK_SEAL}\n\n 0 point match\n")?;
        Ok(writer)
    }

    /// Counts a game, and gives its text. The bot of the left column sat in `left_seat`.
    fn add(
        &mut self,
        rules: &Rules,
        scheduled: &ScheduledGame,
        record: &GameRecord,
        [a, b]: [&str; 2],
        left_seat: usize,
    ) -> Result<String> {
        // The first seat always begins, so a first cell is empty if that is the right column.
        let mut cells = vec![String::new(); left_seat];
        let retraced = retrace(rules, scheduled.deal, record, |before, step| match step {
            Step::Chance { .. } => {}
            Step::Move { played, .. } => cells.push(cell(before, Some(played.typed()))),
            Step::Pass { .. } => cells.push(cell(before, None)),
        });
        retraced.with_context(|| format!("cannot export game {}", scheduled.id))?;

        self.games += 1;
        self.game_ids.push(scheduled.id);
        let mut text = format!("\n Game {}\n", self.games);
        let [left, right] = self.points;
        text += &line(&format!(" {a} : {left}"), &format!("{b} : {right}"));
        for (number, cells) in (1..).zip(cells.chunks(2)) {
            let right = cells.get(1).map_or("", String::as_str);
            text += &line(&format!("{number:>3}) {}", cells[0]), right);
        }
        let winner = record.winner().unwrap_or_default();
        let points = record.points[winner].max(1);
        let wins = format!(" Wins {points} point{}", if points == 1 { "" } else { "s" });
        self.points[winner ^ left_seat] += i64::from(points);
        text += &if winner == left_seat {
            line(&format!("     {wins}"), "")
        } else {
            line("", &wins)
        };
        Ok(text)
    }
}

fn line(left: &str, right: &str) -> String {
    let line = format!("{left:width$} {right}", width = FIRST_COLUMN_WIDTH - 1);
    format!("{}\n", line.trim_end())
}

/// Such as `62: 25/19 24/22*`. The bar is 25, and off is 0.
fn cell(before: &Position, played: Option<Move>) -> String {
    let before: &Backgammon = before.typed().expect("the run is of backgammon");
    let [larger, smaller] = before.dice().unwrap_or_default();
    let mut cell = format!("{larger}{smaller}:");
    for step in played.into_iter().flat_map(Move::steps) {
        let star = if step.hits { "*" } else { "" };
        _ = write!(cell, " {}/{}{star}", step.from, step.to);
    }
    cell
}

/// Names that are safe in a file's name and in its columns, and differ even where case is ignored.
/// None holds `--`, which joins two of them in a file's name.
fn plain_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let plain = |name: &str| {
        let mut plain = String::new();
        for c in name.chars() {
            let is_inner_mark = matches!(c, '-' | '.') && plain.ends_with(char::is_alphanumeric);
            let c = if c.is_alphanumeric() || is_inner_mark {
                c
            } else {
                '_'
            };
            if plain.len() + c.len_utf8() <= MAX_NAME_BYTES {
                plain.push(c);
            }
        }
        let plain = plain.trim_end_matches('-').to_owned();
        let numbered = (2..).map(|number| format!("{plain}_{number}"));
        let mut candidates = [plain.clone()].into_iter().chain(numbered);
        let free = candidates.find(|candidate| taken.insert(candidate.to_lowercase()));
        free.expect("the numbers do not run out")
    };
    names.map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_leave_the_folder_or_share_a_file() {
        let long = "x".repeat(40);
        let names = ["../up", "a: 1", "A#1", "a_1", "-b--c-", "Zoë", &long, &long];
        let short = "x".repeat(MAX_NAME_BYTES);
        let second = format!("{short}_2");
        assert_eq!(
            plain_names(names.into_iter()),
            [
                "___up", "a__1", "A_1", "a_1_2", "_b-_c", "Zoë", &short, &second
            ]
        );
    }
}
