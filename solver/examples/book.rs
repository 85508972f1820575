//! Prints `src/connect_four/book.txt`, which takes a few minutes.

fn main() {
    print!("{}", solver::compute_book());
}
