//! The solver's provers, for a position of any game.

use game_api::position::Position;
use games::{
    Game, connect_four::ConnectFour, kalah::Kalah, othello::Othello, oware::Oware,
    oware_abapa::OwareAbapa,
};
use solver::{Budget, Goal, Provable, Prover};

/// The methods of a [`Prover`].
pub(super) trait Proofs: Send {
    fn budget(&self, game: &Position) -> Budget;
    fn can_force(
        &mut self,
        game: &Position,
        seat: usize,
        goal: Goal,
        budget: Budget,
    ) -> Option<bool>;
    fn score(&mut self, game: &Position, seat: usize, budget: Budget) -> Option<f64>;
}

fn typed<G: Game>(game: &Position) -> &G {
    game.typed()
        .expect("a judge is asked only about its own game")
}

impl<G: Game> Proofs for Prover<G> {
    fn budget(&self, game: &Position) -> Budget {
        Prover::budget(self, typed(game))
    }

    fn can_force(
        &mut self,
        game: &Position,
        seat: usize,
        goal: Goal,
        budget: Budget,
    ) -> Option<bool> {
        Prover::can_force(self, typed(game), seat, goal, &mut budget.start())
    }

    fn score(&mut self, game: &Position, seat: usize, budget: Budget) -> Option<f64> {
        Prover::score(self, typed(game), seat, &mut budget.start())
    }
}

/// For a game in which every position can be proved.
pub(super) fn of_everything(start: &Position) -> Option<Box<dyn Proofs>> {
    let game = start
        .typed::<ConnectFour>()
        .filter(|game| game.is_solved())?;
    Some(Box::new(game.prover()))
}

/// For a game whose endgames can be proved.
pub(super) fn of_endgames(start: &Position) -> Option<Box<dyn Proofs>> {
    fn of<G: Provable>(start: &Position) -> Option<Box<dyn Proofs>> {
        Some(Box::new(start.typed::<G>()?.endgame_prover()))
    }
    let games = [
        of::<ConnectFour>,
        of::<Othello>,
        of::<Kalah>,
        of::<Oware>,
        of::<OwareAbapa>,
    ];
    games.iter().find_map(|of| of(start))
}
