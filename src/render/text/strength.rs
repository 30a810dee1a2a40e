//! What `strengthen` found, in a terminal: each new test, with whom it catches.

use super::failure::{labelled, opening_lines};
use super::style::Style;
use crate::render::strength::{QUESTION, catches, doubt, facts, mutants, questions, title, who};
use crate::report::{Exposed, Strength};

/// Without `-v`: of one test's lines, and of the people's programs and of the mutants that it catches.
const MOST_LINES: usize = 8;
const MOST_CAUGHT: usize = 3;

pub fn lines(strength: &Strength, style: Style) -> Vec<String> {
    let mut lines = vec![
        String::new(),
        format!("{}  {}", style.bold(&strength.problem), style.dim(&facts(strength))),
    ];
    lines.extend(mutants(strength).map(|counts| format!("  {}", style.dim(&counts))));
    let most = if style.is_verbose { usize::MAX } else { MOST_LINES };
    let text = |label, text: &str| labelled(label, opening_lines(text, most, style), style);
    for (at, test) in strength.tests.iter().enumerate() {
        lines.extend([String::new(), format!("  {}", style.bold(&title(strength, at)))]);
        lines.extend(text("input", &test.input).chain(text("answer", &test.answer)));
        lines.extend(people_first(catches(strength, at), style));
    }
    for same_input in questions(strength) {
        lines.extend([String::new(), format!("  {}", style.warn(QUESTION))]);
        lines.extend(
            text("input", &same_input[0].input).chain(text("reference", &same_input[0].answer)),
        );
        lines.extend(people_first(same_input.iter().map(|own| &own.failure), style));
    }
    for own in &strength.doubts {
        lines.extend([String::new(), format!("  {}", style.warn(&doubt(own)))]);
        lines.extend(
            text("input", &own.input)
                .chain(text("reference", &own.answer))
                .chain(text(who(own), &own.output)),
        );
    }
    lines
}

fn people_first<'a>(all: impl Iterator<Item = &'a Exposed>, style: Style) -> Vec<String> {
    let (people, mutants): (Vec<_>, Vec<_>) = all.partition(|own| own.mutation.is_none());
    [people, mutants].iter().flat_map(|some| caught(some, style)).collect()
}

fn caught(all: &[&Exposed], style: Style) -> Vec<String> {
    let shown =
        if style.is_verbose || all.len() <= MOST_CAUGHT + 1 { all.len() } else { MOST_CAUGHT };
    let mut lines = Vec::new();
    for own in &all[..shown] {
        let verdict = format!("{:<3}", own.verdict.to_string());
        let verdict = style.by_verdict(&verdict, own.verdict);
        let varies = if own.varies { " (its output varies between runs)" } else { "" };
        match &own.mutation {
            Some(change) => lines.extend([
                format!(
                    "  {verdict} {}",
                    style.plain(&format!("{}:{} with {}", change.file, change.line, change.kind))
                ),
                format!("      {}", style.dim(&format!("- {}", change.before))),
                format!("      {}", style.plain(&format!("+ {}", change.after))),
            ]),
            None => {
                let why = format!("{}{varies}", own.message.lines().next().unwrap_or_default());
                lines.push(format!(
                    "  {verdict} {}  {}",
                    style.plain(&own.program.submission),
                    style.dim(&why)
                ));
            }
        }
    }
    if shown < all.len() {
        lines.push(style.dim(&format!("  and {} more; -v lists them", all.len() - shown)));
    }
    lines
}
