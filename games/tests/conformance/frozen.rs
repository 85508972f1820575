//! What built bots and stored runs depend on. A value here changes only with a new game.

use std::mem::offset_of;

use games::{
    Game, Rng, backgammon, connect_four, dominoes, each_game, kalah, othello, oware, oware_abapa,
    quoridor, ur,
};

use crate::plain::Checked;
use crate::playing::{Step, play_out, start};

/// Asserts a type's size and alignment, and the offset of each of its fields.
macro_rules! assert_layout {
    ($type:path, $size:literal / $align:literal: $($field:ident $offset:literal),+) => {{
        // The pattern stops compiling if a field is added.
        let _ = |$type { $($field: _),+ }| ();
        let found = [size_of::<$type>(), align_of::<$type>(), $(offset_of!($type, $field)),+];
        assert_eq!(found, [$size, $align, $($offset),+], stringify!($type));
    }};
}

#[test]
#[rustfmt::skip]
fn views_and_moves_keep_their_layout() {
    assert_layout!(ur::View, 16 / 1: mine 0, roll 7, theirs 8, pieces 15);
    assert_layout!(ur::Move, 4 / 1: token 0, from 1, to 2, roll 3);

    assert_layout!(backgammon::View, 32 / 1: board 0, dice 29, larger_die 31);
    assert_layout!(backgammon::Move, 8 / 1: from 0, dice 4, count 6, hits 7);

    assert_layout!(quoridor::View, 208 / 4:
        pawns 0, walls_left 4, size 6, walls_each 7, moves_played 8, max_moves 12, walls 16);
    assert_layout!(quoridor::Cell, 2 / 1: column 0, row 1);
    assert_layout!(quoridor::Walls, 192 / 4: horizontal 0, vertical 96);
    assert_layout!(quoridor::Move, 2 / 2: code 0);

    assert_layout!(oware::View, 40 / 1: red 0, black 12, special 24, points 36, mover 38, unplaced 39);
    assert_layout!(oware::Move, 3 / 1: pit 0, colour 1, place 2);

    assert_layout!(oware_abapa::View, 16 / 1: pits 0, points 12, mover 14, sowable 15);
    assert_layout!(oware_abapa::Move, 1 / 1: pit 0);

    assert_layout!(dominoes::View, 278 / 2:
        hand 0, ends 20, mover 22, drew 23, boneyard 24, players 25, dealt 26, max_pip 27,
        leader 28, lead_draws 29, played 30, sizes 31, plays 58);
    assert_layout!(dominoes::Play, 4 / 1: tile 0, end 1, drew 2, passes 3);
    assert_layout!(dominoes::Move, 3 / 1: low 0, high 1, end 2);

    assert_layout!(connect_four::View, 100 / 1: cells 0, columns 96, rows 97, mover 98, played 99);
    assert_layout!(connect_four::Move, 1 / 1: column 0);

    assert_layout!(othello::View, 68 / 1: cells 0, discs 64, mover 66, empty 67);
    assert_layout!(othello::Move, 2 / 1: row 0, column 1);

    assert_layout!(kalah::View, 24 / 1: pits 0, stores 20, mover 22, pit_count 23);
    assert_layout!(kalah::Move, 1 / 1: pit 0);
}

#[test]
fn codes_keep_their_values() {
    use games::{dominoes::Dominoes, oware::Oware, oware_abapa::OwareAbapa, ur::Ur};
    let (token, from, to, roll) = (6, 2, 5, 3);
    assert_eq!(
        Ur::encode(ur::Move {
            token,
            from,
            to,
            roll
        }),
        6
    );
    let (pit, colour, place) = (8, oware::BLACK, 5);
    assert_eq!(
        Oware::encode(oware::Move { pit, colour, place }),
        2 + 8 + 16 * 5
    );
    assert_eq!(OwareAbapa::encode(oware_abapa::Move { pit }), 2);
    let (low, high, end) = (1, 2, dominoes::RIGHT);
    assert_eq!(
        Dominoes::encode(dominoes::Move { low, high, end }),
        2 * 11 + 1
    );
}

/// FNV-1a over seeded games: the dice, each view and move as bytes and JSON, each move's code and
/// text, the order of the legal moves where it is promised, and the results.
fn digest<G: Checked>() -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    let mut add = |bytes: &[u8]| {
        for &byte in bytes {
            hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    };
    add(format!("{} {}", G::VERSION, G::CODE_BITS).as_bytes());
    let mut rng = Rng::from_number(1);
    for _ in 0..10 {
        let end = play_out(start::<G>(""), &mut rng, |game, step| match step {
            Step::Chance(chance) => add(&chance.0.to_le_bytes()),
            Step::Pass => add(b"pass"),
            Step::Move(legal) => {
                add(bytemuck::bytes_of(&game.view()));
                add(bytemuck::bytes_of(&legal));
                add(&serde_json::to_vec(&(game.view(), legal)).unwrap());
                add(format!("{} {legal}", G::encode(legal)).as_bytes());
                if G::ORDERS_MOVES {
                    add(bytemuck::cast_slice(&game.moves()));
                }
            }
        });
        let (outcome, points) = (end.outcome().unwrap(), [end.points(0), end.points(1)]);
        add(format!("{} {} {points:?}", outcome.winners, outcome.ending.name()).as_bytes());
    }
    hash
}

#[test]
fn seeded_games_keep_their_dice_views_codes_and_order() {
    assert_eq!(
        each_game!(G => (G::NAME, digest::<G>())),
        each_game!(G => (G::NAME, G::DIGEST))
    );
}
