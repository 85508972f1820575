//! The text of `games.csv`.
//!
//! Rows are put together by hand from names that `csv` has quoted once, as a general writer would
//! cost as much as a game of Ur.

use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;

use crate::Manifest;

pub struct RowFormat {
    /// By bot, its name as a field.
    names: Vec<Vec<u8>>,
    /// By the number of winners, the score of each.
    shares: Vec<String>,
    seats: usize,
}

fn field(text: &str) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([text]).expect("memory takes any write");
    let mut line = writer.into_inner().expect("memory takes any write");
    line.pop();
    line
}

impl RowFormat {
    pub fn new(manifest: &Manifest) -> Self {
        let seats = manifest.settings.seats;
        Self {
            names: manifest.bots.iter().map(|bot| field(&bot.name)).collect(),
            shares: (0..=seats)
                .map(|winners| (1.0 / winners as f64).to_string())
                .collect(),
            seats,
        }
    }

    pub fn header(&self) -> String {
        let columns = |name| (1..=self.seats).map(move |seat| format!("{name}_{seat},"));
        let by_seat: String = ["bot", "score", "points"]
            .into_iter()
            .flat_map(columns)
            .collect();
        format!("game_id,deal,{by_seat}winner,turns,end,at_fault\n")
    }

    pub fn put_row(&self, out: &mut Vec<u8>, scheduled: &ScheduledGame, record: &GameRecord) {
        let mut digits = itoa::Buffer::new();
        let mut put = |field: &[u8]| {
            out.extend_from_slice(field);
            out.push(b',');
        };
        let name =
            |seat: Option<usize>| seat.map_or(&[][..], |seat| &self.names[scheduled.bots[seat]]);

        put(digits.format(scheduled.id).as_bytes());
        put(digits.format(scheduled.deal).as_bytes());
        (0..self.seats).for_each(|seat| put(name(Some(seat))));
        let share = &self.shares[record.winners.count_ones() as usize];
        for seat in 0..self.seats {
            put(if record.winners >> seat & 1 == 1 {
                share.as_bytes()
            } else {
                b"0"
            });
        }
        for &points in &record.points {
            put(digits.format(points).as_bytes());
        }
        put(name(record.winner()));
        put(digits.format(record.turns).as_bytes());
        put(record.end.name().as_bytes());
        out.extend_from_slice(name(record.at_fault));
        out.push(b'\n');
    }
}
