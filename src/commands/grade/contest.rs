//! Putting a contest's attempts on its clock.

use std::collections::HashSet;

use crate::engine::CommandError;
use crate::report::Contest;
use crate::submissions::{AttemptOrder, Class};
use crate::units::local_time;

/// Returns the contest's rules, if the class is a contest. It then has only the attempts that came
/// before the end, in the order of their times.
pub fn set_up(class: &mut Class, given: &Contest) -> Result<Option<Contest>, CommandError> {
    let mut attempts = class.submissions.iter().flat_map(|submission| &submission.attempts);
    let is_timed = attempts.any(|attempt| attempt.arrival.contest_ms.is_some());
    if class.contest.is_none() && *given == Contest::default() && !is_timed {
        return Ok(None);
    }
    let contest = given.clone().or(class.contest.clone().unwrap_or_default());
    let fail = |message: &str| Err(CommandError::Usage(message.to_owned()));
    match (given.freeze_ms.filter(|freeze| *freeze > 0), contest.length_ms) {
        (Some(_), _) if !contest.is_icpc() => return fail("--freeze needs --ranking icpc"),
        (Some(_), None) => return fail("--freeze counts back from the end; give --length too"),
        (Some(freeze), Some(length)) if freeze > length => {
            return fail("--freeze is longer than --length");
        }
        _ if given.penalty_ms.is_some() && !contest.is_icpc() => {
            return fail("--penalty needs --ranking icpc");
        }
        _ => {}
    }
    let start = contest.start.and_then(local_time::instant);
    let mut too_late = HashSet::new();
    for submission in &mut class.submissions {
        for attempt in &mut submission.attempts {
            let arrival = &mut attempt.arrival;
            let since_start = || {
                Some(local_time::instant(arrival.time?)?.duration_since(start?).as_millis().max(0)
                    as i64)
            };
            arrival.contest_ms = arrival.contest_ms.or_else(since_start);
            if arrival.contest_ms.is_none() && (contest.is_icpc() || contest.length_ms.is_some()) {
                let cure = match arrival.time {
                    Some(_) => "it has a date; give the contest's --start",
                    None => "give --log, or a --pattern with {time}",
                };
                return fail(&format!(
                    "{} has no time on the contest's clock: {cure}",
                    attempt.path.display()
                ));
            }
        }
        let is_over = |ms: Option<i64>| contest.length_ms.is_some() && ms >= contest.length_ms;
        let over =
            submission.attempts.extract_if(.., |attempt| is_over(attempt.arrival.contest_ms));
        too_late.extend(over.map(|attempt| attempt.name));
        if submission.attempts.iter().all(|attempt| attempt.arrival.contest_ms.is_some()) {
            submission.attempts.sort_by_key(|attempt| attempt.arrival.contest_ms);
            submission.order = AttemptOrder::Known;
        }
    }
    class.submissions.retain(|submission| !submission.attempts.is_empty());
    let kept = class.submissions.iter().flat_map(|submission| &submission.attempts);
    let kept: HashSet<&String> = kept.map(|attempt| &attempt.name).collect();
    for file in &mut class.files {
        if kept.contains(&file.path) {
            (file.graded, file.reason, file.hint) = (true, None, None);
        } else if too_late.contains(&file.path) {
            (file.graded, file.reason, file.hint) =
                (false, Some("came after the end".to_owned()), None);
        }
    }
    Ok(Some(contest))
}
