//! The hash of a file's content: BLAKE3, wherever one is needed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use blake3::Hash as Digest;

pub fn of_reader(content: impl Read) -> io::Result<Digest> {
    Ok(blake3::Hasher::new().update_reader(content)?.finalize())
}

pub fn of_file(path: &Path) -> io::Result<Digest> {
    of_reader(File::open(path)?)
}

/// The first 128 bits, in hexadecimal.
pub fn short(digest: Digest) -> String {
    digest.to_hex()[..32].to_owned()
}
