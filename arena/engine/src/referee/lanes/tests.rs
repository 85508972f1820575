//! Holds the lanes to the plain rules. Where the processor has no lanes, these tests fail and say so.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::{Limits, ThinkTime};
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_seat::wire::Shape;
use arena_seat::{Decision, Driver, LoadedBot};
use game_api::position::{Position, Typed};
use games::ur::Ur;
use games::{Game, Options, Random, Rng};
use rustc_hash::FxBuildHasher;

use crate::referee::{
    BatchSize, GameQueue, Interruption, Onlooker, Participant, Referee, RefereeOf,
};

/// A bot whose every choice depends on all that it has been shown in its game.
#[derive(Default)]
struct Witness {
    /// By slot: a hash of what it has seen, and its number of decisions.
    players: BTreeMap<usize, (u64, u32)>,
    fails_at: Option<u32>,
}

impl Driver for Witness {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        self.players.insert(slot, (FxBuildHasher.hash_one(seed), 0));
        Ok(())
    }

    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault> {
        let (view, moves) = (decision.view::<Ur>(), decision.moves::<Ur>());
        let (seen, decisions) = self.players.get_mut(&slot).unwrap();
        let shown: [&[u8]; 2] = [bytemuck::bytes_of(&view), bytemuck::cast_slice(moves)];
        (*seen, *decisions) = (FxBuildHasher.hash_one((*seen, shown)), *decisions + 1);
        if Some(*decisions) == self.fails_at {
            return Err(Fault::new(FaultKind::Panic, "as it was told to"));
        }
        Ok(Rng::from_number(*seen).below(moves.len()) as u32)
    }

    fn end(&mut self, slot: usize) -> Result<(), Fault> {
        self.players.remove(&slot).unwrap();
        Ok(())
    }
}

struct Queue<'a> {
    deals: std::ops::Range<u64>,
    records: BTreeMap<u64, GameRecord>,
    /// With an onlooker, the referee keeps to the plain rules.
    onlooker: Onlooker<'a>,
}

impl GameQueue for Queue<'_> {
    fn next_deal(&mut self) -> Option<u64> {
        self.deals.next()
    }

    fn finished(&mut self, deal: u64, record: &GameRecord) {
        self.records.insert(deal, record.clone());
    }

    fn is_cancelled(&mut self) -> bool {
        false
    }

    fn onlooker(&mut self) -> Onlooker<'_> {
        self.onlooker.as_mut().map(|onlooker| &mut **onlooker as _)
    }
}

/// The record of each deal, of which `batch` are live at once.
fn play(
    referee: &mut RefereeOf<Typed<Ur>>,
    (deals, batch, fails_at): (u64, usize, Option<u32>),
    onlooker: Onlooker,
) -> BTreeMap<u64, GameRecord> {
    let is_plain = onlooker.is_some();
    let mut queue = Queue {
        deals: 0..deals,
        records: BTreeMap::new(),
        onlooker,
    };
    let shape = Shape::of(&referee.table.start);
    let mut counters = [(BatchSize::new(Some(batch)), ThinkTime::default()); 2];
    while !queue.deals.is_empty() {
        let places = counters.iter_mut().map(|(batch_size, thinking)| {
            let bot = Box::new(Witness {
                fails_at,
                ..Witness::default()
            });
            Participant {
                loaded_bot: LoadedBot::local(bot, shape, Limits::default()).unwrap(),
                batch_size,
                thinking,
            }
        });
        match referee.play(places.collect(), 0, &mut queue) {
            Err(Interruption::Fault {
                deal, seat, fault, ..
            }) => {
                queue.finished(deal, referee.forfeit(deal, seat, fault.kind));
            }
            result => result.unwrap(),
        }
        assert_eq!(
            referee.lanes.is_some(),
            !is_plain,
            "lanes need a processor with AVX2; without one, skip these tests by name"
        );
    }
    queue.records
}

/// Plays the same deals both ways, under 40 random settings.
fn compare(schedule: impl Fn(&mut Rng) -> (u64, usize, Option<u32>)) {
    let mut rng = Rng::from_number(1);
    for case in 0..40 {
        let options = Options::default().with("pieces", 7 - case % 7);
        let start = Typed(Ur::new(&options).unwrap());
        let mut referee = RefereeOf::new(
            &start,
            &Rules {
                opening_moves: *rng.pick(&[0, 0, 3, 60]).unwrap(),
                ..Rules::without_opening(Position::new(start.clone()), &case.to_string())
            },
        );
        let schedule = schedule(&mut rng);
        let plain = play(&mut referee, schedule, Some(&mut |_: Step| {}));
        assert_eq!(plain.len() as u64, schedule.0);
        assert_eq!(play(&mut referee, schedule, None), plain, "case {case}");
    }
}

#[test]
fn lanes_show_the_same_decisions_and_write_the_same_records_as_the_plain_rules() {
    compare(|rng| (80, *rng.pick(&[1, 2, 31, 33, 70]).unwrap(), None));
}

#[test]
fn a_forfeit_has_the_same_moves_so_far() {
    compare(|rng| (10, 1, Some(1 + rng.below(70) as u32)));
}

#[test]
fn other_games_have_no_lanes() {
    assert!(super::for_game::<Typed<games::backgammon::Backgammon>>().is_none());
}
