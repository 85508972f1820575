//! Whether a view gives away a draw that its seat was not told of.
//!
//! What a seat may know is what a person in it is shown: `describe_chance` and `draw`. So a twin of
//! the game takes another draw, which reads the same to that seat, and then the same steps. While
//! the seat is shown the same in both, its views must be equal too, and the reverse.

use games::{Phase, Random, Rng};

use super::require;
use super::trace::{Step, Trace};
use crate::position::Position;

/// The draws of a game that get a twin.
const TWINS: usize = 8;
/// The turns of the seat for which a twin is followed.
const TURNS: usize = 4;

pub fn views_keep_secrets(trace: &Trace) -> Result<(), String> {
    let mut rng = Rng::from_number(trace.seed.into());
    let draws = trace.steps.iter().enumerate();
    let mut draws: Vec<_> = draws
        .filter_map(|(index, (game, step))| match *step {
            Step::Chance(drawn) => Some((index, game, drawn)),
            Step::Move(_) | Step::Pass => None,
        })
        .collect();
    rng.shuffle(&mut draws);
    for (index, game, drawn) in draws.into_iter().take(TWINS) {
        let viewer = rng.below(game.seats());
        let told = |chance| game.describe_chance(chance, Some(viewer));
        let mut others = game.chances();
        others.retain(|&(other, _)| other != drawn && told(other) == told(drawn));
        if let Some(&(other, _)) = rng.pick(&others) {
            let mut twin = game.clone();
            twin.resolve(other);
            follow(twin, &trace.steps[index + 1..], viewer)?;
        }
    }
    rounds_keep_secrets(trace, &mut rng)
}

/// In a round, a seat is shown the same whatever the seats before it have chosen.
fn rounds_keep_secrets(trace: &Trace, rng: &mut Rng) -> Result<(), String> {
    for (game, played) in trace.moves() {
        let (Phase::Move(mover), round @ 1..) = (game.phase(), game.seats_at_once()) else {
            continue;
        };
        require!(
            round >> mover & 1 == 1,
            "`seats_at_once` leaves out the seat to move"
        );
        let other = rng.pick(&game.moves()).copied().unwrap_or(played);
        for seat in (mover + 1..game.seats()).filter(|seat| round >> seat & 1 == 1) {
            let [one, twin] = [played, other].map(|legal| game.after(legal).turn_of(seat));
            require!(
                [&one, &twin].map(|game| game.phase()) == [Phase::Move(seat); 2],
                "the seats of `seats_at_once` do not move one after another, from the lowest"
            );
            let shown = |game: &Position| (game.view(), game.moves(), game.draw(Some(seat)));
            require!(
                shown(&one) == shown(&twin),
                "seat {} can tell whether seat {} has chosen {} or {} in the same round",
                seat + 1,
                mover + 1,
                game.move_text(played),
                game.move_text(other)
            );
        }
    }
    Ok(())
}

/// Takes the game's steps in its twin, for as long as the viewer is shown no difference.
fn follow(mut twin: Position, steps: &[(Position, Step)], viewer: usize) -> Result<(), String> {
    let mut turns = 0;
    for (game, step) in steps {
        if twin.phase() != game.phase() || turns == TURNS {
            break;
        }
        if game.phase() == Phase::Move(viewer) {
            let looks_alike = twin.draw(Some(viewer)) == game.draw(Some(viewer));
            let (more, less) = if looks_alike {
                ("view", "draw")
            } else {
                ("draw", "view")
            };
            require!(
                looks_alike == (twin.view() == game.view()),
                "seat {} can tell these two apart by `{more}`, but not by `{less}`:\n{}\n{}",
                viewer + 1,
                game.draw(None),
                twin.draw(None)
            );
            if !looks_alike {
                break;
            }
            turns += 1;
        }
        let is_alike = match *step {
            Step::Move(legal) => twin.moves().contains(&legal),
            Step::Pass => twin.moves().is_empty(),
            Step::Chance(drawn) => {
                let told = |game: &Position| game.describe_chance(drawn, Some(viewer));
                twin.chances().iter().any(|&(other, _)| other == drawn) && told(&twin) == told(game)
            }
        };
        if !is_alike {
            break;
        }
        step.apply(&mut twin);
    }
    Ok(())
}
