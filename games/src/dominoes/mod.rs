//! Dominoes: one round of a draw game, for two or more seats with hidden hands.
//!
//! A [`Chance`] is the [index](Tile::index) of a tile dealt or drawn. All come from the first
//! seat's dice, so a deal is one order of the tiles, whoever draws them.
//!
//! ```
//! use games::{Game, Options, Phase, Rng, dominoes::Dominoes};
//!
//! let mut rng = Rng::from_number(1);
//! let mut game = Dominoes::new(&Options::parse(["players=4"])?)?;
//! while let Phase::Chance(_) = game.phase() {
//!     game.resolve(game.sample_chance(&mut rng));
//! }
//! let lead = game.moves()[0];
//! assert_eq!(lead.low, lead.high);
//! # Ok::<(), games::OptionError>(())
//! ```

mod draw;
mod redeal;
mod text;
mod tiles;
mod view;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Chance, Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    Random,
};
pub use tiles::{Tile, Tiles};
pub use view::{PastTurn, Play, View};

/// The left end of the line.
pub const LEFT: u8 = 0;
/// The right end of the line.
pub const RIGHT: u8 = 1;

/// The tiles in a double-nine set.
const MAX_TILES: usize = 55;
/// The most hands of two tiles that the largest set fills.
const MAX_PLAYERS: usize = MAX_TILES / 2;

/// A tile laid at an end, written `3-5L` or `3-5R`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// The tile's lower number.
    pub low: u8,
    /// The tile's higher number.
    pub high: u8,
    /// 0 for the left end, 1 for the right.
    pub end: u8,
}

impl Move {
    #[inline]
    fn new(tile: Tile, end: u8) -> Self {
        let [low, high] = tile.halves();
        Self { low, high, end }
    }

    /// The tile that it lays.
    #[inline]
    pub fn tile(self) -> Tile {
        Tile::new(self.low, self.high)
    }

    /// The left and right ends after it is legally played against these.
    #[inline]
    pub fn ends_after(self, mut ends: [u8; 2]) -> [u8; 2] {
        ends[usize::from(self.end & 1)] ^= self.low ^ self.high;
        ends
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The mover is dealt a tile.
    Deal,
    /// No double was dealt, and the mover draws for one.
    Seek,
    /// The mover cannot match an end, and draws.
    Draw,
    Move,
    Over(Ending),
}

/// A game of dominoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dominoes {
    stage: Stage,
    boneyard: Tiles,
    /// The tiles in the hands and the boneyard.
    unplayed: Tiles,
    /// What every seat sees: a view with no hand.
    open: View,
    hands: [Tiles; MAX_PLAYERS],
}

impl Dominoes {
    /// A seat's tiles.
    #[inline]
    pub fn hand(&self, seat: usize) -> Tiles {
        self.hands[seat]
    }

    /// The tiles left to draw.
    #[inline]
    pub fn boneyard(&self) -> Tiles {
        self.boneyard
    }

    /// The numbers at the left and right ends of the line, once it has a tile.
    #[inline]
    pub fn ends(&self) -> Option<[u8; 2]> {
        (self.open.played != 0).then_some(self.open.ends)
    }

    /// The seat that takes the next tile, or moves.
    #[inline]
    pub fn mover(&self) -> usize {
        self.open.mover.into()
    }

    #[inline]
    fn advance_mover(&mut self) {
        let next = self.open.mover + 1;
        self.open.mover = if next == self.open.players { 0 } else { next };
    }

    /// Gives the lead to the holder of the highest double, or has the next seat draw for one.
    fn find_leader(&mut self) {
        let double = (self.unplayed - self.boneyard).highest_double();
        let holds = |double| self.hands.iter().position(|hand| hand.contains(double));
        self.stage = match double.and_then(holds) {
            Some(leader) => {
                (self.open.leader, self.open.mover) = (leader as u8, leader as u8);
                Stage::Move
            }
            None => Stage::Seek,
        };
    }

    #[inline]
    fn next_turn(&mut self) {
        self.advance_mover();
        self.open.drew = 0;
        let matching = Tiles::matching(self.open.ends);
        let can_match = !(self.hands[self.mover()] & matching).is_empty();
        self.stage = match self.boneyard.is_empty() {
            true if (self.unplayed & matching).is_empty() => Stage::Over(Ending::Blocked),
            false if !can_match => Stage::Draw,
            _ => Stage::Move,
        };
    }

    /// Bit `n` is set if no hand has fewer pips than seat `n`'s.
    fn lightest_hands(&self) -> u32 {
        let seats = 0..self.seats();
        let least = seats.clone().map(|seat| self.points(seat)).min();
        let lightest = seats.filter(|&seat| Some(self.points(seat)) == least);
        lightest.map(|seat| 1 << seat).sum()
    }
}

