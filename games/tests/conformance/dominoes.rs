//! Dominoes against its published figures, and what a seat may and may not know.

use games::dominoes::{Dominoes, PastTurn, Tile, Tiles, View};
use games::{Chance, Ending, Game, Options, Phase, Random, Rng};
use serde_json::json;

use crate::playing::{Step, play_out, start};

/// The game after these steps: `35` is a tile dealt or drawn, `3-5L` a move, `pass` a pass.
fn after(options: &str, steps: &str) -> Dominoes {
    let mut game: Dominoes = start(options);
    for step in steps.split_whitespace() {
        match (step, step.parse::<u8>()) {
            ("pass", _) => game.pass(),
            (_, Ok(tile)) => game.resolve(Chance(Tile::new(tile / 10, tile % 10).index() as u16)),
            _ => game.play(game.parse_move(step).unwrap()),
        }
    }
    game
}

/// Plays a random game, and shows `visit` each turn before it is taken.
fn random_game(options: &str, rng: &mut Rng, mut visit: impl FnMut(&Dominoes)) -> Dominoes {
    play_out(start(options), rng, |game, step| match step {
        Step::Chance(_) => (),
        Step::Move(_) | Step::Pass => visit(game),
    })
}

#[test]
fn random_games_match_the_independent_figures() {
    const GAMES: u32 = 10_000;
    let mut rng = Rng::from_number(1);
    for (options, expected) in [
        ("players=2", [0.527, 0.277, 44.05]),
        ("players=4", [0.292, 0.153, 41.66]),
    ] {
        let mut sums = [0.0; 3];
        for _ in 0..GAMES {
            let end = random_game(options, &mut rng, |_| sums[2] += 1.0);
            let outcome = end.outcome().unwrap();
            sums[0] += outcome.score(end.view().leader.into());
            sums[1] += f64::from(outcome.ending == Ending::Blocked);
        }
        let means = sums.map(|sum| sum / f64::from(GAMES));
        // About three standard errors.
        for (index, allowed) in [0.015, 0.014, 0.6].into_iter().enumerate() {
            assert!(
                (means[index] - expected[index]).abs() < allowed,
                "{means:?}"
            );
        }
    }
}

#[test]
fn a_draw_takes_the_tile_at_a_uniform_place_in_the_boneyard() {
    let mut rng = Rng::from_number(1);
    for _ in 0..100 {
        let mut dice = rng.clone();
        play_out(start("players=3"), &mut rng, |game: &Dominoes, _| {
            if game.phase() == Phase::Chance(0) {
                let place = dice.clone().below(game.boneyard().len());
                let tile = game.boneyard().iter().nth(place).unwrap();
                assert_eq!(game.sample_chance(&mut dice), Chance(tile.index() as u16));
            }
        });
    }
}

#[test]
fn with_no_double_dealt_the_seats_draw_until_one_comes() {
    let game = after("hand=2", "01 02 03 04 05 11");
    assert_eq!(game.phase(), Phase::Move(1));
    assert_eq!(game.moves()[0].to_string(), "1-1L");
    assert_eq!(game.view().sizes[..2], [3, 3]);
}

#[test]
fn an_empty_hand_wins_alone_even_against_the_double_blank() {
    let game = after("hand=2", "99 00 12 19 9-9L 1-9L 1-2L");
    assert_eq!([game.points(0), game.points(1)], [0, 0]);
    assert_eq!(game.outcome().unwrap().winner(), Some(0));
}

#[test]
fn a_blocked_game_is_shared_by_the_lightest_hands() {
    let mut rng = Rng::from_number(1);
    let ends = (0..1000).map(|_| random_game("max-pip=6", &mut rng, |_| ()));
    let ties = ends.filter(|end| end.outcome().unwrap().winner().is_none());
    let check = |tie: &Dominoes| assert_eq!(tie.points(0), tie.points(1));
    assert_ne!(ties.inspect(check).count(), 0);
}

/// The tile for a seat to take before these turns: of those that it has yet to take and could
/// hold through its passes, the one that it plays soonest.
fn tile_to_take(seat: usize, to_take: Tiles, turns: &[PastTurn]) -> Tile {
    let played_at = |tile: Tile| {
        for (index, turn) in turns.iter().enumerate().filter(|(_, t)| t.seat == seat) {
            let fits = |ends: [u8; 2]| ends.iter().any(|end| tile.halves().contains(end));
            let played = turn.played.is_some_and(|played| played.tile() == tile);
            if played && (index == 0 || !turn.drew) {
                return Some(index);
            } else if (turn.drew || turn.played.is_none()) && turn.ends.is_some_and(fits) {
                return None;
            }
        }
        Some(usize::MAX)
    };
    let possible = to_take.iter().filter_map(|t| Some((played_at(t)?, t)));
    possible.min().expect("the hand contradicts a pass").1
}

