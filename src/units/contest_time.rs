//! Times on a contest's clock, in milliseconds since its start.

use super::local_time::{self, LocalTime};

pub const MINUTE: i64 = 60_000;
/// Any larger number is a date or a mistake.
const MOST_MINUTES: f64 = 1e6;

/// When an attempt came, as a log or a path says it.
#[derive(Clone, Copy)]
pub enum Moment {
    SinceStart(i64),
    At(LocalTime),
}

impl Moment {
    pub fn parse(text: &str, order: Option<local_time::DateOrder>) -> Result<Self, String> {
        match since_start(text) {
            Some(ms) => Ok(Self::SinceStart(ms)),
            None => local_time::parse(text, order).map(Self::At).map_err(|fault| {
                format!("{fault}; or write the minutes since the start, or h:mm:ss")
            }),
        }
    }
}

/// Reads minutes, or `h:mm:ss` with or without a fraction. A time before the start counts as 0.
pub fn since_start(text: &str) -> Option<i64> {
    let number = |text: &str| {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        text.parse().ok().filter(|number: &f64| is_plain && *number < MOST_MINUTES)
    };
    let size = text.strip_prefix('-').unwrap_or(text);
    let seconds = match size.split(':').map(number).collect::<Option<Vec<f64>>>()?[..] {
        [minutes] => 60.0 * minutes,
        [hours, minutes @ ..60.0, seconds @ ..60.0] => 3600.0 * hours + 60.0 * minutes + seconds,
        _ => return None,
    };
    Some(if size == text { (1e3 * seconds).round() as i64 } else { 0 })
}

/// Reads a length of time, such as `5h`, `1h30m`, `5:00:00`, or minutes alone.
pub fn length(text: &str) -> Result<i64, &'static str> {
    let with_units = || i64::try_from(text.parse::<jiff::SignedDuration>().ok()?.as_millis()).ok();
    let ms = since_start(text).or_else(with_units).filter(|ms| (0..1 << 40).contains(ms));
    ms.filter(|_| !text.starts_with('-')).ok_or("write it as 5h, 90m or 5:00:00")
}

/// `1:05:00`
pub fn show(ms: i64) -> String {
    let seconds = ms / 1000;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_reads_the_same_however_it_is_written() {
        for text in ["90", "90.0", "1:30:00", "01:30:00.000", "1h30m", "90m"] {
            assert_eq!(length(text), Ok(90 * MINUTE), "{text}");
        }
        assert_eq!(since_start("-0:00:05"), Some(0));
        for text in ["1:30", "1:75:00", "1e3", "", "20260301120000"] {
            assert_eq!(since_start(text), None, "{text}");
        }
    }
}
