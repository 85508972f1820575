//! The style and the scripts, which the program carries.

use arena_league::refusal::Refusal;
use arena_view::web::{STYLE, VIEWER_SCRIPT};
use axum::extract::Path;
use axum::response::IntoResponse;

use crate::error::Result;

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../static/", $name)))),*]
    };
}

const STYLES: &[(&str, &str)] = files!["site.css", "workshop.css"];
#[rustfmt::skip]
const SCRIPTS: &[(&str, &str)] = files![
    "by_hand.js", "code_area.js", "colours.js", "draft.js", "editor.js", "lost_game.js", "page.js",
    "projector.js", "site.js", "trial.js"
];

pub async fn file(Path(name): Path<String>) -> Result<impl IntoResponse> {
    let mut scripts = SCRIPTS.iter().chain(&[("viewer.js", VIEWER_SCRIPT)]);
    let (kind, text) = match scripts.find(|(known, _)| *known == name) {
        Some(&(_, script)) => ("text/javascript; charset=utf-8", script.to_owned()),
        None if name == "site.css" => {
            let own = STYLES.iter().map(|&(_, style)| style);
            (
                "text/css; charset=utf-8",
                [STYLE].into_iter().chain(own).collect(),
            )
        }
        None => return Err(Refusal::not_found("there is no such file").into()),
    };
    Ok((
        [("content-type", kind), ("cache-control", "max-age=600")],
        text,
    ))
}
