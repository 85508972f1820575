//! The person at a page. Each line of output is the table as JSON, and each line of input the
//! index of a move.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use arena_core::rules::Step;
use arena_engine::single::play_single;
use arena_seat::LoadedBot;
use arena_view::faults::Message;
use arena_view::replay::{Moment, Narrator, SeatNames, StartingPoint};
use arena_view::web::Table;
use game_api::position::Move;

use super::person::{Person, read_line};
use super::{Played, lock};
use crate::terminal::Prints;

/// How much of the bots' output is shown in one game.
const MAX_PRINTED_BYTES: usize = 32 << 10;

struct Page {
    seat: usize,
    names: SeatNames,
    narrator: Narrator,
    history: Vec<Move>,
    told: Vec<String>,
    /// Unless the bots' output and their faults' messages are not the person's to see.
    prints: Option<Prints>,
    printed_bytes: usize,
    step: u64,
}

impl Page {
    fn follow(&mut self, step: Step) {
        if let Step::Move { played, .. } = step {
            self.history.push(played);
        }
        let moments = self.narrator.follow(step);
        self.tell(moments);
    }

    fn tell(&mut self, moments: Vec<Moment>) {
        for (bot, line) in self.prints.iter().flat_map(Prints::take) {
            self.printed_bytes += line.len() + 1;
            if self.printed_bytes <= MAX_PRINTED_BYTES {
                self.told.push(format!("[{bot}] {line}"));
            }
        }
        for Moment { seat, words, .. } in moments {
            self.told
                .push(format!("{} {words}", self.names.names()[seat]));
        }
    }

    fn show(&mut self, mut table: Table) {
        let rolls = self.narrator.flush();
        self.tell(rolls);
        self.step += 1;
        let picture = self.narrator.game().picture();
        let seat = |(seat, name): (usize, &String)| {
            let side = picture.sides().get(seat).map(|(_, words)| words.clone());
            format!("{name}: {}", side.unwrap_or(format!("seat {}", seat + 1)))
        };
        table.seats = self.names.names().iter().enumerate().map(seat).collect();
        (table.step, table.told) = (self.step, self.told.clone());
        println!(
            "{}",
            serde_json::to_string(&table).expect("a table is plain data")
        );
    }

    /// The index of a legal move, or `None` if the person has left.
    fn ask(&mut self) -> Option<usize> {
        let game = self.narrator.game().clone().turn_of(self.seat);
        loop {
            self.show(Table::at_turn(&game, self.seat, &self.history));
            if let Ok(index) = read_line()?.parse()
                && index < game.moves().len()
            {
                return Some(index);
            }
        }
    }
}

/// Plays one game, with the person in `seat`, and `bots` in the others.
pub fn play_on_page(
    point: &StartingPoint,
    seat: usize,
    names: &SeatNames,
    prints: Option<Prints>,
    mut bots: Vec<LoadedBot>,
) -> Result<Played> {
    let rules = &point.rules;
    let mut names: Vec<&str> = names.names().iter().map(String::as_str).collect();
    names[seat] = "your seat";
    let page = Arc::new(Mutex::new(Page {
        seat,
        names: SeatNames::new(names),
        narrator: Narrator::new(&rules.start, rules.opening_moves, Some(seat)).with_given_opening(),
        history: Vec::new(),
        told: Vec::new(),
        prints,
        printed_bytes: 0,
        step: 0,
    }));
    let asked = page.clone();
    bots.insert(seat, Person::seated(rules, move || lock(&asked).ask())?);
    let follow = |step| lock(&page).follow(step);
    let (record, message) = play_single(
        rules,
        bots,
        point.deal,
        point.rotation,
        Some(&point.moves),
        follow,
    )?;

    let mut page = lock(&page);
    let shown = message.as_ref().filter(|_| page.prints.is_some());
    let cause = shown.map(|message| Message::new(message).cause);
    let [how, points, _] = page.names.result(&record, cause.as_deref());
    let verdict = match record.score(seat) {
        1.0 => "You win.",
        0.0 => "You lose.",
        _ => "A draw.",
    };
    let table = Table::at_end(page.narrator.game(), format!("{verdict}\n{how} {points}"));
    page.show(table);
    Ok(Played {
        is_finished: record.at_fault != Some(seat),
        record,
        message,
    })
}
