//! Advances games a step at a time, all together. That is for games whose seats may move at once,
//! and for those whose rules are in another process, which then takes a whole batch's steps in one go.
//!
//! Every turn is a round here, if only of one seat. All its seats are asked before any move of it is
//! played, so no view, event or record can hold a move that another seat must not yet know.

use std::borrow::Cow;
use std::mem;

use arena_game_loader::fail;
use arena_seat::wire::Page;
use game_api::position::Playable;
use games::Phase;

use super::chosen::ChosenMoves;
use super::live_game::{LiveGame, Onlooker};

/// A round that waits for answers.
#[derive(Clone)]
struct Round<M> {
    /// Each of its seats, from the lowest, with its move or a pass.
    moves: Vec<(usize, Option<M>)>,
    awaited: usize,
}

pub struct Rounds<G: Playable> {
    /// By slot.
    rounds: Vec<Round<G::Packed>>,
    /// The slots of the games that have a step to take.
    pub due: Vec<usize>,
    /// Whether several seats have been asked in one round, since this was last cleared.
    pub has_asked_at_once: bool,
    room: Vec<G::Packed>,
}

impl<G: Playable> Rounds<G> {
    pub fn new(start: &G) -> Self {
        Self {
            rounds: Vec::new(),
            due: Vec::new(),
            has_asked_at_once: false,
            room: vec![bytemuck::Zeroable::zeroed(); start.info().max_moves],
        }
    }

    /// Takes one seat's answers, and plays each round that they complete.
    pub fn answer(
        &mut self,
        seat: usize,
        chosen: &mut ChosenMoves<G::Packed>,
        games: &mut [LiveGame<G>],
        onlooker: &mut Onlooker,
    ) {
        for (slot, played) in chosen.drain() {
            let round = &mut self.rounds[slot];
            for (_, its_move) in round.moves.iter_mut().filter(|(mover, _)| *mover == seat) {
                *its_move = Some(played);
            }
            round.awaited -= 1;
            if round.awaited == 0 {
                self.play(slot, &mut games[slot], onlooker);
            }
        }
    }

    /// The games that have a step to take, each of which is then ready to say what that is.
    pub fn take_due(&mut self, games: &[LiveGame<G>]) -> Vec<usize> {
        G::prepare(self.due.iter().map(|&slot| &games[slot].game));
        mem::take(&mut self.due)
    }

    /// Asks each seat of the round that `first` begins, unless it has no choice.
    pub fn ask(
        &mut self,
        slot: usize,
        live: &mut LiveGame<G>,
        first: usize,
        pages: &mut [Page],
        onlooker: &mut Onlooker,
    ) {
        let empty = Round {
            moves: Vec::new(),
            awaited: 0,
        };
        self.rounds.resize(self.rounds.len().max(slot + 1), empty);
        let (round, seats) = (
            &mut self.rounds[slot],
            live.game.seats_at_once() | 1 << first,
        );
        round.moves.clear();
        round.awaited = 0;
        let mut game = Cow::Borrowed(&live.game);
        for seat in (first..pages.len()).filter(|seat| seats >> seat & 1 == 1) {
            // A later seat cannot see an earlier one's move, so any will do to reach its turn.
            match round.moves.last() {
                Some(&(_, Some(any))) => _ = game.to_mut().play_packed(any),
                Some((_, None)) => game.to_mut().pass(),
                None => {}
            }
            let moves = legal_moves(&*game, seat, &mut self.room);
            if moves.len() > 1 {
                pages[seat].push_decision(slot, &*game, bytemuck::cast_slice(moves), &[]);
                round.awaited += 1;
            }
            round.moves.push((seat, moves.first().copied()));
        }
        live.turns += 1;
        self.has_asked_at_once |= round.awaited > 1;
        if round.awaited == 0 {
            self.play(slot, live, onlooker);
        }
    }

    fn play(&mut self, slot: usize, live: &mut LiveGame<G>, onlooker: &mut Onlooker) {
        for (index, &(seat, played)) in self.rounds[slot].moves.iter().enumerate() {
            if index > 0 {
                live.turns += 1;
                let moves = legal_moves(&live.game, seat, &mut self.room);
                let is_played = |legal| {
                    Some(bytemuck::bytes_of(legal)) == played.as_ref().map(bytemuck::bytes_of)
                };
                if !(moves.iter().any(is_played) || moves.is_empty() && played.is_none()) {
                    fail(
                        live.game.info().name,
                        "gives a seat other moves once another has chosen in the same round",
                    );
                }
            }
            match played {
                Some(played) => live.play(seat, played, onlooker),
                None => live.pass(seat, onlooker),
            }
        }
        self.due.push(slot);
    }
}

fn legal_moves<'a, G: Playable>(
    game: &G,
    seat: usize,
    room: &'a mut [G::Packed],
) -> &'a [G::Packed] {
    if game.phase() != Phase::Move(seat) {
        fail(
            game.info().name,
            "does not have the seats of `seats_at_once` move one after another, from the lowest",
        );
    }
    let count = game.write_packed(room);
    &room[..count]
}
