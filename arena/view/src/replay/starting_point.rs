//! A point in a game, to ask a bot about or to play on from.

use anyhow::{Context, Result};
use arena_core::deal::{Deals, DiceState};
use arena_core::limits::Limits;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_run::Run;
use game_api::position::{Move, Position};
use games::Phase;

use super::Recorded;

/// A position with all that led to it, so that the game can go on with the same dice.
pub struct StartingPoint {
    pub seed: String,
    /// Its `opening_moves` are the turns so far.
    pub rules: Rules,
    pub deal: u64,
    pub rotation: usize,
    /// The text of `rules.start`, unless that is the usual start.
    pub position: Option<String>,
    /// The moves so far.
    pub moves: Vec<Move>,
    /// The game now, after any roll or draw.
    pub game: Position,
    /// The move that a stored game went on with.
    pub played: Option<Move>,
    /// Those of a stored game's run.
    pub limits: Limits,
}

impl StartingPoint {
    /// The first deal of a seed, from `start`. Any roll or draw that is due is made.
    pub fn new(start: Position, seed: String) -> Self {
        let (deals, mut game) = (Deals::new(&seed), start.clone());
        let mut dice_states = vec![DiceState::EMPTY; game.seats()];
        while let Phase::Chance(seat) = game.phase() {
            let chance = game.sample_chance(&mut deals.dice(&0, seat, &mut dice_states[seat]));
            game.resolve(chance);
        }
        Self {
            rules: Rules::without_opening(start, &seed),
            seed,
            deal: 0,
            rotation: 0,
            position: None,
            moves: Vec::new(),
            game,
            played: None,
            limits: Limits::default(),
        }
    }

    /// Just before a turn of a stored game, from 1. That may be the turn at which a bot forfeited.
    pub fn stored(run: &Run, recorded: &Recorded, turn: u32) -> Result<Self> {
        let (rules, id) = (run.manifest.rules()?, recorded.scheduled.id);
        let (usual, rules) = (
            rules.start.position(),
            rules.of_deal(recorded.scheduled.deal).into_owned(),
        );
        let listed = rules
            .start
            .position()
            .filter(|own| Some(own) != usual.as_ref());
        let (mut turns, mut moves, mut found) = (0, Vec::new(), None);
        let end = retrace(
            &rules,
            recorded.scheduled.deal,
            &recorded.record,
            |before, step| {
                let played = match step {
                    Step::Chance { .. } => return,
                    Step::Move { played, .. } => Some(played),
                    Step::Pass { .. } => None,
                };
                turns += 1;
                if turns < turn {
                    moves.extend(played);
                } else if turns == turn {
                    found = Some((before.clone(), played));
                }
            },
        );
        let end = end.with_context(|| format!("cannot replay game {id}"))?;
        let last = turns + u32::from(matches!(end.phase(), Phase::Move(_)));
        let (game, played) = (found.or((turn == last && last > turns).then_some((end, None))))
            .with_context(|| match last {
                0 => format!("game {id} was forfeited before its first turn"),
                _ => format!("game {id} has no turn {turn}; its turns run from 1 to {last}"),
            })?;
        Ok(Self {
            seed: run.manifest.seed.clone(),
            rules: Rules {
                opening_moves: turn - 1,
                ..rules
            },
            deal: recorded.scheduled.deal,
            rotation: recorded.scheduled.rotation,
            position: listed.or(run.manifest.position.clone()),
            moves,
            game,
            played,
            limits: run.manifest.settings.limits,
        })
    }

    /// The seed that a seat's player has in this game.
    pub fn player_seed(&self, seat: usize) -> [u8; 32] {
        let mut seeds = vec![[0; 32]; self.game.seats()];
        (self.rules.deals).player_seeds(self.deal, self.rotation, &mut seeds);
        seeds[seat]
    }
}
