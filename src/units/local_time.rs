//! A date and time of day on the teacher's clock, read as people and course sites write it.

use std::sync::OnceLock;

pub use jiff::civil::DateTime as LocalTime;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use jiff::tz::TimeZone;

/// The teacher's zone, if that is not simply this machine's.
static ZONE: OnceLock<TimeZone> = OnceLock::new();

/// Each is also tried with a year of two digits. Nobody writes the month first with dots.
#[rustfmt::skip]
const DATES: [&str; 10] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y年%m月%d日", "%d.%m.%Y", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y",
    "%d-%b-%Y",
];
const CLOCKS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const ZONES: [&str; 4] = ["%z", "%:z", "%::z", "%:::z"];
const FORM: &str = "write it as 2026-03-01 23:59, or as 1 March 2026 23:59";

/// How to read `1/3/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// The order of a column of dates, if it can be read in only one.
    pub fn of<'a>(dates: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        let fits = |order| dates.clone().filter(|date| read(date, order).is_some()).count();
        match fits(Self::DayFirst).cmp(&fits(Self::MonthFirst)) {
            std::cmp::Ordering::Greater => Some(Self::DayFirst),
            std::cmp::Ordering::Less => Some(Self::MonthFirst),
            std::cmp::Ordering::Equal => None,
        }
    }
}

/// A date alone means the end of that day. A time with a zone is moved to the teacher's zone.
pub fn parse(text: &str, order: Option<DateOrder>) -> Result<LocalTime, String> {
    let readings = match order {
        Some(order) => (read(text, order), None),
        None => (read(text, DateOrder::DayFirst), read(text, DateOrder::MonthFirst)),
    };
    match readings {
        (Some(one), Some(other)) if one != other => {
            Err(format!("`{text}` may be {} or {}; {FORM}", one.date(), other.date()))
        }
        (Some(time), _) | (_, Some(time)) => Ok(time),
        (None, None) => Err(format!("`{text}` is not a date that can be read; {FORM}")),
    }
}

/// The instant that `time` is in the teacher's zone.
pub fn instant(time: LocalTime) -> Option<jiff::Timestamp> {
    teachers_zone().to_timestamp(time).ok()
}

/// Makes `name` the teacher's zone for the rest of this process.
pub fn use_zone(name: &str) -> Result<(), jiff::Error> {
    let zone = DateTimeParser::new().parse_time_zone(name)?;
    ZONE.get_or_init(|| zone);
    Ok(())
}

/// Names the teacher's zone as [`use_zone`] takes it. One with no name gives its present offset.
pub fn zone_name() -> String {
    let zone = teachers_zone();
    let offset = || zone.to_offset(jiff::Timestamp::now());
    let print = |zone: &TimeZone| DateTimePrinter::new().time_zone_to_string(zone).ok();
    let name = print(&zone).filter(|_| !zone.is_unknown());
    name.or_else(|| print(&TimeZone::fixed(offset()))).unwrap_or_else(|| "UTC".to_owned())
}

fn teachers_zone() -> TimeZone {
    ZONE.get().cloned().unwrap_or_else(TimeZone::system)
}

/// `2026-03-01 23:59`
pub fn show(time: LocalTime) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

/// The days begun since `deadline`, whose own minute is still in time.
pub fn days_late(time: LocalTime, deadline: LocalTime) -> u32 {
    let seconds = time.duration_since(deadline).as_secs() + i64::from(deadline.second());
    u32::try_from(seconds / 60).unwrap_or(0).div_ceil(24 * 60)
}

