//! What random play shows of a game, before any of it is learned.

use game_api::position::Position;
use games::{Phase, Random, Rng};

use crate::error::Error;
use crate::features::{Features, Scale, Traits, values_of};
use crate::sight::{Observer, Sight};
use crate::symmetry::{Symmetry, symmetries};
use crate::table::guess_once;

/// The most inputs, and the most actions. The network then has 40 MB of weights.
const MAX_SIZE: usize = 32_768;
/// The legal actions are inputs if there are no more actions, and on average no more legal ones.
const SEEN_ACTIONS: (usize, usize) = (256, 16);
/// A game is sudden if the mover can win at once in more than one of this many random decisions.
const SUDDEN: usize = 20;
/// The random decisions that are looked at.
const DECISIONS: usize = 10_000;
const PYTHON_DECISIONS: usize = 1000;
/// Ends the survey of a game that has next to no decisions.
const MAX_STEPS: usize = 1_000_000;

/// Refuses a game that cannot be learned.
pub fn survey(start: &Position, observer: Observer) -> Result<(Features, Vec<Symmetry>), Error> {
    let (mut game, mut rng) = (start.clone(), Rng::from_number(0));
    let (mut sight, mut bits, mut seen) = (Sight::default(), Vec::new(), Vec::new());
    let enough = match observer.is_python {
        true => PYTHON_DECISIONS,
        false => DECISIONS,
    };
    let (mut decisions, mut actions, mut wins_in_hand) = (0, 0, 0);
    let mut is_open = true;
    for _ in 0..MAX_STEPS {
        match game.phase() {
            Phase::Over if decisions >= enough => break,
            Phase::Over => game.clone_from(start),
            Phase::Chance(_) => {
                let chance = game.sample_chance(&mut rng);
                game.resolve(chance);
            }
            Phase::Move(_) if game.seats_at_once().count_ones() > 1 => {
                return Err(Error::unlearnable(
                    "its seats move at once, and good play must then be random in a way that this search does not find",
                ));
            }
            Phase::Move(seat) => {
                let moves = game.distinct_moves();
                if moves.len() > 1 {
                    observer.look(&*game, seat, &moves, &mut sight);
                    let values = values_of(&observer, &sight, &mut bits);
                    seen.resize(values.len(), Vec::new());
                    for (seen, &value) in seen.iter_mut().zip(values) {
                        note(seen, value);
                    }
                    if is_open && !game.info().shares_history {
                        let guess = |rng: &mut Rng| game.guess(&game.view(), seat, &[], rng);
                        is_open = !guess_once(&guess, &mut rng).1;
                    }
                    let win = observer.winning_move(&game, seat, &moves, &mut None);
                    wins_in_hand += usize::from(win.is_some());
                    (decisions, actions) = (decisions + 1, actions + sight.actions.len());
                }
                match rng.pick(&moves) {
                    Some(&legal) => game.play(legal),
                    None => game.pass(),
                }
            }
        }
    }
    if decisions == 0 {
        return Err(Error::unlearnable("no seat ever has a choice of moves"));
    }

    let symmetries = symmetries(start, &observer);
    let scale = |place| {
        let images = symmetries.iter().map(|each| each.value(place));
        scale_of(images.flat_map(|image| &seen[image]).copied().collect())
    };
    let action_count = observer.encoder.action_count();
    let traits = Traits {
        scales: (0..seen.len()).map(scale).collect(),
        sees_actions: action_count <= SEEN_ACTIONS.0 && actions <= SEEN_ACTIONS.1 * decisions,
        is_open,
        is_sudden: SUDDEN * wins_in_hand > decisions,
    };
    let features = Features::new(observer, start.seats(), traits).expect("each value has a scale");
    let inputs = features.input_count();
    if inputs.max(action_count) > MAX_SIZE {
        return Err(Error::unlearnable(format!(
            "it needs {inputs} inputs and {action_count} actions, and the most is {MAX_SIZE} of each; give it a smaller view or board"
        )));
    }
    Ok((features, symmetries))
}

/// Keeps a list of distinct numbers in order.
fn note(seen: &mut Vec<f32>, value: f32) {
    let place = seen.partition_point(|&other| other < value);
    if seen.get(place) != Some(&value) {
        seen.insert(place, value);
    }
}

/// Even steps that tell these numbers apart, with room for the higher ones of better play.
fn scale_of(mut seen: Vec<f32>) -> Scale {
    const MAX_LEVELS: f32 = 40.0;
    seen.push(0.0);
    seen.sort_by(f32::total_cmp);
    seen.dedup();
    let (lowest, highest) = (seen[0], seen[seen.len() - 1]);
    let gaps = seen.windows(2).map(|pair| pair[1] - pair[0]);
    let Some(gap) = gaps.min_by(f32::total_cmp) else {
        // Whatever else it may be counts as a yes.
        return Scale(0.0, 0.001, 1);
    };
    let step = gap.max((highest - lowest) / MAX_LEVELS);
    let roomy = (1.3 * highest + step).min(highest.max(1.0));
    Scale(lowest, step, ((roomy - lowest) / step).round() as u8)
}
