//! Loads any kind of bot in this process.

use arena_core::end::Fault;
use arena_entrants::Source;
use arena_os::OwnedFd;

use super::general::GeneralDriver;
use super::host::Host;
use super::plugin::Plugin;
use super::program;
use crate::wire::config::SeatConfig;

/// `console` leads to the user, for a debugger. A failure's message gives the cause and the remedy.
pub fn load(config: &SeatConfig, seat: usize, console: Option<OwnedFd>) -> Result<Host, Fault> {
    match &config.source {
        Source::Builtin(name) if config.game_file.is_some() => Ok(Host::new(Box::new(
            GeneralDriver::load(name, config, seat)?,
        ))),
        Source::Builtin(_) | Source::Plugin(_) => {
            Ok(Host::new(Box::new(Plugin::load(config)?.driver(seat))))
        }
        Source::Learned(file) => {
            let driver = GeneralDriver::learned(file, config, seat)?;
            Ok(Host::new(Box::new(driver)))
        }
        Source::Python(file) => {
            let mut loader = program::start_python(file, config, console)?;
            let driver = loader.load(seat, config.bot_options.clone())?;
            Ok(match arena_os::CAN_FORK {
                true => Host::reloading(loader, driver),
                false => Host::new(driver),
            })
        }
        Source::Command(line) => program::load_command(line, config, seat).map(Host::new),
    }
}
