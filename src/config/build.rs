//! The settings that say how a problem's solutions are built.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

/// What is asked of a solution's build. The default is the language's own command, unchanged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildOptions {
    /// At most one for each language.
    pub standards: Vec<Standard>,
    /// The standards to try first, for the languages that have none in `standards`.
    pub preferred: Vec<Standard>,
    /// `None` leaves `ONLINE_JUDGE` defined.
    pub defines: Option<Vec<Define>>,
    /// By the language's name.
    pub flags: BTreeMap<String, Vec<String>>,
    pub method: BuildMethod,
    pub sanitize: bool,
}

impl BuildOptions {
    /// Makes `standard` the only one for its language.
    pub fn set_standard(&mut self, standard: Standard) {
        self.standards.retain(|known| known.language() != standard.language());
        self.standards.push(standard);
        self.standards.sort_by_key(Standard::language);
    }

    /// Makes `standard` the first to be tried for its language.
    pub fn prefer_standard(&mut self, standard: Standard) {
        self.standards.retain(|known| known.language() != standard.language());
        self.preferred.retain(|known| known.language() != standard.language());
        self.preferred.push(standard);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BuildMethod {
    /// The language's compile command
    #[default]
    Compiler,
    /// The program's own Makefile, if it has one
    Make,
}

/// A standard of C or C++, or a mode of Free Pascal, as the compiler spells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Standard(String);

impl Standard {
    const C_YEARS: [&str; 8] = ["89", "90", "99", "11", "17", "18", "2x", "23"];
    const CPP_YEARS: [&str; 11] =
        ["98", "03", "11", "14", "17", "2a", "20", "2b", "23", "2c", "26"];
    const PASCAL_MODES: [&str; 4] = ["fpc", "objfpc", "delphi", "tp"];

    pub fn name(&self) -> &str {
        &self.0
    }

    /// The built-in language that it is a standard of.
    pub fn language(&self) -> &'static str {
        if Self::PASCAL_MODES.contains(&self.name()) {
            "pascal"
        } else if self.0.contains("++") {
            "cpp"
        } else {
            "c"
        }
    }

    /// The name that it had as a draft, which both old and new compilers know.
    pub fn portable_name(&self) -> String {
        let drafts = [("++20", "++2a"), ("++23", "++2b"), ("++26", "++2c"), ("23", "2x")];
        drafts.iter().fold(self.0.clone(), |name, (year, draft)| name.replace(year, draft))
    }
}

impl FromStr for Standard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_lowercase().replace(' ', "").replace("cpp", "c++");
        let name = name.trim_start_matches("-std=").replace("ansi", "c90");
        let year = name.strip_prefix("gnu").or(name.strip_prefix('c')).unwrap_or_default();
        let is_known = match year.strip_prefix("++") {
            Some(year) => Self::CPP_YEARS.contains(&year),
            None => Self::C_YEARS.contains(&year) || Self::PASCAL_MODES.contains(&name.as_str()),
        };
        if !is_known {
            return Err(format!(
                "`{text}` is not a standard; write it like c++14, gnu++17, c99 or delphi"
            ));
        }
        Ok(Self(name))
    }
}

impl TryFrom<String> for Standard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// A macro: `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Define(pub String);

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.split('=').next().unwrap_or_default();
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name {
            return Err(format!(
                "`{text}` is not a macro; write it like EVAL or N=100, with no -D"
            ));
        }
        Ok(Self(text.to_owned()))
    }
}

impl TryFrom<String> for Define {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Refuses a list with two standards for one language, since only one of them could hold.
pub(super) fn check_standards(standards: &[Standard]) -> Result<(), String> {
    for (index, later) in standards.iter().enumerate() {
        let is_rival = |other: &&Standard| other.language() == later.language() && *other != later;
        if let Some(earlier) = standards[..index].iter().find(is_rival) {
            return Err(format!(
                "{} and {} are standards of one language; state one, or none to have each tried",
                earlier.0, later.0
            ));
        }
    }
    Ok(())
}

/// Reads a list of texts, or one text without the brackets.
pub(super) fn one_or_many<'de, D, T>(deserializer: D) -> Result<Option<Vec<T>>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: std::fmt::Display>,
{
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string, or a list of strings")]
    enum Texts {
        One(String),
        Many(Vec<String>),
    }
    let texts = match Texts::deserialize(deserializer)? {
        Texts::One(text) => vec![text],
        Texts::Many(texts) => texts,
    };
    texts
        .iter()
        .map(|text| text.parse().map_err(de::Error::custom))
        .collect::<Result<_, _>>()
        .map(Some)
}
