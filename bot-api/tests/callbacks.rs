//! The optional methods of a Rust player, called through its table.

use std::ptr;

use bot_api::games::ur::{self, Ur};
use bot_api::{Decline, Event, GameOver, Player, Setup, Turn, abi, export};

/// Gives all that it has been told as its message, when it is asked to choose.
#[derive(Clone, Default)]
struct Follower<const FOLLOWS: bool>(Vec<String>);

impl<const FOLLOWS: bool> Player<Ur> for Follower<FOLLOWS> {
    const FOLLOWS_GAME: bool = FOLLOWS;

    fn load(_: &mut Setup<Ur>) -> Result<Self, Decline> {
        Ok(Self::default())
    }

    fn choose(&mut self, _: &mut Turn<Ur>) -> usize {
        panic!("{}", self.0.join("; "))
    }

    fn win_chances(&mut self, _: &mut Turn<Ur>) -> Option<Vec<f64>> {
        Some(vec![0.25, 0.75])
    }

    fn on_event(&mut self, event: Event<Ur>) {
        self.0.push(match event {
            Event::Move { seat, played } => format!("{seat} to {}", played.to),
            other => format!("{other:?}"),
        });
    }

    fn on_game_over(&mut self, result: GameOver) {
        self.0.push(format!(
            "{:?} {:?} {}",
            result.scores(),
            result.points(),
            result.ending()
        ));
    }
}

#[test]
fn only_a_player_that_follows_its_game_asks_for_events() {
    let table = export::table::<Ur, Follower<false>>();
    assert!(table.on_event.is_none() && table.on_game_over.is_none());
}

#[test]
fn a_player_gets_events_and_the_result_and_gives_a_chance_for_each_move() {
    let table = export::table::<Ur, Follower<true>>();
    let failure = &mut abi::Failure::default();
    let played = ur::Move {
        token: 0,
        from: 1,
        to: 3,
        roll: 2,
    };
    let view = ur::View {
        mine: [1; 7],
        roll: 2,
        theirs: [1; 7],
        pieces: 7,
    };
    let (moves, mut chances) = ([played; 2], [0.0; 2]);
    let mut turn = abi::Turn::default();
    (turn.view, turn.moves, turn.move_count) =
        (ptr::from_ref(&view).cast(), moves.as_ptr().cast(), 2);
    let (scores, points) = ([1.0, 0.0], [7, 4]);
    let mut result = abi::GameOver::default();
    (result.seats, result.scores, result.points) = (2, scores.as_ptr(), points.as_ptr());
    result.ending = c"normal".as_ptr();

    // SAFETY: the calls are in the ABI's order, and every struct outlives its call.
    unsafe {
        let bot = table.load.unwrap()(&abi::Setup::default(), failure);
        let player = table.create.unwrap()(bot, &abi::Start::default(), failure);
        let unknown = abi::CHANCE_UNKNOWN;
        let kinds = [
            abi::EVENT_MOVE,
            abi::EVENT_PASS,
            abi::EVENT_CHANCE,
            abi::EVENT_CHANCE,
            99,
        ];
        for (kind, chance) in kinds.into_iter().zip([unknown, unknown, 3, unknown, 0]) {
            let mut event = abi::Event::default();
            (event.kind, event.seat, event.chance) = (kind, 1, chance);
            event.played = ptr::from_ref(&played).cast();
            table.on_event.unwrap()(player, &event, failure);
        }
        table.on_game_over.unwrap()(player, &result, failure);
        let win_chances = table.win_chances.unwrap();
        assert_eq!(win_chances(player, &turn, chances.as_mut_ptr(), failure), 1);
        assert_eq!((chances, failure.kind), ([0.25, 0.75], abi::FAILURE_NONE));

        turn.move_count = 1;
        assert_eq!(win_chances(player, &turn, chances.as_mut_ptr(), failure), 0);
        assert!(failure.text().contains("gave 2 values for 1 legal moves"));
        table.choose.unwrap()(player, &turn, failure);
    }
    let told = "1 to 3; Pass { seat: 1 }; Chance { seat: 1, result: Some(Chance(3)) }; \
                Chance { seat: 1, result: None }; [1.0, 0.0] [7, 4] normal";
    assert!(failure.text().ends_with(told), "{}", failure.text());
}
