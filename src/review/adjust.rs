//! Applying the teacher's rules to a class's results: first the late penalty, then a score that
//! replaces, then the bonuses. It starts from the tests' own scores, so it can be done again.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lateness::{self, Deadlines};
use super::not_final;
use super::rules::{Matched, RuleSource, Wider};
use crate::report::{
    Adjustment, AdjustmentKind, AdjustmentRow, Author, Code, Finding, Report, TotalAdjustment,
    Verdict,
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
    let problems: Vec<&str> = report.problems.iter().map(|problem| &*problem.name).collect();
    let wider = Wider { others: &grading.others, ..wider(report, earlier) };
    let matched = source.matched(&grading.authors, &problems, &wider)?;
    let deadlines = Deadlines::new(&source.rules, &matched);
    let mut rows: HashMap<(usize, Option<usize>), Vec<&AdjustmentRow>> = HashMap::new();
    for &Matched { row, author, problem } in &matched {
        rows.entry((author, problem)).or_default().push(row);
    }
    let rows_of = |author, problem| rows.get(&(author, problem)).map_or(&[][..], Vec::as_slice);
    let places: HashMap<_, usize> = (grading.authors.iter().zip(0..))
        .map(|(author, place)| ((Some(&author.name), &author.id), place))
        .collect();

    let mut findings = source.findings.clone();
    let mut check = |rows: &[&AdjustmentRow], most: f64| {
        for row in rows.iter().filter(|row| row.score.is_some_and(|score| score > most)) {
            let message = format!("the score is above the {} that can be earned", show(most));
            let finding = Finding::warning(Code::Adjustment, message).hint("it counts as written");
            findings.push(finding.at(&source.path).on_line(Some(row.line)));
        }
    };
    let mut assumed: BTreeMap<_, Vec<String>> = BTreeMap::new();
    let mut totals = vec![(0.0, 0.0); grading.authors.len()];
    for result in &mut report.results {
        let author = places.get(&(result.author.as_ref(), &result.author_id));
        let problem = problems.iter().position(|name| *name == result.problem);
        let (Some(&author), Some(problem)) = (author, problem) else { continue };
        if result.adjustments.is_empty() {
            result.raw_score = result.score;
        }
        (result.score, result.adjustments) = (result.raw_score, Vec::new());
        if let Some(assumption) = deadlines.apply(author, problem, result) {
            assumed.entry(assumption).or_default().push(grading.authors[author].label());
        }
        let own = rows_of(author, Some(problem));
        check(own, result.max_score);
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
            check(rows_of(place, None), most);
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
        grading.rules.rows = matched.iter().map(|one| one.row.clone()).collect();
    }
    not_final::review(report);
    Ok(())
}

impl RuleSource {
    /// The deadlines before anything is judged, for choosing the best attempt. A fault of the rows
    /// is left for [`adjust`] to report.
    pub fn deadlines(&self, authors: &[Author], problems: &[&str]) -> Deadlines {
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
        earlier_problems: earlier.problems.iter().map(|problem| &*problem.name).collect(),
    }
}
