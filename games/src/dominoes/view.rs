//! What one seat may know: its hand, and all that happened in the open.

use bytemuck::{Pod, Zeroable};
use serde::{Serialize, Serializer};

use super::{Move, Tile, Tiles};

/// What the seat to move sees. No byte of it depends on a hidden tile.
///
/// As JSON it is unpacked: `hand` is a list of `[low, high]`, `sizes` has an entry for each seat,
/// and `history` lists the [`turns`](View::turns) in place of `plays`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// Bit `high` of `hand[low]` is set for each of the mover's tiles.
    pub hand: [u16; 10],
    /// The numbers at the left and right ends of the line; 0 before the lead.
    pub ends: [u8; 2],
    /// The seat to move, from 0.
    pub mover: u8,
    /// 1 if the mover drew a tile in this turn, and otherwise 0.
    pub drew: u8,
    /// How many tiles are left to draw.
    pub boneyard: u8,
    /// The number of seats.
    pub players: u8,
    /// How many tiles each seat was dealt.
    pub dealt: u8,
    /// The highest number in the set.
    pub max_pip: u8,
    /// The seat that leads.
    pub leader: u8,
    /// How many tiles were drawn to find a double, from seat 0 on; 0 if a double was dealt.
    pub lead_draws: u8,
    /// How many tiles are in the line.
    pub played: u8,
    /// How many tiles each seat holds.
    pub sizes: [u8; 27],
    /// The tiles of the line in the order of play, then zeros.
    pub plays: [Play; 55],
}

/// A tile played, and the passes that followed. Seats take turns from the leader on.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Play {
    /// Ten times the lower number, plus the higher: 35 is `3-5`.
    pub tile: u8,
    /// 0 for the left end, 1 for the right.
    pub end: u8,
    /// 1 if the tile was drawn in the same turn, and otherwise 0.
    pub drew: u8,
    /// How many turns were passed after it. Each drew a tile, as long as one was left.
    pub passes: u8,
}

/// One finished turn, as every seat saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PastTurn {
    /// The seat whose turn it was.
    pub seat: usize,
    /// The left and right ends that it faced; none at the lead.
    pub ends: Option<[u8; 2]>,
    /// Whether it drew a tile.
    pub drew: bool,
    /// Its move; none if it passed.
    pub played: Option<Move>,
}

impl View {
    /// The mover's tiles.
    #[inline]
    pub fn tiles(&self) -> Tiles {
        Tiles::from_rows(self.hand)
    }

    /// Every turn so far, from the lead on.
    pub fn turns(&self) -> impl Iterator<Item = PastTurn> {
        let players = usize::from(self.players);
        let mut seats = (0..players).cycle().skip(self.leader.into());
        let mut left_to_draw = Tiles::up_to(self.max_pip).len()
            - players * usize::from(self.dealt)
            - usize::from(self.lead_draws);
        let mut plays = self.plays[..self.played.into()].iter();
        let (mut ends, mut passes) = (None, 0);
        std::iter::from_fn(move || {
            let (seat, faced) = (seats.next()?, ends);
            let (drew, played) = if passes > 0 {
                passes -= 1;
                (left_to_draw > 0, None)
            } else {
                let play = plays.next()?;
                let played = Move::new(Tile::new(play.tile / 10, play.tile % 10), play.end);
                ends = Some(played.ends_after(faced.unwrap_or([played.low; 2])));
                passes = play.passes;
                (play.drew != 0, Some(played))
            };
            left_to_draw -= usize::from(drew);
            Some(PastTurn {
                seat,
                ends: faced,
                drew,
                played,
            })
        })
    }
}

#[derive(Serialize)]
struct Unpacked<'a> {
    hand: Vec<[u8; 2]>,
    ends: Option<[u8; 2]>,
    mover: u8,
    drew: bool,
    boneyard: u8,
    players: u8,
    dealt: u8,
    max_pip: u8,
    leader: u8,
    lead_draws: u8,
    played: u8,
    sizes: &'a [u8],
    history: Vec<PastTurn>,
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unpacked = Unpacked {
            hand: self.tiles().iter().map(Tile::halves).collect(),
            ends: (self.played != 0).then_some(self.ends),
            mover: self.mover,
            drew: self.drew != 0,
            boneyard: self.boneyard,
            players: self.players,
            dealt: self.dealt,
            max_pip: self.max_pip,
            leader: self.leader,
            lead_draws: self.lead_draws,
            played: self.played,
            sizes: &self.sizes[..self.players.into()],
            history: self.turns().collect(),
        };
        unpacked.serialize(serializer)
    }
}
