//! A game in progress whose rules are in Python.

use std::sync::Arc;

use arena_os::SharedCore;
use game_api::position::{Bits, Move, Playable, Position, State};
use games::{
    Chance, Ending, GameInfo, MoveError, OptionError, Options, Outcome, Phase, Picture,
    PositionError, Random, Rng,
};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::picture::Drawing;
use super::script::node::{Arrays, NOTHING, Node, PASS, Step, Summary};
use super::script::{Script, Variant};

/// What a bot is told at a turn, as JSON. A page holds a few hundred of them.
const MAX_VIEW_BYTES: usize = 256 << 10;
/// How many of the legal moves an error lists.
const MAX_LISTED: usize = 20;

/// A game in progress. A move is its place among the legal moves.
#[derive(Clone)]
pub struct PythonGame {
    node: Arc<Node>,
    /// The moves so far of a round that is under way. The game hears of them once all are made.
    chosen: Vec<i32>,
}

impl std::fmt::Debug for PythonGame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{:?} after {} steps",
            self.variant(),
            self.node.path().len()
        )
    }
}

/// A tree search, which the game's own process carries out.
#[derive(Serialize)]
pub struct SearchJob {
    /// The seat to move.
    pub seat: usize,
    /// The most playouts.
    pub playouts: Option<u64>,
    /// The most CPU time.
    pub seconds: Option<f64>,
    /// The weight of trying other moves.
    pub exploration: f64,
    /// Decides every choice.
    pub seed: u32,
    /// Whether each move's mean score is wanted, and not which move is best.
    pub is_judging: bool,
}

/// The parts of a long view that make a game again.
#[derive(Deserialize)]
struct Told<'a> {
    #[serde(borrow)]
    view: &'a RawValue,
    /// Only if the game hides nothing.
    path: Option<Vec<Step>>,
}

impl PythonGame {
    pub(crate) fn start(
        script: &'static Script,
        options: &Options,
    ) -> Result<Position, OptionError> {
        Ok(Position::new(Self::start_of(script.variant(options)?)))
    }

    fn start_of(variant: &'static Variant) -> Self {
        Self::at(
            variant
                .start
                .get_or_init(|| Node::root(variant, None))
                .clone(),
        )
    }

    fn at(node: Arc<Node>) -> Self {
        let chosen = Vec::new();
        Self { node, chosen }
    }

    pub(super) fn variant(&self) -> &'static Variant {
        self.node.variant
    }

    pub(crate) fn script(&self) -> &'static Script {
        self.variant().script
    }

    /// Whether a game can be made from a view, which a search needs.
    pub fn can_guess(&self) -> bool {
        self.variant().traits.can_guess
    }

    /// Makes many short questions a third cheaper or more, for as long as the result is held.
    pub fn share_core(&self) -> Option<SharedCore> {
        self.script().host().share_core()
    }

    /// What a network gets of the turn, if a seat is to move. The phase comes with the same answer,
    /// and the positions that follow are made from a copy of this one, as a search needs.
    pub fn arrays(&self, finds_win: bool) -> Option<&Arrays> {
        self.node.arrays(finds_win).get(self.chosen.len())
    }

    /// A figure for each legal move, of which the highest is the best.
    pub fn search(&self, job: &SearchJob) -> Vec<f64> {
        self.node.ask("search", (&self.variant().key, job))
    }

    /// Each seat's mean score over random games. They begin at the start of the round.
    pub fn mean_scores(&self, playouts: u32, rng: &mut Rng) -> Vec<f64> {
        self.node.ask("playouts", [playouts, rng.bits(32)])
    }

    /// `None` within a round.
    pub(crate) fn count_sequences(&self, depth: u8) -> Option<u64> {
        (self.chosen.is_empty()).then(|| self.node.ask("perft", [depth]))
    }

    fn mover(&self) -> Option<(usize, usize)> {
        self.node.movers().get(self.chosen.len()).copied()
    }

    fn choose(&mut self, index: i32) {
        let Summary::Turn {
            movers,
            is_round: true,
        } = self.node.summary()
        else {
            self.node = self.node.after(Step::One(index));
            return;
        };
        self.chosen.push(index);
        if self.chosen.len() == movers.len() {
            self.node = self
                .node
                .after(Step::Round(std::mem::take(&mut self.chosen)));
        }
    }

    fn listed(&self) -> &[(String, String)] {
        self.node.moves(self.chosen.len())
    }

    /// The board as `viewer` may see it. `None` sees everything.
    pub fn picture_for(&self, viewer: Option<usize>) -> Picture {
        let mover = self.mover().map(|(seat, _)| seat);
        self.node.ask::<Drawing>("picture", [mover, viewer]).into()
    }
}

