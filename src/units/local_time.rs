//! A date and time of day on the teacher's clock, read as people and course sites write it.

use std::sync::LazyLock;

pub use jiff::civil::DateTime as LocalTime;
use jiff::tz::{Offset, TimeZone};
use regex::Regex;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:^|[ t,])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)? ?([ap]m)?";
    let zone = r" ?(z|utc|gmt)? ?(?:([+-])([0-9]{1,2}):?([0-9]{2})?)?$";
    Regex::new(&format!("{time}{zone}")).expect("the pattern is valid")
});
const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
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

/// A date alone means the end of that day. A time with a zone is moved to this machine's zone.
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
    let text = text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let Some(clock) = CLOCK.captures(&text) else {
        return Some(date(&text, order)?.at(23, 59, 0, 0));
    };
    let number =
        |group: usize| clock.get(group).map_or(Some(0), |it| it.as_str().parse::<i8>().ok());
    let hour = match (number(1)?, clock.get(4).map(|half| half.as_str())) {
        (hour, None) => hour,
        (hour @ 0..=12, Some(half)) => hour % 12 + if half == "pm" { 12 } else { 0 },
        _ => return None,
    };
    let time = jiff::civil::Time::new(hour, number(2)?, number(3)?, 0).ok()?;
    let time = date(&text[..clock.get(0)?.start()], order)?.to_datetime(time);
    if clock.get(5).or(clock.get(6)).is_none() {
        return Some(time);
    }
    let sign = if clock.get(6).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
    let minutes = i32::from(number(7)?) * 60 + i32::from(number(8)?);
    let instant = Offset::from_seconds(sign * minutes * 60).ok()?.to_timestamp(time).ok()?;
    Some(TimeZone::system().to_datetime(instant))
}

fn date(text: &str, order: DateOrder) -> Option<jiff::civil::Date> {
    let among = |names: &str, word: &str| {
        names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))
    };
    let (mut numbers, mut month) = (Vec::new(), None);
    for word in text.split([' ', ',', '-', '/', '.', '年', '月', '日']) {
        if let Some(index) = among(MONTHS, word) {
            month = Some(index as i16 + 1);
        } else if !["", "at"].contains(&word) && among(WEEKDAYS, word).is_none() {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
            numbers.push(digits.unwrap_or(word).parse::<i16>().ok()?);
        }
    }
    // Nobody writes the month first with dots.
    let is_day_first = order == DateOrder::DayFirst || text.contains('.');
    let (year, month, day) = match (&numbers[..], month) {
        (&[year, day], Some(month)) if year >= 100 => (year, month, day),
        (&[day, year], Some(month)) => (year, month, day),
        (&[year, month, day], None) if year >= 100 => (year, month, day),
        (&[day, month, year], None) if is_day_first => (year, month, day),
        (&[month, day, year], None) => (year, month, day),
        _ => return None,
    };
    let year = if year < 100 { 2000 + year } else { year };
    jiff::civil::Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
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
