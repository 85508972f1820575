//! A game from a run's record.

use anyhow::{Context, Result, bail};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::Rules;
use arena_core::text::printable;
use arena_run::{FaultRow, Run};

use super::{Moment, Narrator};

#[derive(Clone)]
pub struct Recorded {
    pub scheduled: ScheduledGame,
    pub record: GameRecord,
}

impl Recorded {
    pub fn new(scheduled: &ScheduledGame, record: &GameRecord) -> Self {
        let (scheduled, record) = (scheduled.clone(), record.clone());
        Self { scheduled, record }
    }

    /// The game with this id, as the user wrote it. An error names the ids that there are.
    pub fn find(run: &Run, id: &str) -> Result<Self> {
        let (wanted, mut games) = (id.trim().parse().ok(), run.games()?);
        let (mut first, mut last, mut count) = (None, 0, 0);
        while let Some((scheduled, record)) = games.read()? {
            if Some(scheduled.id) == wanted {
                return Ok(Self::new(scheduled, record));
            }
            first.get_or_insert(scheduled.id);
            (last, count) = (scheduled.id, count + 1);
        }
        let path = run.path.display();
        let first = first.with_context(|| format!("{path} has no recorded game"))?;
        let gaps = if count == last - first + 1 {
            ""
        } else {
            ", with the gaps that its games.csv shows"
        };
        let id = printable(id);
        bail!("{path} has no game {id}; its ids run from {first} to {last}{gaps}")
    }

    /// The message of the fault that ended the game.
    pub fn fault_message<'a>(&self, faults: &'a [FaultRow]) -> Option<&'a str> {
        let ended_it = |fault: &&FaultRow| fault.forfeit && fault.game_id == self.scheduled.id;
        faults.iter().find(ended_it).map(|fault| &*fault.message)
    }

    /// Shows `visit` each moment of the game, with nothing hidden.
    pub fn narrate(&self, rules: &Rules, mut visit: impl FnMut(Moment)) -> Result<()> {
        let rules = &*rules.of_deal(self.scheduled.deal);
        let mut narrator = Narrator::new(&rules.start, rules.opening_moves, None);
        if !rules.given.is_empty() {
            narrator = narrator.with_given_opening();
        }
        let retraced = retrace(rules, self.scheduled.deal, &self.record, |_, step| {
            narrator.follow(step).into_iter().for_each(&mut visit);
        });
        retraced.with_context(|| format!("cannot replay game {}", self.scheduled.id))?;
        narrator.flush().into_iter().for_each(visit);
        Ok(())
    }
}
