//! `faults.csv`: a row a fault.

use arena_core::end::Fault;
use arena_core::text::{one_line, spreadsheet_text};
use serde::{Deserialize, Serialize};

pub const HEADER: &str = "game_id,bot,kind,forfeit,message\n";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaultRow {
    pub game_id: u64,
    pub bot: String,
    pub kind: String,
    /// `false` if the fault did not recur when its game was played alone.
    pub forfeit: bool,
    pub message: String,
}

impl FaultRow {
    pub fn new(game_id: u64, bot: &str, fault: &Fault, forfeit: bool) -> Self {
        Self {
            game_id,
            bot: bot.to_owned(),
            kind: fault.kind.name().to_owned(),
            forfeit,
            message: spreadsheet_text(&one_line(&fault.message)).into(),
        }
    }

    pub(super) fn put(&self, out: &mut Vec<u8>) {
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(out);
        writer.serialize(self).expect("memory takes any write");
    }
}
