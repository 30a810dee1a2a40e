//! What `strengthen` found, for the page.

use serde::Serialize;

use crate::render::strength as words;
use crate::render::words::readable;
use crate::report::{self, Exposed, Verdict};
use crate::text::wording::{char_start, visible_lines};

/// Of an input or an answer; `--save` and the JSON have it whole.
const MOST_SHOWN: usize = 4096;

#[derive(Serialize)]
pub struct Strength {
    problem: String,
    facts: Vec<String>,
    inputs: Vec<Input>,
}

/// A new test, or an input that is in doubt.
#[derive(Serialize)]
struct Input {
    title: String,
    texts: Vec<(&'static str, String)>,
    caught: Vec<Caught>,
}

#[derive(Serialize)]
struct Caught {
    name: String,
    verdict: Verdict,
    why: String,
    change: Option<String>,
}

pub fn of(strength: &report::Strength) -> Strength {
    let tests = strength.tests.iter().enumerate().map(|(at, test)| Input {
        title: words::title(strength, at),
        texts: vec![("input", start(&test.input)), ("answer", start(&test.answer))],
        caught: words::catches(strength, at).map(caught).collect(),
    });
    let questions = words::questions(strength).map(|same| Input {
        title: words::QUESTION.to_owned(),
        texts: vec![("input", start(&same[0].input)), ("reference", start(&same[0].answer))],
        caught: same.iter().map(|own| caught(&own.failure)).collect(),
    });
    let doubts = strength.doubts.iter().map(|doubt| Input {
        title: readable(&words::doubt(doubt)),
        texts: vec![
            ("input", start(&doubt.input)),
            ("reference", start(&doubt.answer)),
            (words::who(doubt), start(&doubt.output)),
        ],
        caught: Vec::new(),
    });
    Strength {
        problem: readable(&strength.problem),
        facts: [words::facts(strength)].into_iter().chain(words::mutants(strength)).collect(),
        inputs: tests.chain(questions).chain(doubts).collect(),
    }
}

fn caught(own: &Exposed) -> Caught {
    let name = match &own.mutation {
        Some(change) => format!("{}:{} with {}", change.file, change.line, change.kind),
        None => own.program.submission.clone(),
    };
    let varies = if own.varies { " (its output varies between runs)" } else { "" };
    Caught {
        name: readable(&name),
        verdict: own.verdict,
        why: readable(&format!("{}{varies}", own.message.lines().next().unwrap_or_default())),
        change: own
            .mutation
            .as_ref()
            .map(|change| format!("- {}\n+ {}", change.before, change.after)),
    }
}

fn start(text: &str) -> String {
    match text.as_bytes() {
        all if all.len() <= MOST_SHOWN => visible_lines(all),
        all => visible_lines(&all[..char_start(all, MOST_SHOWN)]) + "…",
    }
}
