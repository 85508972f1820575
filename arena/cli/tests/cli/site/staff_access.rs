//! The staff's rows of the table in `access.rs`.

use crate::league::site::{LAST_MOVE, zip};

const STAFF: [u16; 4] = [401, 403, 403, 200];
const STAFF_FORM: [u16; 4] = [401, 403, 403, 303];

/// They are tried in this order, after all other rows. The last must replace the team's token.
#[rustfmt::skip]
pub const ROUTES: &[(&str, &str, &str, [u16; 4])] = &[
    ("GET", "/staff", "", STAFF),
    ("GET", "/staff/teams", "", STAFF),
    ("GET", "/staff/marks", "", STAFF),
    ("GET", "/staff/rounds", "", STAFF),
    ("GET", "/staff/rounds/{round}", "", STAFF),
    ("GET", "/staff/csv/{file}", "games.csv", STAFF),
    ("POST", "/staff/pause", "paused=true", STAFF_FORM),
    ("POST", "/uploads/{upload}/withdraw", "withdrawn=false", STAFF_FORM),
    ("POST", "/teams/{team}/withdraw", "withdrawn=false", STAFF_FORM),
    ("POST", "/teams/{team}/extension", "until=", STAFF_FORM),
    ("POST", "/staff/teams", "name=New", STAFF),
    ("POST", "/staff/class-list", "class.csv", STAFF),
    ("POST", "/staff/import", "export.zip", STAFF),
    ("POST", "/staff/final", "", STAFF_FORM),
    ("POST", "/teams/{team}/token", "", STAFF),
];

/// The content of a file that a row sends.
pub fn file(name: &str) -> Option<Vec<u8>> {
    match name {
        "class.csv" => Some("team\nListed\n".into()),
        "export.zip" => Some(zip(&[("Other/bot.py", LAST_MOVE.as_bytes())])),
        _ => None,
    }
}
