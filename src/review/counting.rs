//! Which of an author's judged attempts counts. A result keeps the others in its history, so a new
//! deadline or an extension can choose again with no program run.

use super::lateness::Deadline;
use crate::report::{Arrival, AttemptRecord, Counted, Guess, ProgramResult, ScoreDoubt, Verdict};
use crate::units::exact::{sum, tidied};

/// Makes `result` that of the attempt that counts. It must have no adjustments.
pub fn choose(result: &mut ProgramResult, counted: Counted, deadline: Deadline) {
    result.doubts.retain(|doubt| doubt.about != Guess::Lateness);
    if result.history.len() < 2 {
        return;
    }
    let is_about_all =
        |doubt: &mut ScoreDoubt| matches!(doubt.about, Guess::Attempt | Guess::Author);
    let mut doubts: Vec<ScoreDoubt> = result.doubts.extract_if(.., is_about_all).collect();
    let mut history = std::mem::take(&mut result.history);
    if let Some(own) = history.get_mut(place_of(result)) {
        own.result.get_or_insert_with(|| Box::new(result.clone()));
    }
    let judged: Vec<&ProgramResult> =
        history.iter().filter_map(|it| it.result.as_deref()).collect();
    let counting = match counted {
        Counted::Last => Vec::from_iter(last(&judged, deadline)),
        Counted::Best => Vec::from_iter(best(judged.iter().copied(), deadline)),
        Counted::Subtasks => best_subtasks(&judged, deadline),
        Counted::FirstAccepted => {
            // A judge error may turn out to be the first that is accepted.
            let settles = |attempt: &&ProgramResult| {
                matches!(
                    attempt.verdict,
                    Verdict::Accepted | Verdict::JudgeError | Verdict::Skipped
                )
            };
            Vec::from_iter(judged.iter().copied().find(settles).or(judged.last().copied()))
        }
    };
    let places: Vec<usize> = counting.iter().map(|attempt| place_of(attempt)).collect();
    if let Some(last) = counting.last() {
        *result = (*last).clone();
    }
    if places.len() > 1 {
        let score = sum(best_scores(&counting).into_iter().map(|(_, score)| score));
        for other in &counting {
            let pairs = result.groups.iter_mut().zip(&other.groups);
            pairs
                .filter(|(own, other)| other.score > own.score)
                .for_each(|(own, other)| *own = other.clone());
        }
        result.score = Some(score);
        result.raw_score = result.score;
    }
    if judged.len() < history.len() && deadline.is_missed_by(arrival(result)) {
        doubts.push(ScoreDoubt {
            about: Guess::Lateness,
            message: "the last attempt is late, and those before it were not judged".to_owned(),
            hint: "run `gradebench regrade` on the report folder".to_owned(),
        });
    }
    for (place, AttemptRecord { counts, result, .. }) in history.iter_mut().enumerate() {
        *counts = places.contains(&place);
        result.take_if(|_| places == [place]);
    }
    result.doubts.extend(doubts);
    result.history = history;
}

/// What an attempt earns after its late penalty.
pub fn earned(attempt: &ProgramResult, deadline: Deadline) -> Option<f64> {
    attempt.score.map(|score| tidied(score * deadline.share_kept(arrival(attempt))))
}

/// The last attempt, unless it is late. Then it must not cost its author what the last one on time
/// earned, or what the same text earned when it first came.
fn last<'a>(judged: &[&'a ProgramResult], deadline: Deadline) -> Option<&'a ProgramResult> {
    let is_on_time = |attempt: &&ProgramResult| !deadline.is_missed_by(arrival(attempt));
    let digest = |attempt: &'a ProgramResult| Some(&attempt.handed_in.as_ref()?.digest);
    let last = *judged.last()?;
    if is_on_time(&last) {
        return Some(last);
    }
    let first_copy = judged.iter().copied().find(|attempt| digest(attempt) == digest(last));
    let rivals = [Some(last), judged.iter().copied().rfind(is_on_time), first_copy];
    // Of equals, the one that is listed last is taken.
    best(rivals.into_iter().flatten(), deadline)
}

/// An attempt with no score may be the best, so no other may hide it.
fn best<'a>(
    attempts: impl Iterator<Item = &'a ProgramResult>,
    deadline: Deadline,
) -> Option<&'a ProgramResult> {
    let worth = |attempt: &ProgramResult| {
        let is = |verdict| attempt.verdict == verdict;
        (
            is(Verdict::JudgeError),
            is(Verdict::Skipped),
            earned(attempt, deadline),
            is(Verdict::Accepted),
        )
    };
    attempts.reduce(|best, next| if worth(next) >= worth(best) { next } else { best })
}

/// The attempts whose groups add up to the most, the earliest first. The sum pays the late penalty
/// of the last of them, so a late one joins only if the author gains by it.
fn best_subtasks<'a>(judged: &[&'a ProgramResult], deadline: Deadline) -> Vec<&'a ProgramResult> {
    let Some(single) = best(judged.iter().copied(), deadline) else { return Vec::new() };
    let Some(mut most) = earned(single, deadline) else { return vec![single] };
    let (mut chosen, mut givers) = (vec![single], Vec::new());
    // Where the score is not the sum of the groups, the task counts as one subtask.
    let adds_up =
        |attempt: &&ProgramResult| attempt.score == Some(sum(subtasks(attempt).iter().copied()));
    for attempt in judged.iter().copied().filter(adds_up) {
        givers.push(attempt);
        let (used, scores): (Vec<usize>, Vec<f64>) = best_scores(&givers).into_iter().unzip();
        givers.retain(|giver| used.contains(&place_of(giver)));
        let score = tidied(sum(scores.into_iter()) * deadline.share_kept(arrival(attempt)));
        if score > most {
            (most, chosen) = (score, givers.clone());
        }
    }
    chosen
}

/// For each subtask, its best score, with the place of the first attempt that has it.
fn best_scores(attempts: &[&ProgramResult]) -> Vec<(usize, f64)> {
    let mut best: Vec<(usize, f64)> = Vec::new();
    for attempt in attempts {
        for (index, &score) in subtasks(attempt).iter().enumerate() {
            match best.get_mut(index) {
                Some(known) if score > known.1 => *known = (place_of(attempt), score),
                Some(_) => {}
                None => best.push((place_of(attempt), score)),
            }
        }
    }
    best
}

fn subtasks(attempt: &ProgramResult) -> &[f64] {
    attempt.handed_in.as_ref().map_or(&[], |handed_in| &handed_in.subtasks)
}

/// Where an attempt stands in its author's history, from 0.
fn place_of(attempt: &ProgramResult) -> usize {
    attempt.handed_in.as_ref().map_or(0, |handed_in| handed_in.attempt.saturating_sub(1))
}

fn arrival(attempt: &ProgramResult) -> Arrival {
    attempt.handed_in.as_ref().map(|handed_in| handed_in.arrival).unwrap_or_default()
}
