//! Says whether a time limit is fine, and suggests one. Each time is rounded before it is used,
//! so that the arithmetic holds for the figures as they are shown.

use std::time::Duration;

use crate::units::limits::show_duration as show;

const ABOVE_ACCEPTED: u32 = 2;
const BELOW_TOO_SLOW: f64 = 1.5;
/// A suggestion is a multiple of the first of these that fits, in milliseconds.
const STEPS: [u64; 3] = [500, 100, 10];

/// A solution's time on its slowest test.
#[derive(Clone, Copy)]
pub struct Measured {
    pub time: Duration,
    /// Whether it was stopped, so that it needs more than `time`.
    pub was_stopped: bool,
}

pub struct Advice {
    pub is_too_tight: bool,
    pub is_too_loose: bool,
    /// Whether the limit is fine, in words.
    pub judgement: String,
    /// The one limit to use, with its arithmetic.
    pub suggestion: String,
    /// What to do if the limit is not fine.
    pub hint: String,
}

impl Measured {
    /// Rounded up to what is shown of it.
    pub fn new(time: Duration, was_stopped: bool) -> Self {
        let ms = time.as_micros().div_ceil(1000) as u64;
        let step = if ms < 500 { 1 } else { 10 };
        Self { time: Duration::from_millis(ms.next_multiple_of(step)), was_stopped }
    }
}

pub fn advise(limit: Duration, accepted: Measured, too_slow: Option<Measured>) -> Advice {
    let least = accepted.time * ABOVE_ACCEPTED;
    let most =
        too_slow.map(|slow| Duration::from_millis(floored(slow.time.div_f64(BELOW_TOO_SLOW))));
    let is_too_tight = accepted.was_stopped || least > limit;
    let is_too_loose = too_slow.is_some_and(|slow| !slow.was_stopped) && most < Some(limit);
    let fits = |step: u64| {
        let rounded =
            Duration::from_millis((least.as_millis() as u64).max(1).next_multiple_of(step));
        most.is_none_or(|most| rounded <= most).then_some(rounded)
    };

    let mut range =
        format!("at least {ABOVE_ACCEPTED} × {} = {}", show(accepted.time), show(least));
    if let Some((slow, most)) = too_slow.zip(most) {
        range += &format!(", and at most {} ÷ {BELOW_TOO_SLOW} = {}", show(slow.time), show(most));
    }
    let is_bound_unknown = too_slow.is_some_and(|slow| slow.was_stopped);
    let (choice, hint) = match STEPS.into_iter().find_map(fits) {
        _ if accepted.was_stopped => {
            range = "an accepted solution was stopped, so its time is not known".to_owned();
            ("none yet".to_owned(), "verify again with a larger -t".to_owned())
        }
        _ if !is_too_tight && !is_too_loose => (format!("keep {}", show(limit)), String::new()),
        Some(better) => (show(better), format!("set `time_limit` to {}", show(better))),
        None if is_bound_unknown => {
            range += "; the slow solution was stopped, and may leave more room";
            ("none yet".to_owned(), format!("verify again with -t {}ms", least.as_millis()))
        }
        None => {
            let hint = "add a harder test, or make the accepted solution faster";
            ("none fits".to_owned(), hint.to_owned())
        }
    };
    let judgement = match (is_too_tight, is_too_loose) {
        (false, false) => "is fine",
        (true, false) => "is too tight",
        (false, true) => "is too loose",
        (true, true) => "does not tell fast from slow",
    };
    Advice {
        is_too_tight,
        is_too_loose,
        judgement: format!("the time limit of {} {judgement}", show(limit)),
        suggestion: format!("suggested limit: {choice} ({range})"),
        hint,
    }
}

/// In milliseconds, rounded down to what is shown of it.
fn floored(time: Duration) -> u64 {
    let ms = (time.as_micros() as u64 + 1) / 1000;
    if ms < 1000 { ms } else { ms / 10 * 10 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times are in milliseconds; a negative one was stopped.
    fn advice(limit: u64, accepted: f64, too_slow: Option<f64>) -> String {
        let measured =
            |ms: f64| Measured::new(Duration::from_micros((ms.abs() * 1e3) as u64), ms < 0.0);
        let advice =
            advise(Duration::from_millis(limit), measured(accepted), too_slow.map(measured));
        format!("{}; {}", advice.judgement, advice.suggestion).replace("suggested limit: ", "")
    }

    #[test]
    fn a_limit_is_judged_in_words_and_the_one_suggestion_lies_within_its_own_bounds() {
        let cases = [
            (advice(1000, 1.34, None), "1 s is fine; keep 1 s (at least 2 × 2 ms = 4 ms)"),
            (advice(1000, 612.3, None), "1 s is too tight; 1.5 s (at least 2 × 620 ms = 1.24 s)"),
            (
                advice(500, 40.0, Some(600.0)),
                "500 ms is too loose; 100 ms (at least 2 × 40 ms = 80 ms, and at most 600 ms ÷ 1.5 = 400 ms)",
            ),
            (
                advice(500, 300.0, Some(660.0)),
                "500 ms does not tell fast from slow; none fits (at least 2 × 300 ms = 600 ms, and at most 660 ms ÷ 1.5 = 440 ms)",
            ),
            (
                advice(1000, 10.0, Some(-2100.0)),
                "1 s is fine; keep 1 s (at least 2 × 10 ms = 20 ms, and at most 2.1 s ÷ 1.5 = 1.4 s)",
            ),
            (
                advice(1000, -1010.0, None),
                "1 s is too tight; none yet (an accepted solution was stopped, so its time is not known)",
            ),
        ];
        for (given, expected) in cases {
            assert_eq!(given, format!("the time limit of {expected}"));
        }
    }
}
