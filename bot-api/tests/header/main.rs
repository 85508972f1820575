//! Keeps `include/arena.h` true to the Rust source. `UPDATE_HEADER=1` renews its generated part.

mod declare;

use std::path::{Path, PathBuf};
use std::{env, fs};

use bot_api::abi;
use bot_api::games::{self, Game, each_game};

use declare::Module;

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn size_check(name: &str, size: usize) -> String {
    format!("static_assert(sizeof({name}) == {size}, \"{name} has the wrong size\");\n")
}

fn abi_part() -> String {
    let mut module = Module::read("arena", [in_crate("src/abi.rs")]);
    let structs = module.structs(&["Table"]);
    let sizes = [
        ("Failure", size_of::<abi::Failure>()),
        ("KeyValue", size_of::<abi::KeyValue>()),
        ("Setup", size_of::<abi::Setup>()),
        ("Start", size_of::<abi::Start>()),
        ("Turn", size_of::<abi::Turn>()),
        ("Event", size_of::<abi::Event>()),
        ("GameOver", size_of::<abi::GameOver>()),
        ("Table", size_of::<abi::Table>()),
    ];
    let checks = sizes.map(|(name, size)| size_check(&module.type_name(name), size));
    format!(
        "/* ---- 1. The ABI ---- */\n\n{}\n{structs}#if UINTPTR_MAX == UINT64_MAX\n{}#endif\n",
        module.constants(),
        checks.concat()
    )
}

fn identifier(game: &str) -> String {
    game.replace('-', "_")
}

fn game_part<G: Game>() -> String {
    let (name, version, id) = (G::NAME, G::VERSION, identifier(G::NAME));
    let (folder, prefix) = (in_crate("../games/src").join(&id), format!("arena_{id}"));
    let constants = Module::read(&prefix, [folder.join("mod.rs")]).constants();
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    let structs = Module::read(&prefix, files.filter(|f| f.is_file())).structs(&["View", "Move"]);
    format!(
        "\n/* -- {name} -- */\n\n\
         #define {prefix}_name \"{name}\"\n#define {prefix}_version {version}\n\
         {constants}\n{structs}{}{}",
        size_check(&format!("{prefix}_view"), size_of::<G::View>()),
        size_check(&format!("{prefix}_move"), size_of::<G::Move>()),
    )
}

fn generated() -> String {
    let list = games::names().into_iter();
    let list: String = list
        .map(|game| format!(" X({})", identifier(game)))
        .collect();
    format!(
        "\n{}\n/* ---- 2. The games ---- */\n\n\
         /* Applies a macro to every game. */\n#define ARENA_EACH_GAME(X){list}\n{}\n",
        abi_part(),
        each_game!(G => game_part::<G>()).concat()
    )
}

#[test]
fn the_header_matches_the_abi_and_every_games_types() {
    let path = in_crate("include/arena.h");
    let header = fs::read_to_string(&path).unwrap();
    let marker = header.find("/* BEGIN GENERATED").unwrap();
    let start = marker + header[marker..].find('\n').unwrap() + 1;
    let end = header.find("/* END GENERATED").unwrap();
    let current = [&header[..start], &generated(), &header[end..]].concat();
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &current).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap() == current,
        "arena.h is stale; renew it with `UPDATE_HEADER=1 cargo test -p bot-api --test header`"
    );
}
