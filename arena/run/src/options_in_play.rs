//! The options that a bot really had, where a format such as tuning sets them table by table.

use std::collections::BTreeMap;

use crate::Manifest;

/// By bot, the options with which it played. Those that changed from game to game are left out.
pub fn options_in_play(manifest: &Manifest) -> Vec<BTreeMap<String, String>> {
    let mut given: BTreeMap<(usize, &String), Option<&String>> = BTreeMap::new();
    let tables = manifest.blocks.iter();
    for (&bot, options) in tables.flat_map(|block| block.bots.iter().zip(&block.options)) {
        for (key, value) in options {
            let only = given.entry((bot, key)).or_insert(Some(value));
            only.take_if(|only| *only != value);
        }
    }
    let entrants = manifest.bots.iter();
    let mut all: Vec<_> = entrants.map(|each| each.bot.options.clone()).collect();
    for ((bot, key), value) in given {
        match value {
            Some(value) => all[bot].insert(key.clone(), value.clone()),
            None => all[bot].remove(key),
        };
    }
    all
}
