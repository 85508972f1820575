//! A contest's site: it takes uploads, checks them, plays rounds, and shows standings and marks.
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
//! | The running site | `workers`, `web` |

mod backup;
mod checker;
mod child;
mod class_list;
mod client;
mod count;
mod demo;
mod export;
mod files;
mod final_run;
mod import;
mod league;
mod lineup;
mod marks;
mod names;
mod queue;
mod receive;
mod recent;
mod refusal;
mod roster;
mod rounds;
mod schedule;
mod secret;
mod settings;
mod staff_bots;
mod standings;
mod starter;
mod store;
mod time;
mod unpack;
mod web;
mod workers;

pub use backup::backup;
pub use class_list::{ListedTeam, read_class_list};
pub use client::{Client, Receipt, Verdict};
pub use demo::add_demo_teams;
pub use final_run::{FinalOptions, FinalResult, Place, play_final};
pub use import::{Imported, import};
pub use league::League;
pub use marks::Marks;
pub use queue::check_waiting_uploads;
pub use roster::{AddedTeam, add_teams, replace_token};
pub use web::{Server, routes};
