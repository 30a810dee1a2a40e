//! What an author may see of their own result. A program can copy a hidden test into its output,
//! its exit code, its time or its memory, so of such a test only the verdict is shown.

use std::collections::HashSet;
use std::path::Path;

use crate::files::paths::name_of;
use crate::problem::{Problem, files_below};
use crate::report::{
    CaseResult, Code, Detail, Excerpt, Finding, ProblemSummary, ProgramResult, Report, SourceText,
    Verdict,
};
use crate::syntax::{Syntax, TokenKind};
use crate::text::text_file::read_settings;

const HIDDEN_LINE: &str = "[a line of the problem's driver]";
/// A shorter line, such as `return 0;`, tells nothing.
const SHORTEST_LINE: usize = 10;
/// A long line is known by its start, since a report may hold no more of it.
const LINE_START: usize = 40;
const SHORTEST_LITERAL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Reveal {
    /// Scores and each test's verdict
    Verdicts,
    /// Also the compiler's output, and all about the sample tests
    Samples,
    /// All about every test, hidden or not
    Full,
}

impl Reveal {
    /// Returns what is safe to show. If the tests were within reach, a program could print a hidden
    /// one while it ran on a sample, or `#include` one.
    pub fn usual(report: &Report) -> Self {
        let exposes =
            |finding: &Finding| finding.code == Code::WeakConfinement && finding.problem.is_some();
        let hides = |layer: &String| ["namespaces", "landlock", "user"].contains(&layer.as_str());
        let hid_the_tests =
            report.sandbox.iter().any(hides) && !report.findings.iter().any(exposes);
        if hid_the_tests { Self::Samples } else { Self::Verdicts }
    }
}

/// Reads the jury's code that is built into every submission.
pub fn hidden_code(problem: &Problem) -> Vec<SourceText> {
    let build_env = &problem.build_env;
    let graders = build_env.grader.iter().flat_map(|grader| grader.files.values().cloned());
    let included =
        build_env.overlays.values().flat_map(|folder| files_below(folder).unwrap_or_default());
    let read = |path: std::path::PathBuf| {
        Some(SourceText { name: name_of(&path), text: read_settings(&path).ok()?, cut: false })
    };
    graders.chain(included.map(|(_, path)| path)).filter_map(read).collect()
}

/// One result, as its author may see it.
pub struct Shown<'a> {
    result: &'a ProgramResult,
    problem: &'a ProblemSummary,
    reveal: Reveal,
    /// The starts of the driver's lines, without their spaces.
    hidden_lines: Vec<String>,
}

impl<'a> Shown<'a> {
    pub fn new(result: &'a ProgramResult, problem: &'a ProblemSummary, reveal: Reveal) -> Self {
        let starts = |sources: &'a [SourceText]| {
            let lines = sources.iter().flat_map(|source| source.text.lines());
            lines.map(|line| without_spaces(line).chars().take(LINE_START).collect::<String>())
        };
        let mut hidden_lines: Vec<String> = starts(&problem.hidden_code).collect();
        if let Some(handed_in) = result.handed_in.as_ref().filter(|_| !hidden_lines.is_empty()) {
            let own: HashSet<String> = starts(&handed_in.sources).collect();
            hidden_lines.retain(|line| !own.contains(line));
        }
        hidden_lines.retain(|line| line.len() >= SHORTEST_LINE);
        Self { result, problem, reveal, hidden_lines }
    }

    /// The compiler's output, without the driver's lines and values.
    pub fn compiler_output(&self) -> Option<String> {
        // With no language there was no compiler, whose output could hold a hidden test.
        if self.reveal == Reveal::Verdicts && self.result.language.is_some() {
            return None;
        }
        let mut output = self.without_hidden_lines(&self.result.message);
        for SourceText { name, text, .. } in &self.problem.hidden_code {
            let source = Syntax::of(None, Path::new(name)).read(text.as_bytes());
            for token in source.tokens.iter().filter(|token| !token.in_directive) {
                let literal = String::from_utf8_lossy(&source.text[token.range()]);
                let literal = literal.trim_matches(['"', '\'']);
                if matches!(token.kind, TokenKind::Number | TokenKind::String)
                    && literal.len() >= SHORTEST_LITERAL
                {
                    output = without_word(&output, literal);
                }
            }
        }
        Some(output)
    }

    /// Whether a hidden test is called by its name.
    pub fn names_hidden_tests(&self) -> bool {
        self.reveal == Reveal::Full
    }

    /// What may be said of a failure besides its verdict: the reason, and the texts around it.
    pub fn failure(&self, case: &CaseResult) -> Option<(String, Detail)> {
        let is_sample = self.problem.samples.contains(case.test());
        let is_open = self.reveal == Reveal::Full || (self.reveal == Reveal::Samples && is_sample);
        if !is_open || !case.verdict.is_failure() {
            return None;
        }
        let all = case.detail().cloned().unwrap_or_default();
        let stderr = all.stderr.map(|text| self.without_hidden_lines(&text));
        let own = Detail { stderr, transcript: all.transcript, ..Detail::default() };
        let reason = self.without_hidden_lines(&case.sentence());
        if self.problem.hides_input() && self.reveal != Reveal::Full {
            // The interactor's input is secret, and its message may repeat that.
            use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
            let is_ours =
                matches!(case.verdict, TimeLimit | MemoryLimit | OutputLimit | RuntimeError);
            return Some((if is_ours { reason } else { String::new() }, own));
        }
        let is_own = |Excerpt { before, focus, after, .. }: &Excerpt| {
            !self.is_hidden(&format!("{before}{focus}{after}"))
        };
        let actual = all.actual.filter(is_own);
        let output = all.output.map(|text| self.without_hidden_lines(&text));
        Some((reason, Detail { input: all.input, expected: all.expected, actual, output, ..own }))
    }

    fn is_hidden(&self, line: &str) -> bool {
        let line = without_spaces(line);
        self.hidden_lines.iter().any(|hidden| line.contains(hidden))
    }

    /// Also drops the line that underlines a hidden one.
    fn without_hidden_lines(&self, text: &str) -> String {
        let mut lines: Vec<&str> = Vec::new();
        for line in text.lines() {
            let underlines = line.contains('^') && lines.last() == Some(&HIDDEN_LINE);
            if self.is_hidden(line) {
                lines.push(HIDDEN_LINE);
            } else if !underlines {
                lines.push(line);
            }
        }
        lines.join("\n")
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Replaces `word` with an ellipsis wherever it is not a part of a longer word.
fn without_word(text: &str, word: &str) -> String {
    let (mut kept, mut end) = (String::new(), 0);
    for (at, _) in text.match_indices(word) {
        let after = at + word.len();
        if !text[..at].ends_with(char::is_alphanumeric)
            && !text[after..].starts_with(char::is_alphanumeric)
        {
            kept += &text[end..at];
            kept.push('…');
            end = after;
        }
    }
    kept + &text[end..]
}
