//! A game from a run's record.

use anyhow::{Context, Result, bail};
use games::Game;

use super::{Moment, Narrator};
use crate::referee::{Rules, retrace};
use crate::run::{Entry, FaultRow, Placing, Run};
use crate::text::printable;

#[derive(Clone)]
pub struct Recorded {
    pub placing: Placing,
    pub entry: Entry,
}

impl Recorded {
    pub fn new(placing: &Placing, entry: &Entry) -> Self {
        let (placing, entry) = (placing.clone(), entry.clone());
        Self { placing, entry }
    }

    /// The game with this id, as the user wrote it. An error names the ids that there are.
    pub fn find(run: &Run, id: &str) -> Result<Self> {
        let (wanted, mut games) = (id.trim().parse().ok(), run.games()?);
        let (mut first, mut last, mut count) = (None, 0, 0);
        while let Some((placing, entry)) = games.read()? {
            if Some(placing.id) == wanted {
                return Ok(Self::new(placing, entry));
            }
            first.get_or_insert(placing.id);
            (last, count) = (placing.id, count + 1);
        }
        let path = run.path.display();
        let first = first.with_context(|| format!("{path} has no recorded game"))?;
        let gaps = match count == last - first + 1 {
            true => "",
            false => ", with the gaps that its games.csv shows",
        };
        let id = printable(id);
        bail!("{path} has no game {id}; its ids run from {first} to {last}{gaps}")
    }

    /// The message of the fault that ended the game.
    pub fn fault_message<'a>(&self, faults: &'a [FaultRow]) -> Option<&'a str> {
        let ended_it = |fault: &&FaultRow| fault.forfeit && fault.game_id == self.placing.id;
        faults.iter().find(ended_it).map(|fault| &*fault.message)
    }

    /// Shows `visit` each moment of the game, with nothing hidden.
    pub fn narrate<G: Game>(
        &self,
        rules: &Rules<G>,
        mut visit: impl FnMut(Moment<G>),
    ) -> Result<()> {
        let mut narrator = Narrator::new(&rules.start, rules.opening_moves, None);
        let retraced = retrace(rules, self.placing.deal, &self.entry, |_, step| {
            narrator.follow(step).into_iter().for_each(&mut visit);
        });
        retraced.with_context(|| format!("cannot replay game {}", self.placing.id))?;
        narrator.flush().into_iter().for_each(visit);
        Ok(())
    }
}
