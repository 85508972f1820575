//! The players that a bot has made in one seat, and what each has been told.

use std::mem;
use std::time::Duration;

use arena_core::limits::Allowance;
use arena_core::rules::Step;
use game_api::position::State;

use crate::referee_side::launch::LoadedBot;
use crate::referee_side::seat::SeatError;
use crate::wire::news::{Event, GameOver, News};
use crate::wire::{Abilities, MAX_LIVE_GAMES, Purpose};

/// A game in which the bot has two or more legal moves, or one that has just ended.
pub struct Question<'a> {
    /// The game's place among those that the caller plays at once.
    pub place: usize,
    /// Tells the game from the earlier ones in its place.
    pub number: u64,
    pub game: &'a dyn State,
    /// The legal moves, packed.
    pub moves: &'a [u8],
    /// Every move so far, packed, in a game that shares them.
    pub history: &'a [u8],
    pub start: &'a dyn State,
    /// All that has happened since the start, if the bot wants events.
    pub steps: &'a [Step],
}

impl Question<'_> {
    /// The steps after the first `told` that a seat may know of, as it may know them.
    fn events(&self, viewer: usize, told: usize) -> Vec<Event> {
        let (mut game, mut events, mut public) = (self.start.copy(), Vec::new(), 0);
        for (number, &step) in self.steps.iter().enumerate() {
            events.extend((number >= told).then(|| Event::seen(&*game, step, viewer)));
            step.take(&mut game);
            if !game.is_within_round() {
                public = events.len();
            }
        }
        events.truncate(public);
        events
    }
}

#[derive(Clone, Copy, Default)]
struct Player {
    /// The place and number of its game; none if that game was abandoned.
    game: Option<(usize, u64)>,
    history_told: usize,
    steps_told: usize,
    time_left: Option<Duration>,
}

/// The players in one process. A game's slot is its place modulo the slots.
pub struct Players {
    bot: LoadedBot,
    seat: usize,
    /// By slot.
    players: Vec<Option<Player>>,
    answers: Vec<u32>,
}

impl Players {
    pub fn new(mut bot: LoadedBot, seat: usize) -> Self {
        let mut abilities = bot.seat.abilities();
        if abilities.holds_many_players {
            abilities.max_games = MAX_LIVE_GAMES;
        }
        bot.pages[0].abilities = abilities;
        Self {
            players: vec![None; abilities.games_at_once(bot.pages[0].shape())],
            bot,
            seat,
            answers: Vec::new(),
        }
    }

    pub fn abilities(&self) -> Abilities {
        self.bot.seat.abilities()
    }

    pub fn release(self) {
        self.bot.release();
    }

    pub fn slots(&self) -> usize {
        self.players.len()
    }

    pub fn abandon(&mut self) {
        (self.players.iter_mut().flatten()).for_each(|player| player.game = None);
    }

    /// Makes a player, asks it and ends it, all in one batch. Gives the answer's words.
    pub fn ask_once(
        &mut self,
        purpose: Purpose,
        game: &dyn State,
        moves: &[u8],
        history: &[u8],
        seed: &[u8; 32],
    ) -> Result<Vec<u32>, SeatError> {
        let is_taken = self.players[0].take().is_some();
        let mut answers = vec![0; 4 + 2 * moves.len() / game.move_size()];
        let (time_left, mut decision) = (self.bot.limits.game_time, 0);
        self.bot
            .send(Allowance::for_player, time_left, &mut answers, |page| {
                page.set_purpose(purpose);
                is_taken.then(|| page.push_end(0));
                page.push_start(0, seed);
                decision = page.count();
                page.push_decision(0, game, moves, history);
                page.push_end(0);
            })?;
        Ok(match purpose {
            Purpose::WinChances => answers[..=2 * moves.len() / game.move_size()].to_vec(),
            _ => vec![answers[decision]],
        })
    }

