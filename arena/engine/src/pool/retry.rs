//! Decides whether a fault costs its game.
//!
//! In a batch, a fault may have been caused by another game, so it only makes its own a suspect.
//! That game is then played alone in fresh processes, which decides it. A late move is its
//! own game's fault: a second try would forgive a bot whose time varies.

use std::time::Duration;

use arena_core::end::Fault;

/// A fault that ended an attempt to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub deal: u64,
    pub seat: usize,
    pub fault: Fault,
    /// How long the attempt had taken.
    pub wasted: Duration,
    /// It gets no second try: a move was late, or the game had the processes to itself and the bot
    /// has forfeited before.
    pub is_proven: bool,
}

/// How the next attempt is played.
#[derive(Debug, Default, PartialEq, Eq)]
pub enum State {
    /// In batches.
    #[default]
    Playing,
    /// This failure's game, alone.
    Confirming(Failure),
}

/// What the worker does after an attempt.
#[derive(Debug, PartialEq, Eq)]
pub enum Action {
    GoOn,
    /// Plays this deal next, and alone.
    Retry(u64),
    /// Notes a fault that did not recur.
    Clear(Failure),
    /// Records a forfeit. If another seat was under suspicion in that game, its fault is noted too.
    Forfeit {
        failure: Failure,
        unconfirmed: Option<Failure>,
    },
}

impl State {
    /// Takes the end of an attempt: its failure, or `None` if no bot failed.
    pub fn step(&mut self, outcome: Option<Failure>) -> Action {
        match (std::mem::take(self), outcome) {
            (Self::Playing, None) => Action::GoOn,
            (Self::Playing, Some(failure)) if failure.is_proven => Action::Forfeit {
                failure,
                unconfirmed: None,
            },
            (Self::Playing, Some(failure)) => {
                let deal = failure.deal;
                *self = Self::Confirming(failure);
                Action::Retry(deal)
            }
            (Self::Confirming(suspect), None) => Action::Clear(suspect),
            (Self::Confirming(suspect), Some(failure)) => Action::Forfeit {
                unconfirmed: Some(suspect).filter(|suspect| suspect.seat != failure.seat),
                failure,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use arena_core::end::FaultKind;

    use super::*;

    fn failure(seat: usize, kind: FaultKind) -> Failure {
        Failure {
            deal: 7,
            seat,
            fault: Fault::new(kind, "message"),
            wasted: Duration::ZERO,
            is_proven: false,
        }
    }

    #[test]
    fn an_attempt_without_a_fault_changes_nothing() {
        let mut state = State::Playing;
        assert_eq!(state.step(None), Action::GoOn);
        assert_eq!(state, State::Playing);
    }

    #[test]
    fn a_fault_in_a_batch_has_its_game_played_alone() {
        let (mut state, crash) = (State::Playing, failure(0, FaultKind::Crash));
        assert_eq!(state.step(Some(crash.clone())), Action::Retry(7));
        assert_eq!(state, State::Confirming(crash));
    }

    #[test]
    fn a_fault_that_does_not_recur_costs_no_game() {
        let crash = failure(0, FaultKind::Crash);
        let mut state = State::Confirming(crash.clone());
        assert_eq!(state.step(None), Action::Clear(crash));
        assert_eq!(state, State::Playing);
    }

    #[test]
    fn the_fault_of_the_game_alone_is_the_one_that_counts() {
        let (mut state, panic) = (
            State::Confirming(failure(0, FaultKind::Crash)),
            failure(0, FaultKind::Panic),
        );
        assert_eq!(
            state.step(Some(panic.clone())),
            Action::Forfeit {
                failure: panic,
                unconfirmed: None
            }
        );
        assert_eq!(state, State::Playing);
    }

    #[test]
    fn when_another_seat_fails_in_the_retry_it_forfeits_and_the_suspect_is_noted() {
        let (first, second) = (failure(0, FaultKind::Crash), failure(1, FaultKind::Timeout));
        let action = State::Confirming(first.clone()).step(Some(second.clone()));
        assert_eq!(
            action,
            Action::Forfeit {
                failure: second,
                unconfirmed: Some(first)
            }
        );
    }

    #[test]
    fn a_proven_fault_gets_no_second_try() {
        let (mut state, proven) = (
            State::Playing,
            Failure {
                is_proven: true,
                ..failure(1, FaultKind::Timeout)
            },
        );
        assert_eq!(
            state.step(Some(proven.clone())),
            Action::Forfeit {
                failure: proven,
                unconfirmed: None
            }
        );
        assert_eq!(state, State::Playing);
    }
}
