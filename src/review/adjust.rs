//! Applying the teacher's rules to a class's results: first the late penalty, then a score that
//! replaces, then the bonuses. It starts from the tests' own scores, so it can be done again.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lateness::{self, Deadlines};
use super::rules::{Matched, ProblemNames, RuleSource, Wider};
use super::{counting, not_final};
use crate::report::{
    Adjustment, AdjustmentKind, AdjustmentRow, Author, Code, Counted, Finding, ProblemSummary,
    Report, TotalAdjustment, Verdict,
};
use crate::text::table::TableError;
use crate::units::exact::{show, tidied};

/// `earlier` is what the report folder held: a row about somebody in it alone is no error.
pub fn adjust(
    report: &mut Report,
    source: &RuleSource,
    earlier: Option<&Report>,
) -> Result<(), TableError> {
    let Some(grading) = &report.grading else { return Ok(()) };
    let problems = names(&report.problems);
    let wider = Wider { others: &grading.others, ..wider(report, earlier) };
    let matched = source.matched(&grading.authors, &problems, &wider)?;
    let deadlines = Deadlines::new(&source.rules, &matched);
    let gives_points = |one: &&Matched<'_>| one.row.score.or(one.row.bonus).is_some();
    if let Some(one) = matched.iter().find(gives_points)
        && grading.contest.as_ref().is_some_and(|contest| contest.is_icpc())
    {
        let message = "an ICPC board has no points to adjust; to strike an attempt, use --exclude";
        return Err(TableError::new(&source.path, Some(one.row.line), message));
    }
    let mut rows: HashMap<(usize, Option<usize>), Vec<&AdjustmentRow>> = HashMap::new();
    for &Matched { row, author, problem } in &matched {
        rows.entry((author, problem)).or_default().push(row);
    }
    let rows_of = |author, problem| rows.get(&(author, problem)).map_or(&[][..], Vec::as_slice);
    let places: HashMap<_, usize> = (grading.authors.iter().zip(0..))
        .map(|(author, place)| ((Some(&author.name), &author.id), place))
        .collect();

    let mut findings = source.findings.clone();
    let mut replaced: HashMap<u64, f64> = HashMap::new();
    let mut check = |rows: &[&AdjustmentRow], most: f64, earned: Option<f64>| {
        for row in rows {
            let first = row.replaced.or(earned);
            replaced.extend(first.filter(|_| row.score.is_some()).map(|first| (row.line, first)));
            let finding = doubt_about(row, most, earned);
            findings.extend(finding.map(|it| it.at(&source.path).on_line(Some(row.line))));
        }
    };
    let mut assumed: BTreeMap<_, Vec<String>> = BTreeMap::new();
    let mut totals = vec![(0.0, 0.0); grading.authors.len()];
    for result in &mut report.results {
        let author = places.get(&(result.author.as_ref(), &result.author_id));
        let problem = problems.iter().position(|(name, _)| *name == result.problem);
        let (Some(&author), Some(problem)) = (author, problem) else { continue };
        if result.adjustments.is_empty() {
            result.raw_score = result.score;
        }
        (result.score, result.adjustments) = (result.raw_score, Vec::new());
        let deadline = deadlines.of(author, problem);
        counting::choose(result, report.problems[problem].attempt.unwrap_or_default(), deadline);
        if let Some(assumption) = deadline.apply(result) {
            assumed.entry(assumption).or_default().push(grading.authors[author].label());
        }
        let own = rows_of(author, Some(problem));
        check(own, result.max_score, result.score);
        let is_known = result.score.is_some() || result.verdict == Verdict::Missing;
        let (score, steps) = apply(own, result.score.unwrap_or(0.0));
        // A bonus on top of a judge error is still no score.
        if own.iter().any(|row| row.score.is_some() || (is_known && row.bonus.is_some())) {
            result.score = Some(score);
        }
        result.adjustments.extend(steps);
        totals[author].0 += result.score.unwrap_or(0.0);
        totals[author].1 += result.max_score;
    }

    let mut total_adjustments = Vec::new();
    for (place, (Author { name, id, .. }, (total, most))) in
        grading.authors.iter().zip(totals).enumerate()
    {
        if grading.shard.is_none() && !grading.dry_run {
            check(rows_of(place, None), most, Some(total));
        }
        total_adjustments.extend(apply(rows_of(place, None), total).1.into_iter().map(
            |adjustment| TotalAdjustment {
                author: name.clone(),
                author_id: id.clone(),
                adjustment,
            },
        ));
    }
    findings.extend(lateness::findings(assumed));
    report.findings.retain(|finding| !matches!(finding.code, Code::Adjustment | Code::Lateness));
    report.findings.extend(findings);
    if let Some(grading) = &mut report.grading {
        grading.total_adjustments = total_adjustments;
        grading.rules = source.rules.clone();
        let saved = |Matched { row, .. }: &Matched<'_>| AdjustmentRow {
            replaced: replaced.get(&row.line).copied(),
            ..(*row).clone()
        };
        grading.rules.rows = matched.iter().map(saved).collect();
    }
    mark_counted_files(report);
    not_final::review(report);
    Ok(())
}

