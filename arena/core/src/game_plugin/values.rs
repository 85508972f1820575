//! A plugin game's view and move: its own bytes, followed by zeros.

use std::fmt::{self, Debug, Display};

use abi_stable::StableAbi;
use bytemuck::{Pod, Zeroable};
use game_api::abi::MAX_VIEW_SIZE;
use game_api::question::Question;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::library::library;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable, StableAbi)]
pub struct View(pub(super) [u8; MAX_VIEW_SIZE]);

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable, StableAbi)]
pub struct Move(pub(super) u64);

impl View {
    fn fields(&self) -> Value {
        let bytes = &self.0[..library().info.view_size];
        library().ask(&Question::ViewFields(bytes.to_vec()))
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

impl Serialize for Move {
    /// A move's fields are listed beside its text, so a move that has no named field gets one.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match library().ask(&Question::MoveFields(self.0)) {
            fields @ Value::Object(_) => fields.serialize(serializer),
            value => serializer.collect_map([("value", value)]),
        }
    }
}

impl Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.fields(), f)
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&library().ask::<String>(&Question::MoveText(self.0)))
    }
}

impl Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
