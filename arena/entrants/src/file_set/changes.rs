//! Notices a bot's files changing under a run, which would mix two builds under one name.

use super::Member;
use crate::Bot;
use crate::files::is_python_file;

#[derive(Clone)]
pub struct ChangeDetector {
    watches_data: bool,
    /// `None` until the first call.
    watched: Option<Vec<Member>>,
}

impl ChangeDetector {
    /// Without `watches_data`, only code counts. That suits a bot outside the sandbox, which may
    /// write beside itself.
    pub fn new(watches_data: bool) -> Self {
        Self {
            watches_data,
            watched: None,
        }
    }

    /// Turns from the bot's own files to the copies that were kept, and gives the bot that plays
    /// from those. There is none for a bot that may write, as it would write among the copies.
    pub fn watch_copy(&mut self, bot: &Bot) -> Option<Bot> {
        let copy = self.watches_data.then(|| bot.kept().ok())??;
        self.watched = Some(copy.files().ok()?.members.clone());
        Some(copy)
    }

    /// Give it the same bot each time. A bot whose files are gone has changed. A new file is no
    /// change, as the bot cannot read it.
    pub fn has_changed(&mut self, bot: &Bot) -> bool {
        if self.watched.is_none() {
            self.watched = bot.files().ok().map(|files| {
                let is_code = |member: &Member| member.is_main() || is_python_file(&member.path);
                let members = files.members.iter().cloned();
                members
                    .filter(|it| self.watches_data || is_code(it))
                    .collect()
            });
        }
        let is_unchanged = |member: &mut Member| member.content.is_still_in(&member.path);
        let watched = self.watched.as_mut();
        !watched.is_some_and(|members| members.iter_mut().all(is_unchanged))
    }
}
