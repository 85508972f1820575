//! Many games at once, in each of which an agent takes one seat and a bot takes the others.

use arena_encoding::{Encoder, Step};
use arena_game_loader::specialise;
use arena_seat::Question;
use bytemuck::Zeroable;
use game_api::position::Playable;
use games::{Ending, Phase, Random, Rng};

use crate::episode::Episode;
use crate::error::in_game;
use crate::opponent::{Interrupted, Opponent, OpponentSettings, draw_seed};
use crate::rules::Rules;
use crate::state::no_such_seat;
use crate::{Error, Result};

/// The most games in one set.
const MAX_GAMES: usize = 65_536;
/// How often a game is dealt again because it ended before the agent's first move.
const MAX_REDEALS: u32 = 1000;

/// What the games are.
#[derive(Debug)]
pub struct Settings {
    /// The game.
    pub rules: Rules,
    /// How many are played at once.
    pub count: i64,
    /// The agent's seat. Without one, it is drawn for each game.
    pub seat: Option<i64>,
    /// How many random moves open each game.
    pub opening_moves: u32,
    /// The bot in the other seats.
    pub opponent: OpponentSettings,
}

/// How the last step left a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Status {
    /// 1 for a win alone, and 0 for an equal share or a game that goes on. A game's sum to 0.
    pub reward: f32,
    /// The rules ended the game.
    pub terminated: bool,
    /// The game reached its limit on moves.
    pub truncated: bool,
}

/// A set of games of any kind. After any error but a wrong action, it needs a [`reset`](Self::reset).
pub trait Environments: Send {
    /// The game's encoding.
    fn encoder(&self) -> &Encoder;

    /// The number of games.
    fn count(&self) -> usize;

    /// Starts every game anew, and plays until the agent is to move in all.
    fn reset(&mut self, seed: u64, interrupted: Interrupted) -> Result<()>;

    /// Takes an action in each game. One that had ended starts anew instead. If any action is
    /// illegal, nothing changes.
    fn step(&mut self, actions: &[i64], interrupted: Interrupted) -> Result<()>;

    /// Writes the agent's observation for each game.
    fn observe(&self, rows: &mut [f32]);

    /// Writes the legal actions for each game. One that has ended takes any action.
    fn mask(&self, rows: &mut [i8]);

    /// How the last step left each game.
    fn statuses(&self) -> &[Status];

    /// One game's board as text, as the agent may see it.
    fn draw(&self, index: usize) -> String;
}

/// Loads the opponent. The games start at the first [`reset`](Environments::reset).
pub fn environments(settings: &Settings) -> Result<Box<dyn Environments>> {
    let start = settings.rules.start()?;
    in_game(
        || specialise!(&start, typed => Games::new(typed.clone(), settings).map(|games| Box::new(games) as _)),
    )
}

struct Games<G: Playable> {
    start: G,
    encoder: Encoder,
    seat: Option<usize>,
    opening_moves: u32,
    opponent: Opponent,
    /// None before a reset, and after a failure.
    episodes: Vec<Episode<G>>,
    statuses: Vec<Status>,
    room: Vec<G::Packed>,
}

impl<G: Playable> Games<G> {
    fn new(start: G, settings: &Settings) -> Result<Self> {
        let count = usize::try_from(settings.count).ok();
        let count = count.filter(|count| (1..=MAX_GAMES).contains(count));
        let count = count.ok_or_else(|| {
            let rule = format!("it takes a number from 1 to {MAX_GAMES}");
            Error::Value(format!(
                "`num_envs={}` is not allowed: {rule}",
                settings.count
            ))
        })?;
        let seats = start.seats();
        if let Some(seat) = settings
            .seat
            .filter(|seat| !(0..seats as i64).contains(seat))
        {
            return Err(no_such_seat(seat, seats));
        }
        let encoder = Encoder::new(&start);
        encoder
            .lack()
            .map_or(Ok(()), |lack| Err(Error::value(lack)))?;
        Ok(Self {
            encoder,
            seat: settings.seat.map(|seat| seat as usize),
            opening_moves: settings.opening_moves,
            opponent: Opponent::new(&settings.opponent, &start.copy(), count)?,
            episodes: Vec::new(),
            statuses: vec![Status::default(); count],
            room: vec![Zeroable::zeroed(); start.info().max_moves],
            start,
        })
    }

    fn deal(&mut self, index: usize) {
        let episode = &mut self.episodes[index];
        episode.game.clone_from(&self.start);
        episode.seat = (self.seat).unwrap_or_else(|| episode.rng.below(self.start.seats()));
        episode.number += 1;
        episode.history.clear();
        episode.steps = self.opponent.wants_events.then(Vec::new);
        episode.opening_left = self.opening_moves;
        episode.unplayed += 1;
        self.statuses[index] = Status::default();
    }

    fn finish(&mut self, index: usize) {
        let episode = &mut self.episodes[index];
        let outcome = episode.game.outcome().expect("the game is over");
        let seats = self.start.seats() as f64;
        let truncated = outcome.ending == Ending::MoveLimit;
        self.statuses[index] = Status {
            reward: ((outcome.score(episode.seat) * seats - 1.0) / (seats - 1.0)) as f32,
            terminated: !truncated,
            truncated,
        };
        if let Some(last_view) = self.encoder.view(&episode.game, episode.seat) {
            episode.view = last_view;
        }
    }

