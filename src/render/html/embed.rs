//! Putting data on the page as lines of JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::render::words::readable;

/// Writes a script element with a line for each of `items`.
pub fn embed(
    id: &str,
    items: impl Iterator<Item = impl Serialize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, r#"<script type="application/x-ndjson" id="{id}">"#)?;
    let mut line = Vec::new();
    for item in items {
        line.clear();
        item.serialize(&mut serde_json::Serializer::with_formatter(&mut line, Readable))?;
        line.push(b'\n');
        out.write_all(&line)?;
    }
    writeln!(out, "</script>")
}

/// Spells out invisible characters, and writes no `<`, so that no text can end the script element.
struct Readable;

impl Formatter for Readable {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f && byte != b'<') {
            return out.write_all(text.as_bytes());
        }
        out.write_all(readable(text).replace('\\', r"\\").replace('<', r"\u003c").as_bytes())
    }

    fn write_char_escape<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        match escape {
            CharEscape::AsciiControl(byte) => write!(out, r"\\x{byte:02x}"),
            CharEscape::Backspace => out.write_all(br"\\x08"),
            CharEscape::FormFeed => out.write_all(br"\\x0c"),
            _ => CompactFormatter.write_char_escape(out, escape),
        }
    }
}
