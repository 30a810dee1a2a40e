//! Line ends that are not LF: finding them, and taking them out.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use memchr::{memchr, memmem};

use super::text_file::{BYTE_ORDER_MARK, without_mark};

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

/// Whether the bytes are text. Among other control bytes, a CR is data.
pub fn is_text(bytes: &[u8]) -> bool {
    // DOS ended a text file with this byte.
    let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
    !bytes.iter().any(|byte| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f))
}

/// Whether the file is text with CRLF line ends or a byte-order mark. Only its start and its end
/// are read unless it is, since this is asked of every test.
pub fn is_windows_text(path: &Path) -> bool {
    let look = || -> io::Result<bool> {
        let (file, mut block) = (File::open(path)?, [0; 4096]);
        let length = file.read_at(&mut block, 0)?;
        let has_crlf = |bytes: &[u8]| memmem::find(bytes, b"\r\n").is_some();
        let mut is_marked = has_crlf(&block[..length]) || block.starts_with(BYTE_ORDER_MARK);
        if !is_marked && length == block.len() {
            file.read_exact_at(&mut block, file.metadata()?.len().saturating_sub(4096))?;
            is_marked = has_crlf(&block);
        }
        Ok(is_marked && is_text(&std::fs::read(path)?))
    };
    look().unwrap_or(false)
}

/// The same text with LF line ends, and with no byte-order mark.
pub fn without_windows_marks(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = without_mark(bytes);
    if memchr(b'\r', bytes).is_none() {
        return Cow::Borrowed(bytes);
    }
    let kept = bytes
        .iter()
        .enumerate()
        .filter(|(at, byte)| !(**byte == b'\r' && bytes.get(at + 1) == Some(&b'\n')));
    Cow::Owned(kept.map(|(_, byte)| if *byte == b'\r' { b'\n' } else { *byte }).collect())
}
