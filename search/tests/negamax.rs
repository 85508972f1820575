//! Negamax against a plain search with no pruning and no table.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use games::{Game, Options, Phase, Random, Rng};
use games::{kalah::Kalah, oware::Oware, oware_abapa::OwareAbapa, quoridor::Quoridor};
use search::Budget;
use search::negamax::{Guide, MAX_EVALUATION, Selective, WIN, negamax};

/// Values positions at random, so that no error can hide behind a tie.
struct Noise;

impl<G: Game> Guide<G> for Noise {
    fn evaluate(&self, game: &G, _: usize) -> i32 {
        (self.key(game) % 201) as i32 - 100
    }

    fn key(&self, game: &G) -> u64 {
        let mut hasher = DefaultHasher::new();
        bytemuck::bytes_of(&game.view()).hash(&mut hasher);
        hasher.finish()
    }
}

/// The same values, but no key comes twice, so the table never helps.
struct Forgetful(Cell<u64>);

impl<G: Game> Guide<G> for Forgetful {
    fn evaluate(&self, game: &G, seat: usize) -> i32 {
        Noise.evaluate(game, seat)
    }

    fn key(&self, _: &G) -> u64 {
        self.0.replace(self.0.get() + 1)
    }
}

fn start<G: Game>(options: &str) -> G {
    G::new(&Options::parse(options.split_whitespace()).unwrap()).unwrap()
}

fn after<G: Game>(game: &G, legal: G::Move) -> G {
    let mut next = game.clone();
    next.play(legal);
    next
}

/// The value for `seat` of a game that is `played` moves into a search of `depth`.
fn minimax<G: Game>(game: &G, seat: usize, played: i32, depth: i32) -> i32 {
    let Phase::Move(mover) = game.phase() else {
        return (2.0 * game.outcome().unwrap().score(seat) - 1.0) as i32 * (WIN - played);
    };
    let value_of = |legal| minimax(&after(game, legal), mover, played + 1, depth);
    let value = match played == depth {
        true => Noise.evaluate(game, mover),
        false => game.moves().into_iter().map(value_of).max().unwrap(),
    };
    if mover == seat { value } else { -value }
}

/// Checks every `stride`th position of some random games, and counts those with a forced result.
fn check_against_minimax<G: Game>(options: &str, games: u64, stride: usize, depth: i32) -> usize {
    let mut decided = 0;
    for seed in 0..games {
        let mut rng = Rng::from_number(seed);
        let step = |game: &G| rng.pick(&game.moves()).map(|&legal| after(game, legal));
        let line: Vec<G> = std::iter::successors(Some(start(options)), step).collect();
        for game in line.iter().rev().skip(1).step_by(stride) {
            let Phase::Move(seat) = game.phase() else {
                unreachable!("only the last position is over");
            };
            let found = negamax(game, &Noise, Budget::depth(depth as u32)).unwrap();
            let board = game.draw(None);
            assert_eq!(found.value, minimax(game, seat, 0, depth), "{board}");
            assert_eq!(
                found.value,
                minimax(&after(game, found.best), seat, 1, depth),
                "{board}"
            );
            decided += usize::from(found.value.abs() > MAX_EVALUATION);
        }
    }
    decided
}

#[test]
fn pruning_and_the_table_leave_quoridor_values_unchanged() {
    assert!(check_against_minimax::<Quoridor>("size=3 walls=1 max-moves=12", 8, 1, 6) > 0);
    assert!(check_against_minimax::<Quoridor>("size=5 walls=1", 2, 12, 4) > 0);
    assert!(check_against_minimax::<Quoridor>("size=5 walls=0", 2, 8, 6) > 0);
}

#[test]
fn pruning_and_the_table_leave_oware_values_unchanged() {
    assert!(check_against_minimax::<OwareAbapa>("", 3, 10, 5) > 0);
    assert!(check_against_minimax::<Oware>("", 2, 25, 3) > 0);
}

#[test]
fn the_table_saves_nodes() {
    let (game, budget) = (start::<Quoridor>("size=7 walls=0"), Budget::depth(9));
    let with = negamax(&game, &Noise, budget).unwrap();
    let without = negamax(&game, &Forgetful(Cell::new(0)), budget).unwrap();
    assert_eq!(with.value, without.value);
    assert!(2 * with.nodes < without.nodes, "{with:?} {without:?}");
}

#[test]
fn any_budget_gives_a_legal_move_and_is_kept() {
    let game = start::<Quoridor>("");
    for nodes in [0, 1, 131, 500] {
        let found = negamax(&game, &Noise, Budget::nodes(nodes)).unwrap();
        assert!(game.moves().contains(&found.best));
        assert_eq!((found.nodes, found.depth), (nodes, u32::from(nodes >= 131)));
    }
    let hurried = negamax(&game, &Noise, Budget::time(Duration::ZERO)).unwrap();
    assert_eq!((hurried.best, hurried.nodes), (game.moves()[0], 0));
}

#[test]
fn a_search_without_limits_stops_at_the_quickest_win() {
    let mut game = start::<Quoridor>("size=3");
    game.play(game.parse_move("b2").unwrap());
    let found = negamax(&game, &Noise, Budget::default()).unwrap();
    assert_eq!(
        (&*found.best.to_string(), found.value, found.depth),
        ("b3", WIN - 1, 1)
    );
    assert_eq!(
        negamax(&after(&game, found.best), &Noise, Budget::default()),
        None
    );
}

/// The same values, with a margin that cuts most lines short.
struct Hasty;

impl<G: Game> Guide<G> for Hasty {
    fn evaluate(&self, game: &G, seat: usize) -> i32 {
        Noise.evaluate(game, seat)
    }

    fn key(&self, game: &G) -> u64 {
        Noise.key(game)
    }

    fn margin(&self, _: &G) -> Option<i32> {
        Some(30)
    }
}

#[test]
fn a_selective_search_goes_deeper_on_the_same_budget() {
    let (game, budget) = (start::<OwareAbapa>(""), Budget::nodes(5000));
    let selective = Selective::new().search(&game, &Hasty, budget).unwrap();
    assert!(selective.depth > negamax(&game, &Hasty, budget).unwrap().depth);
    assert_eq!(selective.nodes, 5000);
}

#[test]
fn a_win_that_a_selective_search_finds_comes_in_time_against_any_defence() {
    let mut claims = 0;
    for seed in 0..30 {
        let (mut game, mut rng) = (start::<Kalah>("pits=4 seeds=3"), Rng::from_number(seed));
        let (mut search, mut moves_left) = (Selective::new(), None);
        while let Phase::Move(seat) = game.phase() {
            let mut chosen = *rng.pick(&game.moves()).unwrap();
            if seat == 0 {
                let found = search.search(&game, &Hasty, Budget::nodes(400)).unwrap();
                if (WIN - 7..WIN).contains(&found.value) {
                    assert!(
                        minimax(&after(&game, found.best), 0, 1, WIN - found.value) >= found.value
                    );
                    moves_left = moves_left.or(Some(WIN - found.value));
                    claims += 1;
                }
                chosen = found.best;
            }
            game.play(chosen);
            moves_left = moves_left.map(|left| left - 1);
        }
        assert!(moves_left.is_none_or(|left| left >= 0 && game.points(0) > game.points(1)));
    }
    assert!(claims > 20);
}
