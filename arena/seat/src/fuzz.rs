//! The parsers of what a child sends, for the fuzzer.

use arena_core::text::printable;

use crate::referee_side::log::Tail;
use crate::wire::reply::SharedReply;

pub use crate::bot_side::program::fuzz_json;

/// The input as a status byte, and then as the shared memory and the output that go with it.
pub fn fuzz_child(bytes: &[u8]) {
    let Some((&status, rest)) = bytes.split_first() else {
        return;
    };
    let (reply, file) = SharedReply::create().unwrap();
    let rest = &rest[..rest.len().min(size_of_val(&*reply))];
    std::io::Write::write_all(&mut &file, rest).unwrap();
    reply.load_answers(&mut [0; 64]);
    let mut tail = Tail::default();
    rest.chunks(100).for_each(|chunk| tail.push(chunk));
    let shown = printable(&(reply.load_fault(status).message + &tail.text()));
    assert!(shown.len() < 10_000 && !shown.contains(char::is_control));
}
