//! Values that are checked as they are read, the same way from a file and from a flag.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::units::limits::{ByteSize, parse_duration};

#[derive(Clone, Copy, Debug)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_duration(text).map(Self)
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Size(pub ByteSize);

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ToleranceValue(pub f64);

impl FromStr for ToleranceValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let error = text.trim().parse().ok().filter(|error| (0.0..=1.0).contains(error));
        error
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a tolerance from 0 to 1; write it like 1e-6"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Points(pub f64);

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let points = text.trim().parse().ok().filter(|points| (0.0..=1e12).contains(points));
        points.map(Self).ok_or_else(|| format!("`{text}` is not a number of points, 0 or more"))
    }
}

/// The name of a file in a program's working folder.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct FileName(pub String);

impl FromStr for FileName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.strip_prefix("./").unwrap_or(text);
        if ["", ".", ".."].contains(&name) || name.contains(['/', '\0']) {
            return Err(format!(
                "`{text}` is not a plain file name; write it like in.txt, with no folder"
            ));
        }
        Ok(Self(name.to_owned()))
    }
}

/// A file name or path with one `*` where the test's name stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamePattern {
    pub before: String,
    pub after: String,
}

impl FromStr for NamePattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = text.replace("{name}", "*");
        match pattern.split_once('*') {
            Some((before, after))
                if !after.contains('*') && !pattern.contains("../") && !before.starts_with('/') =>
            {
                Ok(Self { before: before.to_owned(), after: after.to_owned() })
            }
            _ => Err(format!(
                "`{text}` must be a name or a relative path with one `*` for the test's name, like q*.txt"
            )),
        }
    }
}

/// The words of a command, split as a shell would split them but run without one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct CommandLine(pub Vec<String>);

impl FromStr for CommandLine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        shlex::split(text)
            .map(Self)
            .ok_or_else(|| format!("`{text}` has a quote that is never closed"))
    }
}

/// Text that may be typed without quotes when it is a number.
#[derive(Clone, Debug)]
pub struct Text(pub String);

impl FromStr for Text {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(text.to_owned()))
    }
}

/// Takes a string or a number, and hands its text to `FromStr`.
struct FromText<T>(PhantomData<T>);

impl<'de, T: FromStr<Err = String>> Visitor<'de> for FromText<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

macro_rules! deserialize_from_text {
    ($($value:ty),*) => {$(
        impl<'de> Deserialize<'de> for $value {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                // A binary format, as a worker's job has, does not say what type comes next.
                match deserializer.is_human_readable() {
                    true => deserializer.deserialize_any(FromText(PhantomData)),
                    false => deserializer.deserialize_str(FromText(PhantomData)),
                }
            }
        }
    )*};
}

deserialize_from_text!(
    Time,
    Size,
    ToleranceValue,
    Points,
    FileName,
    NamePattern,
    CommandLine,
    Text
);
