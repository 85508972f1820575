//! A contest: it takes uploads, checks them, plays rounds, and works out standings and marks.
//!
//! A [`League`] is a folder, which `docs/league.md` describes. Bots never run in this process: games
//! and checks are child `arena run` and `arena check` processes, so no bot can take the site down.
//!
//! | Step | Modules |
//! |---|---|
//! | Teams and students | [`class_list`], [`roster`] |
//! | From an upload to its verdict | [`receive`], [`import`], `unpack`, `queue`, `checker` |
//! | From bots to standings | [`lineup`], `schedule`, [`rounds`], `count`, [`standings`] |
//! | The end of term | [`final_run`], [`marks`], [`copies`], [`sources`] |
//! | The running site | [`workers`] |

mod backup;
mod checker;
mod child;
pub mod class_list;
pub mod copies;
mod count;
mod default_marks;
mod demo;
pub mod edit_settings;
pub mod export;
pub mod files;
pub mod final_run;
pub mod import;
pub mod league;
pub mod lineup;
pub mod marks;
mod names;
mod queue;
pub mod receive;
pub mod refusal;
pub mod roster;
pub mod rounds;
mod schedule;
pub mod secret;
pub mod settings;
pub mod sources;
mod staff_bots;
pub mod standings;
pub mod starter;
pub mod store;
pub mod students;
pub mod time;
pub mod units;
mod unpack;
pub mod workers;

pub use backup::backup;
pub use demo::add_demo_teams;
pub use league::League;
pub use queue::check_waiting_uploads;
