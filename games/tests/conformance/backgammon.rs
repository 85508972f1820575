//! Backgammon against independent cases, a plain generator and its published figures.

use std::collections::BTreeSet;

use games::backgammon::{Backgammon, Move};
use games::{Chance, Game, MoveList, Options, Phase, Random, Rng};
use serde::Deserialize;

use crate::plain::backgammon::{Board, plain_results};

fn start() -> Backgammon {
    Backgammon::new(&Options::default()).unwrap()
}

fn position_text(board: &Board, player: i8, [a, b]: [u8; 2]) -> String {
    let board = board.map(|count| count.to_string()).join(",");
    format!("{board}/{player}/{a},{b}")
}

/// Player 1 to move, with these checkers on the board and the rest borne off.
fn setup(counts: &[(usize, i8)], dice: [u8; 2]) -> Backgammon {
    let mut board = [0; 29];
    (board[27], board[28]) = (15, -15);
    for &(index, count) in counts {
        board[index] = count;
        board[if count > 0 { 27 } else { 28 }] -= count;
    }
    let text = position_text(&board, 1, dice);
    start().with_position(&text).unwrap()
}

fn opening(roll: u16) -> Backgammon {
    let mut game = start();
    game.resolve(Chance(roll));
    game
}

fn after(mut game: Backgammon, legal: Move) -> Backgammon {
    game.play(legal);
    game
}

/// The board after each legal move, sorted, with any duplicates kept.
fn results(game: &Backgammon) -> Vec<Board> {
    let moves = game.moves().into_iter();
    let mut boards: Vec<Board> = moves.map(|m| after(*game, m).course_board()).collect();
    boards.sort();
    boards
}

/// Plays at random, and shows `visit` each position that has a roll to play.
fn random_games(games: usize, mut visit: impl FnMut(&Backgammon)) -> Vec<Backgammon> {
    let (mut rng, mut moves) = (Rng::from_number(1), MoveList::new());
    let play = |_| {
        let mut game = start();
        while game.phase() != Phase::Over {
            game.resolve(game.sample_chance(&mut rng));
            visit(&game);
            match rng.pick(moves.fill(&game)) {
                Some(&chosen) => game.play(chosen),
                None => game.pass(),
            }
        }
        game
    };
    (0..games).map(play).collect()
}

#[derive(Deserialize)]
struct Case {
    board: Board,
    player: i8,
    dice: [u8; 2],
    count: usize,
    results: Option<Vec<Board>>,
}

fn cases() -> impl Iterator<Item = (Backgammon, Case)> {
    let lines = include_str!("../data/backgammon-legal-plays.jsonl").lines();
    lines.map(|line| {
        let case: Case = serde_json::from_str(line).unwrap();
        let text = position_text(&case.board, case.player, case.dice);
        (start().with_position(&text).unwrap(), case)
    })
}

#[test]
fn moves_match_every_case() {
    assert_eq!(cases().count(), 1311);
    for (game, case) in cases() {
        let found = results(&game);
        assert_eq!(found.len(), case.count, "{:?}", game.position());
        if let Some(mut expected) = case.results {
            expected.sort();
            assert_eq!(found, expected, "{:?}", game.position());
        }
    }
}

#[test]
fn each_opening_roll_has_its_known_number_of_moves() {
    let known = "11:42 22:75 33:73 44:52 55:4 66:11 21:15 31:16 32:17 41:14 42:18 43:17 \
                 51:8 52:8 53:9 54:9 61:10 62:14 63:14 64:14 65:7";
    for (roll, count) in known.split(' ').filter_map(|pair| pair.split_once(':')) {
        let moves = opening(roll.parse().unwrap()).moves();
        assert_eq!(moves.len().to_string(), count, "roll {roll}");
    }
}

#[test]
fn random_games_have_the_known_length_and_gammon_rates() {
    const GAMES: usize = 10_000;
    let mut turns = 0;
    let ends = random_games(GAMES, |_| turns += 1);
    // Each tolerance is about three standard errors.
    assert!((f64::from(turns) / GAMES as f64 - 96.8).abs() < 1.3);
    for (points, share) in [(1, 0.375), (2, 0.367), (3, 0.259)] {
        let scored = |end: &&Backgammon| end.points(0) + end.points(1) == points;
        let found = ends.iter().filter(scored).count() as f64 / GAMES as f64;
        assert!((found - share).abs() < 0.015, "{points} points: {found}");
    }
}

