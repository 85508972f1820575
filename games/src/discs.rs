//! What Connect Four and Othello share: lines of eight cells, each empty or holding a seat's disc.

/// A cell in the terminal and in a position's text: empty, seat 1's, or seat 2's.
pub(crate) const SYMBOLS: [char; 3] = ['.', 'x', 'o'];

/// The lowest bit of each byte.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// For each byte, its eight bits as a byte each.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < table.len() {
        table[bits] = table[bits >> 1] << 8 | bits as u64 & 1;
        bits += 1;
    }
    table
};

/// A line's cells, from each seat's bits: 0 where it is empty, and otherwise 1 more than the seat.
#[inline]
pub(crate) fn cells_of(first: u8, second: u8) -> [u8; 8] {
    (SPREAD[usize::from(first)] | SPREAD[usize::from(second)] << 1).to_le_bytes()
}

/// A seat's bits in a line of cells.
#[inline]
pub(crate) fn bits_of(cells: [u8; 8], seat: usize) -> u8 {
    // The product brings the lowest bit of every byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    ((u64::from_le_bytes(cells) >> seat & LOW_BITS).wrapping_mul(GATHER) >> 56) as u8
}

/// The cells that a text lists, whatever slashes and spaces part them. An error is the rule broken.
pub(crate) fn parse_cells(text: &str) -> Result<Vec<u8>, String> {
    let symbols = text.chars().filter(|&c| c != '/' && !c.is_whitespace());
    let cell = |symbol: char| match symbol.to_ascii_lowercase() {
        '.' | '-' => Ok(0),
        'x' => Ok(1),
        'o' => Ok(2),
        _ => Err(format!("a cell is `x`, `o` or `.`, not {symbol:?}")),
    };
    symbols.map(cell).collect()
}

/// Cells as symbols, with a separator between them.
pub(crate) fn write_cells(cells: impl Iterator<Item = u8>, separator: &str) -> String {
    let symbols = cells.map(|cell| SYMBOLS[usize::from(cell)].to_string());
    symbols.collect::<Vec<_>>().join(separator)
}
