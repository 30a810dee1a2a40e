//! Reading what a checker or an interactor answered. Anything outside its protocol is JE.

use super::feedback::{FEEDBACK_FOLDER, NEXT_INPUT};
use super::{CheckResult, Data};
use crate::compare::read_range;
use crate::config::Protocol;
use crate::exec::{Execution, Exit, Scratch};
use crate::problem::CheckerScore;
use crate::report::Verdict;
use crate::text::wording::clipped;

/// Where a Lemon checker writes its score and its message.
pub const LEMON_FILES: [&str; 2] = ["score", "message"];

const LONGEST_MESSAGE: usize = 500;
const BLAME: &str = "blames the jury's data";

/// How runtimes and shells report a crash. They then exit 1 or 2, which are also testlib's
/// wrong answer and presentation error.
#[rustfmt::skip]
const CRASH_SIGNS: [&str; 9] = [
    "Traceback (most recent call last)", "Exception in thread \"", "Node.js v", "\ngoroutine ", ": syntax error",
    ": error: unrecognized arguments", ": error: the following arguments", "error while loading shared libraries",
    "not found (required by",
];

pub struct Reply<'a> {
    pub role: &'static str,
    pub execution: &'a Execution,
    pub stdout: &'a [u8],
    pub scratch: &'a Scratch,
    /// What the program printed, which a checker may repeat.
    pub output: &'a Data,
}