/// A board that is often crowded near player 1's home, where the rare rules apply.
fn random_board(rng: &mut Rng) -> Board {
    let mut board = [0; 29];
    for (sign, bar, off) in [(1, 25, 27), (-1, 26, 28)] {
        let (in_play, span) = (1 + rng.below(15), [4, 6, 7, 9, 14, 24][rng.below(6)]);
        board[off] = sign * (15 - in_play as i8);
        for _ in 0..in_play {
            let point = 1 + rng.below(span);
            let is_free = board[point] * sign >= 0;
            let elsewhere = if rng.below(8) == 0 { bar } else { off };
            board[if is_free { point } else { elsewhere }] += sign;
        }
    }
    if board[27] > 0 && rng.below(8) == 0 {
        board[27] -= 1;
        board[25] += 1;
    }
    board
}

#[test]
fn the_fast_generator_agrees_with_a_plain_one_on_rare_boards() {
    let mut rng = Rng::from_number(2);
    let mut boards: Vec<Board> = (0..6000).map(|_| random_board(&mut rng)).collect();
    boards.extend(cases().map(|(game, _)| game.view().board));
    for board in boards.into_iter().filter(|board| board[28] > -15) {
        let (dice, larger_die) = ([0; 2].map(|_| 1 + rng.below(6) as u8), rng.below(2) == 0);
        let rules = Backgammon::new(&Options::default().with("larger-die", larger_die)).unwrap();
        let text = position_text(&board, 1, dice);
        let game = rules.with_position(&text).unwrap();
        let expected = plain_results(board, game.dice().unwrap(), larger_die);
        assert_eq!(results(&game), expected, "{text}, {larger_die}");
    }
}

#[test]
fn moves_survive_text_course_steps_and_codes() {
    for (game, _) in cases() {
        let moves = game.moves();
        let codes: BTreeSet<u32> = moves.iter().copied().map(Backgammon::encode).collect();
        assert_eq!(codes.len(), moves.len());
        assert!(codes.last() < Some(&(1 << Backgammon::CODE_BITS)));
        for &legal in moves.iter().step_by(1 + moves.len() / 8) {
            assert_eq!(game.parse_move(&legal.to_string()), Ok(legal));
            let mut steps = game.course_steps(legal);
            steps.reverse();
            assert_eq!(game.move_from_course_steps(&steps), Ok(Some(legal)));
        }
        assert_eq!(game.move_from_course_steps(&[]).is_ok(), moves.is_empty());
    }
}

#[test]
fn dice_and_codes_stay_as_stored_records_expect() {
    let mut rng = Rng::from_number(1);
    let mut game = opening(21);
    game.pass();
    let rolls = [0; 8].map(|_| game.sample_chance(&mut rng).0);
    assert_eq!(rolls, [54, 62, 52, 62, 62, 22, 52, 51]);

    let code = |roll, text| Backgammon::encode(opening(roll).parse_move(text).unwrap());
    assert_eq!(code(31, "6/5 8/5"), 8 * 26 + 6);
    assert_eq!(code(31, "24/23 23/20"), 24 * 26 + 21);
    assert_eq!(code(66, "24/18(2) 13/7(2)"), 17_550 + 2600 + 91 + 13);
    // A sum over the cases pins which of several ways to one position has the code.
    let moves = cases().flat_map(|(game, _)| game.moves());
    assert_eq!(moves.map(Backgammon::encode).sum::<u32>(), 67_095_863);
}

#[test]
fn only_the_first_roll_is_never_a_double() {
    let mut second = opening(21);
    second.pass();
    let mut rng = Rng::from_number(4);
    for (game, doubles) in [(start(), 0), (second, 6)] {
        let rolls: Vec<Chance> = (0..20_000).map(|_| game.sample_chance(&mut rng)).collect();
        let mut listed = Vec::new();
        game.for_each_chance(|roll, probability| {
            let share = rolls.iter().filter(|&&other| other == roll).count() as f64 / 20_000.0;
            assert!((share - probability).abs() < 0.007, "{roll:?}: {share}");
            listed.push(roll);
        });
        assert_eq!(listed.len(), 15 + doubles);
        assert!(rolls.iter().all(|roll| listed.contains(roll)));
    }
}

