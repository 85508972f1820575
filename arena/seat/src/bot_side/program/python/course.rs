//! Drives a backgammon course agent. sdk/python/arena_course.py is the other end.

use arena_core::end::Fault;
use games::backgammon::Backgammon;
use games::{Game, Rng};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::bot_side::driver::{Decision, Driver};
use crate::bot_side::program::message::{self, Noted};
use crate::bot_side::program::process::Process;
use crate::bot_side::program::{illegal, index_of};
use crate::wire::Abilities;

pub struct CourseDriver {
    pub process: Process,
    pub seat: usize,
}

/// A whole turn, as pairs of the board's indices.
#[derive(Deserialize)]
pub struct Played {
    pub steps: Vec<(i64, i64)>,
}

impl CourseDriver {
    fn exchange<T: DeserializeOwned>(&mut self, tag: u8, body: &[u8]) -> Result<T, Fault> {
        self.process.write(&[&[tag], body].concat());
        message::parse(self.process.read_line()?)
    }
}

impl Driver for CourseDriver {
    fn start(&mut self, _: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        self.exchange(b'S', seed).map(|Noted {}| ())
    }

    fn choose(&mut self, _: usize, decision: &Decision) -> Result<u32, Fault> {
        let view = &decision.view::<Backgammon>();
        let game = Backgammon::from_view(view, self.seat, &[], &mut Rng::from_number(0));
        let board = game.course_board().map(i8::cast_unsigned);
        let player = [1, -1_i8][self.seat].cast_unsigned();
        let Played { steps } =
            self.exchange(b'T', &[&board[..], &[player], &view.dice].concat())?;
        match game.move_from_course_steps(&steps).transpose() {
            Some(chosen) => index_of(decision.moves::<Backgammon>(), chosen),
            None => Err(illegal("voluntary pass")),
        }
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        Abilities::ONE_GAME
    }
}
