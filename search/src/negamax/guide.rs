//! What a negamax search must be told about its game.

use games::Game;

/// The knowledge that steers a [`negamax`](super::negamax) search.
///
/// Unless [`arrange`](Guide::arrange) leaves moves out, the search gives the value of plain minimax.
pub trait Guide<G: Game> {
    /// How good an unfinished game is for `seat`, which is to move. 0 is as good as a draw. Values
    /// are capped at [`MAX_EVALUATION`](super::MAX_EVALUATION) either way.
    fn evaluate(&self, game: &G, seat: usize) -> i32;

    /// The position's key, usually by [`zobrist`]. Games with equal keys are taken to be the same,
    /// so it should cover the seat to move and all that the rules and the evaluation look at.
    fn key(&self, game: &G) -> u64;

    /// Puts the most promising moves first, and returns how many to search: at least one. Any
    /// order gives the same value, but a good one gives it far sooner. Leaving moves out trades
    /// certainty for depth.
    fn arrange(&self, game: &G, moves: &mut [G::Move]) -> usize {
        let _ = game;
        moves.len()
    }

    /// How much one more move of depth can be expected to change the evaluation. A
    /// [`Selective`](super::Selective) search looks one move less far for each such margin by which
    /// a position is better or worse than it need be. With `None`, it does not.
    fn margin(&self, game: &G) -> Option<i32> {
        let _ = game;
        None
    }
}

/// The Zobrist key of a position, given what each of its places holds: the XOR of a random number
/// for every (place, content). The numbers are computed, so there is no table to size or load.
///
/// ```
/// use search::negamax::zobrist;
///
/// assert_ne!(zobrist([4, 0, 5]), zobrist([0, 4, 5]));
/// ```
#[inline]
pub fn zobrist(contents: impl IntoIterator<Item = u32>) -> u64 {
    let number = |(place, content): (u64, u32)| {
        // SplitMix64's output at this index.
        let bits = (place << 32 | u64::from(content)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    (1..)
        .zip(contents)
        .map(number)
        .fold(0, |key, number| key ^ number)
}

/// Sorts moves for [`Guide::arrange`], the highest promise first and equals as they were. It asks
/// for each promise once, and allocates nothing for up to 32 moves.
#[inline]
pub fn best_first<M: Copy>(moves: &mut [M], promise: impl Fn(M) -> i32) {
    let mut promises = [0; 32];
    if moves.len() > promises.len() {
        return moves.sort_by_cached_key(|&legal| std::cmp::Reverse(promise(legal)));
    }
    for sorted in 0..moves.len() {
        let (next, mut place) = (moves[sorted], sorted);
        let value = promise(next);
        while place > 0 && promises[place - 1] < value {
            (moves[place], promises[place]) = (moves[place - 1], promises[place - 1]);
            place -= 1;
        }
        (moves[place], promises[place]) = (next, value);
    }
}
