//! Tells a bot that follows its games what has happened in them.
//!
//! Each game is played a second time here, from its record, so that the referee's own loop does
//! nothing for the many bots that do not ask.

use arena_core::deal::DiceState;
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_seat::wire::news::{Event, GameOver, News};
use arena_seat::wire::{Abilities, Page, Request};
use game_api::position::{Playable, Position};
use games::Phase;

use super::live_game::LiveGame;

/// What one seat has been told of its live games.
pub struct Reporter {
    seat: usize,
    abilities: Abilities,
    /// By slot, each game as far as it has been told.
    told: Vec<Told>,
    record: GameRecord,
}

struct Told {
    game: Position,
    /// By seat.
    dice: Vec<DiceState>,
    moves: usize,
    /// The moves of a round that is under way, which an opening may have begun.
    held: Vec<Event>,
}

impl Reporter {
    /// `None` for a bot that wants no news.
    pub fn new(seat: usize, abilities: Abilities) -> Option<Self> {
        (abilities.wants_events || abilities.wants_result).then(|| Self {
            seat,
            abilities,
            told: Vec::new(),
            record: GameRecord::default(),
        })
    }

    /// Adds the news to a page that is about to be sent.
    pub fn report(&mut self, page: &mut Page, rules: &Rules, games: &[LiveGame<impl Playable>]) {
        page.add_news(|requests, index| {
            let (slot, mut news) = (requests.slot(index), News::default());
            let request = requests.get(index);
            if self.abilities.wants_events {
                match request {
                    Request::Start(_) => self.start(slot, &rules.of_deal(games[slot].deal).start),
                    _ => news.events = self.catch_up(slot, rules, &games[slot]),
                }
            }
            if self.abilities.wants_result && matches!(request, Request::End) {
                news.result = GameOver::of(&games[slot].game);
            }
            news
        });
    }

    fn start(&mut self, slot: usize, start: &Position) {
        let fresh = || Told {
            game: start.clone(),
            dice: vec![DiceState::EMPTY; start.seats()],
            moves: 0,
            held: Vec::new(),
        };
        self.told.resize_with(self.told.len().max(slot + 1), fresh);
        self.told[slot] = fresh();
    }

    fn catch_up(
        &mut self,
        slot: usize,
        rules: &Rules,
        live: &LiveGame<impl Playable>,
    ) -> Vec<Event> {
        live.write_record(&mut self.record);
        let Told {
            game,
            dice,
            moves,
            held,
        } = &mut self.told[slot];
        let mut codes = self.record.codes(game.info().code_bits).skip(*moves);
        let mut events = Vec::new();
        loop {
            let step = match game.phase() {
                Phase::Chance(seat) => {
                    let dice = &mut rules.deals.dice(&live.deal, seat, &mut dice[seat]);
                    Step::Chance {
                        seat,
                        chance: game.sample_chance(dice),
                    }
                }
                Phase::Move(seat) if game.moves().is_empty() => Step::Pass { seat },
                Phase::Move(seat) => {
                    // With no move left in the record, this is the decision that is being asked.
                    let Some(code) = codes.next() else { break };
                    let played = game.decode(code).expect("the referee played it");
                    *moves += 1;
                    Step::Move { seat, played }
                }
                Phase::Over => break,
            };
            held.push(Event::seen(&**game, step, self.seat));
            step.take(game);
            if !game.is_within_round() {
                events.append(held);
            }
        }
        events
    }
}
