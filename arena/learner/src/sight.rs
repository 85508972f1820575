//! Asks a game what the seat to move sees, as the arrays of its encoding.

use arena_encoding::{Encoder, Turn};
use arena_game_loader::{Arrays, PythonGame};
use game_api::position::{Move, Position, State};

use crate::error::Error;

/// One decision, in memory that is used again for the next.
#[derive(Default)]
pub struct Sight {
    pub observation: Vec<f32>,
    /// Each move's index, beside each action that it takes.
    pub actions: Vec<(u32, u32)>,
    pub view: Vec<u8>,
    /// In words, as packed moves must be aligned.
    packed: Vec<u64>,
}

#[derive(Clone)]
pub struct Observer {
    pub encoder: Encoder,
    /// Whether the observation is no more than the bytes of the view.
    pub is_bytes: bool,
    pub is_python: bool,
    /// Whether it looks for a move that wins at once.
    pub finds_wins: bool,
    view_size: usize,
    move_size: usize,
}

impl Observer {
    pub fn new(start: &dyn State) -> Result<Self, Error> {
        let python = start.downcast::<PythonGame>();
        if python.is_some_and(|game| !game.can_guess()) {
            return Err(Error::unlearnable(
                "it has `view` but no `from_view`, which a search needs; add that method",
            ));
        }
        let encoder = Encoder::new(start);
        if let Some(lack) = encoder.lack() {
            return Err(Error::unlearnable(lack));
        }
        Ok(Self {
            is_bytes: encoder.version() == 0 && python.is_none(),
            is_python: python.is_some(),
            finds_wins: true,
            view_size: start.info().view_size,
            move_size: start.move_size(),
            encoder,
        })
    }

    /// Says that a position will be looked at. Python then tells its phase and its arrays at once.
    #[inline]
    pub fn prepare(&self, game: &dyn State) {
        if self.is_python {
            self.arrays(game);
        }
    }

    fn arrays<'a>(&self, game: &'a dyn State) -> Option<&'a Arrays> {
        game.downcast::<PythonGame>()?.arrays(self.finds_wins)
    }

    /// The index of one of the mover's moves that wins at once. `trial` is room to work in.
    #[inline]
    pub fn winning_move(
        &self,
        game: &Position,
        seat: usize,
        moves: &[Move],
        trial: &mut Option<Position>,
    ) -> Option<usize> {
        if !self.finds_wins || !game.may_end_soon() {
            return None;
        }
        if self.is_python {
            return self.arrays(&**game)?.winning_move;
        }
        let trial = trial.get_or_insert_with(|| game.clone());
        moves.iter().position(|&legal| {
            trial.clone_from(game);
            trial.play(legal);
            (trial.outcome()).is_some_and(|end| end.winner() == Some(seat))
        })
    }

    /// The seat to move has these moves.
    pub fn look(&self, game: &dyn State, seat: usize, moves: &[Move], sight: &mut Sight) {
        if self.is_python {
            let arrays = self.arrays(game).expect("a seat is to move");
            sight.observation.clone_from(&arrays.observation);
            sight.actions.clear();
            (sight.actions).extend((0..).zip(arrays.actions.iter().copied()));
            return;
        }
        sight.view.resize(self.view_size, 0);
        game.write_view(&mut sight.view);
        // Each move is written whole, and the next one overwrites its padding.
        sight.packed.resize(sight.packed.len().max(moves.len()), 0);
        let packed: &mut [u8] = bytemuck::cast_slice_mut(&mut sight.packed);
        for (index, legal) in moves.iter().enumerate() {
            packed[index * self.move_size..][..size_of::<Move>()]
                .copy_from_slice(bytemuck::bytes_of(legal));
        }
        let turn = Turn {
            seat,
            view: &sight.view,
            moves: &packed[..moves.len() * self.move_size],
            actions: &[],
        };
        self.encoder.list_actions(&turn, &mut sight.actions);
        (sight.observation).resize(self.encoder.observation_size(), 0.0);
        self.encoder.observe(&turn, &mut sight.observation);
    }
}