fn names(problems: &[ProblemSummary]) -> Vec<ProblemNames<'_>> {
    problems.iter().map(|problem| (&*problem.name, &*problem.aliases)).collect()
}

/// Questions a set score that is above `most`, or that the work has `earned` more than since.
fn doubt_about(row: &AdjustmentRow, most: f64, earned: Option<f64>) -> Option<Finding> {
    let score = row.score?;
    if score > most {
        let message = format!("the score is above the {} that can be earned", show(most));
        return Some(Finding::warning(Code::Adjustment, message).hint("it counts as written"));
    }
    let (before, now) = row.replaced.zip(earned)?;
    let (who, score_shown, now_shown) = (&row.author, show(score), show(now));
    let message = format!("{who} was raised to {score_shown}, and the work now earns {now_shown}");
    let finding = Finding::warning(Code::Adjustment, message);
    (before <= score && score < now).then(|| finding.hint("the row holds until you remove it"))
}

/// Says of each attempt's main file whether it counts, where that is not simply the last.
fn mark_counted_files(report: &mut Report) {
    let Some(grading) = &mut report.grading else { return };
    let mut counts: HashMap<_, bool> = HashMap::new();
    for result in report.results.iter().filter(|result| result.history.len() > 1) {
        let problem = report.problems.iter().find(|problem| problem.name == result.problem);
        if problem.is_some_and(|problem| problem.attempt == Some(Counted::Last)) {
            for attempt in &result.history {
                let file =
                    (attempt.submission.clone(), result.author.clone(), result.author_id.clone());
                *counts.entry(file).or_default() |= attempt.counts;
            }
        }
    }
    if counts.is_empty() {
        return;
    }
    for file in &mut grading.files {
        let attempt = (file.path.clone(), file.author.clone(), file.author_id.clone());
        if let Some(&counts) = counts.get(&attempt).filter(|counts| **counts != file.graded) {
            let reason = (!counts).then(|| "is an attempt that does not count".to_owned());
            (file.graded, file.reason, file.hint) = (counts, reason, None);
        }
    }
}

impl RuleSource {
    /// The deadlines before anything is judged, for choosing the best attempt. A fault of the rows
    /// is left for [`adjust`] to report.
    pub fn deadlines(&self, authors: &[Author], problems: &[ProblemNames<'_>]) -> Deadlines {
        let directory = crate::submissions::Directory::new(authors);
        let matched = |row| Matched::of(row, &directory, problems);
        Deadlines::new(&self.rules, &self.rules.rows.iter().filter_map(matched).collect::<Vec<_>>())
    }
}

/// The score after `rows`, and the steps that lead to it. No score goes below 0.
fn apply(rows: &[&AdjustmentRow], mut score: f64) -> (f64, Vec<Adjustment>) {
    let mut steps = Vec::new();
    let mut step = |kind, new: &dyn Fn(f64) -> f64, comment: &str| {
        let after = tidied(new(score));
        steps.push(Adjustment { kind, points: tidied(after - score), comment: comment.to_owned() });
        score = after;
    };
    for row in rows {
        if let Some(given) = row.score {
            step(AdjustmentKind::Score, &|_| given, &row.comment);
        }
    }
    // Deductions come last, so that the order of the rows does not matter.
    let mut rest = rows.to_vec();
    rest.sort_by_key(|row| row.bonus.is_some_and(|bonus| bonus < 0.0));
    for row in rest {
        let comment = if row.score.is_some() { "" } else { &row.comment };
        match row.bonus {
            Some(bonus) => step(AdjustmentKind::Bonus, &|score| (score + bonus).max(0.0), comment),
            None if comment.is_empty() => {}
            None => step(AdjustmentKind::Comment, &|score| score, comment),
        }
    }
    (score, steps)
}

/// The earlier authors and problems that this run may have left out. An author whom a class list
/// has only renamed is not among them, or the rows under the old name would be lost unseen.
fn wider<'a>(report: &Report, earlier: Option<&'a Report>) -> Wider<'a> {
    let Some((earlier, grading)) = earlier.and_then(|it| Some((it, it.grading.as_ref()?))) else {
        return Wider::default();
    };
    let graded: HashSet<&String> =
        report.results.iter().filter_map(|it| it.submission.as_ref()).collect();
    let still_here: HashSet<_> = (earlier.results.iter())
        .filter(|result| result.submission.as_ref().is_some_and(|name| graded.contains(name)))
        .map(|result| (result.author.as_ref(), &result.author_id))
        .collect();
    let has_left = |author: &&Author| !still_here.contains(&(Some(&author.name), &author.id));
    Wider {
        others: &[],
        earlier_authors: grading.authors.iter().filter(has_left).collect(),
        earlier_problems: names(&earlier.problems),
    }
}