fn read_told(view: &[u8]) -> Told<'_> {
    serde_json::from_slice(view).expect("it is a view of this game")
}

impl Playable for PythonGame {
    type Packed = u16;

    fn write_packed(&self, out: &mut [u16]) -> usize {
        let count = self.mover().map_or(0, |(_, count)| count);
        (0..)
            .zip(&mut out[..count])
            .for_each(|(index, room)| *room = index);
        count
    }

    fn play_packed(&mut self, legal: u16) -> u32 {
        self.choose(legal.into());
        legal.into()
    }

    fn roll(&self, dice: &mut impl Random) -> Chance {
        let index = match self.node.summary() {
            &Summary::EvenChance(count) => dice.below(count),
            Summary::Chance(probabilities) => {
                let mut rest = dice.unit();
                let is_reached = |probability: &f64| {
                    rest -= probability;
                    rest < 0.0
                };
                let reached = probabilities.iter().position(is_reached);
                reached.unwrap_or(probabilities.len() - 1)
            }
            _ => unreachable!("no roll or draw is due"),
        };
        Chance(index as u16)
    }

    fn is_stepwise(&self) -> bool {
        true
    }

    fn prepare<'a>(games: impl Iterator<Item = &'a Self>) {
        Node::summarise(games.map(|game| &*game.node));
    }
}

impl State for PythonGame {
    fn info(&self) -> GameInfo {
        self.variant().info
    }

    fn move_size(&self) -> usize {
        size_of::<u16>()
    }

    fn copy(&self) -> Position {
        Position::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn State) {
        self.clone_from(source.downcast().expect("both are of one game"));
    }

    fn with_options(&self, options: &Options) -> Result<Position, OptionError> {
        Self::start(self.script(), options)
    }

    fn with_position(&self, text: &str) -> Result<Position, PositionError> {
        let rule = "a game in Python has no position text; list the moves instead";
        Err(PositionError::new(text, rule))
    }

    fn guess(&self, view: &[u8], seat: usize, _: &[Move], rng: &mut Rng) -> Position {
        let Told { view, path } = read_told(view);
        let node = match path {
            Some(path) => (path.into_iter())
                .fold(Self::start_of(self.variant()).node, |node, step| {
                    node.after(step)
                }),
            None => Node::root(self.variant(), Some((view.to_string(), seat, rng.bits(32)))),
        };
        Position::new(Self::at(node)).turn_of(seat)
    }

    fn options(&self) -> Options {
        let options = self.variant().traits.options.iter();
        options.fold(Options::default(), |all, (key, value)| all.with(key, value))
    }

    fn seats(&self) -> usize {
        self.variant().traits.seats
    }

    fn opening_moves(&self) -> u32 {
        0
    }

    fn phase(&self) -> Phase {
        match (self.node.summary(), self.mover()) {
            (Summary::Over { .. }, _) => Phase::Over,
            (_, Some((seat, _))) => Phase::Move(seat),
            (_, None) => Phase::Chance(0),
        }
    }

