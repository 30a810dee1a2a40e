//! A program's tests as a strip of characters: a quiet dot for a pass, a letter for a failure,
//! and a space between groups.

use super::Style;
use crate::report::CaseResult;
use crate::report::Verdict;

/// If the tests do not fit in `width`, each character stands for several, and shows their
/// first failure.
pub fn strip(cases: &[CaseResult], width: usize, style: Style) -> String {
    let mut groups: Vec<&[CaseResult]> =
        cases.chunk_by(|a, b| a.name.group == b.name.group).collect();
    if 2 * groups.len() > width {
        groups = vec![cases];
    }
    let length = |each: usize| {
        groups.iter().map(|group| group.len().div_ceil(each) + 1).sum::<usize>().saturating_sub(1)
    };
    let each =
        (cases.len().div_ceil(width).max(1)..).find(|each| length(*each) <= width).unwrap_or(1);

    let draw = |group: &&[CaseResult]| {
        let verdicts: Vec<Verdict> = group
            .chunks(each)
            .map(|some| Verdict::overall(some.iter().map(|case| case.verdict)))
            .collect();
        let runs = verdicts.chunk_by(PartialEq::eq);
        runs.map(|run| style.by_verdict(&mark(run[0]).repeat(run.len()), run[0]))
            .collect::<String>()
    };
    groups.iter().map(draw).collect::<Vec<_>>().join(" ")
}

pub fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "·",
        Verdict::WrongAnswer => "W",
        Verdict::Presentation => "F",
        Verdict::Partial => "P",
        Verdict::TimeLimit => "T",
        Verdict::MemoryLimit => "M",
        Verdict::OutputLimit => "O",
        Verdict::RuntimeError => "R",
        Verdict::CompileError => "C",
        Verdict::Skipped => "-",
        Verdict::Missing => " ",
        Verdict::JudgeError => "J",
    }
}
