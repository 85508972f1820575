//! The columns of a run's `games.csv`.

use arena_sheet::Header as HeaderLine;

/// A set of seats must fit in the bits of one word.
const MAX_SEATS: usize = 64;

/// The place of each column in a record. Those of the seats are in seat order.
#[derive(Debug)]
pub struct Header {
    pub line: HeaderLine,
    pub bots: Vec<usize>,
    /// Empty if the file has none; so too `points`.
    pub scores: Vec<usize>,
    pub points: Vec<usize>,
    pub game_id: Option<usize>,
    pub deal: Option<usize>,
    pub winner: Option<usize>,
    pub turns: Option<usize>,
    pub ending: Option<usize>,
    pub at_fault: Option<usize>,
    pub fewest_cells: usize,
}

impl Header {
    pub fn fits(line: &HeaderLine) -> bool {
        line.has("bot_1") && line.has("bot_2")
    }

    pub fn new(line: HeaderLine) -> Result<Self, String> {
        let bots = seat_columns(&line, "bot", None)?;
        let mut header = Self {
            scores: seat_columns(&line, "score", Some(bots.len()))?,
            points: seat_columns(&line, "points", Some(bots.len()))?,
            bots,
            game_id: line.column("game_id").unwrap_or_default(),
            deal: line.column("deal")?,
            winner: line.column("winner")?,
            turns: line.column("turns")?,
            ending: line.column("end")?,
            at_fault: line.column("at_fault")?,
            fewest_cells: 0,
            line,
        };
        if header.scores.is_empty() && header.winner.is_none() {
            return Err("it needs the columns score_1, score_2 and so on, or winner".into());
        }
        let winner = header.winner.filter(|_| header.scores.is_empty());
        let singles = [header.deal, winner, header.turns, header.ending];
        let seats = [&header.bots, &header.scores, &header.points];
        let needed = seats.into_iter().flatten().chain(singles.iter().flatten());
        header.fewest_cells = needed.max().map_or(0, |last| last + 1);
        Ok(header)
    }
}

/// The columns `STEM_1`, `STEM_2` and so on: none at all, or one for each seat.
fn seat_columns(line: &HeaderLine, stem: &str, seats: Option<usize>) -> Result<Vec<usize>, String> {
    let seat_of = |name: &String| name.strip_prefix(stem)?.parse::<u8>().ok();
    let Some(last) = line
        .names()
        .iter()
        .filter_map(seat_of)
        .max()
        .map(usize::from)
    else {
        return Ok(Vec::new());
    };
    if line.has(&format!("{stem}_0")) {
        return Err(format!("it has a column {stem}_0, but seats count from 1"));
    }
    if last > MAX_SEATS {
        return Err(format!(
            "it has a column {stem}_{last}, but a game has at most {MAX_SEATS} seats"
        ));
    }
    if seats.is_some_and(|seats| last > seats) {
        return Err(format!("it has a column {stem}_{last}, but no bot_{last}"));
    }
    let place = |seat| line.needed_column(&format!("{stem}_{seat}"));
    (1..=seats.unwrap_or(last)).map(place).collect()
}
