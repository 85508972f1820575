//! Quoridor: the reference engine's evaluation, and our own with a selective search.

use bot_api::games::quoridor::{Kind, Move, Quoridor};
use search::negamax::{Guide, MAX_DEPTH, zobrist};

fn key(game: &Quoridor) -> u64 {
    let walls = game.walls();
    let seats = [0, 1].map(|seat| {
        let pawn = game.pawn(seat);
        u32::from_le_bytes([pawn.column, pawn.row, game.walls_left(seat), 0])
    });
    // The move limit matters only once a search can reach it.
    let turn = [game.mover() as u32, game.moves_left().min(MAX_DEPTH + 1)];
    let lines = walls.horizontal.into_iter().zip(walls.vertical);
    let lines = lines
        .take(usize::from(game.size()) - 1)
        .flat_map(<[u32; 2]>::from);
    zobrist(seats.into_iter().chain(turn).chain(lines))
}

/// Puts the pawn's moves first and then the walls across the opponent's shortest routes, nearest
/// its pawn first, and returns their number. The other walls cannot delay it at once.
fn forcing_first(game: &Quoridor, moves: &mut [Move]) -> usize {
    let steps = moves.partition_point(|legal| legal.kind() == Kind::Pawn);
    if steps == moves.len() {
        return steps;
    }
    let opponent = 1 - game.mover();
    let (across, pawn) = (game.walls_across_routes(opponent), game.pawn(opponent));
    let mut forcing = steps;
    for index in steps..moves.len() {
        if across.contains(moves[index]) {
            moves.swap(forcing, index);
            forcing += 1;
        }
    }
    moves[steps..forcing].sort_by_key(|wall| {
        // In half cells, as a wall's centre is half a cell right of and below its name.
        let cell = wall.cell();
        (2 * cell.column + 1).abs_diff(2 * pawn.column) + (2 * cell.row - 1).abs_diff(2 * pawn.row)
    });
    forcing
}

/// The evaluation of pavlosdais/Quoridor, in tenths of a step. Every move is searched in full.
pub struct Reference;

impl Guide<Quoridor> for Reference {
    fn evaluate(&self, game: &Quoridor, seat: usize) -> i32 {
        let standing = |seat| {
            let pawn = game.pawn(seat);
            let next_row = if seat == 0 {
                pawn.row - 1
            } else {
                pawn.row + 1
            };
            let to_next_row = game.distance_to_row(pawn, next_row);
            let to_next_row = to_next_row.expect("the route to the goal crosses the next row");
            7 * i32::from(game.walls_left(seat))
                - (10 * game.distance(seat) + 6 * to_next_row) as i32
        };
        standing(seat) - standing(1 - seat)
    }

    fn key(&self, game: &Quoridor) -> u64 {
        key(game)
    }

    fn arrange(&self, game: &Quoridor, moves: &mut [Move]) -> usize {
        forcing_first(game, moves);
        moves.len()
    }
}

/// Our evaluation, in hundredths of a step. It searches only the pawn's moves and the walls that
/// lie in the opponent's way, and so sees much further.
pub struct Race;

impl Race {
    const STEP: i32 = 100;
    /// Extra for each row that a pawn has gained, which no wall can take back.
    const ROW: i32 = 25;
    const WALL: i32 = 120;
    /// Extra for each of a seat's last three walls: a seat with none can only run.
    const LAST_WALL: i32 = 50;
    /// For leading a seat that has no wall left. It is not quite a win, as a jump may cost a step.
    const CLEAR_RUN: i32 = 1000;
}

impl Guide<Quoridor> for Race {
    fn evaluate(&self, game: &Quoridor, seat: usize) -> i32 {
        let assets = |seat| {
            let walls = i32::from(game.walls_left(seat));
            let rows_to_go = i32::from(game.pawn(seat).row.abs_diff(game.goal_row(seat)));
            Self::WALL * walls + Self::LAST_WALL * walls.min(3) - Self::ROW * rows_to_go
        };
        // Having the move is worth half a step.
        let steps_ahead = game.distance(1 - seat) as i32 - game.distance(seat) as i32;
        let lead = Self::STEP * steps_ahead + Self::STEP / 2;
        let chaser = if lead > 0 { 1 - seat } else { seat };
        let clear_run = lead.signum() * i32::from(game.walls_left(chaser) == 0);
        lead + Self::CLEAR_RUN * clear_run + assets(seat) - assets(1 - seat)
    }

    fn key(&self, game: &Quoridor) -> u64 {
        key(game)
    }

    fn arrange(&self, game: &Quoridor, moves: &mut [Move]) -> usize {
        forcing_first(game, moves)
    }
}

#[cfg(test)]
mod tests {
    use bot_api::Game;
    use bot_api::games::Options;

    use super::*;

    fn after(moves: &str) -> Quoridor {
        let mut game = Quoridor::new(&Options::default()).unwrap();
        for text in moves.split_whitespace() {
            game.play(game.parse_move(text).unwrap());
        }
        game
    }

    #[test]
    fn the_reference_evaluation_weighs_goal_next_row_and_walls() {
        // In the last, black is a step further from its goal and its next row, and has a wall less.
        for (moves, for_white) in [("e8", -10), ("a2h", 7), ("a2h e2 a4h e9h h2h a6h", 23)] {
            assert_eq!(Reference.evaluate(&after(moves), 1), for_white, "{moves}");
            assert_eq!(Reference.evaluate(&after(moves), 0), -for_white, "{moves}");
        }
    }

    #[test]
    fn keys_match_just_when_positions_do() {
        assert_eq!(key(&after("a2h c2v e8 e2")), key(&after("e8 e2 c2v a2h")));
        for other in [
            "a2v c2v e8 e2",
            "a2h e2 c2v e1",
            "a2h c2v e8 d1",
            "a2h c2v e8",
        ] {
            assert_ne!(key(&after("a2h c2v e8 e2")), key(&after(other)), "{other}");
        }
    }
}
