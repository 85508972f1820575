//! Any [`Game`] as a [`State`].

use games::{
    Chance, Game, GameInfo, MoveError, OptionError, Options, Outcome, Phase, Picture,
    PositionError, Random, Rng,
};
use serde::Serialize;

use super::{Bits, Move, Playable, Position, State};

/// A game whose type is known where this is compiled.
#[derive(Debug)]
#[repr(transparent)]
pub struct Typed<G>(pub G);

impl<G: Game> Clone for Typed<G> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<G: Game> Typed<G> {
    /// Has the game write its moves at their own size, and spreads them out from the last.
    fn write_wide(&self, out: &mut [Move], write: fn(&G, &mut [G::Move]) -> usize) -> usize {
        let size = size_of::<G::Move>();
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(out);
        let count = write(
            &self.0,
            bytemuck::cast_slice_mut(&mut bytes[..G::MAX_MOVES * size]),
        );
        for index in (0..count).rev() {
            let bytes: &[u8] = bytemuck::cast_slice(out);
            out[index] = Move::from_bytes(&bytes[index * size..][..size]);
        }
        count
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("views and moves are plain data")
}

impl<G: Game> Playable for Typed<G> {
    type Packed = G::Move;

    #[inline(always)]
    fn write_packed(&self, out: &mut [G::Move]) -> usize {
        self.0.write_moves(out)
    }

    #[inline(always)]
    fn play_packed(&mut self, legal: G::Move) -> u32 {
        self.0.play(legal);
        G::encode(legal)
    }

    #[inline(always)]
    fn roll(&self, dice: &mut impl Random) -> Chance {
        self.0.sample_chance(dice)
    }

    #[inline(always)]
    fn is_stepwise(&self) -> bool {
        G::SIMULTANEOUS
    }
}

impl<G: Game> State for Typed<G> {
    #[inline(always)]
    fn info(&self) -> GameInfo {
        G::info()
    }

    #[inline(always)]
    fn move_size(&self) -> usize {
        size_of::<G::Move>()
    }

    fn copy(&self) -> Position {
        Position::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn State) {
        self.clone_from(source.downcast().expect("both are of one game"));
    }

    fn with_options(&self, options: &Options) -> Result<Position, OptionError> {
        G::new(options).map(Position::of)
    }

    fn with_position(&self, text: &str) -> Result<Position, PositionError> {
        self.0.with_position(text).map(Position::of)
    }

    fn guess(&self, view: &[u8], seat: usize, history: &[Move], rng: &mut Rng) -> Position {
        let history: Vec<G::Move> = history.iter().map(|played| played.typed()).collect();
        Position::of(G::from_view(&G::read_view(view), seat, &history, rng))
    }

    fn options(&self) -> Options {
        self.0.options()
    }

    #[inline(always)]
    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn opening_moves(&self) -> u32 {
        self.0.opening_moves()
    }

    #[inline(always)]
    fn phase(&self) -> Phase {
        self.0.phase()
    }

    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    #[inline(always)]
    fn points(&self, seat: usize) -> i32 {
        self.0.points(seat)
    }

    fn seats_at_once(&self) -> u32 {
        self.0.seats_at_once()
    }

    #[inline(always)]
    fn may_end_soon(&self) -> bool {
        self.0.may_end_soon()
    }

    fn chances(&self) -> Vec<(Chance, f64)> {
        let mut all = Vec::new();
        (self.0).for_each_chance(|chance, probability| all.push((chance, probability)));
        all
    }

    fn chance_from_bits(&self, bits: &mut dyn FnMut(u32) -> u32) -> Chance {
        self.0.sample_chance(&mut Bits(bits))
    }

    #[inline(always)]
    fn resolve(&mut self, chance: Chance) {
        self.0.resolve(chance);
    }

    fn chance_taker(&self, dice_seat: usize) -> usize {
        self.0.chance_taker(dice_seat)
    }

    fn describe_chance(&self, chance: Chance, viewer: Option<usize>) -> String {
        self.0.describe_chance(chance, viewer)
    }

    fn write_moves(&self, out: &mut [Move]) -> usize {
        self.write_wide(out, G::write_moves)
    }

    fn write_distinct_moves(&self, out: &mut [Move]) -> usize {
        self.write_wide(out, G::write_distinct_moves)
    }

    fn play(&mut self, legal: Move) {
        self.0.play(legal.typed());
    }

    #[inline(always)]
    fn pass(&mut self) {
        self.0.pass();
    }

    fn encode(&self, legal: Move) -> u32 {
        G::encode(legal.typed())
    }

    fn decode(&self, code: u32) -> Option<Move> {
        self.0.decode(code).map(Move::of)
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.0.parse_move(text).map(Move::of)
    }

    fn move_text(&self, legal: Move) -> String {
        legal.typed::<G::Move>().to_string()
    }

    fn move_json(&self, legal: Move) -> String {
        json(&legal.typed::<G::Move>())
    }

    #[inline(always)]
    fn write_view(&self, out: &mut [u8]) {
        self.0.write_view(out);
    }

    fn view_json(&self, view: &[u8]) -> String {
        json(&G::read_view(view))
    }

    fn position(&self) -> Option<String> {
        self.0.position()
    }

    fn draw(&self, viewer: Option<usize>) -> String {
        self.0.draw(viewer)
    }

    fn picture(&self) -> Picture {
        self.0.picture()
    }
}