impl Reply<'_> {
    pub fn check_result(
        &self,
        protocol: Protocol,
        is_multi_pass: bool,
        score: CheckerScore,
    ) -> CheckResult {
        let stderr = self.execution.stderr.bytes();
        let read = match (self.execution.stop, self.execution.exit, protocol) {
            (None, Exit::Code(code), Protocol::Testlib) => {
                testlib(code, &String::from_utf8_lossy(&stderr), score, || self.has_crashed())
            }
            (None, Exit::Code(code), Protocol::Kattis) => self.kattis(code, score, is_multi_pass),
            (None, Exit::Code(0), Protocol::Cms) => cms(self.stdout, &stderr),
            (None, Exit::Code(0), Protocol::Tcframe) => {
                tcframe(if self.role == "interactor" { &stderr } else { self.stdout })
            }
            (None, Exit::Code(0..=2), Protocol::Sinol) => sinol(self.stdout),
            (None, Exit::Code(0), Protocol::Lemon) => self.lemon(lemon_full_score(score)),
            (None, Exit::Code(0), Protocol::Syzoj) => first_number(self.stdout)
                .ok_or_else(|| "printed no score from 0 to 100".to_owned())
                .and_then(|percent| with_share(percent / 100.0, one_line(&stderr))),
            (None, Exit::Code(code), Protocol::Hustoj | Protocol::Qduoj)
                if code == 0 || !self.has_crashed() =>
            {
                with_share(f64::from(code == 0), one_line(self.stdout))
            }
            _ => Err(self.execution.ending()),
        };
        read.unwrap_or_else(|fault| {
            let said = Some(self.judge_message())
                .filter(|said| !said.is_empty())
                .unwrap_or_else(|| last_line(&stderr));
            let said = if said.is_empty() { said } else { format!(": {said}") };
            CheckResult::new(Verdict::JudgeError, format!("the {} {fault}{said}", self.role))
        })
    }

    fn kattis(
        &self,
        code: i32,
        score: CheckerScore,
        is_multi_pass: bool,
    ) -> Result<CheckResult, String> {
        let number = |name: &str| {
            let text =
                self.feedback(name).map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
            let parse = |text: String| {
                text.parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .ok_or_else(|| format!("wrote no number in {name}"))
            };
            text.map(parse).transpose()
        };
        let (points, share) = (number("score.txt")?, number("score_multiplier.txt")?);
        let message = self.judge_message();
        if ![42, 43].contains(&code) {
            return Err(format!(
                "exited with code {code}, but the kattis protocol has only 42 and 43"
            ));
        } else if self.feedback(NEXT_INPUT).is_some() {
            return match (is_multi_pass, code) {
                (true, 42) => Ok(CheckResult::new(Verdict::Accepted, message)),
                (true, _) => Err("rejected the output, yet asked for another pass".to_owned()),
                _ => Err("asked for another pass, but the problem is not multi-pass".to_owned()),
            };
        }
        match (points, share, score) {
            (None | Some(0.0), None, _) if code == 43 => {
                let said = || one_line(&self.execution.stderr.bytes());
                let message = if message.is_empty() { said() } else { message };
                Ok(rejection(Verdict::WrongAnswer, message, self.role))
            }
            _ if code == 43 => Err("gave a score to an output that it rejected".to_owned()),
            (Some(_), Some(_), _) => {
                Err("wrote both score.txt and score_multiplier.txt".to_owned())
            }
            (None, _, CheckerScore::Points { is_required: true, .. }) => {
                Err("did not write score.txt".to_owned())
            }
            (None, None, _) => Ok(CheckResult::new(Verdict::Accepted, message)),
            (_, _, CheckerScore::Forbidden) => {
                Err("gave a score, but this test is pass-fail".to_owned())
            }
            // A sample is worth nothing, so its score is ignored.
            (None, Some(_), CheckerScore::Points { full: None, .. }) => {
                Ok(CheckResult::new(Verdict::Accepted, message))
            }
            (None, Some(share), _) => accepted_with_share(share, message),
            (Some(points), None, CheckerScore::Points { full, is_capped, .. }) => {
                with_points(points, full, is_capped, message)
            }
            (Some(number), None, _) => accepted_with_share(share_of(number, score), message),
        }
    }

    /// Whether stderr has a runtime's report of a crash that does not come from the program's output.
    fn has_crashed(&self) -> bool {
        let is_repeated = |sign: &str| {
            let output = self.output.to_vec().unwrap_or_default();
            memchr::memmem::find(&output, sign.trim_start().as_bytes()).is_some()
        };
        CRASH_SIGNS.iter().any(|sign| self.execution.stderr.contains(sign) && !is_repeated(sign))
    }

    fn lemon(&self, full: f64) -> Result<CheckResult, String> {
        let [score, message] = LEMON_FILES.map(|name| self.written(name).unwrap_or_default());
        let points = first_number(&score).ok_or("wrote no number in its score file")?;
        with_share((points / full).min(1.0), one_line(&message))
    }

    fn judge_message(&self) -> String {
        let mut files = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"]
            .into_iter()
            .filter_map(|name| self.feedback(name));
        files
            .find(|text| !text.trim_ascii().is_empty())
            .map(|text| one_line(&text))
            .unwrap_or_default()
    }

    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        self.written(&format!("{FEEDBACK_FOLDER}{name}"))
    }

    fn written(&self, name: &str) -> Option<Vec<u8>> {
        read_range(&self.scratch.open(name)?, 0, 16 * LONGEST_MESSAGE).ok()
    }
}

/// What a Lemon checker is told that the test is worth. Out of 0, it could not reject.
pub fn lemon_full_score(score: CheckerScore) -> f64 {
    match score {
        CheckerScore::Points { full: Some(full), .. } if full > 0.0 => full,
        _ => 100.0,
    }
}

