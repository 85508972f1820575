//! Fits a plugin game's decisions to a bot's table.
//!
//! A page holds each move of such a game padded to a word, and a bot takes them without padding.

use bot_api::abi;

const WORD: usize = size_of::<u64>();

/// Room for a decision, in words so that it is aligned for any game.
#[derive(Default)]
pub struct Refitted {
    moves: Vec<u64>,
    history: Vec<u64>,
}

impl Refitted {
    /// Points `turn` at copies, where the table's moves are smaller than these.
    #[inline(never)]
    pub fn refit(
        &mut self,
        table: &abi::Table,
        turn: &mut abi::Turn,
        view: &[u8],
        moves: &[u8],
        history: &[u8],
    ) {
        let (view_size, move_size) = (table.view_size as usize, table.move_size as usize);
        assert!(
            view.len() == view_size
                && move_size <= WORD
                && moves.len() == WORD * turn.move_count as usize
                && history.len() >= WORD * turn.history_count as usize,
            "the decision is another game's"
        );
        if move_size < WORD {
            turn.moves = unpad(moves, move_size, &mut self.moves).cast();
            turn.history = unpad(history, move_size, &mut self.history).cast();
        }
    }
}

#[inline]
fn unpad(padded: &[u8], move_size: usize, room: &mut Vec<u64>) -> *const u64 {
    let (moves, _) = padded.as_chunks::<WORD>();
    if room.len() < moves.len() {
        room.resize(moves.len(), 0);
    }
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(room);
    // Each move overwrites the padding of the one before, so every copy has the same, known size.
    for (index, legal) in moves.iter().enumerate() {
        bytes[index * move_size..][..WORD].copy_from_slice(legal);
    }
    room.as_ptr()
}
