//! Names, verdicts and figures as every format words them.

use std::time::Duration;

use crate::report::Verdict;
use crate::report::{
    Adjustment, AdjustmentKind, CaseResult, Change, HandedIn, ProblemSummary, ProgramResult,
};
use crate::text::wording::{count, visible, visible_lines};
use crate::units::limits::{ByteSize, show_duration};
use crate::units::local_time;
use crate::units::{contest_time, exact};

/// One line with its control characters spelled out. The spaces and joiners that belong to
/// Japanese, French or Persian names stay.
pub fn readable(text: &str) -> String {
    if is_plain(text) { text.to_owned() } else { spelled(text, visible) }
}

/// Like [`readable`], for a source or a compiler's output.
pub fn readable_lines(text: &str) -> String {
    if text.split('\n').all(is_plain) {
        return text.to_owned();
    }
    spelled(&text.replace("\r\n", "\n"), visible_lines)
}

/// Most text is, and a large class has millions of pieces of it.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn spelled(text: &str, spell: fn(&[u8]) -> String) -> String {
    const IN_NAMES: [char; 4] = ['\u{a0}', '\u{3000}', '\u{200c}', '\u{200d}'];
    const NOT_IN_XML: [char; 2] = ['\u{fffe}', '\u{ffff}'];
    let piece = |piece: &str| {
        let body = piece.strip_suffix(IN_NAMES).unwrap_or(piece);
        spell(body.as_bytes()) + &piece[body.len()..]
    };
    text.split_inclusive(IN_NAMES).map(piece).collect::<String>().replace(NOT_IN_XML, "\u{fffd}")
}

pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::Presentation => "wrong spacing",
        Verdict::Partial => "partly right",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::OutputLimit => "output limit exceeded",
        Verdict::RuntimeError => "run-time error",
        Verdict::CompileError => "did not compile",
        Verdict::Skipped => "not run",
        Verdict::Missing => "missing",
        Verdict::JudgeError => "judge error",
    }
}

/// `40/100`
pub fn fraction(score: f64, max_score: f64) -> String {
    format!("{}/{}", exact::show(score), exact::show(max_score))
}

pub fn time(ms: f64) -> String {
    show_duration(Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default())
}

pub fn memory(kib: u64) -> String {
    ByteSize(kib.saturating_mul(1024)).to_string()
}

pub fn slowest_ms(result: &ProgramResult) -> Option<f64> {
    result.cases.iter().filter_map(|case| case.cpu_ms()).reduce(f64::max)
}

pub fn peak_kib(result: &ProgramResult) -> Option<u64> {
    result.cases.iter().filter_map(|case| case.memory_kib()).max()
}

pub fn tests_passed(result: &ProgramResult) -> usize {
    result.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count()
}

pub fn is_late(result: &ProgramResult) -> bool {
    result.handed_in.as_ref().is_some_and(|handed_in| lateness(handed_in).is_some())
}

/// `2 days late`, or `late` where only the course site says so.
pub fn lateness(handed_in: &HandedIn) -> Option<String> {
    match (handed_in.days_late, handed_in.arrival.time) {
        (Some(0), _) => None,
        (Some(days), Some(_)) => Some(format!("{} late", count(days as usize, "day"))),
        _ => handed_in.arrival.late.then(|| "late".to_owned()),
    }
}

/// How the tests' score became the one that counts, step by step. Empty if nothing was adjusted.
pub fn adjustments(result: &ProgramResult) -> Vec<String> {
    steps(result.raw_score.map(|score| ("the tests gave", score)), &result.adjustments)
}

