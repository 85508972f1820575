//! Drives a program through the JSON-lines protocol.

use std::collections::BTreeMap;
use std::time::Duration;

use arena_core::end::Fault;
use game_api::position::Position;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::message::{
    self, Choice, Event, GameOver, Labelled, Load, Noted, Start, Turn, Wants, WinChances,
};
use super::player::Player;
use super::process::Process;
use crate::bot_side::driver::{Decision, Driver};
use crate::wire::Abilities;
use crate::wire::config::SeatConfig;
use crate::wire::news::News;

/// Sends one message, and reads its answer.
pub fn exchange<T: DeserializeOwned>(
    process: &mut Process,
    message: &impl Serialize,
) -> Result<T, Fault> {
    let mut line = serde_json::to_vec(message).expect("every message is plain data");
    line.push(b'\n');
    process.write(&line);
    message::parse(process.read_line()?)
}

pub fn load_message(config: &SeatConfig, seat: usize) -> Load<'_> {
    fn by_key(options: &[(String, String)]) -> BTreeMap<&str, &str> {
        options.iter().map(|(k, v)| (&**k, &**v)).collect()
    }
    Load {
        protocol: message::VERSION,
        game: &config.game,
        game_version: config.game_version,
        game_options: by_key(&config.game_options),
        seats: config.seats,
        seat,
        options: by_key(&config.bot_options),
        move_time: config.limits.move_time.map(|time| time.as_secs_f64()),
        increment: config.limits.increment.map(|time| time.as_secs_f64()),
        game_time: config.limits.game_time.map(|time| time.as_secs_f64()),
    }
}

/// The driver of a program that has said that it is ready.
pub struct JsonDriver {
    process: Process,
    wants: Wants,
    player: Player,
    history: Vec<String>,
}

impl JsonDriver {
    pub fn new(process: Process, rules: Option<Position>, seat: usize, wants: Wants) -> Self {
        Self {
            process,
            wants,
            player: Player::new(rules, seat),
            history: Vec::new(),
        }
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        r#type: &'static str,
        decision: &Decision,
    ) -> Result<T, Fault> {
        self.history.extend(self.player.face(decision));
        let time_left = Duration::from_nanos(decision.time_left());
        let turn = Turn {
            r#type,
            view: message::json(self.player.view_json()),
            moves: self.player.listed_moves().map(message::json).collect(),
            history: &self.history,
            time_left: (!time_left.is_zero()).then_some(time_left.as_secs_f64()),
        };
        exchange(&mut self.process, &turn)
    }

    fn tell(&mut self, r#type: &'static str, fields: impl Serialize) -> Result<(), Fault> {
        exchange(&mut self.process, &Labelled::Type { r#type, fields }).map(|Noted {}| ())
    }
}

impl Driver for JsonDriver {
    fn start(&mut self, _: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        self.history.clear();
        let seed = self.player.start(seed);
        exchange(&mut self.process, &Start { seed }).map(|Noted {}| ())
    }

    fn choose(&mut self, _: usize, decision: &Decision) -> Result<u32, Fault> {
        let mut choice = self.ask("turn", decision)?;
        if choice == Choice::AskAfter {
            choice = exchange(&mut self.process, &self.player.look_ahead()?)?;
        }
        self.player.index_of(choice)
    }

    fn win_chances(&mut self, _: usize, decision: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        if !self.wants.includes("win_chances") {
            return Ok(None);
        }
        let mut answer: WinChances = self.ask("win_chances", decision)?;
        if answer.ask.as_deref() == Some("after") {
            answer = exchange(&mut self.process, &self.player.look_ahead()?)?;
        }
        Ok(answer.win_chances)
    }

    fn follow(&mut self, _: usize, news: &News) -> Result<(), Fault> {
        for event in &news.events {
            self.tell("event", Event::new(self.player.rules.as_ref(), event))?;
        }
        match &news.result {
            Some(result) => self.tell("game_over", GameOver::new(result, self.player.seat)),
            None => Ok(()),
        }
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        self.wants.abilities()
    }
}