/// The exit code decides, and testlib's words only add the reason and the points. A checker may
/// repeat the program's output, so a line that does not fit the code is not the checker's own,
/// and of several that do, the least favourable counts.
fn testlib(
    code: i32,
    stderr: &str,
    score: CheckerScore,
    has_crashed: impl Fn() -> bool,
) -> Result<CheckResult, String> {
    const OPENINGS: [&str; 7] = [
        "ok ",
        "wrong answer ",
        "wrong output format ",
        "unexpected eof ",
        "points ",
        "partially correct (",
        "FAIL",
    ];
    let opened =
        |line| OPENINGS.iter().find_map(|word| Some((*word, str::strip_prefix(line, word)?)));
    let said: Vec<(&str, &str)> = stderr.lines().rev().filter_map(opened).collect();
    let fitting =
        said.iter().filter_map(|(opening, rest)| testlib_line(code, opening, rest, score));
    let worth = |result: &CheckResult| (result.credit, result.points);
    let least = fitting
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .reduce(|least, next| if worth(&next) < worth(&least) { next } else { least });
    if let Some(result) = least {
        return Ok(result);
    }
    let message = one_line(stderr.as_bytes());
    match code {
        0 => Ok(CheckResult::new(Verdict::Accepted, message)),
        1 | 2 if has_crashed() => Err("crashed".to_owned()),
        1 => Ok(rejection(Verdict::WrongAnswer, message, "checker")),
        2 => Ok(rejection(Verdict::Presentation, message, "checker")),
        3 => Err(BLAME.to_owned()),
        42 | 43 => Err(format!(
            "exited with code {code}, as in the kattis protocol; pass --protocol kattis"
        )),
        _ if said.is_empty() => {
            Err(format!("exited with code {code}, which means nothing in the testlib protocol"))
        }
        _ => Err(format!("exited with code {code}, which does not fit what it said")),
    }
}

/// What one line means; `None` if testlib would not print it with this exit code.
fn testlib_line(
    code: i32,
    opening: &str,
    rest: &str,
    score: CheckerScore,
) -> Option<Result<CheckResult, String>> {
    let message = one_line(rest.as_bytes());
    let (number, after) = rest.split_once([' ', ')']).unwrap_or((rest, ""));
    let (number, after) = (number.parse::<f64>().ok(), one_line(after.as_bytes()));
    // `_pc(n)` exits with `n` or with 50 + `n`. But 1 and 2 are always rejections.
    let is_own_code = |percent: &f64| code > 2 || code == 0 && *percent == 0.0;
    let fits_code = |percent: &f64| [0.0, 50.0].contains(&(f64::from(code) - percent));
    Some(match (opening, code) {
        ("ok ", 0) => Ok(CheckResult::new(Verdict::Accepted, message)),
        ("wrong answer ", 1 | 5) => Ok(rejection(Verdict::WrongAnswer, message, "checker")),
        ("wrong output format " | "unexpected eof ", 2 | 4 | 8) => {
            Ok(rejection(Verdict::Presentation, message, "checker"))
        }
        ("FAIL", 3) => Err(BLAME.to_owned()),
        ("partially correct (", _) => {
            with_share(number.filter(is_own_code).filter(fits_code)? / 100.0, after)
        }
        ("points ", 7) => match (number.filter(|number| number.is_finite()), score) {
            (None, _) => Err("gave points that are not a number".to_owned()),
            (Some(points), CheckerScore::Points { full: None, is_required: true, .. })
                if points != 0.0 =>
            {
                with_points(points, None, true, after)
            }
            // A test that is worth nothing has no share to give.
            (Some(points), CheckerScore::Points { full: Some(0.0), .. }) if points > 1.0 => {
                Ok(CheckResult::new(Verdict::Accepted, after))
            }
            (Some(number), _) => with_share(share_of(number, score), after),
        },
        _ => return None,
    })
}

fn cms(stdout: &[u8], stderr: &[u8]) -> Result<CheckResult, String> {
    let share = first_number(stdout);
    let message =
        match one_line(stderr.split(|byte| *byte == b'\n').next().unwrap_or_default()).as_str() {
            "translate:success" => "the output is correct".to_owned(),
            "translate:wrong" => "the output is not correct".to_owned(),
            "translate:partial" => "the output is partly correct".to_owned(),
            // This is how the testlib.h of tps fails.
            other if other.starts_with("Judge Failure") => return Err(BLAME.to_owned()),
            other => other.to_owned(),
        };
    with_share(share.ok_or("printed no score from 0 to 1 on its first line")?, message)
}

/// `AC`, `WA`, or `OK` and then a percentage.
fn tcframe(stdout: &[u8]) -> Result<CheckResult, String> {
    let text = String::from_utf8_lossy(stdout);
    let mut words = text.split_whitespace();
    let share = match (words.next(), words.next().and_then(|word| word.strip_suffix('%'))) {
        (Some("AC"), _) => Some(1.0),
        (Some("WA"), _) => Some(0.0),
        (Some("OK"), Some(percent)) => percent.parse::<f64>().ok().map(|percent| percent / 100.0),
        _ => None,
    };
    with_share(
        share.ok_or("printed neither AC, nor WA, nor OK and a percentage")?,
        one_line(stdout),
    )
}

