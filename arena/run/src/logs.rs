//! The names of bots' logs, which are the same on every system.

use std::path::{Path, PathBuf};

use arena_os::is_windows_name;

use crate::Manifest;

const LOGS: &str = "logs";

/// A bot's name as part of a file's name. Different names stay different.
pub fn file_stem(bot: &str) -> String {
    let escape = |c: char| match c == '%' || !is_windows_name(&format!("_{c}_")) {
        true => format!("%{:02X}", c as u32),
        false => c.into(),
    };
    bot.chars().map(escape).collect()
}

/// What a log is called unless the run says otherwise.
fn usual_log(bot: &str) -> String {
    bot.replace('%', "%25").replace('/', "%2F") + ".log"
}

impl Manifest {
    /// Where a bot's output is kept, within the run's folder.
    pub fn log_file(&self, bot: &str) -> PathBuf {
        Path::new(LOGS).join(self.log_name(bot))
    }

    fn log_name(&self, bot: &str) -> String {
        // The run may be another person's, and must not name a file outside its folder.
        let listed = self.logs.get(bot).filter(|name| is_windows_name(name));
        listed.cloned().unwrap_or_else(|| usual_log(bot))
    }

    /// Names the logs of the bots from this number on. Windows reserves names such as `con`, and
    /// it and macOS ignore letter case.
    pub(crate) fn name_logs_from(&mut self, first: usize) {
        let mut taken = std::collections::HashSet::new();
        for id in 0..self.bots.len() {
            let bot = &self.bots[id].name;
            let name = self.log_name(bot);
            let is_free = taken.insert(name.to_uppercase());
            if id >= first && !(is_free && is_windows_name(&name)) {
                // No other name has a `%` with no two digits after it.
                self.logs
                    .insert(bot.clone(), format!("{id}%-{}.log", file_stem(bot)));
            }
        }
    }
}