    /// Plays these games until the agent is to move in each, or it is over.
    fn advance(&mut self, mut indices: Vec<usize>, interrupted: Interrupted) -> Result<()> {
        let (mut waiting, mut ended) = (vec![Vec::new(); self.start.seats()], Vec::new());
        while !indices.is_empty() {
            for index in std::mem::take(&mut indices) {
                let episode = &mut self.episodes[index];
                match episode.play_forced(&mut self.room) {
                    Phase::Move(seat) if seat != episode.seat => waiting[seat].push(index),
                    Phase::Move(_) => {
                        if episode.game.has_long_views() {
                            episode.view = episode.game.long_view(episode.seat, true);
                        } else {
                            episode.game.write_view(&mut episode.view);
                        }
                        episode.unplayed = 0;
                    }
                    _ if episode.unplayed == 0 => {
                        self.finish(index);
                        ended.extend(self.opponent.wants_endings.then_some(index));
                    }
                    _ if episode.unplayed < MAX_REDEALS => {
                        self.deal(index);
                        indices.push(index);
                    }
                    _ => {
                        let message = "with these options, games end before the agent's first move";
                        return Err(Error::value(message));
                    }
                }
            }
            for (seat, waiting) in waiting.iter_mut().enumerate() {
                self.ask_opponent(seat, waiting, interrupted)?;
                indices.append(waiting);
            }
        }
        let ended = questions(&self.episodes, &ended, &self.start);
        (0..self.start.seats()).try_for_each(|seat| self.opponent.tell_endings(seat, &ended))
    }

    fn ask_opponent(&mut self, seat: usize, games: &[usize], stop: Interrupted) -> Result<()> {
        let questions = questions(&self.episodes, games, &self.start);
        let answers = self.opponent.choose(seat, &questions, stop)?;
        for (&index, chosen) in games.iter().zip(answers) {
            let episode = &mut self.episodes[index];
            episode.play(seat, episode.moves[chosen]);
        }
        Ok(())
    }

    fn advance_or_fail(&mut self, indices: Vec<usize>, interrupted: Interrupted) -> Result<()> {
        let result = in_game(|| self.advance(indices, interrupted));
        result.inspect_err(|_| self.episodes.clear())
    }

    /// What each action leads to; `None` in a game that has ended.
    fn check(&self, actions: &[i64]) -> Result<Vec<Option<Step>>> {
        let mut steps = Vec::with_capacity(actions.len());
        for (index, (episode, &action)) in self.episodes.iter().zip(actions).enumerate() {
            let step = (!episode.is_over()).then(|| self.encoder.act(&episode.turn(), action));
            steps.push(step.transpose().map_err(|error| match actions.len() {
                1 => error.into(),
                _ => Error::Value(format!("in environment {index}, {error}")),
            })?);
        }
        Ok(steps)
    }
}

/// Some of the games, as the opponent is asked about them.
fn questions<'a, G: Playable>(
    episodes: &'a [Episode<G>],
    indices: &[usize],
    start: &'a G,
) -> Vec<Question<'a>> {
    let question = |&index: &usize| {
        let episode = &episodes[index];
        Question {
            place: index,
            number: episode.number,
            game: &episode.game,
            moves: bytemuck::cast_slice(&episode.moves),
            history: bytemuck::cast_slice(&episode.history),
            start,
            steps: episode.steps.as_deref().unwrap_or_default(),
        }
    };
    indices.iter().map(question).collect()
}

impl<G: Playable> Environments for Games<G> {
    fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    fn count(&self) -> usize {
        self.statuses.len()
    }

    fn reset(&mut self, seed: u64, interrupted: Interrupted) -> Result<()> {
        let mut seeds = Rng::from_number(seed);
        self.opponent.restart(draw_seed(&mut seeds));
        let episode = |_| Episode {
            game: self.start.clone(),
            rng: Rng::from_seed(draw_seed(&mut seeds)),
            seat: 0,
            number: 0,
            history: Vec::new(),
            steps: None,
            opening_left: 0,
            unplayed: 0,
            moves: Vec::new(),
            view: vec![0; self.start.info().view_size],
            actions: Vec::new(),
        };
        self.episodes = (0..self.count()).map(episode).collect();
        (0..self.count()).for_each(|index| self.deal(index));
        self.advance_or_fail((0..self.count()).collect(), interrupted)
    }

    fn step(&mut self, actions: &[i64], interrupted: Interrupted) -> Result<()> {
        if self.episodes.is_empty() {
            return Err(Error::Runtime("call `reset` before `step`".to_owned()));
        }
        assert_eq!(actions.len(), self.count());
        let mut moved = Vec::with_capacity(actions.len());
        for (index, step) in self.check(actions)?.into_iter().enumerate() {
            let episode = &mut self.episodes[index];
            match step {
                Some(Step::More) => {
                    episode.actions.push(actions[index] as u32);
                    continue;
                }
                Some(Step::Move(chosen)) => {
                    episode.actions.clear();
                    episode.play(episode.seat, episode.moves[chosen]);
                }
                None => self.deal(index),
            }
            moved.push(index);
        }
        self.advance_or_fail(moved, interrupted)
    }

    fn observe(&self, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(self.encoder.observation_size());
        for (episode, row) in self.episodes.iter().zip(rows) {
            self.encoder.observe(&episode.turn(), row);
        }
    }

    fn mask(&self, rows: &mut [i8]) {
        let rows = rows.chunks_exact_mut(self.encoder.action_count());
        for (episode, row) in self.episodes.iter().zip(rows) {
            if episode.is_over() {
                row.fill(1);
            } else {
                self.encoder.mask(&episode.turn(), row);
            }
        }
    }

    fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    fn draw(&self, index: usize) -> String {
        let episode = self.episodes.get(index);
        episode.map_or_else(String::new, |each| each.game.draw(Some(each.seat)))
    }
}
