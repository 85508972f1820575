//! Names for a narrow heading, without the long start or end that they share with other names.

/// A name of up to this many characters is left as it is.
const SHORT_ENOUGH: usize = 16;
/// Names are of one family if they share this many characters at an end.
const FAMILY_CHARS: usize = 8;

/// Names that differ still differ afterwards.
pub fn short_names(names: &[String]) -> Vec<String> {
    let forward: Vec<Vec<char>> = names.iter().map(|name| name.chars().collect()).collect();
    let backward: Vec<Vec<char>> = names.iter().map(|n| n.chars().rev().collect()).collect();
    let shorten = |(index, name): (usize, &Vec<char>)| {
        let (start, end) = (
            shared_words(&forward, index),
            shared_words(&backward, index),
        );
        if name.len() <= SHORT_ENOUGH || start + end >= name.len() {
            return names[index].clone();
        }
        let dots = |cut: usize| if cut > 0 { "…" } else { "" };
        let middle = String::from_iter(&name[start..name.len() - end]);
        [dots(start), &middle, dots(end)].concat()
    };
    let short: Vec<String> = forward.iter().enumerate().map(shorten).collect();
    let distinct = |(own, name): (&String, &String)| {
        let namesakes = short.iter().filter(|&other| other == own).count();
        if namesakes > 1 { name } else { own }.clone()
    };
    short.iter().zip(names).map(distinct).collect()
}

/// The length of the whole words that one name's family all start with.
fn shared_words(names: &[Vec<char>], index: usize) -> usize {
    let name = &names[index];
    let others = names
        .iter()
        .enumerate()
        .filter(|&(other, _)| other != index);
    let shared =
        others.map(|(_, other)| other.iter().zip(name).take_while(|(a, b)| a == b).count());
    let shared = shared.filter(|&chars| chars >= FAMILY_CHARS).min();
    let last_gap = name[..shared.unwrap_or(0)]
        .iter()
        .rposition(|c| !c.is_alphanumeric());
    last_gap.map_or(0, |gap| gap + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(names: &[&str]) -> Vec<String> {
        short_names(&Vec::from_iter(names.iter().map(|name| name.to_string())))
    }

    #[test]
    fn only_what_a_family_shares_is_dropped() {
        let class = ["cs101-autumn-team-11", "cs101-autumn-team-12", "simple"];
        assert_eq!(shortened(&class), ["…11", "…12", "simple"]);
        let export = ["Ann_submission_file", "Ben_submission_file"];
        assert_eq!(shortened(&export), ["Ann…", "Ben…"]);
    }

    #[test]
    fn names_that_would_look_alike_stay_whole() {
        let names = [
            "first-section-team-1",
            "first-section-team-2",
            "second-section-bot-1",
            "second-section-bot-3",
        ];
        assert_eq!(shortened(&names), [names[0], "…2", names[2], "…3"]);
    }
}
