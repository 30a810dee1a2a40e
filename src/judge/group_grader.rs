//! A Kattis package's own grader, which turns the results of a group's members into the group's.

use std::sync::PoisonError;

use super::score::Grade;
use super::tool::{self, ending};
use super::{JudgeError, JudgeTools};
use crate::exec::Executor;
use crate::problem::WorkingFiles;
use crate::report::Verdict;
use crate::units::exact;

/// The first word for a verdict is the one that is written.
const WORDS: [(&str, Verdict); 9] = [
    ("AC", Verdict::Accepted),
    ("AC", Verdict::Partial),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("RTE", Verdict::MemoryLimit),
    ("WA", Verdict::OutputLimit),
    ("MLE", Verdict::MemoryLimit),
    ("OLE", Verdict::OutputLimit),
];

impl JudgeTools {
    pub fn grade_group(
        &self,
        executor: &Executor,
        flags: &[String],
        members: &[Grade],
    ) -> Result<Grade, JudgeError> {
        let fail = |what: String| JudgeError::Failed(format!("the grader {what}"));
        let grader = self.judging.grader.as_ref().ok_or_else(|| fail("is missing".to_owned()))?;
        let line = |(verdict, score): &Grade| {
            let word = WORDS.iter().find(|(_, own)| own == verdict).map_or("WA", |(word, _)| word);
            format!("{word} {}\n", exact::to_float(score))
        };
        let question = (flags.to_vec(), members.iter().map(line).collect::<String>());
        let known = || self.grades.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(grade) = known().get(&question) {
            return Ok(grade.clone());
        }
        let (limits, files) = (self.judging.checker_limits, WorkingFiles::new());
        let (execution, output, _) =
            tool::run(grader, limits, executor, flags, question.1.as_bytes(), &files)?;
        if !execution.succeeded() {
            return Err(fail(ending(&execution, &output.head)));
        }
        let said = crate::text::wording::clipped(output.head.trim_ascii(), 100);
        let grade = parse(&output.head)
            .ok_or_else(|| fail(format!("printed `{said}`, and not a verdict and a score")))?;
        known().insert(question, grade.clone());
        Ok(grade)
    }
}

fn parse(output: &[u8]) -> Option<Grade> {
    let words: Vec<&str> = str::from_utf8(output).ok()?.split_whitespace().collect();
    let [verdict, score] = words[..] else { return None };
    let (_, verdict) = WORDS.iter().find(|(word, _)| *word == verdict)?;
    Some((*verdict, exact::parse(score)?))
}
