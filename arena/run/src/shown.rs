//! `shown.json`: how many of a run's deals a report may have given away.
//!
//! A report shows the dice and hands of its games. A bot that joins the run afterwards could have
//! been written to exploit them, so its pairings start at the first deal that was not shown.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use arena_core::files::SHOWN;
use serde::{Deserialize, Serialize};

use crate::folder::read_if_any;
use crate::reader::Run;

const FORMAT: u64 = 1;

/// Far above the deals of any run, and below the highest that a block may start at.
const MAX_DEAL: u64 = 1 << 46;

#[derive(Serialize, Deserialize)]
struct Shown {
    format: u64,
    first_unshown_deal: u64,
}

impl Run {
    /// The deal at which new pairings must start. It is 0 until a report is made.
    pub fn first_unshown_deal(&self) -> Result<u64> {
        let path = self.path.join(SHOWN);
        let parse = |json: Vec<u8>| {
            let shown: Shown = serde_json::from_slice(&json)?;
            ensure!(
                shown.format <= FORMAT,
                "its format is newer than this arena's"
            );
            ensure!(shown.first_unshown_deal <= MAX_DEAL, "it is damaged");
            Ok(shown.first_unshown_deal)
        };
        read_if_any(&path)?.map_or(Ok(0), parse).with_context(|| {
            let path = path.display();
            format!("cannot use {path}; delete it, and `arena report` writes it again")
        })
    }

    /// Records that the deals below this one may have been shown. It takes no lock, so that a run
    /// can be reported while it plays.
    pub fn mark_deals_shown(&self, first_unshown_deal: u64) -> Result<()> {
        if first_unshown_deal <= self.first_unshown_deal()? {
            return Ok(());
        }
        let shown = Shown {
            format: FORMAT,
            first_unshown_deal,
        };
        let path = self.path.join(SHOWN);
        let write = || -> Result<()> {
            let mut file = arena_os::draft_in(&self.path, 0o666)?;
            writeln!(file, "{}", serde_json::to_string_pretty(&shown)?)?;
            Ok(arena_os::put_in_place(file, &path)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
