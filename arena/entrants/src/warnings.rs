//! What would make the results of a lineup mislead.

use crate::{Bot, distinct_names};

/// A warning for each set of entrants that are the same bytes with the same options.
pub fn identical_bots(bots: &[Bot]) -> Vec<String> {
    let mut warnings = Vec::new();
    let names = distinct_names(&Vec::from_iter(bots), bots, std::iter::empty());
    for (index, bot) in bots.iter().enumerate() {
        let twins = (0..bots.len()).filter(|&other| bots[other].is_same_build(bot));
        let twins: Vec<usize> = twins.collect();
        if let [first, _, ..] = twins[..]
            && first == index
            && bot.source.file().is_some()
        {
            let twins: Vec<&str> = twins.iter().map(|&twin| &*names[twin]).collect();
            let (last, others) = twins.split_last().expect("there are at least two");
            warnings.push(format!(
                "{} and {last} are the same bytes with the same options, so any gap between them is luck",
                others.join(", ")
            ));
        }
    }
    warnings
}
