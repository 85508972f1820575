//! A position of a Python game: the way to it, and what the game has said of it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::Variant;
use crate::python::host::{Host, lock};

/// The step of a seat that has no legal move.
pub const PASS: i32 = -1;
/// A game that takes more steps than this is taken to go on for ever.
const MAX_STEPS: u32 = 100_000;
/// Each random opening is looked at two moves deep, in every game of its deal. So in a game without
/// chance, this many positions within this many steps are shared by all games.
const REMEMBERED: (usize, u32) = (100_000, 7);

/// A place among the legal moves or outcomes; for a round, one for each of its seats.
#[derive(Clone, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Step {
    One(i32),
    Round(Vec<i32>),
}

/// What a game waits for.
pub enum Summary {
    Over {
        winners: u32,
        points: Vec<i32>,
    },
    /// Each seat with its number of legal moves, from the lowest seat.
    Turn {
        movers: SmallVec<[(usize, usize); 2]>,
        is_round: bool,
    },
    EvenChance(usize),
    /// The probability of each outcome.
    Chance(Vec<f64>),
}

impl Summary {
    fn read((kind, numbers): (u8, Vec<f64>)) -> Self {
        match kind {
            0 => Self::Over {
                winners: numbers[0] as u32,
                points: numbers[1..].iter().map(|&points| points as i32).collect(),
            },
            1 | 2 => Self::Turn {
                movers: (numbers
                    .chunks(2)
                    .map(|pair| (pair[0] as usize, pair[1] as usize)))
                .collect(),
                is_round: kind == 2,
            },
            3 => Self::EvenChance(numbers[0] as usize),
            _ => {
                let total: f64 = numbers.iter().sum();
                Self::Chance(numbers.iter().map(|weight| weight / total).collect())
            }
        }
    }
}

/// One seat's turn, for a network.
#[derive(serde::Deserialize)]
pub struct Arrays {
    /// What the seat sees.
    pub observation: Vec<f32>,
    /// The action of each legal move.
    pub actions: Vec<u32>,
    /// The place of a move that wins at once, if the first to ask wanted one and it was found.
    pub winning_move: Option<usize>,
}

/// A game that is made from a view: that view as JSON, its seat, and the seed of what it hides.
pub type Guess = (String, usize, u32);

/// A game in a process, which is at the position of the node that holds this.
struct Held {
    host: Arc<Host>,
    number: u64,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.host.forget(self.number);
    }
}

pub struct Node {
    pub variant: &'static Variant,
    came_from: Option<(Arc<Node>, Step)>,
    guess: Option<Box<Guess>>,
    depth: u32,
    held: Mutex<Option<Held>>,
    summary: OnceLock<Summary>,
    /// The text and the fields of each legal move, for each of the summary's movers.
    moves: OnceLock<Vec<Vec<(String, String)>>>,
    /// For each of those movers.
    arrays: OnceLock<Vec<Arrays>>,
    /// `None` unless the node is remembered.
    children: Option<Mutex<Vec<Arc<Node>>>>,
}

impl Drop for Node {
    /// Without this loop, a long game would overflow the stack.
    fn drop(&mut self) {
        let mut earlier = self.came_from.take();
        while let Some(mut node) = earlier.and_then(|(node, _)| Arc::into_inner(node)) {
            earlier = node.came_from.take();
        }
    }
}

/// How a request names a position: a game's number, its origin if it is new, and the steps to take.
type Way<'a> = (u64, Option<Origin<'a>>, Vec<&'a Step>);

#[derive(Serialize)]
#[serde(untagged)]
enum Origin<'a> {
    /// With the options.
    New(&'a str, Option<&'a Guess>),
    CopyOf(u64),
}

impl Node {
    pub fn root(variant: &'static Variant, guess: Option<Guess>) -> Arc<Self> {
        let is_remembered = guess.is_none() && !variant.traits.has_chance;
        Arc::new(Self::new(variant, None, guess, is_remembered))
    }

    fn new(
        variant: &'static Variant,
        came_from: Option<(Arc<Node>, Step)>,
        guess: Option<Guess>,
        is_remembered: bool,
    ) -> Self {
        Self {
            variant,
            depth: came_from.as_ref().map_or(0, |(parent, _)| parent.depth + 1),
            came_from,
            guess: guess.map(Box::new),
            held: Mutex::default(),
            summary: OnceLock::new(),
            moves: OnceLock::new(),
            arrays: OnceLock::new(),
            children: is_remembered.then(Mutex::default),
        }
    }

