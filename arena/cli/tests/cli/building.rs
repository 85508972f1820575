//! Crates that share a target folder, or a workspace.

use crate::support::{Ran, Scratch};

/// A workspace whose library `my-bot` holds a word from itself and one from its crate `words`.
pub fn workspace(dir: &Scratch, owner: &str, note: &str) {
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let library = "[lib]\ncrate-type = ['cdylib']\n[dependencies]\nwords.path = 'words'\n";
    let manifest = format!("{}{library}[workspace]\n# {note}\n", package("my-bot"));
    let source = format!(
        "#[unsafe(no_mangle)] pub static WORDS: [&str; 2] = [\"{owner}-bot\", words::WORD];"
    );
    for (file, text) in [
        ("Cargo.toml", manifest),
        ("src/lib.rs", source),
        ("words/Cargo.toml", package("words")),
        (
            "words/src/lib.rs",
            format!("pub const WORD: &str = \"{owner}-word\";"),
        ),
    ] {
        dir.write(&format!("{owner}/my-bot/{file}"), text);
    }
}

#[test]
fn two_folders_never_share_an_artifact_whatever_cargo_is_told() {
    for (config, note) in [
        // The arena chooses the target folder for a crate that names its SDK.
        ("target = 'HOST'", ".arena/bot-api"),
        ("target-dir = 'shared'", ""),
        ("target-dir = 'shared'\ntarget = 'HOST'", ""),
        ("build-dir = 'shared'", ""),
    ] {
        let dir = Scratch::new();
        let version = Ran::from(std::process::Command::new(env!("CARGO")).arg("-vV")).stdout;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let config = config.replace("HOST", host.unwrap());
        dir.write(".cargo/config.toml", format!("[build]\n{config}\n"));
        workspace(&dir, "ann", note);
        workspace(&dir, "ben", note);
        let mut build = dir.command("build ann/my-bot ben/my-bot --no-sandbox");
        Ran::from(build.env_remove("CARGO_TARGET_DIR")).ok();
        for owner in ["ann", "ben"] {
            let library = dir.bytes(&format!("{owner}/my-bot.so"));
            let library = String::from_utf8_lossy(&library);
            for word in [format!("{owner}-bot"), format!("{owner}-word")] {
                assert!(library.contains(&word), "no {word} with {config}");
            }
        }
    }
}

#[test]
fn the_bots_of_one_workspace_share_one_build_of_what_they_use_and_fail_alone() {
    let dir = Scratch::new();
    dir.write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['bots/*', 'rules']\n",
    );
    dir.write(
        "rules/Cargo.toml",
        "[package]\nname = 'rules'\nedition = '2024'\n[features]\na = []\nb = []\nc = []\n",
    );
    dir.write("rules/src/lib.rs", "");
    for (bot, source) in [("a", ""), ("b", "fn"), ("c", "")] {
        let manifest = format!(
            "[package]\nname = '{bot}'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n\
             [dependencies]\nrules = {{ path = '../../rules', features = ['{bot}'] }}\n"
        );
        dir.write(&format!("bots/{bot}/Cargo.toml"), manifest);
        dir.write(&format!("bots/{bot}/src/lib.rs"), source);
    }
    let built = Ran::from(dir.command("build").env_remove("CARGO_TARGET_DIR")).exits(2);
    assert_eq!(built.stderr.matches("Compiling rules").count(), 1);
    assert_eq!(built.stdout, "bots/a.so\nbots/c.so\n");
    built.warns("bots/b: it does not compile");
}

#[test]
fn a_new_bot_can_use_the_solver_and_needs_no_abi_stable() {
    let dir = Scratch::new();
    dir.arena("new mine --game ur").ok();
    dir.write(
        "mine/Cargo.toml",
        dir.text("mine/Cargo.toml").replace("# solver", "solver"),
    );
    dir.write(
        "mine/src/lib.rs",
        dir.text("mine/src/lib.rs") + "pub use solver::data_folder;\n",
    );
    dir.duel("mine", "--game ur --games 2 --build --strict")
        .ok();
    assert!(!dir.text("mine/Cargo.lock").contains("abi_stable"));
}
