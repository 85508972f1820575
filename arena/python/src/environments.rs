//! Many games at once, in each of which an agent takes one seat against an opponent, or every seat.

use arena_encoding::{Encoder, Step};
use arena_game_loader::specialise;
use arena_seat::{Hosting, Question};
use bytemuck::Zeroable;
use game_api::position::Playable;
use games::{Ending, Phase, Random};

use crate::bot::{Bot, draw_seed};
use crate::episode::{Episode, Progress, Stream};
use crate::error::in_game;
use crate::policy::{self, Caller};
use crate::rules::Rules;
use crate::state::no_such_seat;
use crate::{Error, Result};

/// The most games in one set.
const MAX_GAMES: usize = 65_536;
/// How often a game is dealt again because it ended before the agent's first move.
const MAX_REDEALS: u32 = 1000;

/// Who may take the other seats.
#[derive(Debug)]
pub enum Opponent<B = String> {
    /// A bot, as on the command line.
    Bot(B),
    /// A function of the [`Caller`]'s, by its name.
    Policy(String),
}

impl Opponent<Bot> {
    fn bot(&mut self) -> Option<&mut Bot> {
        match self {
            Self::Bot(bot) => Some(bot),
            Self::Policy(_) => None,
        }
    }
}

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
    /// One is drawn for each game. Without any, the agent takes every seat.
    pub opponents: Vec<Opponent>,
    /// How the bots' processes are started.
    pub hosting: Hosting,
    /// Whether an illegal action loses the game, rather than being an error.
    pub illegal_loses: bool,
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
    /// The agent lost by an illegal action.
    pub is_forfeited: bool,
}

/// A set of games of any kind. After any error but a wrong action, it needs a [`reset`](Self::reset).
pub trait Environments: Send {
    /// The game's encoding.
    fn encoder(&self) -> &Encoder;

    /// The number of games.
    fn count(&self) -> usize;

    /// The number of seats in a game.
    fn seats(&self) -> usize;

    /// Starts every game anew from its own seed, and plays until the agent is to move in all.
    fn reset(&mut self, seeds: &[u64], caller: &mut dyn Caller) -> Result<()>;

    /// Takes an action in each game. One that had ended starts anew instead. If an illegal action
    /// is an error, nothing changes.
    fn step(&mut self, actions: &[i64], caller: &mut dyn Caller) -> Result<()>;

    /// Starts the games that have ended anew, without waiting for the next step.
    fn restart_ended(&mut self, caller: &mut dyn Caller) -> Result<()>;

    /// The games as text, which only the same release can read.
    fn save(&self) -> String;

    /// Plays the games that a set with the same settings saved, up to where they were. A bot is
    /// asked again, which gives it back its memory, but the saved move is played.
    fn load(&mut self, saved: &str, caller: &mut dyn Caller) -> Result<()>;

    /// Writes the agent's seat in each game.
    fn write_seats(&self, seats: &mut [i64]);

    /// Writes every seat's reward into a row of zeros for each game.
    fn write_rewards(&self, rows: &mut [f32]);

    /// Writes the agent's observation for each game.
    fn observe(&self, rows: &mut [f32]);

    /// Writes the legal actions for each game. One that has ended takes any action.
    fn mask(&self, rows: &mut [i8]);

    /// How the last step left each game.
    fn statuses(&self) -> &[Status];

    /// One game's board as text, as the agent may see it.
    fn draw(&self, index: usize) -> String;
}

