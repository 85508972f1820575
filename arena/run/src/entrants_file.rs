//! `entrants.csv`: a row for everyone who was entered, whether or not they could play.

use arena_core::text::{printable, spreadsheet_text};

use crate::Manifest;

const HEADER: [&str; 6] = ["bot", "status", "entered_as", "options", "build", "cause"];

pub(crate) fn text(manifest: &Manifest) -> Vec<u8> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let mut put = |cells: [&str; 6]| {
        let cells = cells.map(|cell| spreadsheet_text(&printable(cell)).into_owned());
        csv.write_record(cells).expect("memory takes any write");
    };
    put(HEADER);
    for (entrant, options) in manifest.bots.iter().zip(crate::options_in_play(manifest)) {
        let bot = &entrant.bot;
        let options = options.iter().map(|(key, value)| format!("{key}={value}"));
        let options = options.collect::<Vec<_>>().join(",");
        let status = if entrant.retired {
            "retired"
        } else {
            "playing"
        };
        let build = &bot.build.to_string();
        put([&entrant.name, status, &bot.argument, &options, build, ""]);
    }
    for bot in &manifest.left_out {
        put([&bot.name, "left_out", &bot.argument, "", "", &bot.cause]);
    }
    csv.into_inner().expect("memory takes any write")
}
