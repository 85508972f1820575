//! The flags that name a point in a game: a position, or a turn of a stored game.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use arena_run::Run;
use arena_view::replay::{Recorded, StartingPoint};
use game_api::position::Position;
use games::Phase;

use super::game_args::{GameArgs, open_run};
use super::position_args::PositionArgs;

#[derive(clap::Args)]
pub struct StartArgs {
    /// The game; `arena games` lists them. Or the .py or .so file of a game of your own
    #[arg(long, required_unless_present = "run")]
    game: Option<String>,
    /// An option of the game
    #[arg(long = "set", value_name = "KEY=VALUE")]
    options: Vec<String>,
    /// Start from this position, in the games that have a text for it. Backgammon also takes a GNU Backgammon ID
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, in a game without chance
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// Start from a game of this run
    #[arg(long, requires = "turn", conflicts_with_all = ["options", "position", "after", "seed"])]
    run: Option<PathBuf>,
    /// That game's id [default: 0]
    #[arg(
        long,
        value_name = "ID",
        requires = "run",
        allow_negative_numbers = true
    )]
    game_id: Option<String>,
    /// The turn of that game, from 1, as `arena replay` and `arena review` number them
    #[arg(long, value_name = "N", requires = "run")]
    turn: Option<u32>,
}

/// The flags, with the run that they name.
pub struct Start<'a> {
    args: &'a StartArgs,
    pub run: Option<Run>,
}

impl StartArgs {
    pub fn open(&self) -> Result<Start<'_>> {
        let open = |folder| open_run(folder, self.game.as_deref());
        let run = self.run.as_deref().map(open).transpose()?;
        Ok(Start { args: self, run })
    }
}

impl Start<'_> {
    fn game_args(&self) -> GameArgs {
        GameArgs {
            game: self.args.game.clone().unwrap_or_default(),
            options: self.args.options.clone(),
        }
    }

    /// The start of the game that `--game` names.
    pub fn of_game(&self) -> Result<Position> {
        self.game_args().start()
    }

    /// `seed` decides the rolls and draws, unless the game is a stored one.
    pub fn point(&self, seed: String) -> Result<StartingPoint> {
        let args = self.args;
        if let Some(run) = &self.run {
            let recorded = Recorded::find(run, args.game_id.as_deref().unwrap_or("0"))?;
            return StartingPoint::stored(run, &recorded, args.turn.unwrap_or(1));
        }
        let flags = PositionArgs {
            game: self.game_args(),
            position: args.position.clone(),
            after: args.after.clone(),
        };
        let setup = flags.set_up()?;
        ensure!(
            setup.game.phase() != Phase::Over,
            "the game is over in this position"
        );
        let mut point = StartingPoint::new(setup.start, seed);
        point.position = args.position.as_ref().and(point.rules.start.position());
        if setup.turns > 0 {
            point.rules.opening_moves = setup.turns;
            (point.moves, point.game) = (setup.moves, setup.game);
        }
        Ok(point)
    }
}
