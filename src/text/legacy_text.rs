//! Text that is not UTF-8: names in old zips, and what Windows editors and spreadsheets save.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The upper half of code page 850, in which Windows writes Western names into zips.
/// Code page 437 has the letters that it shares with it in the same places.
const DOS_WESTERN: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Web(&'static encoding_rs::Encoding),
    DosWestern,
}

impl Encoding {
    /// The user's country, where the locale names one, settles close calls.
    pub fn of_text(text: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(text, true);
        let locale = std::env::var("LANG").unwrap_or_default().to_ascii_lowercase();
        let country = locale.split(['_', '.', '@']).nth(1).map(str::as_bytes);
        let country =
            country.filter(|code| code.len() == 2 && code.iter().all(u8::is_ascii_lowercase));
        Self::Web(detector.guess(country, Utf8Detection::Deny))
    }

    /// The detector does not know DOS code pages. In Western names, accented letters stand
    /// alone among plain ones.
    pub fn of_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
        let names: Vec<&[u8]> = names.filter(|name| str::from_utf8(name).is_err()).collect();
        let words =
            names.iter().flat_map(|name| name.split(is_gap)).filter(|word| !word.is_ascii());
        let text = words.collect::<Vec<_>>().join(&b' ');
        let high = text.iter().filter(|byte| !byte.is_ascii()).count();
        let plain = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        let paired =
            text.windows(2).filter(|pair| pair.iter().all(|byte| !byte.is_ascii())).count();
        let from_dos = text.iter().filter(|byte| (0x80..=0xB7).contains(*byte)).count();
        if plain > high && 3 * paired < high && 2 * from_dos >= high {
            return Self::DosWestern;
        }
        // Whole names, since a second byte may look like punctuation.
        Self::of_text(&names.join(&b'\n'))
    }

    /// UTF-8 stays as it is.
    pub fn decode(self, bytes: &[u8]) -> String {
        match (str::from_utf8(bytes), self) {
            (Ok(text), _) => text.to_owned(),
            (_, Self::Web(encoding)) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            (_, Self::DosWestern) => {
                let upper =
                    |byte: u8| DOS_WESTERN.chars().nth(usize::from(byte.checked_sub(0x80)?));
                bytes.iter().map(|byte| upper(*byte).unwrap_or(char::from(*byte))).collect()
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::DosWestern => "cp850",
        }
    }
}

/// A saved file as text: by its byte-order mark, as UTF-8, as `stated`, or by a guess.
pub fn decode(bytes: Vec<u8>, stated: Option<Encoding>) -> String {
    String::from_utf8(crate::text::text_file::to_utf8(bytes)).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        stated.unwrap_or_else(|| Encoding::of_text(bytes)).decode(bytes)
    })
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let label = match label.to_ascii_lowercase().as_str() {
            "cp437" | "cp850" => return Ok(Self::DosWestern),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_names_are_enough_to_tell_their_encoding() {
        let classes = [
            (encoding_rs::GBK, "张三/sum.cpp 李四/sum.cpp 王小明/sum.py"),
            (encoding_rs::SHIFT_JIS, "山田太郎/sum.cpp 佐藤花子/sum.cpp"),
            (encoding_rs::EUC_KR, "김철수/sum.cpp 이영희/sum.cpp"),
            (encoding_rs::BIG5, "陳大文/sum.cpp 林美麗/sum.cpp 黃志強/sum.py"),
            (encoding_rs::IBM866, "Иванов/sum.cpp Петрова/sum.cpp"),
            (encoding_rs::WINDOWS_1252, "José/sum.cpp Müller/sum.cpp"),
        ];
        for (encoding, names) in classes {
            let bytes = encoding.encode(names).0;
            assert_eq!(Encoding::of_names(bytes.split(|byte| *byte == b' ')).decode(&bytes), names);
        }
        let dos = b"Jos\x82 M\x81ller Bj\x9brn Strau\xe1";
        assert_eq!(
            Encoding::of_names([&dos[..]].into_iter()).decode(dos),
            "José Müller Bjørn Strauß"
        );
        assert_eq!(DOS_WESTERN.chars().count(), 128);
    }
}
