//! The flags that set up a position.

use anyhow::{Result, anyhow, ensure};
use arena_core::line::{Line, parse_moves};
use arena_view::gnubg::read_position;
use game_api::position::{Move, Position};

use super::game_args::GameArgs;

#[derive(clap::Args)]
pub struct PositionArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Start from this position, in the games that have a text for it. Backgammon also takes a GNU Backgammon ID
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub position: Option<String>,
    /// Play these moves first, in a game without chance
    #[arg(long, value_name = "MOVES")]
    pub after: Option<String>,
}

/// A position, with the way to it.
pub struct Setup {
    /// Before the moves of `--after`.
    pub start: Position,
    pub moves: Vec<Move>,
    /// Those moves, and the passes among them.
    pub turns: u32,
    pub game: Position,
}

impl PositionArgs {
    pub fn reach(&self) -> Result<Position> {
        Ok(self.set_up()?.game)
    }

    pub fn set_up(&self) -> Result<Setup> {
        let mut game = self.game.start()?;
        ensure!(
            !game.info().has_chance
                || game.position().is_some()
                || self.position.is_none() && self.after.is_none(),
            "{} takes neither --position nor --after, as its positions have no text and its moves depend on chance; choose a deal with --seed, or see any turn of a played game with `arena replay`",
            game.info().name
        );
        if let Some(text) = &self.position {
            game = read_position(&game, text)?;
        }
        let (start, after) = (game, self.after.as_deref().unwrap_or_default());
        ensure!(
            !start.info().has_chance || after.trim().is_empty(),
            "--after is for games without chance; for {}, use --position",
            start.info().name
        );
        let Line { moves, turns, game } = parse_moves(&start, after)
            .map_err(|error| anyhow!("move {} of --after: {}", error.number, error.cause))?;
        Ok(Setup {
            start,
            moves,
            turns,
            game,
        })
    }
}
