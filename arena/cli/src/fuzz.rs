//! What a fuzzer feeds: a function for each of our parsers, which no input may make panic.
//!
//! `scripts/fuzz` runs them under libFuzzer. The tests here run them on the files in `tests/corpus/`,
//! as they are and spoiled.

use arena_core::limits::Limits;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::Rules;
use arena_entrants::gather;
use arena_game_loader::AnyGame;
use arena_run::Manifest;
use arena_run::moves_file::{self, MovesReader};
use arena_seat::fuzz::{fuzz_child, fuzz_json};
use arena_seat::qtp::{Reply, without_remarks};
use arena_seat::{Hosting, Isolation};
use games::quoridor::Quoridor;
use games::{Game, Options, Phase, Random, Rng};

use crate::qtp::{Engine, ServedBot};

type Parser = fn(&[u8]);

const PARSERS: [(&str, Parser); 6] = [
    ("child", fuzz_child),
    ("json", fuzz_json),
    ("qtp", qtp),
    ("text", text),
    ("record", moves),
    ("manifest", manifest),
];

/// The parser that has this name.
pub fn parser(name: &str) -> Option<Parser> {
    let found = PARSERS.iter().find(|(known, _)| *known == name);
    found.map(|&(_, parser)| parser)
}

/// Both sides: the input as a controller's commands, and as an engine's reply.
fn qtp(bytes: &[u8]) {
    let bot = gather(&["builtin:random".into()]).unwrap().bots.remove(0);
    let served_bot = ServedBot::new(
        bot,
        Limits::default(),
        Hosting {
            isolation: Isolation::InProcess,
            program: "arena".into(),
        },
        [1; 32],
    );
    let mut output = Vec::new();
    Engine::new(served_bot)
        .unwrap()
        .serve(bytes, &mut output)
        .unwrap();
    assert!(output.is_empty() || output.ends_with(b"\n\n"));

    if let Some(Reply::Success(text)) = Reply::parse(bytes) {
        let game = Quoridor::new(&Options::default()).unwrap();
        let _ = game.parse_move(without_remarks(&String::from_utf8_lossy(&text)));
    }
}

/// Lines: a game's name, its options, a position, and then moves.
fn text(bytes: &[u8]) {
    fn read<'a>(mut lines: impl Iterator<Item = &'a str>) -> Option<()> {
        let game = AnyGame::builtin(lines.next()?).ok()?;
        let options = Options::parse(lines.next()?.split_whitespace()).ok()?;
        let (start, mut rng) = (game.start(&options).ok()?, Rng::from_number(1));
        let mut game = start.with_position(lines.next()?).unwrap_or(start);
        for line in lines.take(20) {
            while let Phase::Chance(_) = game.phase() {
                let chance = game.sample_chance(&mut rng);
                game.resolve(chance);
            }
            let _ = (game.draw(None), game.picture(), game.position());
            if game.phase() == Phase::Over {
                break;
            }
            let moves = game.moves();
            match (game.parse_move(line), rng.pick(&moves)) {
                (Ok(parsed), _) => {
                    assert!(moves.contains(&parsed));
                    game.play(parsed)
                }
                (_, Some(&picked)) => game.play(picked),
                (_, None) => game.pass(),
            }
        }
        Some(())
    }
    read(String::from_utf8_lossy(bytes).lines());
}

/// The input as a whole record, and as one record whose checksum is right.
fn moves(bytes: &[u8]) {
    fn replay(game: &AnyGame, record: &GameRecord) {
        let start = game.start(&Options::default()).unwrap();
        let rules = Rules::without_opening(start, "1");
        let _ = retrace(&rules, 0, record, |_, _| {});
    }
    let mut framed = moves_file::HEADER.to_vec();
    moves_file::put_frame(&mut framed, bytes);
    for file in [bytes, &framed] {
        let (Ok(mut reader), mut record) = (MovesReader::new(file, 2), GameRecord::default())
        else {
            continue;
        };
        // An ending of a newer arena is an error, which is no panic.
        while reader.read(&mut record).unwrap_or(false) {
            assert!((record.score(0) + record.score(1) - 1.0).abs() < 1e-9);
            AnyGame::builtins()
                .iter()
                .for_each(|game| replay(game, &record));
        }
    }
}

fn manifest(bytes: &[u8]) {
    if let Ok(manifest) = Manifest::parse(bytes) {
        let _ = manifest.total_games();
        let _ = manifest.settings.game_file.is_none() && manifest.rules().is_ok();
    }
}

#[test]
fn every_parser_survives_its_corpus_whole_and_spoiled() {
    let corpus = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus");
    for (name, parser) in PARSERS {
        let files: Vec<_> = corpus.join(name).read_dir().unwrap().collect();
        assert!(!files.is_empty());
        for file in files {
            let whole = std::fs::read(file.unwrap().path()).unwrap();
            parser(&whole);
            let mut rng = Rng::from_number(1);
            for _ in 0..40 {
                let (mut spoiled, at) = (whole.clone(), rng.below(whole.len()));
                match rng.below(3) {
                    0 => spoiled.truncate(at),
                    1 => spoiled[at] = rng.bits(8) as u8,
                    _ => spoiled.insert(at, *rng.pick(&whole).unwrap()),
                }
                parser(&spoiled);
            }
        }
    }
}