    /// The position after a step. The game hears of it when something is asked there.
    pub fn after(self: &Arc<Self>, step: Step) -> Arc<Self> {
        if self.depth == MAX_STEPS {
            let deed = format!(
                "has not ended after {MAX_STEPS} steps; add a rule such as a limit on moves"
            );
            self.variant.script.fail(&deed);
        }
        let child = |step, is_remembered| {
            Arc::new(Self::new(
                self.variant,
                Some((self.clone(), step)),
                None,
                is_remembered,
            ))
        };
        let Some(children) = self.children.as_ref().filter(|_| self.depth < REMEMBERED.1) else {
            return child(step, false);
        };
        let mut children = lock(children);
        let is_it = |known: &&Arc<Self>| {
            known
                .came_from
                .as_ref()
                .is_some_and(|(_, its)| *its == step)
        };
        if let Some(known) = children.iter().find(is_it) {
            return known.clone();
        }
        let has_room = self.variant.remembered.fetch_add(1, Relaxed) < REMEMBERED.0;
        let child = child(step, has_room);
        children.extend(has_room.then(|| child.clone()));
        child
    }

    /// Every step from the root.
    pub fn path(&self) -> Vec<&Step> {
        let ways =
            std::iter::successors(self.came_from.as_ref(), |(node, _)| node.came_from.as_ref());
        let mut steps: Vec<&Step> = ways.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }

    /// Takes over the game of the nearest position on the way here that has one in this process,
    /// or copies it if a search will come back there.
    fn way_in(&self, host: &Arc<Host>) -> Way<'_> {
        let (mut node, mut steps) = (self, Vec::new());
        let is_here = |held: &Held| Arc::ptr_eq(&held.host, host);
        let made = |origin| {
            let (host, number) = (host.clone(), host.new_number());
            (Held { host, number }, Some(origin))
        };
        let (held, origin) = loop {
            let mut held = lock(&node.held);
            // A remembered node lasts for ever, and so would its game.
            let is_searched = node.arrays.get().is_some() && node.children.is_none();
            if is_searched
                && !steps.is_empty()
                && let Some(held) = held.as_ref().filter(|held| is_here(held))
            {
                break made(Origin::CopyOf(held.number));
            }
            if let Some(held) = held.take_if(|held| is_here(held)) {
                break (held, None);
            }
            let Some((parent, step)) = &node.came_from else {
                break made(Origin::New(&self.variant.key, node.guess.as_deref()));
            };
            steps.push(step);
            node = parent;
        };
        steps.reverse();
        let number = held.number;
        *lock(&self.held) = Some(held);
        (number, origin, steps)
    }

    /// Asks about positions of one game in one request. `arguments` is a sequence.
    fn ask_all<T: DeserializeOwned>(
        nodes: &[&Self],
        question: &str,
        arguments: impl Serialize,
    ) -> Vec<T> {
        let Some(script) = nodes.first().map(|node| node.variant.script) else {
            return Vec::new();
        };
        let host = script.host();
        let ways = || Vec::from_iter(nodes.iter().map(|node| node.way_in(&host)));
        (host.ask_about(question, arguments, ways)).unwrap_or_else(|deed| script.fail(&deed))
    }

    pub fn ask<T: DeserializeOwned>(&self, question: &str, arguments: impl Serialize) -> T {
        Self::ask_all(&[self], question, arguments).remove(0)
    }

    /// Finds the summaries that are not yet known, all at once.
    pub fn summarise<'a>(nodes: impl Iterator<Item = &'a Self>) {
        let unknown: Vec<&Self> = nodes.filter(|node| node.summary.get().is_none()).collect();
        for (node, answer) in unknown
            .iter()
            .zip(Self::ask_all(&unknown, "summary", NOTHING))
        {
            node.summary.get_or_init(|| Summary::read(answer));
        }
    }

    pub fn summary(&self) -> &Summary {
        (self.summary).get_or_init(|| Summary::read(self.ask("summary", NOTHING)))
    }

    pub fn arrays(&self, finds_win: bool) -> &[Arrays] {
        self.arrays.get_or_init(|| {
            let (summary, arrays) = self.ask("arrays", (&self.variant.key, finds_win));
            self.summary.get_or_init(|| Summary::read(summary));
            arrays
        })
    }

    pub fn movers(&self) -> &[(usize, usize)] {
        match self.summary() {
            Summary::Turn { movers, .. } => movers,
            _ => &[],
        }
    }

    /// The text and the fields of the legal moves of one of the [`movers`](Self::movers).
    pub fn moves(&self, mover: usize) -> &[(String, String)] {
        let ask = |&(seat, _): &(usize, usize)| self.ask("moves", [seat]);
        let all = self
            .moves
            .get_or_init(|| self.movers().iter().map(ask).collect());
        all.get(mover).map_or(&[], Vec::as_slice)
    }
}

/// The arguments of a question that takes none.
pub const NOTHING: [(); 0] = [];