fn read(text: &str, order: DateOrder) -> Option<LocalTime> {
    let text = without_filler(text);
    let ordered = match order {
        DateOrder::DayFirst => ["%d/%m/%Y", "%d-%m-%Y"],
        DateOrder::MonthFirst => ["%m/%d/%Y", "%m-%d-%Y"],
    };
    let short_years = DATES[3..].iter().chain(&ordered).map(|form| form.replace("%Y", "%y"));
    let forms = DATES.iter().chain(&ordered).map(|form| (*form).to_owned()).chain(short_years);
    let text = start(&text, ["%A ", "%a "]).map_or(&*text, |(_, rest)| rest);
    forms.into_iter().find_map(|form| {
        let (date, rest) = start(text, [&*form])?;
        let date = date.to_date().ok().filter(|date| date.year() >= 1970)?;
        if rest.is_empty() {
            return Some(date.at(23, 59, 0, 0));
        }
        let (clock, zone) = start(rest.strip_prefix([' ', 'T'])?, CLOCKS)?;
        let time =
            date.to_datetime(clock.to_time().ok()?.with().subsec_nanosecond(0).build().ok()?);
        let offset = match zone.trim().trim_start_matches("UTC").trim_start_matches("GMT").trim() {
            _ if zone.is_empty() => return Some(time),
            "" | "Z" => jiff::tz::Offset::UTC,
            zone => {
                ZONES.iter().find_map(|form| BrokenDownTime::parse(form, zone).ok())?.offset()?
            }
        };
        Some(teachers_zone().to_datetime(offset.to_timestamp(time).ok()?))
    })
}

/// The start of `text` by the first of `forms` that fits, and the rest.
fn start<'a, const N: usize>(text: &'a str, forms: [&str; N]) -> Option<(BrokenDownTime, &'a str)> {
    let (read, length) =
        forms.iter().find_map(|form| BrokenDownTime::parse_prefix(form, text).ok())?;
    Some((read, text.get(length..)?))
}

/// In capitals, and without commas, `at`, and the endings of `1st` and `15th`.
fn without_filler(text: &str) -> String {
    let text = text.to_uppercase().replace(',', " ");
    let plain = |word| {
        let day = ["ST", "ND", "RD", "TH"].iter().find_map(|end| str::strip_suffix(word, end));
        day.filter(|day| day.parse::<u8>().is_ok()).unwrap_or(word)
    };
    text.split_whitespace().filter(|word| *word != "AT").map(plain).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_reads_the_same_however_it_is_written() {
        let forms = "2026-03-15 13:05|2026-03-15T13:05:00|2026/3/15 13:05|15.03.2026 13:05|3/15/26 1:05 PM|\
                     15/03/2026 13:05|Sunday, 15 March 2026, 1:05 PM|Mar 15th, 2026 at 1:05pm|15-Mar-26 13:05";
        for form in forms.split('|') {
            assert_eq!(parse(form, None).map(show).as_deref(), Ok("2026-03-15 13:05"), "{form}");
        }
        assert_eq!(parse("1 March 2026 12:00 AM", None), parse("2026-03-01 0:00", None));
        assert_eq!(parse("2026-03-15 05:05:00 -0800", None), parse("2026-03-15T13:05Z", None));
        for form in ["15 March", "2026-02-30", "2026-03-15 25:00", "2026-03-15 1:05 PST", "46096"] {
            assert!(parse(form, None).is_err(), "{form}");
        }
    }

    #[test]
    fn a_date_with_two_readings_is_refused_unless_its_column_settles_it() {
        assert!(parse("1/3/2026", None).unwrap_err().contains("2026-03-01 or 2026-01-03"));
        let order = DateOrder::of(["1/3/2026", "1/13/2026"].into_iter());
        assert_eq!(parse("1/3/2026", order).map(show).as_deref(), Ok("2026-01-03 23:59"));
    }

    #[test]
    fn a_day_begins_after_the_deadlines_own_minute() {
        let at = |text| parse(text, None).unwrap();
        let times = [
            "2026-02-01",
            "2026-03-01 23:59:59",
            "2026-03-02 0:00",
            "2026-03-02",
            "2026-03-03 0:00",
        ];
        assert_eq!(times.map(|time| days_late(at(time), at("2026-03-01"))), [0, 0, 1, 1, 2]);
    }
}
