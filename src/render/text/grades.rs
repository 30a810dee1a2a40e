//! `grade` in a terminal: the ranking, the scores that moved, then what needs a person.

use super::findings::{concern_lines, finding_lines};
use super::{Style, appeal, failure, last_line, mapping, ranking, what_was_found};
use crate::render::standings::Standings;
use crate::render::words;
use crate::render::{board, concerns};
use crate::report::{Change, Grading, Rules, Severity};
use crate::text::wording::{count, few};
use crate::units::{exact, local_time};

const MOST_LISTED: usize = 20;

pub fn lines(standings: &Standings<'_>, grading: &Grading, style: Style) -> Vec<String> {
    let report = standings.report;
    let (mut blocks, boards) = (Vec::new(), board::all(report));
    if !style.is_quiet {
        let authors = count(standings.rows.len(), "author");
        let mut found = format!("{authors} in {} ({})", grading.submissions, grading.layout);
        if !grading.added.is_empty() {
            found += &format!(", and in {}", few(&grading.added));
        }
        blocks.push(vec![what_was_found(&report.problems), style.plain(&found)]);
        blocks[0].extend(deadline(&grading.rules));
    }
    if grading.dry_run {
        blocks.extend(mapping::blocks(standings, grading, style));
    } else if !style.is_quiet && !boards.is_empty() {
        blocks.extend(boards.iter().flat_map(|board| ranking::board_blocks(board, report, style)));
        blocks.push(board::KEY.split("   ").map(|entry| style.dim(entry)).collect());
    } else if !style.is_quiet {
        blocks.extend(ranking::blocks(standings, style));
    }
    if grading.selected && !grading.dry_run {
        blocks.extend(standings.rows.iter().flat_map(|row| appeal::blocks(row, standings, style)));
        blocks.push(mapping::left_out(grading, |file| file.may_be_work || style.is_verbose, style));
    } else if style.is_verbose && !grading.dry_run {
        blocks.push(failure::blocks(report, style).into_iter().skip(1).collect());
        blocks.push(mapping::left_out(grading, |_| true, style));
    } else if !style.is_quiet && !grading.dry_run {
        let left_out = grading.files.iter().filter(|file| !file.graded).count();
        let line = format!("{} not graded; -v says why", count(left_out, "file"));
        blocks.extend((left_out > 0).then(|| vec![style.dim(&line)]));
    }
    if !style.is_quiet {
        blocks.push(adjusted(standings, style));
    }
    blocks.push(super::pairs::too_short(report, style));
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

fn deadline(rules: &Rules) -> Option<String> {
    let due = rules.deadline.map(|time| format!("due {}", local_time::show(time)));
    let cost = format!("each day late costs {}%", exact::show(rules.late_penalty));
    match due {
        _ if rules.late_penalty == 0.0 || rules.is_never_late => due,
        Some(due) => Some(format!("{due}; {cost}")),
        None => Some(cost),
    }
}

fn adjusted(standings: &Standings<'_>, style: Style) -> Vec<String> {
    let lines = standings.rows.iter().flat_map(|row| {
        row.notes().into_iter().map(|note| format!("  {}, {}", row.label, style.plain(&note)))
    });
    listed("adjusted", lines.collect(), style)
}

fn changes(changes: &[Change], style: Style) -> Vec<String> {
    let line = |change: &Change| {
        let [author, problem, before, after, why] = words::change(change);
        format!("  {author}, {problem}: {before} → {}  {}", style.bold(&after), style.dim(&why))
    };
    let title = format!("{} moved", count(changes.len(), "score"));
    listed(&title, changes.iter().map(line).collect(), style)
}

/// The first of `lines` under a title, or all with `-v`. No lines give no title.
fn listed(title: &str, mut lines: Vec<String>, style: Style) -> Vec<String> {
    if lines.len() > MOST_LISTED && !style.is_verbose {
        let more = lines.split_off(MOST_LISTED).len();
        lines.push(style.dim(&format!("  and {more} more; -v lists them")));
    }
    if !lines.is_empty() {
        lines.insert(0, style.bold(title));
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
            .filter(|row| row.doubt.is_none() && !row.has_program && row.has_ungraded_work())
            .count();
        let ungraded = rows.iter().filter(|row| row.doubt.is_none() && row.grade().is_none());
        let uncounted =
            ungraded.filter(|row| !row.has_ungraded_work() && !row.left_out.is_empty()).count();
        let absent = rows.len() - graded - in_doubt - without_program - uncounted;
        let mut tally = vec![format!("{} graded", count(graded, "author"))];
        tally.extend((without_program > 0).then(|| format!("{without_program} sent no program")));
        tally.extend((uncounted > 0).then(|| format!("{uncounted} sent nothing that counts")));
        tally.extend((absent > 0).then(|| format!("{absent} sent nothing")));
        tally.extend((in_doubt > 0).then(|| format!("{in_doubt} not final")));
        parts.push(tally.join(", "));
    }
    parts.extend(standings.report.summary.clone());
    parts
}
