//! Temporal-difference learning: the nets play themselves, and learn to expect of each position
//! what they came to expect one turn later.

use bot_api::games::backgammon::Backgammon;
use bot_api::games::{MoveList, Options};
use bot_api::{Game, Random, Rng};
use network::vectorised;

use super::Weights;
use super::inputs::{Inputs, inputs};
use super::judge::{Judge, reversed};
use super::net::Outputs;

/// The games played between two rounds of study, and the lessons in one step of descent.
const ROUND: u32 = 64;
const BATCH: usize = 256;

/// The size of a step, and TD's lambda. Both fall evenly to 0 over the training.
const FIRST_RATE: f32 = 0.0012;
const FIRST_LAMBDA: f32 = 0.6;

/// Self-play steers halfway between the bot's two goals, so that the nets serve both.
const GAMMON_WORTH: f32 = 0.5;

/// A position, and what the nets should have said of it.
struct Lesson {
    inputs: Inputs,
    is_race: bool,
    target: Outputs,
}

struct Trainer {
    weights: Weights,
    gradient: Weights,
    /// Each weight's running mean of its squared gradient.
    squares: Weights,
    lessons: Vec<Lesson>,
    moves: MoveList<Backgammon>,
    rng: Rng,
}

impl Trainer {
    fn new(seed: u64) -> Self {
        let (mut weights, mut rng) = (Weights::zeroed(), Rng::from_number(seed));
        for net in weights.nets.iter_mut() {
            net.randomise(&mut rng);
        }
        let mut squares = Weights::zeroed();
        squares.values_mut().fill(0.1);
        Self {
            weights,
            gradient: Weights::zeroed(),
            squares,
            lessons: Vec::new(),
            moves: MoveList::new(),
            rng,
        }
    }

    /// Plays a game, and makes a lesson of each turn. `lambda` is the share of a target that comes
    /// from the turns after the next.
    fn play_game(&mut self, lambda: f32) {
        let mut game = Backgammon::new(&Options::default()).expect("the defaults are valid");
        let mut judge = Judge::new(&self.weights, GAMMON_WORTH);
        let first_lesson = self.lessons.len();
        let mut later = loop {
            game.resolve(game.sample_chance(&mut self.rng));
            let moves = self.moves.fill(&game);
            let outputs = judge.play_best(&mut game, moves);
            if game.outcome().is_some() {
                break outputs;
            }
            self.lessons.push(Lesson {
                inputs: vectorised(
                    #[inline(always)]
                    || inputs(&game),
                ),
                is_race: game.is_race(),
                target: outputs,
            });
        };
        // So far each lesson holds its own estimate. Going backwards, it hands that on.
        for lesson in self.lessons[first_lesson..].iter_mut().rev() {
            let estimate = std::mem::replace(&mut lesson.target, reversed(later));
            later = [0, 1, 2].map(|i| (1.0 - lambda) * estimate[i] + lambda * lesson.target[i]);
        }
    }

    /// Learns the lessons in a random order, since those of one game are much alike.
    fn study(&mut self, rate: f32) {
        self.rng.shuffle(&mut self.lessons);
        for batch in self.lessons.chunks(BATCH) {
            vectorised(
                #[inline(always)]
                || {
                    for lesson in batch {
                        let kind = usize::from(lesson.is_race);
                        let gradient = &mut self.gradient.nets[kind];
                        self.weights.nets[kind].backward(&lesson.inputs, lesson.target, gradient);
                    }
                    descend(
                        &mut self.weights,
                        &mut self.gradient,
                        &mut self.squares,
                        rate,
                    );
                },
            );
        }
        self.lessons.clear();
    }
}

/// One step of RMSProp, which leaves the gradient at 0.
#[inline(always)]
fn descend(weights: &mut Weights, gradient: &mut Weights, squares: &mut Weights, rate: f32) {
    /// How quickly old gradients are forgotten.
    const FORGETTING: f32 = 0.005;
    /// Keeps the mean square of a weight that is seldom used from reaching 0.
    const FLOOR: f32 = 1e-6;
    /// Pulls the weights towards 0, which keeps them within the range of the file.
    const DECAY: f32 = 0.01;
    let slopes = gradient.values_mut().iter_mut().zip(squares.values_mut());
    for (weight, (slope, square)) in weights.values_mut().iter_mut().zip(slopes) {
        *square += FORGETTING * (*slope * *slope + FLOOR - *square);
        *weight -= rate * (*slope / square.sqrt() + DECAY * *weight);
        *slope = 0.0;
    }
}

/// Trains nets from random weights by self-play. The same arguments give the same weights on every
/// machine. `progress` is told the number of games played so far.
pub fn train(games: u32, seed: u64, mut progress: impl FnMut(u32)) -> Weights {
    let mut trainer = Trainer::new(seed);
    for played in 1..=games {
        let to_come = 1.0 - (played - 1) as f32 / games as f32;
        trainer.play_game(FIRST_LAMBDA * to_come);
        if played.is_multiple_of(ROUND) || played == games {
            trainer.study(FIRST_RATE * to_come);
        }
        progress(played);
    }
    trainer.weights
}
