//! A game's result, as other tools and people write it in one cell.

use arena_sheet::cell;

/// What may be said of a shared result, unless a player has that name.
pub const DRAWS: [&str; 4] = ["draw", "drawn", "tie", "shared"];

/// The first player's share of the win, or `None` for a game with no result yet.
///
/// `columns` are the plain names of the players' columns: where those are `hometeam` and
/// `awayteam`, the result `A` is a win for the second.
pub fn first_score(
    result: &[u8],
    players: [&str; 2],
    columns: &[String; 2],
) -> Result<Option<f64>, String> {
    let text = cell::text(result);
    let lower = text.to_lowercase();
    let named = || {
        let exactly = only(players.map(|player| player == text));
        exactly.or_else(|| only(players.map(|player| player.to_lowercase() == lower)))
    };
    // Where players have numbers for names, a lone 1 may be a winner or a score.
    if let (Some(by_name), Some(score)) = (named(), cell::score(result))
        && by_name != score
    {
        return Err(format!(
            "the result {} may be a player's name or a score; write it as 1-0 or 0-1",
            cell::quoted(result)
        ));
    }
    let score = named()
        .or_else(|| cell::score(result))
        .or_else(|| two_scores(&lower).map(|(first, second)| higher_wins(first, second)))
        .or_else(|| word(&lower, columns));
    if score.is_some() || cell::is_missing(result) || ["*", "?", "-/-", "-:-"].contains(&&*lower) {
        return Ok(score);
    }
    let cause = if lower.contains("jan") {
        "; a spreadsheet may have turned 1-0 into a date"
    } else {
        ""
    };
    Err(format!(
        "the result {} is not like 1-0, 0-1 or 1/2-1/2, a score from 0 to 1, win, loss, draw, or the winner's name{cause}",
        cell::quoted(result)
    ))
}

/// 1 if the first number is the higher, 0 if the second is, and a half if they are equal.
pub fn higher_wins(first: f64, second: f64) -> f64 {
    only([first > second, second > first]).unwrap_or(0.5)
}

/// The first player's score, if just one player is the winner.
fn only(is_winner: [bool; 2]) -> Option<f64> {
    (is_winner[0] != is_winner[1]).then(|| f64::from(is_winner[0]))
}

/// Such as `1-0`, `½–½`, `3:1`, or `1F-0F` for a win by forfeit.
pub fn two_scores(text: &str) -> Option<(f64, f64)> {
    let (first, second) = text.split_once(['-', '–', '—', '−', ':'])?;
    let number = |text: &str| cell::real(text.trim().trim_end_matches('f'));
    number(first).zip(number(second))
}

fn word(text: &str, columns: &[String; 2]) -> Option<f64> {
    // What follows the first word only says how: `white wins`, `B+3.5`, `tie (both bad)`.
    let first_word = text.split([' ', '+', '(']).next().filter(|w| !w.is_empty());
    let first_word = first_word.unwrap_or(text);
    if DRAWS.contains(&first_word) || ["d", "t", "x", "=", "=-=", "jigo"].contains(&first_word) {
        return Some(0.5);
    }
    let by_column = |word: &str| {
        let word = cell::plain(word.as_bytes());
        only(columns.each_ref().map(|column| column.starts_with(&word)))
    };
    // If `W` is the second player's column, a file of `W` and `L` must not be read half wrongly.
    let w_is_a_win = by_column("w") != Some(0.0);
    let is_verb = |word: &str| ["win", "wins", "won"].contains(&word);
    let winner = match text.rsplit_once(' ') {
        Some((winner, verb)) if is_verb(verb) => winner,
        _ if text.starts_with("b+") || text.starts_with("w+") => first_word,
        _ => text,
    };
    by_column(winner).or(match winner {
        "win" | "won" | "w" | "true" | "a" | "white" | "home" | "first" => Some(1.0),
        "loss" | "lost" | "lose" | "false" | "b" | "black" | "away" | "second" => Some(0.0),
        "l" if w_is_a_win => Some(0.0),
        "+/-" | "+:-" | "+-" | "+--" => Some(1.0),
        "-/+" | "-:+" | "-+" | "--+" => Some(0.0),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(result: &str, columns: [&str; 2]) -> Result<Option<f64>, String> {
        first_score(result.as_bytes(), ["Ann", "Ben"], &columns.map(Into::into))
    }

    #[test]
    fn every_usual_spelling_is_read() {
        let wins = "1-0|1 - 0|1–0|1:0|3-1|1F-0F|1|1.0|W|Win|white|White wins|ann|TRUE|+/-|W+R";
        let losses = "0-1|0:1|2-10|0|L|loss|B|Black won|Ben|false|-/+|B+3.5";
        let draws = "1/2-1/2|½-½|0.5-0.5|0,5-0,5|2-2|1/2|½|0.5|D|Draw|=|tie (bothbad)";
        let none = "*||?|-|NA";
        for (spellings, score) in [
            (wins, Some(1.0)),
            (losses, Some(0.0)),
            (draws, Some(0.5)),
            (none, None),
        ] {
            for result in spellings.split('|') {
                assert_eq!(read(result, ["white", "black"]), Ok(score), "{result}");
            }
        }
    }

    #[test]
    fn a_letter_or_word_means_the_column_that_it_begins() {
        for (result, columns, score) in [
            ("H", ["hometeam", "awayteam"], 1.0),
            ("A", ["hometeam", "awayteam"], 0.0),
            ("A", ["p1", "p2"], 1.0),
            ("model_b", ["modela", "modelb"], 0.0),
            ("B+R", ["black", "white"], 1.0),
            ("Player 2", ["player1", "player2"], 0.0),
        ] {
            assert_eq!(read(result, columns), Ok(Some(score)), "{result}");
        }
    }

    #[test]
    fn a_spelling_that_would_change_the_meaning_of_others_is_refused() {
        for result in [
            "-1",
            "2",
            "H",
            "Jan-00",
            "2024-01-02",
            "Eve",
            "white resigns",
        ] {
            assert!(read(result, ["p1", "p2"]).is_err(), "{result}");
        }
        assert!(read("L", ["black", "white"]).is_err());
        assert!(first_score(b"1", ["7", "1"], &["a".into(), "b".into()]).is_err());
    }
}
