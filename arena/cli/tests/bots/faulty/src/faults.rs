//! The things that a bot can do wrong. Much of this is unsound on purpose.

use std::hint::{black_box, spin_loop};
use std::time::Duration;
use std::{process, ptr, thread};

const MIB: usize = 1 << 20;
/// Would clear a terminal, retitle it, and run a formula in a spreadsheet.
const HOSTILE: &str = "=1+1\x1b[2J\x1b]0;title\x07\u{9b}2J\r\n\"=2+2";

pub fn commit(fault: &str, amount: u64) {
    let (time, bytes) = (Duration::from_millis(amount), amount as usize * MIB);
    match fault {
        "none" | "tell" | "illegal" | "counter" | "entropy" => {}
        "panic" => panic!("on purpose"),
        "hostile_panic" => panic!("{HOSTILE}"),
        "segfault" => {
            // SAFETY: the text is a C string.
            unsafe { libc::printf(c"about to crash\n".as_ptr()) };
            touch(ptr::null_mut());
        }
        "raise" => raise(libc::SIGSEGV),
        "abort" => process::abort(),
        "exit" => process::exit(0),
        "overflow" => _ = recurse(0),
        "loop" => forever(spin_loop),
        "sleep" => forever(thread::park),
        #[cfg(unix)]
        "stop" => raise(libc::SIGSTOP),
        "think" => think(time),
        "think_in_thread" => thread::spawn(move || think(time)).join().unwrap(),
        "nap" => thread::sleep(time),
        "hog" => forever(|| _ = black_box(vec![1u8; MIB].leak())),
        "reserve" => forever(|| _ = black_box(Vec::<u8>::with_capacity(16 * MIB).leak())),
        "huge" => _ = black_box(vec![0u8; 1 << 40]),
        "malloc_crash" => touch(malloc(1 << 40)),
        "malloc_exit" => process::exit(malloc(1 << 40).is_null().into()),
        "malloc_panic" => assert!(!malloc(1 << 40).is_null()),
        "malloc_loop" => forever(|| _ = malloc(16 * MIB)),
        "spike" => _ = black_box(vec![1u8; bytes]),
        "leak" => _ = black_box(vec![1u8; bytes].leak()),
        "chatter" => println!("{}", HOSTILE.repeat(4000)),
        "flood" => forever(|| eprintln!("{}", HOSTILE.repeat(100))),
        #[cfg(unix)]
        "scribble" => scribble(),
        #[cfg(unix)]
        "babble" => on_every_file(|file| {
            // SAFETY: the text is that long.
            unsafe { libc::write(file, HOSTILE.as_ptr().cast(), HOSTILE.len()) };
        }),
        // SAFETY: none; the files are the seat's.
        "close" => on_every_file(|file| _ = unsafe { libc::close(file) }),
        _ => panic!("there is no fault called {fault}"),
    }
}

fn forever(mut step: impl FnMut()) {
    loop {
        step();
    }
}

fn on_every_file(act: impl FnMut(libc::c_int)) {
    (0..32).for_each(act);
}

fn raise(signal: libc::c_int) {
    // SAFETY: the call takes only a number.
    unsafe { libc::raise(signal) };
}

fn malloc(bytes: usize) -> *mut u8 {
    // SAFETY: the call takes only a number.
    black_box(unsafe { libc::malloc(bytes) }.cast())
}

/// Writes through C, as Rust's own checks would catch a null pointer first.
fn touch(byte: *mut u8) {
    // SAFETY: none.
    unsafe { libc::memset(black_box(byte).cast(), 1, black_box(1)) };
}

fn recurse(depth: u64) -> u64 {
    let frame = black_box([depth; 64]);
    match black_box(true) {
        true => recurse(depth + 1) + black_box(frame)[0],
        false => 0,
    }
}

/// Uses this much CPU time, however busy the machine is.
fn think(time: Duration) {
    let began = cpu_time::ThreadTime::now();
    while began.elapsed() < time {}
}

/// Fills all the memory that it shares with the arena, and can make writable, with ones.
#[cfg(unix)]
fn scribble() {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    for line in maps.lines().filter(|line| line.contains("memfd:")) {
        let mut ends = line.split(['-', ' ']);
        let mut end = || usize::from_str_radix(ends.next().unwrap(), 16).unwrap();
        let (from, to) = (end(), end());
        let start = ptr::with_exposed_provenance_mut(from);
        // SAFETY: none.
        unsafe {
            if libc::mprotect(start, to - from, libc::PROT_READ | libc::PROT_WRITE) == 0 {
                libc::memset(start, 0xff, to - from);
            }
        }
    }
}