impl Game for Dominoes {
    const NAME: &'static str = "dominoes";
    const SUMMARY: &'static str = "Draw dominoes: two or more seats, with hidden hands";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::new(
            "players",
            "2",
            "seats, 2 or more while the set fills their hands",
        ),
        OptionSpec::new("hand", "7", "tiles dealt to each seat, 2 to 9"),
        OptionSpec::new("max-pip", "9", "the highest number in the set, up to 9"),
    ];
    const HAS_CHANCE: bool = true;
    /// Ten tiles match each end.
    const MAX_MOVES: usize = 20;
    const CODE_BITS: u32 = 7;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let players = options.number("players", 2..=MAX_PLAYERS)?.unwrap_or(2);
        let hand = options.number("hand", 2..=9)?.unwrap_or(7);
        let max_pip = options.number("max-pip", 0..=9)?.unwrap_or(9);
        let set = Tiles::up_to(max_pip);
        if players * hand > set.len() {
            return Err(text::too_few_tiles(options, players, hand, max_pip));
        }
        let open = View {
            boneyard: set.len() as u8,
            players: players as u8,
            dealt: hand as u8,
            max_pip,
            ..View::zeroed()
        };
        Ok(Self {
            stage: Stage::Deal,
            boneyard: set,
            unplayed: set,
            open,
            hands: Default::default(),
        })
    }

    fn options(&self) -> Options {
        Options::default()
            .with("players", self.open.players)
            .with("hand", self.open.dealt)
            .with("max-pip", self.open.max_pip)
    }

    #[inline]
    fn seats(&self) -> usize {
        self.open.players.into()
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.stage {
            Stage::Deal | Stage::Seek | Stage::Draw => Phase::Chance(0),
            Stage::Move => Phase::Move(self.mover()),
            Stage::Over(_) => Phase::Over,
        }
    }

    #[inline]
    fn for_each_chance(&self, mut visit: impl FnMut(Chance, f64)) {
        let probability = 1.0 / f64::from(self.open.boneyard);
        for tile in self.boneyard.iter() {
            visit(Chance(tile.index() as u16), probability);
        }
    }

    #[inline]
    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        Chance(self.boneyard.pick(dice).index() as u16)
    }

    #[inline]
    fn resolve(&mut self, chance: Chance) {
        let (tile, seat) = (Tile::from_index(chance.0.into()).into(), self.mover());
        self.boneyard = self.boneyard - tile;
        self.hands[seat] = self.hands[seat] | tile;
        self.open.boneyard -= 1;
        self.open.sizes[seat] += 1;
        if self.stage == Stage::Draw {
            self.open.drew = 1;
            self.stage = Stage::Move;
            return;
        }
        self.open.lead_draws += u8::from(self.stage == Stage::Seek);
        self.advance_mover();
        if self.open.sizes[self.seats() - 1] >= self.open.dealt {
            self.find_leader();
        }
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        let hand = self.hands[self.mover()];
        let Some([left, right]) = self.ends() else {
            let lead = hand.highest_double().expect("the leader holds a double");
            out[0] = Move::new(lead, LEFT);
            return 1;
        };
        let on_left = hand & Tiles::showing(left);
        let mut count = 0;
        for tile in (hand & Tiles::matching([left, right])).iter() {
            let fits_left = on_left.contains(tile);
            out[count] = Move::new(tile, if fits_left { LEFT } else { RIGHT });
            count += 1;
            if (left != right) & (tile == Tile::new(left, right)) {
                out[count] = Move::new(tile, RIGHT);
                count += 1;
            }
        }
        count
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let (tile, seat) = (legal.tile().into(), self.mover());
        self.hands[seat] = self.hands[seat] - tile;
        self.unplayed = self.unplayed - tile;
        self.open.ends = legal.ends_after(self.ends().unwrap_or([legal.low; 2]));
        self.open.plays[usize::from(self.open.played)] = Play {
            tile: 10 * legal.low + legal.high,
            end: legal.end,
            drew: self.open.drew,
            passes: 0,
        };
        self.open.played += 1;
        self.open.sizes[seat] -= 1;
        match self.hands[seat].is_empty() {
            true => self.stage = Stage::Over(Ending::Normal),
            false => self.next_turn(),
        }
    }

    #[inline]
    fn pass(&mut self) {
        self.open.plays[usize::from(self.open.played) - 1].passes += 1;
        self.next_turn();
    }

    #[inline]
    fn view(&self) -> View {
        View {
            hand: self.hands[self.mover()].rows(),
            ..self.open
        }
    }

    fn from_view(view: &View, _: usize, _: &[Move], rng: &mut impl Random) -> Self {
        redeal::redeal(view, rng)
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Over(Ending::Normal) => Some(Outcome::win(self.mover(), Ending::Normal)),
            Stage::Over(ending) => Some(Outcome::shared(self.lightest_hands(), ending)),
            _ => None,
        }
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        let tiles = self.hands[seat].iter();
        tiles.map(|tile| i32::from(tile.pips())).sum()
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        2 * legal.tile().index() as u32 + u32::from(legal.end)
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn chance_taker(&self, _: usize) -> usize {
        self.mover()
    }

    fn describe_chance(&self, chance: Chance, viewer: Option<usize>) -> String {
        text::describe_chance(self, Tile::from_index(chance.0.into()), viewer)
    }

    fn draw(&self, viewer: Option<usize>) -> String {
        draw::terminal(self, viewer)
    }

    fn picture(&self) -> Picture {
        draw::picture(self)
    }
}
