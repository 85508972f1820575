//! The names of teams, and the pseudonyms that the public sees.

use arena_core::text::printable;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::refusal::Refusal;
use crate::secret::random_number;

const MAX_NAME_CHARS: usize = 200;
/// Well below the number of pseudonyms.
pub const MAX_TEAMS: i64 = 2000;

const ADJECTIVES: &str = "amber azure bold brave breezy bright brisk bronze calm cheery clever cobalt \
    copper coral cosmic crimson dapper daring dusky eager fleet frosty gentle golden hardy hazel indigo \
    ivory jade jolly keen lively lofty lucky lunar mellow merry mighty misty nimble noble olive patient \
    plucky polar proud quiet rapid royal ruby rustic sandy scarlet silver snowy solar steady stormy \
    sunny swift teal velvet violet witty";
const ANIMALS: &str = "alpaca badger beaver bison camel cheetah condor cougar coyote crane cricket \
    dingo dolphin eagle egret falcon ferret finch fox gazelle gecko heron ibex ibis iguana jaguar kestrel \
    kiwi koala lemur leopard llama lynx magpie marmot marten meerkat moose narwhal newt ocelot orca osprey \
    otter owl panda pelican penguin puffin puma quail raven robin salmon seal sparrow stork swan tapir \
    tiger toucan walrus wombat zebra";

/// Such as `amber-otter`, drawn by lot.
pub fn pseudonym() -> String {
    let draw = |words: &'static str| {
        let words: Vec<_> = words.split_whitespace().collect();
        words[random_number() % words.len()]
    };
    format!("{}-{}", draw(ADJECTIVES), draw(ANIMALS))
}

/// Text on one line, with single spaces and composed accents.
pub fn tidy(text: &str) -> String {
    let text: String = printable(text).nfc().collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A team's name as it is stored.
pub fn team_name(text: &str) -> Result<String, Refusal> {
    let name = tidy(text);
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
        let message = format!("a team's name has 1 to {MAX_NAME_CHARS} characters");
        return Err(Refusal::invalid(message));
    }
    Ok(name)
}

/// Two names with the same key are the same team.
pub fn key(name: &str) -> String {
    let name: String = tidy(name).nfkc().collect();
    name.trim_end_matches('.').to_lowercase()
}

/// A student's key as it is compared. A spreadsheet drops the zeros at the start of a number.
pub fn student_key(text: &str) -> String {
    match text.parse::<u128>() {
        Ok(number) => number.to_string(),
        Err(_) => text.to_lowercase(),
    }
}

/// A name's words in lower case, without accents or punctuation, as course systems spell them.
pub fn plain_words(name: &str) -> Vec<String> {
    let mut plain = String::new();
    for letter in name.nfd().filter(|&c| !is_combining_mark(c)).nfc() {
        // Only Latin letters, such as `Ł`: in other scripts, names that differ can sound alike.
        match deunicode::deunicode_char(letter) {
            Some(ascii) if letter.is_alphabetic() && letter < '\u{250}' => plain += ascii,
            _ => plain.push(letter),
        }
    }
    let words = plain.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The same for `Ann Lee` and `Lee, Ann`.
pub fn sorted_words(name: &str) -> Vec<String> {
    let mut words = plain_words(name);
    words.sort();
    words
}

/// Gives each team a folder's name that is safe on any system, and is its own.
#[derive(Default)]
pub struct FolderNames(std::collections::HashSet<String>);

impl FolderNames {
    pub fn of(&mut self, team: &crate::store::teams::Team) -> String {
        let is_safe = |c: char| c.is_alphanumeric() || " -_".contains(c);
        let name: String = team.name.chars().take(50).collect();
        let name = name.replace(|c| !is_safe(c), "_");
        if self.0.insert(name.to_lowercase()) {
            return name;
        }
        format!("{name} ({})", team.pseudonym)
    }
}