/// `start` is the score before the adjustments, with words for it. It is told if it was changed.
pub fn steps<'a>(
    start: Option<(&str, f64)>,
    adjustments: impl IntoIterator<Item = &'a Adjustment>,
) -> Vec<String> {
    let mut score = start.map_or(0.0, |(_, score)| score);
    let mut steps = Vec::new();
    let mut start = start.map(|(words, score)| format!("{words} {}", exact::show(score)));
    for Adjustment { kind, points, comment } in adjustments {
        score = exact::tidied(score + points);
        let size = exact::show(points.abs());
        let comment = readable(&comment.replace('\n', " "));
        let step = match kind {
            AdjustmentKind::Comment => format!("the teacher's comment: {comment}"),
            AdjustmentKind::Extension => format!("an extension {comment}"),
            AdjustmentKind::Late => format!("-{size} for lateness"),
            AdjustmentKind::Score => format!("set to {} by the teacher", exact::show(score)),
            AdjustmentKind::Bonus if *points < 0.0 => format!("-{size} by the teacher"),
            AdjustmentKind::Bonus => format!("+{size} from the teacher"),
        };
        if matches!(kind, AdjustmentKind::Comment | AdjustmentKind::Extension) {
            steps.push(step);
        } else {
            steps.extend(start.take());
            steps.push(if comment.is_empty() { step } else { format!("{step} ({comment})") });
        }
    }
    steps
}

/// For each case, the name that hides its test in feedback, such as `hidden test 3`; `None` for a
/// test that is not hidden. A test's own name often says what is in it.
pub fn names_in_feedback(result: &ProgramResult, problem: &ProblemSummary) -> Vec<Option<String>> {
    let mut hidden = 0;
    let name = |case: &CaseResult| {
        if problem.samples.contains(case.test()) {
            return None;
        }
        hidden += 1;
        Some(format!("hidden test {hidden}"))
    };
    result.cases.iter().map(name).collect()
}

/// The file, its language, and which attempt it was.
pub fn what_was_graded(result: &ProgramResult) -> Vec<String> {
    let mut facts = vec![result.name().to_owned()];
    facts.extend(result.language.clone().filter(|language| !language.is_empty()));
    if let Some(handed_in) = &result.handed_in {
        let (attempt, attempts) = (handed_in.attempt, handed_in.attempts);
        facts.extend((attempts > 1).then(|| format!("attempt {attempt} of {attempts}")));
        facts.extend(
            handed_in.arrival.time.map(|time| format!("handed in {}", local_time::show(time))),
        );
        let since_start = handed_in.arrival.contest_ms.map(contest_time::show);
        facts.extend(since_start.map(|time| format!("{time} after the start")));
        facts.extend(lateness(handed_in));
    }
    if result.is_a_sum() {
        let counted = (1..).zip(&result.history).filter(|(_, attempt)| attempt.counts);
        let numbers: Vec<String> = counted.map(|(number, _)| format!("{number}")).collect();
        facts.push(format!("with the best of each subtask from attempts {}", numbers.join(" + ")));
    }
    facts.iter().map(|fact| readable(fact)).collect()
}

/// Whose result it is, or for a jury's solution which program's.
pub fn owner(result: &ProgramResult) -> String {
    match &result.author {
        Some(name) => with_id(name, result.author_id.as_deref()),
        None => readable(result.name()),
    }
}

pub fn with_id(name: &str, id: Option<&str>) -> String {
    readable(&id.map_or_else(|| name.to_owned(), |id| format!("{name} ({id})")))
}

/// Whose score moved, on which problem, from what, to what, and why.
pub fn change(change: &Change) -> [String; 5] {
    let score = |score: Option<f64>| score.map_or_else(|| "no score".to_owned(), exact::show);
    let author = with_id(&change.author, change.author_id.as_deref());
    let scores = || [change.before, change.after].map(score);
    let [before, after] = change.cells.clone().unwrap_or_else(scores).map(|it| readable(&it));
    [author, readable(&change.problem), before, after, readable(&change.why)]
}

/// Text as it stands in XML or HTML, between tags or in a quoted attribute.
pub fn as_markup(text: &str) -> String {
    let text = readable_lines(text);
    if !text.contains(['&', '<', '>', '"']) {
        return text;
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
