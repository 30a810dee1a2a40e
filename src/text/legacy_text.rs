//! Turning bytes into text: names in old zips, and what Windows editors and spreadsheets save.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Web(&'static encoding_rs::Encoding),
    Dos(&'static [char; 128]),
}

pub struct Decoded {
    pub text: String,
    /// The encoding that was guessed, if one was. The user should be told.
    pub guess: Option<&'static encoding_rs::Encoding>,
}

/// Reads `bytes` by their byte-order mark, as UTF-8, as `stated`, or else by a guess.
pub fn to_text(bytes: &[u8], stated: Option<Encoding>) -> Decoded {
    let is_unicode =
        encoding_rs::Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    let (text, guess) = match stated {
        _ if is_unicode => (encoding_rs::UTF_8.decode(bytes).0.into_owned(), None),
        Some(Encoding::Web(encoding)) => (encoding.decode(bytes).0.into_owned(), None),
        Some(Encoding::Dos(table)) => (oem_cp::decode_string_complete_table(bytes, table), None),
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            let guess = detector.guess(None, Utf8Detection::Deny);
            (guess.decode(bytes).0.into_owned(), Some(guess))
        }
    };
    Decoded { text, guess }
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
