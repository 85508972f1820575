//! What the person is shown of a game, and what they have done in it.

use std::cell::LazyCell;

use anyhow::{Result, anyhow};
use arena_core::rules::{Rules, Step};
use arena_engine::judge::Judge;
use arena_view::replay::Narrator;
use game_api::position::{Move, Position};

use crate::terminal::{Prints, Terminal, board};

/// How many moves a hint lists.
const HINTS: usize = 5;

/// It is made at the first hint, as most games ask for none.
pub type LazyJudge = LazyCell<Result<Judge>, Box<dyn FnOnce() -> Result<Judge> + Send>>;

/// Why the person stopped the referee.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Leave,
    Undo,
}

/// How far a game has got.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Moves and passes.
    pub turns: u32,
    pub moves: usize,
}

pub struct Screen {
    seat: usize,
    pub terminal: Terminal,
    prints: Prints,
    judge: LazyJudge,
    narrator: Narrator,
    moves: Vec<Move>,
    turns: u32,
    /// The turns that are played again after `undo`, and so not told again.
    silent_turns: u32,
    /// Just before each of the person's choices.
    choices: Vec<Progress>,
    pub stop: Option<Stop>,
}

impl Screen {
    pub fn new(
        rules: &Rules,
        seat: usize,
        terminal: Terminal,
        prints: Prints,
        judge: LazyJudge,
    ) -> Self {
        Self {
            seat,
            terminal,
            prints,
            judge,
            narrator: narrator(rules, seat),
            moves: Vec::new(),
            turns: 0,
            silent_turns: 0,
            choices: Vec::new(),
            stop: None,
        }
    }

    /// The game as the person meets it, also where seats move at once.
    pub fn game(&self) -> Position {
        self.narrator.game().clone().turn_of(self.seat)
    }

    pub fn follow(&mut self, step: Step) {
        if let Step::Move { played, .. } = step {
            self.moves.push(played);
        }
        self.turns += u32::from(!matches!(step, Step::Chance { .. }));
        let moments = self.narrator.follow(step);
        if self.turns > self.silent_turns {
            moments
                .iter()
                .for_each(|moment| self.terminal.show(moment, None));
        }
    }

    /// Shows the latest rolls or draws, and the board.
    pub fn show_board(&mut self) {
        for moment in self.narrator.flush() {
            self.terminal.show(&moment, None);
        }
        self.terminal
            .output
            .say(board(&self.game(), Some(self.seat)));
    }

    /// The judge sees only what the person does.
    pub fn show_hint(&self) {
        let hint = self
            .hint()
            .unwrap_or_else(|error| format!("There is no hint, as {error:#}."));
        self.terminal.output.say(hint);
    }

    fn hint(&self) -> Result<String> {
        let judge = self.judge.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let values = judge.session().move_values(&self.game(), &self.moves)?;
        let mut ranked: Vec<_> = self.game().moves().into_iter().zip(values).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let line = |&(legal, value): &(Move, f64)| {
            format!(
                "  {:5.1} %  {}\n",
                100.0 * value,
                self.game().move_text(legal)
            )
        };
        let lines: String = ranked.iter().take(HINTS).map(line).collect();
        Ok(format!(
            "Your chance to win after the best moves:\n{lines}{}",
            judge.about()
        ))
    }

    pub fn show_prints(&self) {
        let (lines, output) = (self.prints.take(), self.terminal.output);
        if lines.is_empty() {
            output.say("The bots have printed nothing new.");
        }
        for (bot, line) in lines {
            output.say(format_args!("[{bot}] {line}"));
        }
    }

    /// Remembers that the move about to be played is the person's own choice.
    pub fn note_choice(&mut self) {
        let (turns, moves) = (self.turns, self.moves.len());
        self.choices.push(Progress { turns, moves });
    }

    pub fn can_undo(&self) -> bool {
        !self.choices.is_empty()
    }

    /// Gets ready for the game to begin again. Gives the turns and the moves that lead up to the
    /// person's last choice.
    pub fn rewind(&mut self, rules: &Rules) -> (u32, Vec<Move>) {
        let Progress { turns, moves } = self.choices.pop().unwrap_or_default();
        self.terminal
            .output
            .say(format_args!("Back to turn {}.", turns + 1));
        (self.narrator, self.turns, self.silent_turns) = (narrator(rules, self.seat), 0, turns);
        let mut kept = std::mem::take(&mut self.moves);
        kept.truncate(moves);
        (turns, kept)
    }
}

fn narrator(rules: &Rules, seat: usize) -> Narrator {
    Narrator::new(&rules.start, rules.opening_moves, Some(seat)).with_given_opening()
}