/// Loads the opponents. The games start at the first [`reset`](Environments::reset).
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
    opponents: Vec<Opponent<Bot>>,
    illegal_loses: bool,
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
        let load = |opponent: &Opponent| match opponent {
            Opponent::Bot(bot) => {
                Bot::new(bot, &settings.hosting, &start.copy(), count).map(Opponent::Bot)
            }
            Opponent::Policy(name) => Ok(Opponent::Policy(name.clone())),
        };
        Ok(Self {
            encoder,
            seat: settings.seat.map(|seat| seat as usize),
            opening_moves: settings.opening_moves,
            opponents: settings.opponents.iter().map(load).collect::<Result<_>>()?,
            illegal_loses: settings.illegal_loses,
            episodes: Vec::new(),
            statuses: vec![Status::default(); count],
            room: vec![Zeroable::zeroed(); start.info().max_moves],
            start,
        })
    }

    fn deal(&mut self, index: usize) {
        let episode = &mut self.episodes[index];
        episode.game.clone_from(&self.start);
        episode.progress.number += 1;
        episode.progress.choices.clear();
        episode.progress.actions.clear();
        episode.progress.is_forfeited = false;
        episode.rng = episode.stream(Stream::Deal);
        episode.seat = (self.seat).unwrap_or_else(|| episode.rng.below(self.start.seats()));
        episode.opponent = match self.opponents.len() {
            0 => None,
            1 => Some(0),
            several => Some(episode.rng.below(several)),
        };
        episode.asked_seats = 0;
        episode.history.clear();
        let bot = episode.opponent.and_then(|one| self.opponents[one].bot());
        episode.steps = bot.is_some_and(|bot| bot.wants_events).then(Vec::new);
        episode.opening_left = self.opening_moves;
        episode.unplayed += 1;
        self.statuses[index] = Status::default();
    }

    fn finish(&mut self, index: usize) {
        let episode = &mut self.episodes[index];
        let outcome = episode.game.outcome();
        let truncated = outcome.is_some_and(|end| end.ending == Ending::MoveLimit);
        self.statuses[index] = Status {
            reward: episode.reward(episode.seat),
            terminated: !truncated,
            truncated,
            is_forfeited: episode.progress.is_forfeited,
        };
        if let Some(last_view) = self.encoder.view(&episode.game, episode.seat) {
            episode.view = last_view;
        }
    }

    /// Plays these games until the agent is to move in each, or it is over.
    fn advance(&mut self, mut indices: Vec<usize>, caller: &mut dyn Caller) -> Result<()> {
        let seats = self.start.seats();
        // By opponent, and then by seat.
        let mut waiting = vec![Vec::new(); self.opponents.len() * seats];
        let mut ended = Vec::new();
        while !indices.is_empty() {
            for index in std::mem::take(&mut indices) {
                let episode = &mut self.episodes[index];
                match (episode.play_forced(&mut self.room), episode.opponent) {
                    (Phase::Move(seat), Some(opponent)) if seat != episode.seat => {
                        waiting[opponent * seats + seat].push(index);
                    }
                    (Phase::Move(seat), _) => episode.begin_turn(seat),
                    _ if episode.unplayed == 0 => {
                        self.finish(index);
                        ended.push(index);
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
            for (place, waiting) in waiting.iter_mut().enumerate() {
                let (opponent, seat) = (place / seats, place % seats);
                let answers = self.ask(opponent, seat, waiting, caller)?;
                for (&index, chosen) in waiting.iter().zip(answers) {
                    self.episodes[index].choose(seat, chosen);
                }
                indices.append(waiting);
            }
        }
        let bots = self.opponents.iter_mut().filter_map(Opponent::bot);
        for bot in bots.filter(|bot| bot.wants_endings) {
            let ended = questions(&self.episodes, &ended, &self.start);
            (0..seats).try_for_each(|seat| bot.tell_endings(seat, &ended))?;
        }
        Ok(())
    }

    /// The index of an opponent's move in each of these games.
    fn ask(
        &mut self,
        opponent: usize,
        seat: usize,
        games: &[usize],
        caller: &mut dyn Caller,
    ) -> Result<Vec<usize>> {
        let episodes = &self.episodes;
        let answers = match &mut self.opponents[opponent] {
            Opponent::Policy(name) => policy::choose(
                (opponent, name),
                seat,
                episodes,
                games,
                &self.encoder,
                caller,
            ),
            Opponent::Bot(bot) => {
                let asked = games.iter().map(|&index| &episodes[index]);
                let mut new = asked.filter(|episode| episode.asked_seats >> seat & 1 == 0);
                let seeds = &mut || {
                    let episode = new.next().expect("a seat has one player in a game");
                    draw_seed(&mut episode.stream(Stream::Player(seat)))
                };
                bot.choose_in_games(
                    seat,
                    &questions(episodes, games, &self.start),
                    seeds,
                    caller,
                )
            }
        };
        for &index in games {
            self.episodes[index].asked_seats |= 1 << seat;
        }
        answers
    }

    /// Does work after whose failure the games need a reset.
    fn or_fail(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        in_game(|| work(self)).inspect_err(|_| self.episodes.clear())
    }

    /// Abandons every game, and deals the one that follows each seed and number.
    fn deal_all(&mut self, earlier: impl Iterator<Item = (u64, u64)>) {
        (self.opponents.iter_mut().filter_map(Opponent::bot)).for_each(Bot::abandon_games);
        let episode = |(seed, number)| Episode::new(&self.start, seed, number);
        self.episodes = earlier.map(episode).collect();
        assert_eq!(self.episodes.len(), self.count());
        (0..self.count()).for_each(|index| self.deal(index));
    }

    /// Plays a game that has just been dealt up to where it was saved.
    fn replay(&mut self, index: usize, saved: Progress, caller: &mut dyn Caller) -> Result<()> {
        for &choice in &saved.choices {
            let episode = &mut self.episodes[index];
            let phase = episode.play_forced(&mut self.room);
            let (Phase::Move(seat), true) = (phase, (choice as usize) < episode.moves.len()) else {
                return Err(unreadable());
            };
            match episode.opponent.filter(|_| seat != episode.seat) {
                None => episode.begin_turn(seat),
                Some(opponent) if self.opponents[opponent].bot().is_some() => {
                    self.ask(opponent, seat, &[index], caller)?;
                }
                Some(_) => {}
            }
            self.episodes[index].choose(seat, choice as usize);
        }
        self.advance(vec![index], caller)?;
        self.episodes[index].progress = saved;
        if self.episodes[index].progress.is_forfeited {
            self.finish(index);
        }
        Ok(())
    }

    /// What each action leads to.
    fn check(&self, actions: &[i64]) -> Result<Vec<Effect>> {
        let effect = |(index, (episode, &action)): (usize, (&Episode<G>, &i64))| {
            if episode.is_over() {
                return Ok(Effect::Deal);
            }
            match self.encoder.act(&episode.turn(), action) {
                Ok(step) => Ok(Effect::Take(step)),
                Err(_) if self.illegal_loses => Ok(Effect::Forfeit),
                Err(error) if actions.len() == 1 => Err(error.into()),
                Err(error) => Err(Error::Value(format!("in environment {index}, {error}"))),
            }
        };
        (self.episodes.iter().zip(actions).enumerate())
            .map(effect)
            .collect()
    }
}

/// What an action does to its game.
enum Effect {
    Take(Step),
    Forfeit,
    /// The game had ended, so the next one begins.
    Deal,
}

fn unreadable() -> Error {
    Error::value("this pickled environment is damaged, or its game has changed")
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
            number: episode.progress.number,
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

    fn seats(&self) -> usize {
        self.start.seats()
    }

    fn reset(&mut self, seeds: &[u64], caller: &mut dyn Caller) -> Result<()> {
        self.deal_all(seeds.iter().map(|&seed| (seed, 0)));
        self.or_fail(|games| games.advance((0..seeds.len()).collect(), caller))
    }

    fn step(&mut self, actions: &[i64], caller: &mut dyn Caller) -> Result<()> {
        if self.episodes.is_empty() {
            return Err(Error::Runtime("call `reset` before `step`".to_owned()));
        }
        assert_eq!(actions.len(), self.count());
        let effects = self.check(actions)?;
        self.or_fail(|games| {
            let mut moved = Vec::with_capacity(actions.len());
            for (index, effect) in effects.into_iter().enumerate() {
                let episode = &mut games.episodes[index];
                match effect {
                    Effect::Take(Step::More) => {
                        episode.progress.actions.push(actions[index] as u32);
                    }
                    Effect::Take(Step::Move(chosen)) => {
                        episode.progress.actions.clear();
                        episode.choose(episode.seat, chosen);
                        moved.push(index);
                    }
                    Effect::Forfeit => {
                        episode.progress.is_forfeited = true;
                        games.finish(index);
                    }
                    Effect::Deal => {
                        games.deal(index);
                        moved.push(index);
                    }
                }
            }
            games.advance(moved, caller)
        })
    }

    fn restart_ended(&mut self, caller: &mut dyn Caller) -> Result<()> {
        let ended = (0..self.episodes.len()).filter(|&index| self.episodes[index].is_over());
        let ended: Vec<usize> = ended.collect();
        ended.iter().for_each(|&index| self.deal(index));
        self.or_fail(|games| games.advance(ended, caller))
    }

    fn save(&self) -> String {
        let all: Vec<_> = self.episodes.iter().map(|each| &each.progress).collect();
        serde_json::to_string(&all).expect("progress is plain data")
    }

    fn load(&mut self, saved: &str, caller: &mut dyn Caller) -> Result<()> {
        let all: Vec<Progress> = serde_json::from_str(saved).map_err(|_| unreadable())?;
        if all.is_empty() {
            return Ok(());
        }
        self.deal_all(all.iter().map(|each| (each.seed, each.number - 1)));
        let mut all = all.into_iter().enumerate();
        self.or_fail(|games| all.try_for_each(|(index, saved)| games.replay(index, saved, caller)))
    }

    fn write_seats(&self, seats: &mut [i64]) {
        for (episode, seat) in self.episodes.iter().zip(seats) {
            *seat = episode.seat as i64;
        }
    }

    fn write_rewards(&self, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(self.seats());
        for (episode, row) in self.episodes.iter().zip(rows) {
            if episode.is_over() {
                (0..row.len()).for_each(|seat| row[seat] = episode.reward(seat));
            }
        }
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
