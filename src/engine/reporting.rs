//! From a command's results and findings to its [`Report`].

use std::collections::BTreeMap;

use super::open_problem::ProblemSet;
use super::session::Session;
use crate::exec::Layers;
use crate::problem::{Check, Problem, TaskKind};
use crate::report::{Command, Finding, ProblemSummary, ProgramResult, Report, Severity};

impl Session<'_> {
    /// The report of a command whose programs ran on this machine.
    pub fn report(
        &self,
        command: Command,
        set: &ProblemSet,
        results: Vec<ProgramResult>,
        mut more: Vec<Finding>,
    ) -> Report {
        let has_command =
            results.iter().any(|result| result.language.as_deref() == Some("command"));
        let layers = if has_command { Layers::default() } else { self.executor.tier().layers };
        if !results.is_empty() || matches!(command, Command::Generate | Command::Strengthen) {
            more.extend(self.weakness(layers, has_command));
        }
        self.report_with(layers, command, set, results, more)
    }

    /// The report of a command whose programs all ran under `layers`.
    pub fn report_with(
        &self,
        layers: Layers,
        command: Command,
        set: &ProblemSet,
        results: Vec<ProgramResult>,
        more: Vec<Finding>,
    ) -> Report {
        let mut findings: Vec<Finding> =
            self.findings.iter().chain(set.all_findings()).cloned().chain(more).collect();
        if !matches!(command, Command::Run | Command::Grade) {
            findings = crate::report::gather(findings);
        }
        for problem in set.problems.iter().filter(|_| command == Command::Verify) {
            let is_allowed = |finding: &&mut Finding| {
                finding.problem.as_ref() == Some(&problem.name)
                    && problem.authoring.allowed.contains(&finding.code)
            };
            findings.iter_mut().filter(is_allowed).for_each(|own| own.severity = Severity::Note);
        }
        findings.sort_by_key(|finding| finding.severity);
        let mut report = Report {
            interrupted: self.interrupt.is_raised(),
            sandbox: layers.names().into_iter().map(str::to_owned).collect(),
            problems: set.problems.iter().map(|problem| summary(problem)).collect(),
            results,
            findings,
            ..Report::new(command)
        };
        report.conclude();
        report
    }
}

fn summary(problem: &Problem) -> ProblemSummary {
    let judging = &problem.judging;
    let comparison = problem
        .tests
        .iter()
        .rev()
        .find_map(|test| test.rules.comparison)
        .unwrap_or(judging.comparison);
    let check = match &judging.check {
        Check::Compare => comparison.to_string(),
        Check::Standard(checker) => format!("checker {}", checker.name()),
        Check::Programs(_) => "own checker".to_owned(),
    };
    ProblemSummary {
        name: problem.name.clone(),
        title: problem.title.clone(),
        aliases: problem.aliases.clone(),
        attempt: None,
        path: problem.place.shown.display().to_string(),
        layout: problem.layout.to_owned(),
        tests: problem.tests.iter().filter(|test| test.is_selected).count(),
        judging: match &judging.task {
            TaskKind::Interactive { .. } | TaskKind::MultiPass { interactor: Some(_), .. } => {
                ProblemSummary::INTERACTIVE.to_owned()
            }
            TaskKind::Communication(_) => ProblemSummary::COMMUNICATION.to_owned(),
            TaskKind::Batch | TaskKind::MultiPass { interactor: None, .. } => check,
            TaskKind::OutputOnly => format!("output-only, {check}"),
            TaskKind::TwoSteps => format!("two steps, {check}"),
        },
        scored: problem.scoring.is_stated,
        time_note: problem.time_note.clone(),
        timing: Vec::new(),
        samples: problem
            .tests
            .iter()
            .filter(|test| test.is_shown())
            .map(|test| test.name.clone())
            .collect(),
        hidden_code: crate::public::hidden_code(problem),
        source_name: problem.source_name.clone().map(|name| name.0),
        test_groups: test_groups(problem),
        digests: None,
        catches: None,
        suspect_tests: Vec::new(),
    }
}

/// The named groups of each test that is in several.
fn test_groups(problem: &Problem) -> BTreeMap<String, Vec<String>> {
    let mut groups: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (index, group) in problem.scoring.groups.iter().enumerate() {
        if let Some(name) = &group.name {
            for test in problem.scoring.tests_of(index) {
                groups.entry(test).or_default().push(name.clone());
            }
        }
    }
    groups.values_mut().for_each(Vec::dedup);
    groups.retain(|_, names| names.len() > 1);
    groups.into_iter().map(|(test, names)| (problem.tests[test].name.clone(), names)).collect()
}
