//! Sizes, times and the limits made of them, read and written as contests spell them.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes. `MB` means MiB, as it does in contests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl Add for ByteSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl FromStr for ByteSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let misread = || format!("`{text}` is not a size; write it like 256MB, 1GB or 512KB");
        let (number, unit) = split_unit(text).ok_or_else(misread)?;
        let shift = match unit.as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "" | "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return Err(misread()),
        };
        let bytes = number * f64::from(1 << shift);
        if (1.0..=Self::mib(1 << 17).0 as f64).contains(&bytes) {
            Ok(Self(bytes as u64))
        } else {
            Err(format!("`{text}` is not between 1 byte and 128 GB; a bare number counts MB"))
        }
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mib = self.0 as f64 / f64::from(1 << 20);
        match self.0 {
            0..1024 => write!(f, "{} B", self.0),
            1024..0x10_0000 => write!(f, "{} KB", self.as_kib()),
            bytes if mib >= 10.0 || bytes % (1 << 20) == 0 => write!(f, "{mib:.0} MB"),
            _ => write!(f, "{mib:.1} MB"),
        }
    }
}

/// Reads `1.5`, `1.5s` or `1500ms`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let misread = || format!("`{text}` is not a time; write it like 2s, 1.5s or 1500ms");
    let (number, unit) = split_unit(text).ok_or_else(misread)?;
    let unit_seconds = match unit.as_str() {
        "ms" => 0.001,
        "" | "s" | "sec" | "second" | "seconds" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err(misread()),
    };
    let seconds = number * unit_seconds;
    if (0.001..=86_400.0).contains(&seconds) {
        Ok(Duration::from_micros((seconds * 1e6).round() as u64))
    } else {
        Err(format!("`{text}` is not between 1 ms and 24 hours; a bare number counts seconds"))
    }
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some((number.trim().parse().ok()?, unit.to_ascii_lowercase()))
}

/// Shows a time as `12 ms` or `1.25 s`.
pub fn show_duration(time: Duration) -> String {
    let ms = time.as_secs_f64() * 1e3;
    if ms < 9.95 && !time.subsec_micros().is_multiple_of(1000) {
        format!("{ms:.1} ms")
    } else if ms < 999.5 {
        format!("{ms:.0} ms")
    } else {
        format!("{} s", (ms / 10.0).round() / 100.0)
    }
}

/// What one run of a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, over all threads and processes.
    pub time: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(2),
        memory: ByteSize::mib(256),
        output: ByteSize::mib(256),
    };

    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

/// Where a time limit came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LimitSource {
    Flag,
    Problem,
    Config,
    Inferred,
    Default,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_limit_gives_the_same_value() {
        for text in ["1.5", "1.5s", "1500ms", "1500 MS", " 1.5 seconds"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["256", "256m", "256MB", "256MiB", "256 mb", "0.25G", "262144k"] {
            assert_eq!(text.parse(), Ok(ByteSize::mib(256)), "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "s", "-1", "0", "1,5", "nan", "inf", "1e99", "2 parsecs", "268435456"] {
            assert!(parse_duration(text).is_err(), "{text}");
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }
}
