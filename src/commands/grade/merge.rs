//! Saved reports as one: the shards of a class, or runs that have nothing in common.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::{likeness, naming_faults, summary};
use crate::report::{Command, Digests, Finding, Grading, ProblemSummary, Report, Shard};
use crate::text::wording::few;

type Saved = (PathBuf, Report);

/// The error names the file and the cause.
pub fn merge(saved: Vec<Saved>) -> Result<Report, String> {
    check_shards(&saved)?;
    let mut rest = saved.into_iter();
    let (first, mut whole) = rest.next().ok_or("there is no report to read")?;
    if rest.len() == 0 && shard(&whole).is_none() {
        return Ok(whole);
    }
    for (path, report) in rest {
        let misfit = |cause: String| {
            format!("{} and {} cannot be merged: {cause}", first.display(), path.display())
        };
        check_fit(&whole, &report).map_err(misfit)?;
        add(&mut whole, report);
    }
    if let Some(grading) = &mut whole.grading {
        grading.shard = None;
        let authors: HashMap<_, _> = grading
            .authors
            .iter()
            .zip(0..)
            .map(|(author, rank)| ((Some(&author.name), &author.id), rank))
            .collect();
        let problem =
            |name: &String| whole.problems.iter().position(|problem| problem.name == *name);
        whole.results.sort_by_cached_key(|result| {
            (
                authors.get(&(result.author.as_ref(), &result.author_id)).copied(),
                problem(&result.problem),
            )
        });
        likeness::review(&mut whole);
        whole.summary = Some(summary(&whole.results));
        naming_faults::add_to(&mut whole);
    }
    whole.findings.sort_by_key(|finding| finding.severity);
    Ok(whole)
}

fn shard(report: &Report) -> Option<&Shard> {
    report.grading.as_ref()?.shard.as_ref()
}

/// If any is a shard, they must be all the shards of one class, once each.
fn check_shards(saved: &[Saved]) -> Result<(), String> {
    let Some((first, expected)) =
        saved.iter().find_map(|(path, report)| Some((path.display(), shard(report)?)))
    else {
        return Ok(());
    };
    let mut seen = BTreeMap::new();
    for (path, report) in saved {
        let path = path.display();
        let Some(Shard { number, count, submissions }) = shard(report) else {
            return Err(format!("{first} is a shard and {path} is not; give the shards alone"));
        };
        if *count != expected.count {
            return Err(format!(
                "{first} is one of {} shards, and {path} one of {count}; make them all with one N",
                expected.count
            ));
        } else if *submissions != expected.submissions {
            return Err(format!(
                "{first} and {path} were made from different submissions, rosters, --attempt settings or versions of gradebench; make them again from the same"
            ));
        } else if report.interrupted {
            return Err(format!("{path} was interrupted; run shard {number}/{count} again"));
        } else if let Some(other) = seen.insert(*number, path.to_string()) {
            return Err(format!(
                "shard {number}/{count} is doubled, in {other} and in {path}; give each once"
            ));
        }
    }
    if seen.len() < expected.count as usize {
        let missing = (1..=expected.count).filter(|number| !seen.contains_key(number)).take(1000);
        return Err(format!(
            "of {} shards, these are missing: {}; give all of them together",
            expected.count,
            few(missing)
        ));
    }
    Ok(())
}

fn check_fit(whole: &Report, other: &Report) -> Result<(), String> {
    if whole.command != other.command
        || matches!(whole.command, Command::Stress | Command::Strengthen)
    {
        return Err(
            "only results of one command, and not of `stress` or `strengthen`, go together"
                .to_owned(),
        );
    }
    if whole.command == Command::Similar {
        return Err(
            "`similar` compares one class whole; run it on all the files together".to_owned()
        );
    }
    let names = |report: &Report| {
        report.problems.iter().map(|problem| problem.name.clone()).collect::<BTreeSet<_>>()
    };
    if whole.grading.is_some() && names(whole) != names(other) {
        return Err(format!(
            "they were made from different problems ({})",
            few(&names(whole) ^ &names(other))
        ));
    }
    for ProblemSummary { name, digests, .. } in &other.problems {
        let own = whole
            .problems
            .iter()
            .find(|problem| problem.name == *name)
            .and_then(|problem| problem.digests.as_ref());
        if let Some(part) =
            own.zip(digests.as_ref()).and_then(|(own, other)| difference(own, other))
        {
            return Err(format!(
                "on the problem {name}, they were made from different {part}; make them again from the same"
            ));
        }
    }
    let identity = |result: &crate::report::ProgramResult| {
        (
            result.problem.clone(),
            result.author.clone().or(result.submission.clone()).unwrap_or_default(),
            result.author_id.clone(),
        )
    };
    let known: BTreeSet<_> = whole.results.iter().map(identity).collect();
    match other.results.iter().map(identity).find(|result| known.contains(result)) {
        Some((problem, who, _)) => Err(format!("the result of {who} on {problem} is doubled")),
        None => Ok(()),
    }
}

fn difference(own: &Digests, other: &Digests) -> Option<String> {
    let tests: BTreeSet<&String> = own
        .tests
        .keys()
        .chain(other.tests.keys())
        .filter(|test| own.tests.get(*test) != other.tests.get(*test))
        .collect();
    let parts = [
        (own.version != other.version, "versions of gradebench".to_owned()),
        (!tests.is_empty(), format!("tests ({})", few(tests))),
        (own.limits != other.limits, "settings (the limits)".to_owned()),
        (
            own.judging != other.judging,
            "settings (the comparison, the checker or the languages)".to_owned(),
        ),
        (own.scoring != other.scoring, "settings (the scoring)".to_owned()),
    ];
    parts.into_iter().find_map(|(differs, part)| differs.then_some(part))
}

fn add(whole: &mut Report, part: Report) {
    whole.ok &= part.ok;
    whole.interrupted |= part.interrupted;
    whole.summary = None;
    whole.sandbox.retain(|layer| part.sandbox.contains(layer));
    whole.results.extend(part.results);
    if whole.similarity.is_none() {
        (whole.similarity, whole.comparisons) = (part.similarity, part.comparisons);
    }
    unite(&mut whole.problems, part.problems, |problem| problem.name.clone());
    unite(
        &mut whole.findings,
        part.findings,
        |Finding { code, problem, path, message, .. }| {
            (code.to_string(), problem.clone(), path.clone(), message.clone())
        },
    );
    for (own, other) in [(&mut whole.written, part.written), (&mut whole.removed, part.removed)] {
        own.iter_mut().zip(other).for_each(|(own, other)| own.extend(other));
    }
    if let Some((own, Grading { authors, files, changes, .. })) =
        whole.grading.as_mut().zip(part.grading)
    {
        unite(&mut own.authors, authors, |author| (author.name.clone(), author.id.clone()));
        unite(&mut own.files, files, |file| (file.path.clone(), file.author.clone()));
        own.changes.extend(changes);
    }
}

/// Adds those of `more` that are new.
fn unite<T, K: Ord>(list: &mut Vec<T>, more: Vec<T>, key: impl Fn(&T) -> K) {
    let known: BTreeSet<K> = list.iter().map(&key).collect();
    list.extend(more.into_iter().filter(|item| !known.contains(&key(item))));
}
