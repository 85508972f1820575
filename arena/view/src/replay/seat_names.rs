//! Who sits where, and a game's result in words.

use arena_core::end::{End, FaultKind};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::text::printable;
use arena_run::Manifest;
use games::Ending;

/// The name in each seat, safe to print.
#[derive(Clone)]
pub struct SeatNames(Vec<String>);

impl SeatNames {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(printable).collect())
    }

    pub fn of(manifest: &Manifest, scheduled: &ScheduledGame) -> Self {
        Self::new(scheduled.bots.iter().map(|&bot| &*manifest.bots[bot].name))
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// Such as `simple (seat 2)`.
    pub fn who(&self, seat: usize) -> String {
        format!("{} (seat {})", self.0[seat], seat + 1)
    }

    pub fn everyone(&self) -> String {
        let all: Vec<_> = (0..self.0.len()).map(|seat| self.who(seat)).collect();
        all.join(" v ")
    }

    /// How a game ended, in sentences. The last says who won. `message` is that of its fault.
    pub fn result(&self, record: &GameRecord, message: Option<&str>) -> [String; 3] {
        let points = self.0.iter().zip(&record.points);
        let points: Vec<_> = points.map(|(name, n)| format!("{name} {n}")).collect();
        [
            self.cause(record, message),
            format!("Points: {}.", points.join(", ")),
            self.winners(record),
        ]
    }

    fn cause(&self, record: &GameRecord, message: Option<&str>) -> String {
        let at_fault = self.who(record.at_fault.unwrap_or_default());
        match record.end {
            End::Rule(Ending::Normal) => format!("The game ends after {} turns.", record.turns),
            End::Rule(ending) => {
                format!(
                    "The game ends after {} turns ({}).",
                    record.turns,
                    ending.name()
                )
            }
            End::Forfeit(FaultKind::Disqualified) => {
                format!("{at_fault} was disqualified, so it forfeits this game unplayed.")
            }
            End::Forfeit(kind) => {
                let message = message.map_or(".".into(), |text| format!(": {}", printable(text)));
                format!("{at_fault} forfeits ({}){message}", kind.name())
            }
        }
    }

    fn winners(&self, record: &GameRecord) -> String {
        let winners = (0..self.0.len()).filter(|&seat| record.score(seat) > 0.0);
        match &winners.map(|seat| self.who(seat)).collect::<Vec<_>>()[..] {
            [only] => format!("{only} wins."),
            several => format!("A draw: {} share the win.", several.join(" and ")),
        }
    }
}
