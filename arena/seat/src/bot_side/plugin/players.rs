//! The live players of a plugin in one seat, and the calls that they get.

use std::ffi::{CString, c_void};
use std::mem;

use arena_core::end::Fault;
use arena_core::prefetch;
use bot_api::abi;

use super::padding::Refitted;
use super::{Plugin, check};
use crate::bot_side::driver::{Decision, Driver};
use crate::wire::Abilities;
use crate::wire::news::{Event, EventKind, GameOver, News};

/// Marks a slot with no player. Null will not do, as a library may use it for a player.
fn vacant() -> *mut c_void {
    static VACANT: u8 = 0;
    (&raw const VACANT).cast_mut().cast()
}

pub struct PluginDriver {
    plugin: Plugin,
    /// By slot.
    players: Vec<*mut c_void>,
    turn: abi::Turn,
    refitted: Refitted,
    failure: abi::Failure,
}

// SAFETY: the ABI lets any thread use a player, one at a time, and `turn` is filled before each use.
unsafe impl Send for PluginDriver {}

impl PluginDriver {
    pub(super) fn new(plugin: Plugin, seat: usize) -> Self {
        let mut turn = abi::Turn::default();
        (turn.seat, turn.move_time) = (seat as u32, plugin.move_time);
        Self {
            plugin,
            players: Vec::new(),
            turn,
            refitted: Refitted::default(),
            failure: abi::Failure::default(),
        }
    }

    /// What `create` returned for a game that has not ended.
    #[inline(always)]
    fn live_player(&self, slot: usize) -> *mut c_void {
        let player = self.players[slot];
        assert!(player != vacant(), "the game has not started");
        player
    }

    /// Points `turn` at a decision, in the table's sizes.
    #[inline(always)]
    fn describe(&mut self, decision: &Decision) {
        let (choice, (history, history_count)) = (decision.choice(), decision.raw_history());
        self.turn.view = choice.view().as_ptr().cast();
        self.turn.moves = choice.moves().as_ptr().cast();
        self.turn.move_count = choice.move_count() as u32;
        self.turn.history = history.as_ptr().cast();
        self.turn.history_count = history_count as u32;
        self.turn.time_left = decision.time_left();
        let (table, view) = (&self.plugin.table, choice.view());
        if view.len() != table.view_size as usize || choice.move_size() != table.move_size as usize
        {
            self.refitted
                .refit(table, &mut self.turn, view, choice.moves(), history);
        }
    }

    fn tell_event(&mut self, slot: usize, event: &Event) -> Result<(), Fault> {
        let Some(on_event) = self.plugin.table.on_event else {
            return Ok(());
        };
        // Words keep the move aligned.
        let move_size = self.plugin.table.move_size as usize;
        let mut played = vec![0u64; move_size.div_ceil(size_of::<u64>())];
        let text = CString::new(&*event.text).unwrap_or_default();
        let mut raw = abi::Event::default();
        (raw.seat, raw.text) = (event.seat as u32, text.as_ptr());
        raw.chance = event.chance.map_or(abi::CHANCE_UNKNOWN, u32::from);
        raw.kind = match event.kind {
            EventKind::Move => {
                bytemuck::cast_slice_mut(&mut played)[..move_size]
                    .copy_from_slice(&event.played[..move_size]);
                raw.played = played.as_ptr().cast();
                abi::EVENT_MOVE
            }
            EventKind::Pass => abi::EVENT_PASS,
            EventKind::Chance => abi::EVENT_CHANCE,
        };
        // SAFETY: the player is live, and the event and all that it points at outlive the call.
        unsafe { on_event(self.live_player(slot), &raw, &mut self.failure) };
        check(&self.failure)
    }

    fn tell_result(&mut self, slot: usize, result: &GameOver) -> Result<(), Fault> {
        let Some(on_game_over) = self.plugin.table.on_game_over else {
            return Ok(());
        };
        let ending = CString::new(&*result.ending).unwrap_or_default();
        let mut raw = abi::GameOver::default();
        raw.seats = result.scores.len().min(result.points.len()) as u32;
        (raw.scores, raw.points) = (result.scores.as_ptr(), result.points.as_ptr());
        raw.ending = ending.as_ptr();
        // SAFETY: the player is live, and the result and all that it points at outlive the call.
        unsafe { on_game_over(self.live_player(slot), &raw, &mut self.failure) };
        check(&self.failure)
    }
}

impl Driver for PluginDriver {
    #[inline(never)]
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        let mut start = abi::Start::default();
        (start.seat, start.seed) = (self.turn.seat, *seed);
        let player = match self.plugin.table.create {
            // SAFETY: `bot` is what `load` returned, and the structs outlive the call.
            Some(create) => unsafe { create(self.plugin.bot, &start, &mut self.failure) },
            None => self.plugin.bot,
        };
        check(&self.failure)?;
        if slot >= self.players.len() {
            self.players.resize(slot + 1, vacant());
        }
        self.players[slot] = player;
        Ok(())
    }

    #[inline(always)]
    fn expect(&self, slot: usize) {
        if let Some(&player) = self.players.get(slot) {
            prefetch::line(player);
        }
    }

    #[inline(always)]
    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault> {
        let player = self.live_player(slot);
        self.describe(decision);
        // SAFETY: the player is live, and the turn points at aligned data of the table's sizes.
        let index = unsafe { (self.plugin.choose)(player, &self.turn, &mut self.failure) };
        check(&self.failure).map(|()| index)
    }

    fn win_chances(&mut self, slot: usize, decision: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        let Some(win_chances) = self.plugin.table.win_chances else {
            return Ok(None);
        };
        let player = self.live_player(slot);
        self.describe(decision);
        let mut chances = vec![f64::NAN; decision.choice().move_count()];
        // SAFETY: as for `choose`, and there is room for a number for each move.
        let offered =
            unsafe { win_chances(player, &self.turn, chances.as_mut_ptr(), &mut self.failure) };
        check(&self.failure).map(|()| (offered != 0).then_some(chances))
    }

    fn follow(&mut self, slot: usize, news: &News) -> Result<(), Fault> {
        for event in &news.events {
            self.tell_event(slot, event)?;
        }
        (news.result.iter()).try_for_each(|result| self.tell_result(slot, result))
    }

    #[inline(never)]
    fn end(&mut self, slot: usize) -> Result<(), Fault> {
        let (table, player) = (
            &self.plugin.table,
            mem::replace(&mut self.players[slot], vacant()),
        );
        if let (Some(_), Some(destroy)) = (table.create, table.destroy)
            && player != vacant()
        {
            // SAFETY: `create` returned the player, and its slot is now vacant, so this happens once.
            unsafe { destroy(player, &mut self.failure) };
        }
        check(&self.failure)
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            wants_events: self.plugin.table.on_event.is_some(),
            wants_result: self.plugin.table.on_game_over.is_some(),
            ..Abilities::MANY_GAMES
        }
    }
}

impl Drop for PluginDriver {
    fn drop(&mut self) {
        for slot in 0..self.players.len() {
            // These games were given up, so their faults no longer matter.
            let _ = self.end(slot);
        }
    }
}