    fn seats_at_once(&self) -> u32 {
        match self.node.movers() {
            [] | [_] => 0,
            movers => movers.iter().map(|(seat, _)| 1 << seat).sum(),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.node.summary() {
            &Summary::Over { winners, .. } => Some(Outcome::shared(winners, Ending::Normal)),
            _ => None,
        }
    }

    fn points(&self, seat: usize) -> i32 {
        match self.node.summary() {
            Summary::Over { points, .. } => points[seat],
            _ => self.node.ask::<Vec<f64>>("points", NOTHING)[seat] as i32,
        }
    }

    fn chances(&self) -> Vec<(Chance, f64)> {
        let probabilities = match self.node.summary() {
            &Summary::EvenChance(count) => vec![1.0 / count as f64; count],
            Summary::Chance(probabilities) => probabilities.clone(),
            _ => Vec::new(),
        };
        (0..=u16::MAX).map(Chance).zip(probabilities).collect()
    }

    fn chance_from_bits(&self, bits: &mut dyn FnMut(u32) -> u32) -> Chance {
        self.roll(&mut Bits(bits))
    }

    fn resolve(&mut self, chance: Chance) {
        self.node = self.node.after(Step::One(chance.0.into()));
    }

    fn chance_taker(&self, _: usize) -> usize {
        self.node.ask("taker", NOTHING)
    }

    fn describe_chance(&self, chance: Chance, viewer: Option<usize>) -> String {
        let (text, witnesses): (String, Vec<usize>) = self.node.ask("outcome", [chance.0]);
        match viewer {
            Some(viewer) if !witnesses.contains(&viewer) => "draws in secret".to_owned(),
            _ => format!("gets {text}"),
        }
    }

    fn write_moves(&self, out: &mut [Move]) -> usize {
        let count = self.mover().map_or(0, |(_, count)| count);
        (0..)
            .zip(&mut out[..count])
            .for_each(|(index, room)| *room = Move(index));
        count
    }

    fn write_distinct_moves(&self, out: &mut [Move]) -> usize {
        self.write_moves(out)
    }

    fn play(&mut self, legal: Move) {
        self.choose(legal.0 as i32);
    }

    fn pass(&mut self) {
        self.choose(PASS);
    }

    fn encode(&self, legal: Move) -> u32 {
        legal.0 as u32
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let texts: Vec<&str> = self.listed().iter().map(|(text, _)| &**text).collect();
        let index = game_api::position::find_text(&texts, text).ok_or_else(|| {
            let more = if texts.len() > MAX_LISTED { " ..." } else { "" };
            let listed = texts[..texts.len().min(MAX_LISTED)].join("; ");
            MoveError::new(text, format!("the legal moves are {listed}{more}"))
        })?;
        Ok(Move(index as u64))
    }

    fn move_text(&self, legal: Move) -> String {
        self.listed()[legal.0 as usize].0.clone()
    }

    fn move_json(&self, legal: Move) -> String {
        self.listed()[legal.0 as usize].1.clone()
    }

    fn write_view(&self, out: &mut [u8]) {
        out.fill(0);
    }

    fn has_long_views(&self) -> bool {
        true
    }

    fn long_view(&self, seat: usize, with_arrays: bool) -> Vec<u8> {
        let Variant { key, traits, .. } = self.variant();
        let turn: Box<RawValue> = self.node.ask("turn", (seat, with_arrays.then_some(key)));
        let mut view = turn.get().as_bytes().to_vec();
        if !traits.has_secrets {
            view.pop();
            view.extend(br#","path":"#);
            serde_json::to_writer(&mut view, &self.node.path()).expect("they are numbers");
            view.push(b'}');
        }
        if view.len() > MAX_VIEW_BYTES {
            let size = view.len();
            self.script().fail(&format!("has a view and moves of {size} bytes, and the most is {MAX_VIEW_BYTES}; give it a smaller `view`"));
        }
        view
    }

    fn array_sizes(&self) -> Option<[usize; 2]> {
        let variant = self.variant();
        *(variant.array_sizes).get_or_init(|| self.script().ask("array_sizes", [&variant.key]))
    }

    fn view_json(&self, view: &[u8]) -> String {
        read_told(view).view.to_string()
    }

    fn position(&self) -> Option<String> {
        None
    }

    fn draw(&self, viewer: Option<usize>) -> String {
        self.node.ask("text", [viewer])
    }

    fn picture(&self) -> Picture {
        self.picture_for(None)
    }
}
