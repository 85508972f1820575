//! The staff's pages.

mod accounts;
mod finals;
mod imports;
mod marks;
mod overview;
mod settings;
mod teams;
mod tokens;

use std::sync::Arc;

use arena_league::league::Scratch;
use arena_league::store::log;
use arena_league::{class_list, copies, edit_settings, import};
use axum::response::Redirect;
use quick_cache::sync::Cache;

use crate::route::Access::Staff;
use crate::route::{Route, file, form, get};
use crate::visit::Visit;

/// The staff's part of the table of routes.
#[rustfmt::skip]
pub fn routes() -> Vec<Route> {
    vec![
        get("/staff", Staff, overview::page),
        form("/staff/pause", Staff, overview::pause),
        get("/staff/rounds", Staff, overview::rounds),
        get("/staff/rounds/{round}", Staff, overview::round),

        get("/staff/teams", Staff, teams::list).slow(true),
        form("/staff/teams", Staff, teams::add),
        form("/teams/{team}/withdraw", Staff, teams::withdraw),
        form("/teams/{team}/extension", Staff, teams::extend),
        form("/teams/{team}/rename", Staff, teams::rename),
        form("/teams/{team}/merge", Staff, teams::merge),
        form("/teams/{team}/delete", Staff, teams::delete),
        form("/staff/students", Staff, teams::move_student),
        form("/uploads/{upload}/withdraw", Staff, teams::withdraw_upload),

        form("/teams/{team}/token", Staff, tokens::replace),
        form("/staff/tokens", Staff, tokens::replace_all),
        get("/staff/done/{key}", Staff, tokens::page),

        file("/staff/class-list", Staff, imports::take_class_list).up_to(|_| class_list::MAX_BYTES),
        get("/staff/class-list/{key}", Staff, imports::preview_class_list).slow(true),
        form("/staff/class-list/{key}", Staff, imports::add_class_list),
        file("/staff/import", Staff, imports::take_export).up_to(|_| import::MAX_BYTES),
        get("/staff/import/{key}", Staff, imports::preview_export).slow(true),
        form("/staff/import/{key}", Staff, imports::enter_export),
        form("/staff/assign", Staff, imports::assign),
        get("/staff/unmatched/{index}", Staff, imports::unmatched_file),

        get("/staff/final", Staff, finals::page).slow(true),
        form("/staff/final", Staff, finals::start),
        form("/staff/final/cancel", Staff, finals::cancel),
        form("/staff/final/discard", Staff, finals::discard),

        get("/staff/marks", Staff, marks::page).slow(true),
        form("/staff/starter", Staff, marks::try_starter),
        form("/staff/copies", Staff, marks::find_copies),
        get("/staff/csv/{file}", Staff, marks::csv).slow(true),
        get("/staff/sources.zip", Staff, marks::sources).slow(true),

        get("/staff/settings", Staff, settings::page),
        // A form's text may take three bytes for each of its own.
        form("/staff/settings", Staff, settings::save).up_to(|_| 3 * edit_settings::MAX_BYTES),
        form("/staff/deadline", Staff, settings::set_deadline),

        get("/staff/accounts", Staff, accounts::page),
        form("/staff/accounts", Staff, accounts::add),
        form("/staff/accounts/remove", Staff, accounts::remove),
    ]
}

/// What the staff's pages keep between requests, while the server runs.
pub struct Memory {
    /// What each form that gives out tokens did, by the form's own key.
    done: Cache<String, Arc<tokens::Done>>,
    /// Class lists and exports that wait for the staff to confirm them.
    sent: Cache<String, Arc<Scratch>>,
    starter: marks::Job<Vec<arena_league::marks::Part>>,
    copies: marks::Job<Vec<copies::Pair>>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            done: Cache::new(256),
            sent: Cache::new(8),
            starter: marks::Job::default(),
            copies: marks::Job::default(),
        }
    }
}

/// The name under which the visitor's changes are logged.
fn who(visit: &Visit) -> &str {
    visit.caller.staff_name().unwrap_or_default()
}

/// Logs a change, if a member of the staff made it.
pub fn note(visit: &Visit, what: &str) -> anyhow::Result<()> {
    let name = visit.caller.staff_name();
    name.map_or(Ok(()), |name| log::add(&*visit.db()?, name, what))
}

/// Goes to a page, once the standings show a change to who plays.
fn refresh_and_go(visit: &Visit, page: &str) -> anyhow::Result<Redirect> {
    visit.site().standings.refresh(visit.league())?;
    visit.league().wake();
    Ok(visit.go_to(page))
}