#[test]
fn a_win_scores_by_how_far_the_loser_has_come() {
    for (index, count, points) in [(3, -14, 1), (7, -15, 2), (6, -15, 3), (26, -15, 3)] {
        let game = setup(&[(1, 1), (index, count)], [2, 1]);
        let end = after(game, game.moves()[0]);
        assert_eq!((end.points(0), end.points(1)), (points, 0));
    }
}

#[test]
fn moves_are_read_as_players_write_them() {
    let blot_on_the_way = setup(&[(24, 1), (18, -1)], [6, 5]);
    for (game, text, meant) in [
        (opening(65), "24/13", "24/18 18/13"),
        (opening(31), " 6 / 5,  8/5 ", "8/5 6/5"),
        (opening(33), "8/5(2) 6/3 (2)", "8/5 8/5 6/3 6/3"),
        (opening(44), "13/5(2)", "13/9 13/9 9/5 9/5"),
        (blot_on_the_way, "24/13", "24/19 19/13"),
        (blot_on_the_way, "24/18*/13", "24/18* 18/13"),
        (blot_on_the_way, "18/13 24/18", "24/18* 18/13"),
        (setup(&[(25, 1), (3, -2)], [2, 1]), "BAR/22", "bar/23 23/22"),
        (setup(&[(4, 1), (9, -2)], [6, 1]), "4/Off", "4/3 3/off"),
    ] {
        assert_eq!(game.parse_move(text).unwrap().to_string(), meant);
    }
}

#[test]
fn illegal_moves_name_their_rule() {
    let one_die = setup(&[(13, 1), (2, -2)], [6, 5]);
    let on_bar = setup(&[(25, 1), (13, 1), (2, -2)], [6, 5]);
    let bearing_off = setup(&[(5, 2), (2, 2), (20, -2)], [6, 4]);
    let two_blots = setup(&[(24, 1), (18, -1), (19, -1)], [6, 5]);
    for (game, text, rule) in [
        (opening(31), "8/5 6/5 13/10", "extra steps"),
        (opening(31), "8/5", "both dice must be played"),
        (opening(22), "6/4(3)", "played 4 times, not 3"),
        (opening(31), "", "voluntary pass"),
        (opening(31), "8/5 13/12", "point 12 is closed"),
        (opening(31), "8/5 9/8", "no checker on point 9"),
        (opening(31), "8/5(2)", "each die is played once"),
        (opening(51), "24/17", "impossible jump"),
        (opening(31), "5/8", "towards its home"),
        (opening(61), "6/off 6/5", "every checker home"),
        (opening(31), "8/5(9)", "1 to 4 times"),
        (opening(31), "26/23", "`26` is not bar, off or a point"),
        (opening(31), "e8", "FROM/TO"),
        (start(), "8/5", "no roll"),
        (one_die, "13/8", "--set larger-die=false"),
        (on_bar, "13/7", "bar must enter first"),
        (bearing_off, "2/off 5/1", "highest point, which is 5"),
        (two_blots, "24/13", "hits on either way"),
    ] {
        let error = game.parse_move(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}

#[test]
fn course_steps_take_one_die_each_and_use_the_boards_indices() {
    let mut game = opening(21);
    game.pass();
    game.resolve(Chance(65));
    let run = game.move_from_course_steps(&[(1, 7), (7, 12)]).unwrap();
    assert_eq!(run.unwrap().to_string(), "24/18 18/13");
    for (steps, rule) in [
        (&[(1, 12)][..], "impossible jump"),
        (&[(1, 7), (1, 6)], "point 6 is closed"),
        (&[(25, 6)], "25 is not a point"),
        (&[(26, 5)], "no checker on the bar"),
    ] {
        let error = game.move_from_course_steps(steps).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}

#[test]
fn impossible_positions_name_their_rule() {
    let good = opening(31).position().unwrap();
    for (old, new, rule) in [
        ("/1/3,1", "", "BOARD/PLAYER/DICE"),
        ("0,-2,", "-2,", "29 numbers, not 28"),
        ("0,-2,", "1,-2,", "index 0 is unused"),
        ("0,-2,", "0,-3,", "15 checkers, counting those borne off"),
        ("0,-2,", "0,-128,", "`-128` is not a whole number"),
        ("0,0,0/", "1,0,0/", "26 holds only checkers of player -1"),
        ("/1/", "/2/", "1 or -1, not `2`"),
        ("/3,1", "/3,7", "from 1 to 6"),
    ] {
        let error = start().with_position(&good.replacen(old, new, 1));
        let error = error.unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}
