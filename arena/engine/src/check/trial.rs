//! Has a bot play against `builtin:random`.
//!
//! Games are numbered so that the bot takes each seat in turn, and has a new deal once it has had all.

use std::sync::Arc;

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::ThinkTime;
use arena_core::record::GameRecord;
use arena_core::rules::Rules;
use arena_entrants::{Bot, gather};
use arena_seat::{LaunchError, Launcher};
use game_api::position::Position;

use super::{CheckSettings, NumberTest, Problem};
use crate::referee::{self, BatchSize, GameQueue, Interruption, Participant, Referee};

/// Fixed, so that a check gives the same answer twice.
const SEED: &str = "check";

/// Why a trial stopped.
pub enum Halt {
    Unfit(Problem),
    System(anyhow::Error),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Unfit(problem)
    }
}

impl From<LaunchError> for Halt {
    fn from(error: LaunchError) -> Self {
        match error {
            LaunchError::Bot(fault) => Problem::Load(fault).into(),
            error => Self::System(error.into()),
        }
    }
}

/// The deals for one sitting, and the records of those that are done.
struct Sitting<'a> {
    deals: &'a mut dyn Iterator<Item = u64>,
    records: Vec<(u64, GameRecord)>,
}

impl GameQueue for Sitting<'_> {
    fn next_deal(&mut self) -> Option<u64> {
        self.deals.next()
    }

    fn finished(&mut self, deal: u64, record: &GameRecord) {
        self.records.push((deal, record.clone()));
    }

    fn is_cancelled(&mut self) -> bool {
        false
    }
}

pub struct Trial {
    referee: Box<dyn Referee>,
    seats: usize,
    bot: Arc<Launcher>,
    opponent: Launcher,
    /// The bot's, in all its games so far.
    pub thinking: ThinkTime,
    pub games_played: u64,
}

impl Trial {
    pub fn new(bot: &Bot, start: &Position, settings: &CheckSettings) -> Result<Self, Halt> {
        let launcher = |bot| {
            Launcher::new(
                bot,
                start,
                settings.limits,
                &settings.hosting,
                Arc::default(),
            )
        };
        let random = gather(&["builtin:random".to_owned()]).map_err(Halt::System)?;
        let (own, opponent) = (Arc::new(launcher(bot)), launcher(&random.bots[0]));
        if let Some(explanation) = NumberTest::new(start).probe(bot, &own)? {
            return Err(Problem::MoveNumber(explanation).into());
        }
        Ok(Self {
            referee: referee::for_rules(&Rules::usual(start.clone(), SEED)),
            seats: start.seats(),
            bot: own,
            opponent,
            games_played: 0,
            thinking: ThinkTime::default(),
        })
    }

    pub fn seats(&self) -> usize {
        self.seats
    }

    /// Plays one game in a fresh process.
    pub fn alone(&mut self, game: u64) -> Result<GameRecord, Halt> {
        let (deal, seat) = (game / self.seats as u64, game as usize % self.seats);
        match self.sit(seat, &mut [deal].into_iter(), 1)? {
            Ok(mut records) => Ok(records.remove(0).1),
            Err(Interruption::Fault { fault, .. }) => Err(self.fault_at(deal, seat, fault).into()),
            Err(_) => unreachable!("a batch of one is never suspect, and nothing cancels a trial"),
        }
    }

    /// Plays games of one seat in one process, `batch` at a time, and gives each with its number.
    /// `None` if a batch that large takes too much time or memory.
    pub fn together(
        &mut self,
        seat: usize,
        games: impl Iterator<Item = u64>,
        batch: usize,
    ) -> Result<Option<Vec<(u64, GameRecord)>>, Halt> {
        let seats = self.seats as u64;
        let game_of = |deal| deal * seats + seat as u64;
        match self.sit(seat, &mut games.map(|game| game / seats).fuse(), batch)? {
            Ok(records) => {
                let numbered = records
                    .into_iter()
                    .map(|(deal, record)| (game_of(deal), record));
                Ok(Some(numbered.collect()))
            }
            Err(Interruption::Fault {
                deal,
                fault,
                is_late_move: true,
                ..
            }) => Err(self.fault_at(deal, seat, fault).into()),
            Err(Interruption::Fault { deal, fault, .. }) => {
                self.alone(game_of(deal))?;
                match fault.kind {
                    FaultKind::Memory if batch > 1 => Ok(None),
                    _ => Err(Problem::FaultInCompany(fault).into()),
                }
            }
            Err(_) => Ok(None),
        }
    }

    fn fault_at(&mut self, deal: u64, seat: usize, fault: Fault) -> Problem {
        let turn = self.referee.forfeit(deal, seat, fault.kind).turns;
        Problem::Fault { fault, seat, turn }
    }

    fn sit(
        &mut self,
        seat: usize,
        deals: &mut dyn Iterator<Item = u64>,
        batch: usize,
    ) -> Result<Result<Vec<(u64, GameRecord)>, Interruption>, Halt> {
        let mut habits = vec![(BatchSize::new(Some(batch)), ThinkTime::default()); self.seats];
        let mut places = Vec::new();
        for (place, (batch_size, thinking)) in habits.iter_mut().enumerate() {
            let launcher = if place == seat {
                &*self.bot
            } else {
                &self.opponent
            };
            places.push(Participant {
                loaded_bot: launcher.launch(place)?,
                batch_size,
                thinking,
            });
        }
        let records = Vec::new();
        let mut sitting = Sitting { deals, records };
        let result = self.referee.play(places, seat, &mut sitting);
        self.thinking += habits[seat].1;
        self.games_played += sitting.records.len() as u64;
        Ok(result.map(|()| sitting.records))
    }
}