/// Plays the view's public history from the start, dealing so as to end with the hands of `target`.
fn replay_toward(target: &Dominoes, view: &View) -> Dominoes {
    let mut game = Dominoes::new(&target.options()).unwrap();
    let history: Vec<PastTurn> = view.turns().collect();
    let mut turns = &history[..];
    let lead = turns
        .first()
        .map_or(target.moves().first().copied(), |t| t.played);
    let lead = lead.unwrap().tile();
    let mut before_lead = view.players * view.dealt + view.lead_draws;
    while game.phase() == Phase::Chance(0) || !turns.is_empty() {
        if game.phase() != Phase::Chance(0) {
            match turns[0].played {
                Some(played) => game.try_play(played).unwrap(),
                None if game.moves().is_empty() => game.pass(),
                None => panic!("a seat that passed could play"),
            }
            turns = &turns[1..];
            continue;
        }
        let seat = game.mover();
        let plays = turns.iter().filter(|turn| turn.seat == seat);
        let plays = plays.filter_map(|turn| turn.played);
        let all = plays.fold(target.hand(seat), |all, played| all | played.tile().into());
        let mut to_take = all & game.boneyard();
        for double in (0..=9).map(|number| Tile::new(number, number)) {
            let too_soon = double > lead || view.lead_draws != 0;
            if before_lead > 0 && too_soon {
                to_take = to_take - double.into();
            }
        }
        let tile = match turns.first() {
            _ if before_lead == 1 && view.lead_draws != 0 => lead,
            None if before_lead > 0 && to_take.contains(lead) => lead,
            None if before_lead == 0 => to_take.iter().next().unwrap(),
            Some(PastTurn {
                played: Some(played),
                ..
            }) if before_lead == 0 => played.tile(),
            _ if seat == target.mover() && view.drew != 0 => {
                let unfit = to_take - Tiles::showing(view.ends[0]) - Tiles::showing(view.ends[1]);
                let plays = all - target.hand(seat);
                tile_to_take(seat, unfit | to_take & plays, turns)
            }
            _ => tile_to_take(seat, to_take, turns),
        };
        before_lead = before_lead.saturating_sub(1);
        game.resolve(Chance(tile.index() as u16));
    }
    game
}

#[test]
fn a_redeal_is_a_game_that_could_have_happened_and_looks_the_same() {
    let (mut rng, mut sampler) = (Rng::from_number(1), Rng::from_number(2));
    let mut changed = 0;
    for options in [
        "",
        "hand=2",
        "players=4",
        "players=4 max-pip=6",
        "players=9 hand=2",
    ] {
        for _ in 0..12 {
            random_game(options, &mut rng, |game| {
                let (view, seat) = (game.view(), game.mover());
                let redealt = Dominoes::from_view(&view, seat, &[], &mut sampler);
                let replayed = replay_toward(&redealt, &view);
                assert_eq!(replayed, redealt);
                let same = replayed.view();
                assert_eq!(bytemuck::bytes_of(&same), bytemuck::bytes_of(&view));
                assert_eq!(replayed.draw(Some(seat)), game.draw(Some(seat)));
                changed += usize::from(redealt != *game);
            });
        }
    }
    assert!(changed > 1000, "{changed}");
}

#[test]
fn redeals_come_upon_the_real_deal() {
    let (mut rng, mut sampler) = (Rng::from_number(1), Rng::from_number(2));
    for options in ["max-pip=3 hand=2", "max-pip=3 hand=2 players=3"].repeat(60) {
        random_game(options, &mut rng, |game| {
            let (view, seat) = (game.view(), game.mover());
            let mut redeals =
                (0..20_000).map(|_| Dominoes::from_view(&view, seat, &[], &mut sampler));
            assert!(
                redeals.any(|redealt| redealt == *game),
                "{}",
                game.draw(None)
            );
        });
    }
}

#[test]
fn only_its_taker_learns_which_tile_is_drawn() {
    let game = after("hand=2", "99 00 12 13 9-9L");
    let told = |viewer| game.describe_chance(Chance(1), viewer);
    assert_eq!(told(Some(0)), "draws a tile");
    assert_eq!(told(Some(1)), "draws 0-1");
    assert_eq!(game.chance_taker(0), 1);
    assert_eq!(told(None), told(Some(1)));
}

#[test]
fn a_view_is_unpacked_as_json() {
    let game = after("hand=2", "99 00 29 13 9-9L 45 pass");
    let lead = json!({"low": 9, "high": 9, "end": 0});
    let expected = json!({
        "hand": [[2, 9]], "ends": [9, 9], "mover": 0, "drew": false, "boneyard": 50, "players": 2,
        "dealt": 2, "max_pip": 9, "leader": 0, "lead_draws": 0, "played": 1, "sizes": [1, 3],
        "history": [
            {"seat": 0, "ends": null, "drew": false, "played": lead},
            {"seat": 1, "ends": [9, 9], "drew": true, "played": null},
        ],
    });
    assert_eq!(json!(game.view()), expected);
}

#[test]
fn illegal_moves_name_their_rule() {
    let lead = after("hand=3", "99 00 29 19 11 34");
    let later = after("hand=3", "99 00 29 19 11 34 9-9L 9|1r");
    assert_eq!(later.parse_move(" 9 - 2 r ").unwrap().to_string(), "2-9R");
    for (game, text, rule) in [
        (lead, "1-1L", "highest double"),
        (later, "2-9L", "the left end, 1"),
        (later, "1-1R", "the right end, 9"),
        (later, "1-5L", "seat 1 does not hold 1-5"),
        (later, "1-1", "such as 3-5L"),
        (start(""), "1-1L", "dealt or drawn first"),
    ] {
        let error = game.parse_move(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}

#[test]
fn hands_that_the_set_cannot_fill_are_refused() {
    for (option, rule) in [
        (
            "players=8",
            "needs 56 tiles, but the set for max-pip=9 has only 55",
        ),
        (
            "max-pip=3",
            "needs 14 tiles, but the set for max-pip=3 has only 10",
        ),
        ("players=1", "from 2 to 27"),
        ("hand=10", "from 2 to 9"),
    ] {
        let error = Dominoes::new(&Options::parse([option]).unwrap()).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains(option) && message.contains(rule),
            "{message}"
        );
    }
}
