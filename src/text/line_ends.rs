//! Line ends that are not LF: finding them, and taking them out.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use memchr::memchr;

use super::text_file::BYTE_ORDER_MARK;

/// Whether any line ends in CR or CRLF. In a file that is not text, a CR is data.
pub fn has_cr(content: impl Read) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(64 << 10, content);
    let mut has_cr = false;
    while let block @ [_, ..] = reader.fill_buf()? {
        if memchr(0, block).is_some() {
            return Ok(false);
        }
        has_cr |= memchr(b'\r', block).is_some();
        let length = block.len();
        reader.consume(length);
    }
    Ok(has_cr)
}

/// The same text with LF line ends, and with no byte-order mark.
pub fn without_windows_marks(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    if memchr(b'\r', bytes).is_none() {
        return Cow::Borrowed(bytes);
    }
    let kept = bytes
        .iter()
        .enumerate()
        .filter(|(at, byte)| !(**byte == b'\r' && bytes.get(at + 1) == Some(&b'\n')));
    Cow::Owned(kept.map(|(_, byte)| if *byte == b'\r' { b'\n' } else { *byte }).collect())
}
