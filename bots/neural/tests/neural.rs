//! The bot with its shipped weights, and the trainer.

use bot_api::games::backgammon::{Backgammon, Move};
use bot_api::games::{Chance, Options};
use bot_api::{Decline, Game, Player, Random, Rng, Setup, Turn};
use neural::{Neural, train};

fn start() -> Backgammon {
    Backgammon::new(&Options::default()).unwrap()
}

fn load(options: &[&str]) -> Result<Neural, Decline> {
    Neural::load(&mut Setup::new(start(), Options::parse(options).unwrap()))
}

/// Writes a file, and gives the option that names it.
fn weights_option(name: &str, bytes: &[u8]) -> String {
    let path = format!("{}/neural-{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, bytes).unwrap();
    format!("weights={path}")
}

fn choice(bot: &mut Neural, game: &Backgammon) -> Move {
    let (view, moves, mut rng) = (game.view(), game.moves(), Rng::from_number(0));
    moves[bot.choose(&mut Turn::new(game.mover(), &view, &moves, &[], &mut rng))]
}

/// How many of 100 games the first bot wins. Without a second, its opponent moves at random.
fn wins(mut bot: Neural, mut opponent: Option<Neural>) -> usize {
    let mut rng = Rng::from_number(1);
    let is_won = |&seat: &usize| {
        let mut game = start();
        while game.outcome().is_none() {
            game.resolve(game.sample_chance(&mut rng));
            match (rng.pick(&game.moves()), &mut opponent) {
                (None, _) => game.pass(),
                _ if game.mover() == seat => game.play(choice(&mut bot, &game)),
                (_, Some(opponent)) => game.play(choice(opponent, &game)),
                (Some(&random), None) => game.play(random),
            }
        }
        game.points(seat) > 0
    };
    (0..100).map(|round| round % 2).filter(is_won).count()
}

#[test]
fn the_shipped_nets_found_the_openings_that_players_agree_on() {
    let book = [
        (31, "8/5 6/5"),
        (42, "8/4 6/4"),
        (61, "13/7 8/7"),
        (65, "24/13"),
    ];
    for options in [&[][..], &["plies=0"], &["goal=points"]] {
        let mut bot = load(options).unwrap();
        for (roll, best) in book {
            let mut game = start();
            game.resolve(Chance(roll));
            assert_eq!(choice(&mut bot, &game), game.parse_move(best).unwrap());
        }
    }
}

#[test]
fn a_short_training_beats_random_moves_and_loses_to_the_shipped_nets() {
    let weights = weights_option("pupil", &train(600, 1, |_| {}).to_bytes());
    let pupil = load(&[&weights, "plies=0"]).unwrap();
    assert!(wins(pupil.clone(), None) >= 90);
    assert!(wins(pupil, load(&["plies=0"]).ok()) < 40);
}

/// If this fails, the trainer no longer gives the shipped weights: train them again.
#[test]
fn the_seed_settles_the_weights() {
    let checksum = |seed| {
        let bytes = train(70, seed, |_| {}).to_bytes().into_iter();
        bytes.fold(0_u32, |sum, byte| {
            sum.wrapping_mul(31).wrapping_add(byte.into())
        })
    };
    assert_eq!(checksum(1), 910_093_945);
    assert_ne!(checksum(2), checksum(1));
}

#[test]
fn wrong_options_and_files_are_declined_with_the_reason() {
    let cut = weights_option("cut", &include_bytes!("../weights.bin")[..1000]);
    for (option, reason) in [
        ("plies=2", "from 0 to 1"),
        ("goal=fun", "wins or points"),
        ("weights=absent.bin", "absent.bin"),
        ("weights=Cargo.toml", "does not begin with"),
        (&cut, "has 1000 bytes"),
    ] {
        let refusal = load(&[option]).err().unwrap().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
