//! A roster has one time for each author: that of their last upload. So the report folder remembers
//! the time that each program had when it was first graded, and a late upload cannot move it.

use std::collections::{HashMap, HashSet};

use crate::cache::Key;
use crate::files::digest;
use crate::report::{FirstTime, Grading, RosterTime};
use crate::submissions::{Attempt, Class};
use crate::text::text_file::open_regular;

/// Corrects the times that came from the roster, and returns what the next run must know of them.
pub fn apply(class: &mut Class, earlier: Option<&Grading>) -> Vec<FirstTime> {
    let before = earlier.map_or(&[][..], |grading| &grading.first_times);
    let by_program: HashMap<_, _> =
        before.iter().map(|own| ((&own.author, &own.submission, &own.digest), own)).collect();
    let used_times: HashSet<_> = before.iter().map(|own| (&own.author, own.time)).collect();
    // A file that was there and was not dated is no new work: its problem may be new.
    let files = earlier.into_iter().flat_map(|grading| &grading.files);
    let mut undated: HashSet<&String> = files.map(|file| &file.path).collect();
    before.iter().for_each(|own| _ = undated.remove(&own.submission));

    let (mut first_times, mut has_latest) = (Vec::new(), HashSet::new());
    for submission in &mut class.submissions {
        let author = &class.authors[submission.author].name;
        for attempt in &mut submission.attempts {
            let Some((now, _)) = attempt.arrival.time.zip(attempt.arrival.roster_time) else {
                continue;
            };
            let digest = digest_of(attempt);
            let (time, kind) = match by_program.get(&(author, &attempt.name, &digest)) {
                Some(first) if first.outdated && first.time == now => (now, RosterTime::Outdated),
                Some(first) if !first.outdated && first.time < now => {
                    (first.time, RosterTime::Kept)
                }
                None if used_times.contains(&(author, now)) && !undated.contains(&attempt.name) => {
                    (now, RosterTime::Outdated)
                }
                _ => (now, RosterTime::Known),
            };
            (attempt.arrival.time, attempt.arrival.roster_time) = (Some(time), Some(kind));
            has_latest.extend((time == now).then_some(submission.author));
            let (author, submission) = (author.clone(), attempt.name.clone());
            let outdated = kind == RosterTime::Outdated;
            first_times.push(FirstTime { author, submission, digest, time, outdated });
        }
    }
    let explained = class.submissions.iter_mut().filter(|own| has_latest.contains(&own.author));
    for attempt in explained.flat_map(|own| &mut own.attempts) {
        if attempt.arrival.roster_time == Some(RosterTime::Kept) {
            attempt.arrival.roster_time = Some(RosterTime::Known);
        }
    }
    first_times
}

fn digest_of(attempt: &Attempt) -> String {
    let of_file = |path| Some(*digest::of_reader(open_regular(path).ok()?).ok()?.as_bytes());
    let all: Vec<_> = attempt.files.iter().map(|(_, path)| of_file(path)).collect();
    Key::new().with_data(&all).hex()
}
