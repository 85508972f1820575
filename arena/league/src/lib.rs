//! A contest: it takes uploads, checks them, plays rounds, and works out standings and marks.
//!
//! A [`League`] is a folder, which `docs/league.md` describes. Bots never run in this process: games
//! and checks are child `arena run` and `arena check` processes, so no bot can take the site down.
//!
//! | Step | Modules |
//! |---|---|
//! | Teams | `class_list`, `roster` |
//! | From an upload to its verdict | `receive`, `import`, `unpack`, `queue`, `checker` |
//! | From bots to standings | `schedule`, `rounds`, `count`, `standings` |
//! | The end of term | `final_run`, `marks` |
//! | The running site | `workers` |
#![allow(missing_docs)]

mod backup;
mod checker;
mod child;
pub mod class_list;
mod count;
mod demo;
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
mod staff_bots;
pub mod standings;
pub mod starter;
pub mod store;
pub mod students;
pub mod time;
mod unpack;
pub mod workers;

pub use backup::backup;
pub use class_list::{ListedTeam, read_class_list};
pub use demo::add_demo_teams;
pub use final_run::{FinalOptions, FinalResult, Place, play_final};
pub use import::{Imported, import};
pub use league::League;
pub use marks::Marks;
pub use queue::check_waiting_uploads;
pub use roster::{AddedTeam, add_teams, replace_token};