    /// Asks at most `most` of the first questions, and gives their answers with the CPU time taken.
    pub fn choose(
        &mut self,
        questions: &[Question],
        most: usize,
        seeds: &mut dyn FnMut() -> [u8; 32],
    ) -> Result<(&[u32], Duration), SeatError> {
        // A batch's time cannot be split between its games' clocks.
        let most = self.bot.limits.game_time.map_or(most, |_| 1);
        let slots = self.slots();
        let is_here = |asked: &&Question| asked.place / slots == questions[0].place / slots;
        let questions = &questions[..questions.iter().take_while(is_here).take(most).count()];
        self.answers.resize(questions.len(), 0);
        let making = self.make_players(questions, seeds)?;

        let (wants_events, first) = (self.abilities().wants_events, questions[0].place % slots);
        let time_left = self.players[first].and_then(|player| player.time_left);
        let time = |allowance: &Allowance| allowance.for_move(time_left);
        let spent = self.bot.send(time, time_left, &mut self.answers, |page| {
            let mut events = Vec::new();
            for asked in questions {
                let slot = asked.place % slots;
                let player = self.players[slot].as_mut().expect("it has just been made");
                page.push_decision(
                    slot,
                    asked.game,
                    asked.moves,
                    &asked.history[player.history_told..],
                );
                events.extend(wants_events.then(|| asked.events(self.seat, player.steps_told)));
                player.history_told = asked.history.len();
                player.steps_told += events.last().map_or(0, Vec::len);
            }
            if wants_events {
                page.add_news(|_, index| News {
                    events: mem::take(&mut events[index]),
                    result: None,
                });
            }
        })?;
        if let Some(player) = &mut self.players[first] {
            player.time_left = time_left.map(|left| self.bot.limits.left_after(left, spent));
        }
        Ok((&self.answers, making + spent))
    }

    /// Ends the players that hold these games' slots for other games, and makes those that are missing.
    fn make_players(
        &mut self,
        questions: &[Question],
        seeds: &mut dyn FnMut() -> [u8; 32],
    ) -> Result<Duration, SeatError> {
        let (bot, players, mut spent) = (&mut self.bot, &mut self.players, Duration::ZERO);
        let games = questions.iter().map(|asked| {
            (
                asked.place % players.len(),
                Some((asked.place, asked.number)),
            )
        });
        let missing: Vec<_> = games
            .filter(|&(slot, game)| players[slot].is_none_or(|player| player.game != game))
            .collect();
        if missing.iter().any(|&(slot, _)| players[slot].is_some()) {
            spent += bot.send(Allowance::for_player, None, &mut self.answers, |page| {
                let taken = missing.iter().filter(|&&(slot, _)| players[slot].is_some());
                taken.for_each(|&(slot, _)| page.push_end(slot));
            })?;
        }
        if !missing.is_empty() {
            let time_left = bot.limits.game_time;
            spent += bot.send(Allowance::for_player, None, &mut self.answers, |page| {
                for &(slot, game) in &missing {
                    page.push_start(slot, &seeds());
                    players[slot] = Some(Player {
                        game,
                        time_left,
                        ..Player::default()
                    });
                }
            })?;
        }
        Ok(spent)
    }

    pub fn end(&mut self, ended: &[Question]) -> Result<(), SeatError> {
        let (wants_result, mut slots, mut news) =
            (self.abilities().wants_result, Vec::new(), Vec::new());
        for game in ended {
            let slot = game.place % self.players.len();
            let is_its_own = |player: &mut Player| player.game == Some((game.place, game.number));
            if let Some(player) = self.players[slot].take_if(is_its_own) {
                slots.push(slot);
                news.push(News {
                    events: game.events(self.seat, player.steps_told),
                    result: GameOver::of(game.game).filter(|_| wants_result),
                });
            }
        }
        if !slots.is_empty() {
            self.answers.resize(slots.len(), 0);
            self.bot
                .send(Allowance::for_player, None, &mut self.answers, |page| {
                    slots.iter().for_each(|&slot| page.push_end(slot));
                    page.add_news(|_, index| mem::take(&mut news[index]));
                })?;
        }
        Ok(())
    }
}
