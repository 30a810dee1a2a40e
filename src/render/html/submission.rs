//! All that the page shows of one program when its cell is opened. `page/data.js` has the types.

use serde::Serialize;

use crate::render::standings::Mark;
use crate::render::words::{self, readable, readable_lines};
use crate::report::{AttemptRecord, Breach, CaseResult, Detail, ProgramResult};
use crate::report::{Verdict, either};

#[derive(Serialize)]
pub struct Submission<'a> {
    facts: Vec<String>,
    /// How the tests' score became the one that counts, step by step.
    adjustments: Vec<String>,
    breaches: Vec<String>,
    /// Only where no test tells the story: the compiler's output, or the judge's failure.
    message: Option<String>,
    groups: Vec<(String, Verdict, String)>,
    cases: Vec<Case<'a>>,
    sources: Vec<(String, String, bool)>,
    /// Only where there are several.
    attempts: Vec<Attempt<'a>>,
}

#[derive(Serialize)]
struct Attempt<'a> {
    name: String,
    time: Option<String>,
    verdict: Verdict,
    score: Option<String>,
    counts: bool,
    /// `None` for the one that is shown anyway, and for one that was not judged.
    full: Option<Submission<'a>>,
}

/// A list on the page, since there may be a million: name, verdict, ms, memory, message, hint and
/// detail.
#[derive(Serialize)]
struct Case<'a>(
    String,
    Verdict,
    Option<f64>,
    Option<String>,
    String,
    Option<String>,
    Option<&'a Detail>,
);

impl<'a> Submission<'a> {
    pub fn of(result: &'a ProgramResult) -> Self {
        let groups = result.groups.iter().filter(|_| !result.cases.is_empty()).map(|group| {
            let score = group.score.map_or(Mark::Unfinished, Mark::Score).out_of(group.max_score);
            (readable(&group.name), group.verdict, score)
        });
        let case = |case: &'a CaseResult| {
            let (name, message) = (readable(&case.test), readable_lines(&case.message));
            let memory = case.memory_kib.map(words::memory);
            let hint = case.hint.as_deref().map(readable_lines);
            Case(name, case.verdict, case.cpu_ms, memory, message, hint, case.detail.as_deref())
        };
        let sources = (result.handed_in.iter().flat_map(|handed_in| &handed_in.sources))
            .map(|source| (readable(&source.name), readable_lines(&source.text), source.cut));
        let tells_more = result.cases.is_empty() && !result.message.is_empty();
        let attempt = |own: &'a AttemptRecord| Attempt {
            name: readable(&own.submission),
            time: own.time.as_deref().map(readable),
            verdict: own.verdict,
            score: own.score.map(crate::units::exact::show),
            counts: own.counts,
            full: own.result.as_deref().map(Self::of),
        };
        Self {
            attempts: result
                .history
                .iter()
                .filter(|_| result.history.len() > 1)
                .map(attempt)
                .collect(),
            facts: facts(result),
            adjustments: words::adjustments(result),
            breaches: result.handed_in.iter().flat_map(|own| &own.breaches).map(breach).collect(),
            message: tells_more.then(|| readable_lines(&result.message)),
            groups: groups.collect(),
            cases: result.cases.iter().map(case).collect(),
            sources: sources.collect(),
        }
    }
}

fn breach(Breach { path, line, message }: &Breach) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    readable(&format!("{path}{line} {message}"))
}

fn facts(result: &ProgramResult) -> Vec<String> {
    if result.verdict == Verdict::Missing {
        return Vec::new();
    }
    let mut facts = words::what_was_graded(result);
    facts.extend(result.standard.as_deref().map(|name| format!("built as {}", readable(name))));
    facts.extend(
        result.expected.as_deref().map(|verdicts| format!("expected {}", either(verdicts))),
    );
    let limits = &result.limits;
    let (time, memory) = (words::time(limits.time_ms as f64), words::memory(limits.memory_kib));
    facts.push(format!("limits {time} and {memory}"));
    facts.extend(
        result.machine.as_ref().and_then(|machine| machine.compiler.as_deref()).map(readable),
    );
    facts
}
