//! Who sits where, and a game's result in words.

use games::Ending;

use crate::end::{End, FaultKind};
use crate::run::{Entry, Manifest, Placing};
use crate::text::printable;

/// The name in each seat, safe to print.
#[derive(Clone)]
pub struct Cast(Vec<String>);

impl Cast {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(printable).collect())
    }

    pub fn of(manifest: &Manifest, placing: &Placing) -> Self {
        Self::new(placing.bots.iter().map(|&bot| &*manifest.bots[bot].name))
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
    pub fn result(&self, entry: &Entry, message: Option<&str>) -> [String; 3] {
        let points = self.0.iter().zip(&entry.points);
        let points: Vec<_> = points.map(|(name, n)| format!("{name} {n}")).collect();
        [
            self.cause(entry, message),
            format!("Points: {}.", points.join(", ")),
            self.winners(entry),
        ]
    }

    fn cause(&self, entry: &Entry, message: Option<&str>) -> String {
        let at_fault = self.who(entry.at_fault.unwrap_or_default());
        match entry.end {
            End::Rule(Ending::Normal) => format!("The game ends after {} turns.", entry.turns),
            End::Rule(ending) => {
                format!(
                    "The game ends after {} turns ({}).",
                    entry.turns,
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

    fn winners(&self, entry: &Entry) -> String {
        let winners = (0..self.0.len()).filter(|&seat| entry.score(seat) > 0.0);
        match &winners.map(|seat| self.who(seat)).collect::<Vec<_>>()[..] {
            [only] => format!("{only} wins."),
            several => format!("A draw: {} share the win.", several.join(" and ")),
        }
    }
}
