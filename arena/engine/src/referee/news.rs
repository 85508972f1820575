//! Tells a bot that follows its games what has happened in them.
//!
//! Each game is played a second time here, from its record, so that the referee's own loop does
//! nothing for the many bots that do not ask.

use arena_core::deal::DiceState;
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_seat::wire::news::{Event, GameOver, News};
use arena_seat::wire::{Abilities, Page, Request};
use games::{Game, MoveList, Phase};

use super::live_game::LiveGame;

/// What one seat has been told of its live games.
pub struct Reporter<G: Game> {
    seat: usize,
    abilities: Abilities,
    /// By slot, each game as far as it has been told.
    told: Vec<Told<G>>,
    record: GameRecord,
    moves: MoveList<G>,
}

#[derive(Clone)]
struct Told<G> {
    game: G,
    /// By seat.
    dice: Vec<DiceState>,
    moves: usize,
}

impl<G: Game> Reporter<G> {
    /// `None` for a bot that wants no news.
    pub fn new(seat: usize, abilities: Abilities) -> Option<Self> {
        (abilities.wants_events || abilities.wants_result).then(|| Self {
            seat,
            abilities,
            told: Vec::new(),
            record: GameRecord::default(),
            moves: MoveList::new(),
        })
    }

    /// Adds the news to a page that is about to be sent.
    pub fn report(&mut self, page: &mut Page, rules: &Rules<G>, games: &[LiveGame<G>]) {
        page.add_news(|requests, index| {
            let (slot, mut news) = (requests.slot(index), News::default());
            let request = requests.get(index);
            if self.abilities.wants_events {
                match request {
                    Request::Start(_) => self.start(slot, &rules.start),
                    _ => news.events = self.catch_up(slot, rules, &games[slot]),
                }
            }
            if self.abilities.wants_result && matches!(request, Request::End) {
                news.result = GameOver::of(&games[slot].game);
            }
            news
        });
    }

    fn start(&mut self, slot: usize, start: &G) {
        let fresh = Told {
            game: start.clone(),
            dice: vec![DiceState::EMPTY; start.seats()],
            moves: 0,
        };
        self.told
            .resize(self.told.len().max(slot + 1), fresh.clone());
        self.told[slot] = fresh;
    }

    fn catch_up(&mut self, slot: usize, rules: &Rules<G>, live: &LiveGame<G>) -> Vec<Event> {
        live.write_record(&mut self.record);
        let Told { game, dice, moves } = &mut self.told[slot];
        let mut codes = self.record.codes(G::info().code_bits).skip(*moves);
        let mut events = Vec::new();
        let mut tell = |game: &G, step| events.push(Event::seen(game, step, self.seat));
        loop {
            match game.phase() {
                Phase::Chance(seat) => {
                    let chance = game.sample_chance(&mut rules.deals.dice(
                        &live.deal,
                        seat,
                        &mut dice[seat],
                    ));
                    tell(game, Step::Chance { seat, chance });
                    game.resolve(chance);
                }
                Phase::Move(seat) if self.moves.fill(game).is_empty() => {
                    tell(game, Step::Pass { seat });
                    game.pass();
                }
                Phase::Move(seat) => {
                    // With no move left in the record, this is the decision that is being asked.
                    let Some(code) = codes.next() else { break };
                    let played = self.moves.iter().find(|&&legal| G::encode(legal) == code);
                    let played = *played.expect("the referee played it");
                    tell(game, Step::Move { seat, played });
                    game.play(played);
                    *moves += 1;
                }
                Phase::Over => break,
            }
        }
        events
    }
}
