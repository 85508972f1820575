//! The fuzzer's entry point, which `scripts/fuzz` builds. `ARENA_FUZZ` names the parser.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = std::env::var("ARENA_FUZZ").unwrap_or_default();
    arena::fuzz::parser(&name).expect("ARENA_FUZZ names no parser")(bytes);
});

#[cfg(not(fuzzing))]
fn main() -> Result<(), &'static str> {
    Err("this build has no fuzzer; run scripts/fuzz")
}
