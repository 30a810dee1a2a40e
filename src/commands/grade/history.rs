//! One result from all of an author's attempts at a problem.

use super::doubts::{self, Rival};
use crate::report::{AttemptRecord, Counted, ProgramResult, Verdict};
use crate::review::{self, Deadline};
use crate::submissions::{Attempt, AttemptOrder, Submission};
use crate::units::{contest_time, local_time};

/// The result that counts of the `judged` attempts, with all of them in its history.
pub fn counting(
    submission: &Submission,
    judged: Vec<ProgramResult>,
    (counted, deadline): (Counted, Deadline),
) -> Option<ProgramResult> {
    let mut doubt = None;
    if counted == Counted::Last && submission.order != AttemptOrder::Known {
        let rival = |result| Rival::of(result, review::earned(result, deadline));
        doubt = doubts::about_attempts(submission.order, judged.iter().filter_map(rival).collect());
    }
    let record = |attempt: &Attempt| AttemptRecord {
        submission: attempt.name.clone(),
        time: (attempt.arrival.contest_ms.map(contest_time::show))
            .or(attempt.arrival.time.map(local_time::show)),
        contest_ms: attempt.arrival.contest_ms,
        recorded: attempt.recorded.clone(),
        verdict: Verdict::Skipped,
        score: None,
        counts: false,
        result: None,
    };
    let mut history: Vec<AttemptRecord> = submission.attempts.iter().map(record).collect();
    for result in judged {
        let record = &mut history[result.handed_in.as_ref()?.attempt - 1];
        (record.verdict, record.score) = (result.verdict, result.score);
        record.result = Some(Box::new(result));
    }
    let last = history.iter_mut().rfind(|record| record.result.is_some())?;
    last.counts = true;
    let last = *last.result.take()?;
    let mut result = ProgramResult { history, ..last };
    result.doubts.extend(doubt);
    review::choose(&mut result, counted, deadline);
    Some(result)
}