/// `OK` or `WRONG`, perhaps a comment, and perhaps a percentage, each on a line.
fn sinol(stdout: &[u8]) -> Result<CheckResult, String> {
    let text = String::from_utf8_lossy(stdout);
    let mut lines = text.lines().map(str::trim);
    let (word, comment) = (lines.next(), lines.next().unwrap_or_default());
    let share = match (word, lines.next().filter(|line| !line.is_empty())) {
        (Some("OK"), None) => Some(1.0),
        (Some("OK"), Some(percent)) => percent.parse::<f64>().ok().map(|percent| percent / 100.0),
        (Some("WRONG"), _) => Some(0.0),
        _ => None,
    };
    let share =
        share.ok_or("printed neither WRONG, nor OK with at most a comment and a percentage")?;
    with_share(share, one_line(comment.as_bytes()))
}

/// The number that is the whole first line.
fn first_number(text: &[u8]) -> Option<f64> {
    let number: f64 = String::from_utf8_lossy(text).lines().next()?.trim().parse().ok()?;
    number.is_finite().then_some(number)
}

fn share_of(number: f64, meaning: CheckerScore) -> f64 {
    match meaning {
        CheckerScore::Points { full: Some(full), .. } if full > 0.0 => number / full,
        CheckerScore::Percent => number / 100.0,
        CheckerScore::ShareOrPercent if number > 1.0 => number / 100.0,
        _ => number,
    }
}

fn with_share(share: f64, message: String) -> Result<CheckResult, String> {
    match share {
        0.0 => Ok(rejection(Verdict::WrongAnswer, message, "checker")),
        1.0 => Ok(CheckResult::new(Verdict::Accepted, message)),
        0.0..1.0 => {
            Ok(CheckResult { credit: share, ..rejection(Verdict::Partial, message, "checker") })
        }
        _ => Err(format!("gave {share} of the test's worth, which must be from 0 to 1")),
    }
}

/// For an output that the checker has accepted, even if it earns nothing.
fn accepted_with_share(share: f64, message: String) -> Result<CheckResult, String> {
    if share == 0.0 {
        return Ok(rejection(Verdict::Partial, message, "checker"));
    }
    with_share(share, message)
}

fn with_points(
    points: f64,
    full: Option<f64>,
    is_capped: bool,
    message: String,
) -> Result<CheckResult, String> {
    // A checker prints a third of 100 with only so many digits.
    let is_full = full.is_some_and(|full| (points - full).abs() <= 1e-6 * full.abs());
    match full {
        _ if is_full => Ok(CheckResult::new(Verdict::Accepted, message)),
        _ if is_capped && (points < 0.0 || full.is_some_and(|full| points > full)) => Err(format!(
            "gave {points} points, but the test is worth {}",
            full.map_or_else(|| "0 or more".to_owned(), crate::units::exact::show)
        )),
        Some(full) if points < full && full > 0.0 => Ok(CheckResult {
            credit: (points / full).max(0.0),
            points: Some(points),
            ..rejection(Verdict::Partial, message, "checker")
        }),
        _ => {
            Ok(CheckResult { points: Some(points), ..CheckResult::new(Verdict::Accepted, message) })
        }
    }
}

fn rejection(verdict: Verdict, message: String, role: &str) -> CheckResult {
    CheckResult::new(
        verdict,
        if message.is_empty() { format!("the {role} gave no reason") } else { message },
    )
}

fn one_line(text: &[u8]) -> String {
    let lines: Vec<&[u8]> = text
        .split(|byte| *byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .collect();
    clipped(&lines.join(&b" / "[..]), LONGEST_MESSAGE)
}

pub(super) fn last_line(text: &[u8]) -> String {
    one_line(text.trim_ascii().rsplit(|byte| *byte == b'\n').next().unwrap_or_default())
}
