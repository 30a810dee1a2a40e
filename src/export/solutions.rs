//! The jury's solutions, each filed under its expected verdicts, in the verdicts that judges have.

use std::path::PathBuf;

use super::draft::{Draft, safe_name};
use super::programs::{ExportedProgram, GraderFiles};
use crate::problem::{Expectation, ExpectedScore, JurySolution, Problem};
use crate::program::{BuildEnv, has_main};
use crate::report::Verdict;

pub struct Solution {
    pub program: ExportedProgram,
    /// Its path below the folder of solutions.
    pub name: String,
    pub expected: ExpectedVerdicts,
}

pub struct ExpectedVerdicts {
    pub folder: &'static str,
    /// It gets one of these, unless the list is empty.
    pub verdicts: Vec<&'static str>,
    /// Every test gets one of these, unless the list is empty.
    pub permitted: Vec<&'static str>,
    pub score: Option<(f64, f64)>,
}

pub fn of(draft: &mut Draft<'_>, grader: &GraderFiles) -> Vec<Solution> {
    of_these(draft, grader, &with_expectations(draft.problem))
}

/// The problem's solutions, with its reference. One that lies in no folder should pass.
pub fn with_expectations(problem: &Problem) -> Vec<JurySolution> {
    let mut all = problem.solutions.clone();
    if let Ok(source) = &problem.reference
        && source.path().is_some()
        && all.iter().all(|known| known.source.origin != source.origin)
    {
        all.push(JurySolution { source: source.clone(), expectation: Expectation::accepted() });
    }
    for solution in all.iter_mut().filter(|solution| solution.expectation.is_empty()) {
        if !solution.source.name.contains('/') {
            solution.expectation = Expectation::accepted();
        }
    }
    all
}

pub fn of_these(
    draft: &mut Draft<'_>,
    grader: &GraderFiles,
    all: &[JurySolution],
) -> Vec<Solution> {
    let problem = draft.problem;
    let bare = BuildEnv { overlays: Default::default(), grader: None, ..problem.build_env.clone() };
    let mut solutions: Vec<Solution> = Vec::new();
    for JurySolution { source, expectation } in all {
        let bundle = source.path().and_then(|_| draft.builder.bundle(source, &bare).ok());
        if let Some(bundle) = &bundle
            && bundle.allowance.added_to(problem.limits).time != problem.limits.time
        {
            let language = bundle.language().unwrap_or_default();
            draft.warn(format!("{language} has a `time_factor` here, which no package can state; set it on the judge"));
        }
        let program = bundle.map(|bundle| ExportedProgram::new(source, bundle));
        let what = format!("the solution {}", source.name);
        let Some(mut program) = program.filter(|program| program.language.is_some()) else {
            draft.leave_out(what, "it is not a source in a known language");
            continue;
        };
        let is_c = matches!(program.language(), "c" | "cpp");
        let is_whole = !is_c || program.files.values().any(|text| has_main(text));
        let can_link = if grader.sources.is_empty() {
            is_whole || !problem.build_env.overlays.is_empty()
        } else {
            grader.has(program.language()) && !is_whole
        };
        if !can_link || expectation.verdicts == [Verdict::CompileError] {
            draft.leave_out(what, "it would not compile on the judge");
            continue;
        }
        if is_c {
            define_macros(draft, &mut program);
        }
        let expected = ExpectedVerdicts::new(expectation, draft.options.is_pass_fail);
        let mut name = format!("{}/{}", expected.folder, file_name(&program));
        if solutions.iter().any(|other| other.name == name) {
            name = format!("{}/{}-{}", expected.folder, solutions.len(), file_name(&program));
        }
        if expectation.rules.iter().any(|rule| rule.tests.is_some() || rule.message.is_some()) {
            draft.leave_out(
                format_args!("what is expected of {what} on single tests"),
                "the tests have new names",
            );
        }
        if !expectation.groups.is_empty() {
            draft.leave_out(
                format_args!("what is expected of {what} in each group"),
                "only its whole verdict is exported",
            );
        }
        solutions.push(Solution { program, name, expected });
    }
    solutions
}

