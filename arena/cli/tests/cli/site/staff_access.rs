//! The staff's rows of the table in `access.rs`.

use crate::league::site::{LAST_MOVE, zip};

const fn staff(status: u16) -> [u16; 4] {
    [401, 403, 403, status]
}

const STAFF: [u16; 4] = staff(200);
const STAFF_FORM: [u16; 4] = staff(303);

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
    ("POST", "/staff/teams", "name=New", STAFF_FORM),
    ("POST", "/staff/class-list", "class.csv", STAFF_FORM),
    ("POST", "/staff/import", "export.zip", STAFF_FORM),
    ("POST", "/staff/final", "", STAFF_FORM),
    ("GET", "/staff/final", "", STAFF),
    ("GET", "/staff/settings", "", STAFF),
    ("GET", "/staff/accounts", "", STAFF),
    ("GET", "/staff/sources.zip", "", STAFF),
    ("GET", "/staff/done/{key}", "", staff(404)),
    ("GET", "/staff/class-list/{key}", "", staff(404)),
    ("POST", "/staff/class-list/{key}", "", staff(404)),
    ("GET", "/staff/import/{key}", "", staff(404)),
    ("POST", "/staff/import/{key}", "", staff(404)),
    ("POST", "/staff/assign", "id=9&drop=true", staff(404)),
    ("GET", "/staff/unmatched/{index}", "", staff(404)),
    ("POST", "/staff/students", "student=9&out=true", staff(404)),
    ("POST", "/teams/{team}/rename", "name=Secret-team", STAFF_FORM),
    ("POST", "/teams/{team}/merge", "name=Nobody", staff(404)),
    ("POST", "/teams/{team}/delete", "", staff(400)),
    ("POST", "/staff/final/cancel", "", STAFF_FORM),
    ("POST", "/staff/final/discard", "id=9&confirm=true", staff(409)),
    ("POST", "/staff/starter", "", STAFF_FORM),
    ("POST", "/staff/copies", "", STAFF_FORM),
    ("POST", "/staff/settings", "text=x&edited=x", STAFF),
    ("POST", "/staff/deadline", "time=&zone=", STAFF_FORM),
    ("POST", "/staff/accounts", "name=Assistant", STAFF_FORM),
    ("POST", "/staff/accounts/remove", "name=Assistant", STAFF_FORM),
    ("POST", "/staff/tokens", "", staff(400)),
    ("POST", "/teams/{team}/token", "", STAFF_FORM),
];

/// The content of a file that a row sends.
pub fn file(name: &str) -> Option<Vec<u8>> {
    match name {
        "class.csv" => Some("team\nListed\n".into()),
        "export.zip" => Some(zip(&[("Other/bot.py", LAST_MOVE.as_bytes())])),
        _ => None,
    }
}
