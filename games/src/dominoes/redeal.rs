//! Deals the tiles that a seat cannot see, in a way that agrees with all that it has seen.

use super::{Dominoes, MAX_PLAYERS, MAX_TILES, Stage, Tile, Tiles, View};
use crate::Random;

/// A tile in another seat's hand, and which tiles it may be.
#[derive(Clone, Copy, Default)]
struct Hidden {
    seat: usize,
    may_be: Tiles,
}

/// The hidden tiles of all hands, in the order in which they were taken. Of two in one hand the
/// older has been through more passes, so it may be no more tiles than the newer.
struct Knowledge {
    hidden: [Hidden; MAX_TILES],
    len: usize,
}

impl Knowledge {
    /// Follows the game from the deal, for every seat but the mover.
    fn gather(view: &View) -> Self {
        let mut known = Self {
            hidden: [Hidden::default(); MAX_TILES],
            len: 0,
        };
        let (set, mover) = (Tiles::up_to(view.max_pip), usize::from(view.mover));
        known.deal(view, set);
        for turn in view.turns().filter(|turn| turn.seat != mover) {
            let matching = turn.ends.map(Tiles::matching).unwrap_or_default();
            if turn.drew && turn.played.is_none() {
                known.take(turn.seat, set);
            }
            match turn.played {
                Some(played) if !turn.drew => known.reveal(turn.seat, played.tile()),
                _ => known.rule_out(turn.seat, matching),
            }
        }
        known
    }

    /// Takes the tiles from before the lead, none of which is a double that would have led.
    fn deal(&mut self, view: &View, set: Tiles) {
        let lead = match view.played {
            0 => view.tiles().highest_double().map_or(0, |t| t.halves()[0]),
            _ => view.plays[0].tile % 10,
        };
        let draws = usize::from(view.lead_draws);
        let may_be = set - Tiles::doubles_from(if draws == 0 { lead + 1 } else { 0 });
        let players = usize::from(view.players);
        let taken = players * usize::from(view.dealt) + draws;
        for (order, seat) in (1..=taken).zip((0..players).cycle()) {
            let found_double = draws != 0 && order == taken;
            if seat != usize::from(view.mover) {
                self.take(seat, if found_double { set } else { may_be });
            }
        }
    }

    fn take(&mut self, seat: usize, may_be: Tiles) {
        self.hidden[self.len] = Hidden { seat, may_be };
        self.len += 1;
    }

    fn rule_out(&mut self, seat: usize, tiles: Tiles) {
        for hidden in self.hidden[..self.len]
            .iter_mut()
            .filter(|h| h.seat == seat)
        {
            hidden.may_be = hidden.may_be - tiles;
        }
    }

    /// Takes a played tile to be the oldest that it can be, which rules out no possible hand.
    fn reveal(&mut self, seat: usize, tile: Tile) {
        let mut hidden = self.hidden[..self.len].iter();
        if let Some(oldest) = hidden.position(|h| h.seat == seat && h.may_be.contains(tile)) {
            self.hidden.copy_within(oldest + 1..self.len, oldest);
            self.len -= 1;
        }
    }
}

/// A choice of a different unseen tile for each hidden one.
struct Matching<'a> {
    hidden: &'a [Hidden],
    /// For each tile that is chosen, the index of the hidden tile that it is.
    holder: [u8; MAX_TILES],
    free: Tiles,
}

impl Matching<'_> {
    /// Chooses for one hidden tile. If all that it may be are taken, an earlier choice gives way.
    fn choose(&mut self, index: usize, untried: &mut Tiles, rng: &mut impl Random) -> bool {
        let may_be = self.hidden[index].may_be;
        if !(may_be & self.free).is_empty() {
            let tile = (may_be & self.free).pick(rng);
            self.free = self.free - tile.into();
            self.holder[tile.index()] = index as u8;
            return true;
        }
        while !(may_be & *untried).is_empty() {
            let tile = (may_be & *untried).pick(rng);
            *untried = *untried - tile.into();
            if self.choose(self.holder[tile.index()].into(), untried, rng) {
                self.holder[tile.index()] = index as u8;
                return true;
            }
        }
        false
    }
}

/// A game in which the mover sees `view`. Every deal that agrees with the view can come up.
pub(super) fn redeal(view: &View, rng: &mut impl Random) -> Dominoes {
    let line = view.plays[..view.played.into()].iter();
    let unplayed = line.fold(Tiles::up_to(view.max_pip), |rest, play| {
        rest - Tile::new(play.tile / 10, play.tile % 10).into()
    });
    let unseen = unplayed - view.tiles();

    let mut known = Knowledge::gather(view);
    let hidden = &mut known.hidden[..known.len];
    // The narrowest choose first, so that with two seats no choice has to give way.
    hidden.sort_by_key(|hidden| (hidden.may_be & unseen).len());
    let mut matching = Matching {
        hidden,
        holder: [0; MAX_TILES],
        free: unseen,
    };
    for index in 0..hidden.len() {
        let chosen = matching.choose(index, &mut unseen.clone(), rng);
        debug_assert!(chosen, "the real deal is one way to choose");
    }

    let mut hands = [Tiles::default(); MAX_PLAYERS];
    hands[usize::from(view.mover)] = view.tiles();
    for tile in (unseen - matching.free).iter() {
        let seat = hidden[usize::from(matching.holder[tile.index()])].seat;
        hands[seat] = hands[seat] | tile.into();
    }
    Dominoes {
        stage: Stage::Move,
        boneyard: matching.free,
        unplayed,
        open: View {
            hand: Default::default(),
            ..*view
        },
        hands,
    }
}
