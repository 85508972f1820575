//! The learner as a library. `arena/cli/tests/cli/train.rs` tests the command, and the bot in runs.

mod noughts;

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use arena_game_loader::AnyGame;
use arena_house::GeneralTurn;
use arena_learner::{Error, FILE_NAME, History, LearnedBot, Length, Plan, train};
use game_api::position::{Move, Position};
use games::{Game, Options, Phase, Random, Rng};
use tempfile::{TempDir, tempdir};

fn noughts() -> Position {
    Position::of(noughts::Noughts::new(&Options::default()).unwrap())
}

fn plan<'a>(start: &'a Position, folder: &'a Path, games: u64, seed: u64) -> Plan<'a> {
    let (length, threads) = (Length::Games(games), NonZeroUsize::MIN);
    Plan {
        start,
        folder,
        length,
        threads,
        seed,
    }
}

fn trained(start: &Position, games: u64, seed: u64) -> TempDir {
    let folder = tempdir().unwrap();
    train(&plan(start, folder.path(), games, seed), &|_| {}).unwrap();
    folder
}

fn load(folder: &TempDir, start: &Position, nodes: u32) -> Result<LearnedBot, Error> {
    let options = Options::default().with("nodes", nodes);
    LearnedBot::load(&folder.path().join(FILE_NAME), start, &options)
}

/// Asks a question of the seat to move, which is shown only its view.
fn ask<T>(
    game: &Position,
    history: &[Move],
    question: impl FnOnce(&GeneralTurn, &mut Rng) -> T,
) -> T {
    let (moves, view) = (game.moves(), game.view());
    let Phase::Move(seat) = game.phase() else {
        panic!("no seat is to move");
    };
    let turn = GeneralTurn {
        move_count: moves.len(),
        index_of: &|chosen| moves.iter().position(|&legal| legal == chosen).unwrap(),
        guess: &|rng| game.guess(&view, seat, history, rng),
        clocks: [None; 2],
    };
    question(&turn, &mut Rng::from_number(1))
}

/// How many of all the ways to play against the bot beat it.
fn losses(bot: &mut LearnedBot, seat: usize, game: &Position) -> usize {
    if let Some(outcome) = game.outcome() {
        return usize::from(outcome.score(seat) == 0.0);
    }
    let mut moves = game.moves();
    if game.phase() == Phase::Move(seat) {
        moves = vec![moves[ask(game, &[], |turn, rng| bot.choose(turn, rng))]];
    }
    moves
        .into_iter()
        .map(|legal| losses(bot, seat, &game.after(legal)))
        .sum()
}

#[test]
fn it_learns_noughts_and_crosses_until_it_never_loses() {
    let start = noughts();
    // With one node it plays the network's first choice, so no search makes up for it.
    let losses_after = |games| {
        let mut bot = load(&trained(&start, games, 1), &start, 1).unwrap();
        [0, 1].map(|seat| losses(&mut bot, seat, &start))
    };
    assert!(losses_after(1).iter().all(|&losses| losses > 0));
    assert_eq!(losses_after(8000), [0, 0]);
}

#[test]
fn as_a_judge_it_gives_a_proved_move_its_exact_value() {
    let start = noughts();
    let game = [0, 3, 1, 4]
        .iter()
        .fold(start.clone(), |game, &cell| game.after(Move(cell)));
    let mut bot = load(&trained(&start, 1, 1), &start, 1000).unwrap();
    let chances = ask(&game, &[], |turn, rng| bot.win_chances(turn, 0, rng));
    assert_eq!(chances, [1.0, 0.5, 0.0, 0.0, 0.0]);
}

