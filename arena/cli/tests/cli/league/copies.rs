//! Likely copies, and the sources for other tools.

use super::site::{Site, zip};

/// A bot whose choices follow from the position and a secret number.
fn bot(number: u32, name: &str) -> String {
    format!(
        "class Bot:\n    def choose(self, {name}):\n        return hash((sum({name}.view.mine), {name}.view.roll, {number})) % 1009 % len({name}.moves)\n"
    )
}

#[test]
fn a_copy_with_other_names_is_found_and_bots_that_differ_are_not() {
    let site = Site::of_game("ur", &[]);
    for (team, number) in [("Ann", 1), ("Ben", 2), ("Cy", 3)] {
        site.dir
            .write(&format!("export/{team}/bot.py"), bot(number, "turn"));
    }
    site.dir.write(
        "export/Di.zip",
        zip(&[
            ("mine/bot.py", bot(2, "t").as_bytes()),
            ("mine/essay.pdf", b"%PDF"),
        ]),
    );
    site.dir.arena("league import league export").ok();
    let pairs = site.dir.arena("league copies league --json").json()["pairs"].clone();
    assert_eq!(pairs.as_array().unwrap().len(), 1, "{pairs:#}");
    assert_eq!([&pairs[0]["a"], &pairs[0]["b"]], ["Ben", "Di"]);
    assert_eq!(pairs[0]["agreement"], 1.0);
    assert!(pairs[0]["usual"].as_f64() < Some(0.7), "{pairs:#}");

    site.dir.arena("league sources league --out moss").ok();
    assert_eq!(site.dir.text("moss/Di/bot.py"), bot(2, "t"));
    assert!(!site.dir.path("moss/Di/essay.pdf").exists());
    site.dir
        .arena("league sources league --out moss")
        .exits(2)
        .warns("is not empty");
}
