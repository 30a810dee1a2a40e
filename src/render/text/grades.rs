//! `grade` in a terminal: the ranking, the scores that moved, then what needs a person.

use super::findings::{concern_lines, finding_lines};
use super::{Style, failure, last_line, mapping, ranking, what_was_found};
use crate::render::concerns;
use crate::render::standings::Standings;
use crate::render::words;
use crate::report::{Change, Grading, Severity};
use crate::text::wording::count;

const MOST_CHANGES: usize = 20;

pub fn lines(standings: &Standings<'_>, grading: &Grading, style: Style) -> Vec<String> {
    let report = standings.report;
    let mut blocks = Vec::new();
    if !style.is_quiet {
        let authors = count(standings.rows.len(), "author");
        let found = format!("{authors} in {} ({})", grading.submissions, grading.layout);
        blocks.push(vec![what_was_found(&report.problems), style.plain(&found)]);
    }
    if grading.dry_run {
        blocks.extend(mapping::blocks(standings, grading, style));
    } else if !style.is_quiet {
        blocks.extend(ranking::blocks(standings, style));
    }
    if style.is_verbose && !grading.dry_run {
        blocks.push(failure::blocks(report, style).into_iter().skip(1).collect());
        blocks.push(mapping::left_out(grading, style));
    } else if !style.is_quiet && !grading.dry_run {
        let left_out = grading.files.iter().filter(|file| !file.graded).count();
        let line = format!("{} not graded; -v says why", count(left_out, "file"));
        blocks.extend((left_out > 0).then(|| vec![style.dim(&line)]));
    }
    blocks.push(changes(&grading.changes, style));

    let shown = (report.findings.iter())
        .filter(|finding| !style.is_quiet || finding.severity != Severity::Note);
    let own = concerns::of_grades(standings);
    let own = own.iter().flat_map(|concern| concern_lines(concern, style));
    blocks.push(own.chain(finding_lines(shown, &report.problems, style)).collect());
    blocks.push(vec![last_line(standings, outcome(standings, grading), style)]);

    blocks.retain(|block| !block.is_empty());
    blocks.join(&String::new())
}

fn changes(changes: &[Change], style: Style) -> Vec<String> {
    if changes.is_empty() {
        return Vec::new();
    }
    let line = |change: &Change| {
        let [author, problem, before, after, why] = words::change(change);
        format!("  {author}, {problem}: {before} → {}  {}", style.bold(&after), style.dim(&why))
    };
    let shown = if style.is_verbose { changes.len() } else { changes.len().min(MOST_CHANGES) };
    let mut lines = vec![style.bold(&format!("{} moved", count(changes.len(), "score")))];
    lines.extend(changes[..shown].iter().map(line));
    if shown < changes.len() {
        lines.push(style.dim(&format!("  and {} more; -v lists them", changes.len() - shown)));
    }
    lines
}

fn outcome(standings: &Standings<'_>, grading: &Grading) -> Vec<String> {
    let rows = &standings.rows;
    let mut parts = Vec::new();
    if grading.dry_run {
        let graded = grading.files.iter().filter(|file| file.graded).count();
        parts.push(format!("{graded} of {} would be graded", count(grading.files.len(), "file")));
    } else {
        let graded = rows.iter().filter(|row| row.grade().is_some()).count();
        let in_doubt = rows.iter().filter(|row| row.doubt.is_some()).count();
        let without_program = (rows.iter())
            .filter(|row| row.doubt.is_none() && row.has_no_program() && row.has_ungraded_work)
            .count();
        let absent = rows.len() - graded - in_doubt - without_program;
        let mut tally = vec![format!("{} graded", count(graded, "author"))];
        tally.extend((without_program > 0).then(|| format!("{without_program} sent no program")));
        tally.extend((absent > 0).then(|| format!("{absent} sent nothing")));
        tally.extend((in_doubt > 0).then(|| format!("{in_doubt} not final")));
        parts.push(tally.join(", "));
    }
    parts.extend(standings.report.summary.clone());
    parts
}