#[test]
fn every_built_in_game_is_learned_and_then_played_to_its_end() {
    let mut starts: Vec<_> = AnyGame::builtins()
        .into_iter()
        .map(|game| (game, None))
        .collect();
    for (game, option) in [
        ("dominoes", "players=3"),
        ("connect-four", "columns=8"),
        ("ur", "pieces=3"),
    ] {
        starts.push((AnyGame::builtin(game).unwrap(), Some(option)));
    }
    for (game, option) in starts {
        let start = game.start(&Options::parse(option).unwrap()).unwrap();
        let mut bot = load(&trained(&start, 2, 1), &start, 4).unwrap();
        let (mut game, mut history, mut dice) = (start.clone(), Vec::new(), Rng::from_number(2));
        loop {
            match (game.phase(), game.moves()) {
                (Phase::Over, _) => break,
                (Phase::Chance(_), _) => {
                    let chance = game.sample_chance(&mut dice);
                    game.resolve(chance);
                }
                (Phase::Move(_), moves) if moves.is_empty() => game.pass(),
                (Phase::Move(seat), moves) => {
                    if dice.below(10) == 0 {
                        let chances = ask(&game, &history, |turn, rng| {
                            bot.win_chances(turn, seat, rng)
                        });
                        assert_eq!(chances.len(), moves.len());
                        assert!(chances.iter().all(|chance| (0.0..=1.0).contains(chance)));
                    }
                    let chosen = moves[ask(&game, &history, |turn, rng| bot.choose(turn, rng))];
                    history.extend(game.info().shares_history.then_some(chosen));
                    game.play(chosen);
                }
            }
        }
    }
}

#[test]
fn on_one_thread_the_seed_settles_the_weights() {
    let weights = |seed| {
        let bytes = fs::read(trained(&noughts(), 60, seed).path().join(FILE_NAME)).unwrap();
        let weights = bytes.splitn(3, |&byte| byte == b'\n').last().unwrap();
        crc32fast::hash(&weights[..weights.len() - 4])
    };
    assert_eq!(weights(1), weights(1));
    assert_ne!(weights(1), weights(2));
}

#[test]
fn a_file_that_is_cut_changed_or_newer_is_refused_and_left_as_it_is() {
    let start = noughts();
    let folder = trained(&start, 1, 1);
    let path = folder.path().join(FILE_NAME);
    let whole = fs::read(&path).unwrap();
    let changed = |at: usize, byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    let middle = whole.len() / 2;
    for (bytes, cause) in [
        (Vec::new(), "damaged"),
        (whole[..middle].to_vec(), "damaged"),
        (changed(middle, !whole[middle]), "damaged"),
        (changed("arena learned ".len(), b'2'), "format 2"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let errors = [
            load(&folder, &start, 1).err(),
            History::read(&path).err(),
            train(&plan(&start, folder.path(), 5, 1), &|_| {}).err(),
        ];
        assert!(
            errors
                .iter()
                .all(|error| error.as_ref().unwrap().to_string().contains(cause))
        );
        assert!(fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn two_trainings_do_not_share_a_folder() {
    let (start, folder) = (noughts(), tempdir().unwrap());
    let plan = plan(&start, folder.path(), 1, 1);
    let second =
        |_: arena_learner::Event| assert!(matches!(train(&plan, &|_| {}), Err(Error::Busy)));
    assert_eq!(train(&plan, &second).unwrap().progress.games, 1);
}

/// `arena train --game kalah --set pits=3 --set seeds=3 --games 1500` wrote the file. Never edit it.
#[test]
fn a_stored_bot_of_format_1_chooses_as_it_did_and_trains_on() {
    let options = Options::default().with("pits", 3).with("seeds", 3);
    let start = AnyGame::builtin("kalah").unwrap().start(&options).unwrap();
    let (folder, stored) = (tempdir().unwrap(), include_bytes!("format-1.learned"));
    fs::write(folder.path().join(FILE_NAME), stored).unwrap();

    // With one node, the weights and the meaning of the inputs decide every move.
    let mut bot = load(&folder, &start, 1).unwrap();
    let (mut choices, mut rng) = (String::new(), Rng::from_number(1));
    for _ in 0..8 {
        let mut game = start.clone();
        while game.outcome().is_none() {
            let moves = game.moves();
            if moves.len() > 1 {
                choices += &ask(&game, &[], |turn, rng| bot.choose(turn, rng)).to_string();
            }
            game.play(*rng.pick(&moves).unwrap());
        }
    }
    assert_eq!(
        choices,
        "00012001101000011101110000110121110000001110001110001200001110211110010120210020"
    );

    let history = train(&plan(&start, folder.path(), 1510, 1), &|_| {}).unwrap();
    assert_eq!(history.progress.games, 1510);
    assert_eq!(history.checkpoints[0].progress.games, 150);
}
