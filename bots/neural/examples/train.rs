//! Trains the nets by self-play, and writes their weights to a file.
//!
//! ```sh
//! cargo run --release -p neural --example train -- out=my.weights games=20000 seed=2
//! ```

use std::error::Error;
use std::fs::{self, File};
use std::process::ExitCode;

use bot_api::games::Options;

/// The defaults give the weights that the bot ships with.
const GAMES: u32 = 3_200_000;
const SEED: u64 = 1;

fn run() -> Result<(), Box<dyn Error>> {
    let options = Options::parse(std::env::args().skip(1))?;
    options.allow_only(["out", "games", "seed"])?;
    let out = options
        .get("out")
        .ok_or("name the file to write: out=FILE")?;
    let games = options.number("games", 1..=u32::MAX)?.unwrap_or(GAMES);
    let seed = options.number("seed", 0..=u64::MAX)?.unwrap_or(SEED);

    // A wrong path should fail now, and old weights should last until the new ones exist.
    let unwritable = |error| format!("cannot write {out}: {error}");
    let opened = File::options().append(true).create(true).open(out);
    opened.map_err(unwritable)?;

    let weights = neural::train(games, seed, |played| {
        if played.is_multiple_of(games.div_ceil(20)) {
            eprintln!("{played} of {games} games");
        }
    });
    Ok(fs::write(out, weights.to_bytes()).map_err(unwritable)?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