/// Writes into a source the macros that it asks about, which a judge would not define.
fn define_macros(draft: &Draft<'_>, program: &mut ExportedProgram) {
    let stated = draft.problem.build_env.options.defines.as_ref();
    let macros: Vec<&str> =
        stated.map_or(vec!["ONLINE_JUDGE"], |all| all.iter().map(|define| &*define.0).collect());
    for (name, value) in macros.into_iter().map(|text| text.split_once('=').unwrap_or((text, "1")))
    {
        if program.code().uses(&[name]) {
            let lines = format!("#ifndef {name}\n#define {name} {value}\n#endif\n");
            for (_, text) in
                program.files.iter_mut().filter(|(file, _)| program.units.contains(file))
            {
                text.splice(..0, lines.bytes());
            }
        }
    }
}

impl ExpectedVerdicts {
    pub fn new(expectation: &Expectation, is_pass_fail: bool) -> Self {
        let Expectation { verdicts: _, passed_over: _, rules, score, groups: _ } = expectation;
        let whole = || rules.iter().filter(|rule| rule.tests.is_none());
        let permitted = whole().map(|rule| words(&rule.permitted)).find(|words| !words.is_empty());
        let expected = score.or_else(|| whole().find_map(|rule| rule.score));
        let score = match expected {
            Some(ExpectedScore::Between(low, high)) if high.is_finite() => Some((low, high)),
            _ => None,
        };
        let mut verdicts = words(&expectation.overall().unwrap_or_default());
        if expectation.is_accepted() {
            verdicts = vec!["AC"];
        }
        let is_partial =
            expected == Some(ExpectedScore::Partial) || score.is_some_and(|(low, _)| low > 0.0);
        let folder = match verdicts[..] {
            ["AC"] => "accepted",
            _ if is_partial && !is_pass_fail => "partially_accepted",
            ["WA"] => "wrong_answer",
            ["TLE"] => "time_limit_exceeded",
            ["RTE"] => "run_time_error",
            _ if !is_partial && (verdicts.is_empty() || verdicts.contains(&"AC")) => "mixed",
            _ => "rejected",
        };
        let (permitted, score) = (permitted.unwrap_or_default(), score.filter(|_| !is_pass_fail));
        Self { folder, verdicts, permitted, score }
    }
}

fn file_name(ExportedProgram { stem, entry, files, .. }: &ExportedProgram) -> String {
    if files.len() > 1 {
        return stem.clone();
    }
    // A Java source keeps the name of its class.
    let own = safe_name(&entry.file_stem().unwrap_or_default().to_string_lossy());
    format!("{own}.{}", entry.extension().unwrap_or_default().display())
}

impl Solution {
    /// The score, if one exact number is expected.
    pub fn exact_score(&self, draft: &mut Draft<'_>) -> Option<f64> {
        let (low, high) = self.expected.score?;
        if low != high {
            draft.leave_out(format_args!("the expected score of {}", self.name), "it is a range");
        }
        (low == high).then_some(low)
    }

    pub fn add_to(&self, draft: &mut Draft<'_>, top: &str) {
        let path: PathBuf = [top, &self.name].iter().collect();
        match &self.program.files.values().collect::<Vec<_>>()[..] {
            [only] => draft.add(path, &only[..]),
            _ => self.program.add_to(draft, path),
        }
    }
}

/// The four verdicts of the package format that these come to.
fn words(verdicts: &[Verdict]) -> Vec<&'static str> {
    let word = |verdict: &Verdict| match verdict {
        Verdict::Accepted => Some("AC"),
        Verdict::WrongAnswer | Verdict::Presentation | Verdict::Partial => Some("WA"),
        Verdict::TimeLimit => Some("TLE"),
        Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => Some("RTE"),
        _ => None,
    };
    verdicts
        .iter()
        .filter_map(word)
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}
