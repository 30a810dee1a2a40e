//! Reading a file that a person saved, whichever way their editor saved it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::encoding::to_text;
use crate::units::limits::ByteSize;

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

const LARGEST_SETTINGS: ByteSize = ByteSize::mib(4);

/// A settings file, with LF line ends. A byte that is not UTF-8 becomes U+FFFD, so that a
/// comment in a legacy encoding does no harm.
pub fn read_settings(path: &Path) -> io::Result<String> {
    Ok(to_text(&read_bounded(path, LARGEST_SETTINGS)?).replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn read_bounded(path: &Path, most: ByteSize) -> io::Result<Vec<u8>> {
    let file = open_regular(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::with_capacity(size.min(most.0) as usize);
    // A file may be longer than it says, as those in /proc are.
    if size > most.0 || file.take(most.0 + 1).read_to_end(&mut bytes)? as u64 > most.0 {
        return Err(io::Error::other(format!("it is larger than the limit of {most}")));
    }
    Ok(bytes)
}

/// The first `most` bytes, or all of a shorter file.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    open_regular(path)?.take(most).read_to_end(&mut start)?;
    Ok(start)
}

/// Refuses a pipe or a device, on which a read could wait forever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8. Other bytes stay as they are.
pub fn to_utf8(mut bytes: Vec<u8>) -> Vec<u8> {
    if is_utf16(&bytes) {
        return to_text(&bytes).into_owned().into_bytes();
    }
    bytes.drain(..bytes.len() - without_mark(&bytes).len());
    bytes
}

/// The bytes after UTF-8's byte-order mark, for readers that do not decode.
pub fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

/// Whether a file with this start is UTF-16, as PowerShell's `>` writes it. A binary test may
/// begin with the same mark, so there must also be the zero byte of an ASCII character.
pub fn is_utf16(start: &[u8]) -> bool {
    matches!(encoding_rs::Encoding::for_bom(start), Some((_, 2)))
        && (start.len() == 2 || start.iter().take(256).any(|byte| *byte == 0))
}

/// The number of the line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> u64 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u64 + 1
}
