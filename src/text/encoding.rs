//! Turning bytes into text: names in old zips, and what Windows editors and spreadsheets save.
//! No encoding is ever guessed.

use std::borrow::Cow;
use std::str::FromStr;

use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Web(&'static encoding_rs::Encoding),
    Dos(&'static [char; 128]),
}

/// What to do about a file that is not UTF-8.
pub const ENCODING_HINT: &str = "pass --encoding, as in gbk, windows-1251 or windows-1252";

/// Reads `bytes` by their byte-order mark, as UTF-8, or else as `stated`. Also returns whether any
/// could not be read, and became U+FFFD.
pub fn decode(bytes: &[u8], stated: Option<Encoding>) -> (Cow<'_, str>, bool) {
    // One class has files of both kinds, and `--encoding` is only for those that are not Unicode.
    let encoding = match stated.filter(|_| str::from_utf8(bytes).is_err()) {
        Some(Encoding::Dos(table)) if encoding_rs::Encoding::for_bom(bytes).is_none() => {
            return (oem_cp::decode_string_complete_table(bytes, table).into(), false);
        }
        Some(Encoding::Web(encoding)) => encoding,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, is_lossy) = encoding.decode(bytes);
    (text, is_lossy)
}

/// Unicode text, where a stray byte can do no harm.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes, None).0
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let label = match label.to_ascii_lowercase().as_str() {
            "cp437" => return Ok(Self::Dos(&DECODING_TABLE_CP437)),
            "cp850" => return Ok(Self::Dos(&DECODING_TABLE_CP850)),
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            _ => label,
        };
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.filter(|known| known.is_ascii_compatible()).map(Self::Web).ok_or_else(|| {
            "it is not a legacy encoding such as gbk, big5, shift_jis, euc-kr, cp866, cp850 or windows-1251".to_owned()
        })
    }
}
