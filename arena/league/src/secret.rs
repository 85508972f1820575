//! Tokens and hashes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ring::digest::{Context, SHA256, digest};
use ring::rand::SystemRandom;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn random_bytes<const N: usize>() -> [u8; N] {
    let bytes = ring::rand::generate(&SystemRandom::new());
    bytes.expect("the system gives random bytes").expose()
}

/// A number from the system's own source of chance.
pub fn random_number() -> usize {
    usize::from_le_bytes(random_bytes())
}

/// 160 random bits, as hexadecimal digits.
pub fn new() -> String {
    hex(&random_bytes::<20>())
}

/// The SHA-256 of a secret. It cannot be guessed, so it needs neither a salt nor a slow hash.
pub fn hash(secret: &str) -> String {
    hash_bytes(secret.as_bytes())
}

/// The SHA-256 of some bytes, as hexadecimal digits.
pub fn hash_bytes(bytes: &[u8]) -> String {
    hex(digest(&SHA256, bytes).as_ref())
}

/// A file's hash, as `sha256sum` prints it.
pub fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut context) = (File::open(path)?, Context::new(&SHA256));
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(context.finish().as_ref())),
            length => context.update(&buffer[..length]),
        }
    }
}
