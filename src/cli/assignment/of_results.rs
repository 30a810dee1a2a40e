//! The assignment of a report folder that has no `grading.toml`, as far as its reports tell it. Such
//! a folder comes from release 0.2.0, or from a merge of shards.

use std::path::{Path, PathBuf};

use super::Assignment;
use super::flags::Value;
use crate::commands::Source;
use crate::files::archive::is_zip;
use crate::files::paths::normalize;
use crate::report::Report;
use crate::text::table::{self, Table};
use crate::units::contest_time;
use crate::units::limits::LimitSource;

impl Assignment {
    pub fn of_results(folder: &Path, report: &Report) -> Self {
        let mut assignment = Self::new();
        let Some(grading) = &report.grading else { return assignment };
        // The paths are as they were typed, in a folder that was not recorded.
        let has_problems = |base: &&Path| {
            report.problems.iter().all(|problem| on_disk(&base.join(&problem.path)).exists())
                && (report.problems.iter().any(|problem| problem.path != ".")
                    || base.join(&grading.submissions).exists())
        };
        let (here, own) = (assignment.run_in.clone(), normalize(folder));
        let base = own.ancestors().skip(1).chain([&*here]).find(has_problems);
        let whole = |path: &Path| normalize(&base.unwrap_or(&here).join(path));
        let path = |path: &Path| Value::Path(whole(path));
        assignment.run_in = whole(Path::new("."));
        let top = whole(grading.submissions.as_ref());
        assignment.sources.push(Source { path: Some(top), ..Source::default() });

        let (flags, rules) = (&mut assignment.flags, &grading.rules);
        let mut problems: Vec<Value> = report
            .problems
            .iter()
            .map(|problem| path(on_disk(&whole(problem.path.as_ref()))))
            .collect();
        problems.dedup();
        flags.set("problems", problems.into_iter().filter(|_| base.is_some()));
        flags.set("deadline", rules.deadline.map(|time| Value::word(time.strftime("%F %T"))));
        flags.set("deadline", rules.is_never_late.then(|| Value::word("none")));
        flags.set(
            "late-penalty",
            (rules.late_penalty > 0.0).then(|| Value::word(format!("{}%", rules.late_penalty))),
        );
        flags.set("adjust", rules.file.as_ref().map(|file| path(file.as_ref())));
        flags.set("starter", grading.references.starter.iter().map(PathBuf::as_path).map(path));
        flags.set("archive", grading.references.archive.iter().map(PathBuf::as_path).map(path));
        let limits = report.results.iter().map(|result| &result.limits);
        let time =
            limits.filter(|own| own.time_from == LimitSource::Flag).map(|own| own.time_ms).min();
        flags.set("time-limit", time.map(|ms| Value::word(format!("{ms}ms"))));
        if let Some(contest) = &grading.contest {
            let span = |ms: Option<i64>| ms.map(|ms| Value::word(contest_time::show(ms)));
            flags.set("ranking", contest.is_icpc().then(|| Value::word("icpc")));
            flags.set("start", contest.start.map(|time| Value::word(time.strftime("%F %T"))));
            flags.set("length", span(contest.length_ms));
            flags.set("freeze", span(contest.freeze_ms.filter(|_| contest.is_icpc())));
            flags.set("penalty", span(contest.penalty_ms.filter(|_| contest.is_icpc())));
        }
        flags.set("attempt", chosen_attempt(report).map(Value::word));
        if let Some((title, out_of)) = canvas_column(folder) {
            let usual = report.problems.iter().flat_map(|own| own.title.iter().chain([&own.name]));
            let is_usual = usual.chain([&grading.submissions]).any(|name| name.contains(&title));
            flags.set("assignment", (!is_usual).then(|| Value::word(title)));
            let most = |name: &String| {
                report.results.iter().find(|own| own.problem == *name).map(|own| own.max_score)
            };
            let total: f64 = report.problems.iter().filter_map(|problem| most(&problem.name)).sum();
            flags.set("out-of", ((out_of - total).abs() >= 0.01).then(|| Value::word(out_of)));
        }
        assignment
    }
}

/// For a problem in a zip, the zip.
fn on_disk(path: &Path) -> &Path {
    path.ancestors().find(|above| is_zip(above)).unwrap_or(path)
}

/// Release 0.2.0 did not record the flag, but only `best` made it count an earlier attempt.
fn chosen_attempt(report: &Report) -> Option<String> {
    let Some(counted) = report.problems.first()?.attempt else {
        let mut handed_in = report.results.iter().filter_map(|result| result.handed_in.as_ref());
        return handed_in.any(|own| own.attempt < own.attempts).then(|| "best".to_owned());
    };
    let is_shared = report.problems.iter().all(|problem| problem.attempt == Some(counted));
    let name = clap::ValueEnum::to_possible_value(&counted)?;
    (is_shared && counted != Default::default()).then(|| name.get_name().to_owned())
}

/// The title and the points that the folder's file for Canvas has.
fn canvas_column(folder: &Path) -> Option<(String, f64)> {
    let table = Table::read(&folder.join("canvas.csv"), None, |_| 0).ok()?;
    let cell = |row: usize| table.rows.get(row)?.get(Some(5));
    Some((cell(0)?.to_owned(), table::number(cell(1)?)?))
}
