//! Drives a program through the JSON-lines protocol.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::time::Duration;

use arena_core::end::Fault;
use games::{Game, Phase, Random, Rng, with_game};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::message::{self, After, Choice, Listed, Load, Lookahead, Noted, Start, Turn};
use super::process::Process;
use super::{illegal, index_of, unfit};
use crate::bot_side::driver::{Decision, Driver};
use crate::wire::config::SeatConfig;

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
        game_version: with_game!(&config.game, G => G::VERSION).unwrap_or_default(),
        game_options: by_key(&config.game_options),
        seats: config.seats,
        seat,
        options: by_key(&config.bot_options),
        move_time: config.limits.move_time.map(|time| time.as_secs_f64()),
        game_time: config.limits.game_time.map(|time| time.as_secs_f64()),
    }
}

/// The driver of a program that has said that it is ready.
pub fn driver(process: Process, game: &str, seat: usize) -> Result<Box<dyn Driver>, Fault> {
    type Make = fn(Process, usize) -> Box<dyn Driver>;
    let make = with_game!(game, G => JsonDriver::<G>::boxed as Make);
    Ok(make.ok_or_else(|| unfit("no such game"))?(process, seat))
}

struct JsonDriver<G> {
    process: Process,
    seat: usize,
    /// Guesses what the bot cannot know, when it looks ahead.
    rng: Rng,
    history: Vec<String>,
    game: PhantomData<G>,
}

impl<G: Game> JsonDriver<G> {
    fn boxed(process: Process, seat: usize) -> Box<dyn Driver> {
        Box::new(Self {
            process,
            seat,
            rng: Rng::from_number(0),
            history: Vec::new(),
            game: PhantomData,
        })
    }

    fn game(&mut self, decision: &Decision) -> G {
        let view = bytemuck::from_bytes(decision.view);
        G::from_view(view, self.seat, decision.history::<G>(), &mut self.rng)
    }
}

fn after<G: Game>(mut game: G, legal: G::Move, rng: &mut Rng) -> After<G::View> {
    game.play(legal);
    let seats = 0..game.seats();
    let mut after = After {
        position: game.position(),
        points: seats.clone().map(|seat| game.points(seat)).collect(),
        scores: (game.outcome()).map(|outcome| seats.map(|seat| outcome.score(seat)).collect()),
        seat: None,
        view: None,
    };
    while let Phase::Chance(_) = game.phase() {
        game.resolve(game.sample_chance(rng));
    }
    if let Phase::Move(seat) = game.phase() {
        (after.seat, after.view) = (Some(seat), Some(game.view()));
    }
    after
}

impl<G: Game> Driver for JsonDriver<G> {
    fn start(&mut self, _: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        self.rng = Rng::from_seed(*seed);
        self.history.clear();
        // 53 bits, which a language whose numbers are doubles still reads exactly.
        let seed = u64::from(self.rng.bits(21)) << 32 | u64::from(self.rng.bits(32));
        exchange(&mut self.process, &Start { seed }).map(|Noted {}| ())
    }

    fn choose(&mut self, _: usize, decision: &Decision) -> Result<u32, Fault> {
        let moves = decision.moves::<G>();
        let new_moves = decision.history::<G>().iter().skip(self.history.len());
        self.history.extend(new_moves.map(ToString::to_string));
        let listed = moves.iter().map(|fields| Listed {
            text: fields.to_string(),
            fields,
        });
        let time_left = Duration::from_nanos(decision.time_left);
        let turn = Turn::<G::View, _> {
            view: bytemuck::from_bytes(decision.view),
            moves: listed.collect(),
            history: &self.history,
            time_left: (!time_left.is_zero()).then_some(time_left.as_secs_f64()),
        };
        let mut choice = exchange(&mut self.process, &turn)?;
        if choice == Choice::AskAfter {
            let game = self.game(decision);
            let play = |&legal| after(game.clone(), legal, &mut self.rng);
            let after = moves.iter().map(play).collect();
            choice = exchange(&mut self.process, &Lookahead { after })?;
        }
        match choice {
            Choice::Index(index) => Ok(index),
            Choice::Text(text) => index_of(moves, self.game(decision).parse_move(&text)),
            Choice::AskAfter => Err(illegal("asked for `after` twice in one turn")),
        }
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn max_games(&self) -> usize {
        1
    }
}
