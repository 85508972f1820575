//! Measures whether a house bot's win chances come true in its games against itself.
//!
//! `cargo run --release -p arena-house --example calibrate -- negamax kalah 400`
//!
//! It prints the power of the odds that would fit best, which is 1 for a calibrated bot, and what
//! came of the chances in each fifth of the range.

use std::error::Error;
use std::ffi::{CString, c_void};

use bot_api::abi;
use bot_api::games::{Options, Phase, with_game};
use bot_api::{Game, Random, Rng};

/// One turn in so many is judged. Neighbours say nearly the same.
const TURNS_A_SAMPLE: usize = 8;

/// A player of the bot, which serves every seat.
struct Player {
    table: abi::Table,
    player: *mut c_void,
}

impl Player {
    fn load(table: abi::Table, options: &Options) -> Result<Self, Box<dyn Error>> {
        let strings = options
            .iter()
            .map(|(key, value)| Ok([CString::new(key)?, CString::new(value)?]));
        let strings: Vec<_> = strings.collect::<Result<_, Box<dyn Error>>>()?;
        let pair = |[key, value]: &[CString; 2]| abi::KeyValue {
            key: key.as_ptr(),
            value: value.as_ptr(),
        };
        let pairs: Vec<_> = strings.iter().map(pair).collect();
        let (mut setup, mut failure) = (abi::Setup::default(), abi::Failure::default());
        (setup.bot_options, setup.bot_option_count) = (pairs.as_ptr(), pairs.len() as u32);
        let (load, create) = table
            .load
            .zip(table.create)
            .ok_or("a callback is missing")?;
        // SAFETY: the structs outlive the call.
        let bot = unsafe { load(&setup, &mut failure) };
        if bot.is_null() {
            return Err(failure.text().into());
        }
        let mut start = abi::Start::default();
        start.seed = [1; 32];
        // SAFETY: `bot` is what `load` returned.
        let player = unsafe { create(bot, &start, &mut failure) };
        Ok(Self { table, player })
    }

    /// The bot's move, and its chance to win after it if `judges` is set.
    fn ask<G: Game>(
        &self,
        game: &G,
        seat: usize,
        history: &[G::Move],
        judges: bool,
    ) -> (G::Move, Option<f64>) {
        let (view, moves) = (game.view(), game.moves());
        let (mut turn, mut failure) = (abi::Turn::default(), abi::Failure::default());
        (turn.seat, turn.view) = (seat as u32, (&raw const view).cast());
        (turn.moves, turn.move_count) = (moves.as_ptr().cast(), moves.len() as u32);
        (turn.history, turn.history_count) = (history.as_ptr().cast(), history.len() as u32);
        let (choose, win_chances) = self.table.choose.zip(self.table.win_chances).unwrap();
        let mut chances = vec![0.0; moves.len()];
        // SAFETY: the turn is of the table's game, and there is room for a chance a move.
        let (index, judged) = unsafe {
            (
                choose(self.player, &turn, &mut failure) as usize,
                judges && win_chances(self.player, &turn, chances.as_mut_ptr(), &mut failure) == 1,
            )
        };
        (moves[index], judged.then(|| chances[index]))
    }
}

/// Pairs of a chance that the bot gave and the score that came.
fn samples<G: Game>(player: &Player, games: u64) -> Vec<(f64, f64)> {
    let mut samples = Vec::new();
    for seed in 0..games {
        let (mut rng, mut history, mut given) = (Rng::from_number(seed), Vec::new(), Vec::new());
        let mut game = G::new(&Options::default()).expect("the defaults are valid");
        let mut opening = 0..game.opening_moves();
        let outcome = loop {
            match (game.phase(), &game.moves()[..]) {
                (Phase::Over, _) => break game.outcome().expect("the game is over"),
                (Phase::Chance(_), _) => game.resolve(game.sample_chance(&mut rng)),
                (Phase::Move(_), []) => game.pass(),
                (Phase::Move(seat), moves) => {
                    let (chosen, chance) = match opening.next() {
                        Some(_) => (moves[rng.below(moves.len())], None),
                        None => player.ask(&game, seat, &history, rng.below(TURNS_A_SAMPLE) == 0),
                    };
                    given.extend(chance.map(|chance| (seat, chance)));
                    history.extend(G::SHARES_HISTORY.then_some(chosen));
                    game.play(chosen);
                }
            }
        };
        samples.extend(
            given
                .into_iter()
                .map(|(seat, chance)| (chance, outcome.score(seat))),
        );
    }
    samples
}

/// The power of the odds that gives the least squared error.
fn best_power(samples: &[(f64, f64)]) -> f64 {
    let error = |power: f64| {
        let miss = |&(chance, score): &(f64, f64)| {
            let (win, loss) = (chance.powf(power), (1.0 - chance).powf(power));
            (win / (win + loss) - score).powi(2)
        };
        samples.iter().map(miss).sum::<f64>()
    };
    let powers = (1..200).map(|step| 0.05 * f64::from(step));
    powers
        .min_by(|&a, &b| error(a).total_cmp(&error(b)))
        .unwrap_or(1.0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [bot, game, games, options @ ..] = &words[..] else {
        return Err("usage: calibrate BOT GAME GAMES [KEY=VALUE]...".into());
    };
    let player = Player::load(arena_house::table(bot, game)?, &Options::parse(options)?)?;
    let games = games.parse()?;
    let samples = with_game!(game, G => samples::<G>(&player, games)).unwrap_or_default();
    println!(
        "{bot} at {game}: {} turns, best power {:.2}",
        samples.len(),
        best_power(&samples)
    );
    for fifth in 0..5 {
        let within = samples
            .iter()
            .filter(|(chance, _)| ((chance * 5.0) as u32).min(4) == fifth);
        let (chances, scores): (Vec<f64>, Vec<f64>) = within.copied().unzip();
        let percent = |values: &[f64]| 100.0 * values.iter().sum::<f64>() / values.len() as f64;
        let (said, scored) = (percent(&chances), percent(&scores));
        println!(
            "  said {said:4.1} %, scored {scored:4.1} % in {} turns",
            scores.len()
        );
    }
    Ok(())
}
