//! Drives a bot through its table of callbacks.

pub(super) mod builtin;
mod padding;
mod players;
mod table;

use std::ffi::{CString, c_void};
use std::path::Path;
use std::ptr;

use arena_core::end::{Cause, Fault, FaultKind};
use arena_core::limits::clock_nanoseconds;
use arena_entrants::Source;
use bot_api::abi;

use super::driver::unfit;
use crate::wire::config::SeatConfig;
use players::PluginDriver;

/// A bot that has loaded. Its library is never unloaded.
#[derive(Clone, Copy)]
pub struct Plugin {
    table: abi::Table,
    choose: unsafe extern "C" fn(*mut c_void, *const abi::Turn, *mut abi::Failure) -> u32,
    bot: *mut c_void,
    move_time: u64,
}

// SAFETY: the ABI lets the arena create players from several threads, each used by one thread.
unsafe impl Send for Plugin {}
// SAFETY: as for `Send`.
unsafe impl Sync for Plugin {}

/// Options as C strings, which live as long as this does.
struct COptions {
    pairs: Vec<abi::KeyValue>,
    _strings: Vec<[CString; 2]>,
}

impl COptions {
    fn new(options: &[(String, String)]) -> Self {
        let string = |text: &str| CString::new(text).unwrap_or_default();
        let strings: Vec<_> = options
            .iter()
            .map(|(k, v)| [string(k), string(v)])
            .collect();
        let pairs = strings.iter().map(|[key, value]| abi::KeyValue {
            key: key.as_ptr(),
            value: value.as_ptr(),
        });
        Self {
            pairs: pairs.collect(),
            _strings: strings,
        }
    }
}

impl Plugin {
    /// Runs the library's code in this process.
    pub fn load(config: &SeatConfig) -> Result<Self, Fault> {
        let (table, folder) = match &config.source {
            Source::Builtin(name) => (builtin::table(name, config)?, None),
            Source::Plugin(path) => (table::find(path, config)?, path.parent()),
            Source::Python(_) | Source::Command(_) | Source::Learned(_) => {
                return Err(unfit("it is not a plugin"));
            }
        };
        let choose = table.choose;
        let choose =
            choose.ok_or_else(|| unfit("its table has no `choose`; set it and rebuild"))?;

        let folder = folder
            .unwrap_or(Path::new("."))
            .as_os_str()
            .as_encoded_bytes();
        let folder = CString::new(folder).unwrap_or_default();
        let game_options = COptions::new(&config.game_options);
        let bot_options = COptions::new(&config.bot_options);
        let mut setup = abi::Setup::default();
        setup.seats = config.seats as u32;
        setup.game_options = game_options.pairs.as_ptr();
        setup.game_option_count = game_options.pairs.len() as u32;
        setup.bot_options = bot_options.pairs.as_ptr();
        setup.bot_option_count = bot_options.pairs.len() as u32;
        setup.folder = folder.as_ptr();
        setup.move_time = clock_nanoseconds(config.limits.move_time);
        setup.game_time = clock_nanoseconds(config.limits.game_time);

        let mut failure = abi::Failure::default();
        let bot = match (table.load, config.bot_options.first()) {
            // SAFETY: the structs, and all that they point at, outlive the call.
            (Some(load), _) => unsafe { load(&setup, &mut failure) },
            (None, None) => ptr::null_mut(),
            (None, Some((key, _))) => {
                return Err(unfit(format!(
                    "unknown option `{key}`; there are no options"
                )));
            }
        };
        check(&failure)?;
        Ok(Self {
            table,
            choose,
            bot,
            move_time: setup.move_time,
        })
    }

    pub fn driver(self, seat: usize) -> PluginDriver {
        PluginDriver::new(self, seat)
    }
}

#[inline]
fn check(failure: &abi::Failure) -> Result<(), Fault> {
    #[cold]
    fn fault(failure: &abi::Failure) -> Fault {
        match failure.kind {
            abi::FAILURE_DECLINED => {
                unfit(format!("declined: {}", failure.text())).because(Cause::Declined)
            }
            abi::FAILURE_SITS_OUT => unfit(failure.text()).because(Cause::OtherGame),
            _ => Fault::new(FaultKind::Panic, failure.text()),
        }
    }
    match failure.kind {
        abi::FAILURE_NONE => Ok(()),
        _ => Err(fault(failure)),
    }
}
