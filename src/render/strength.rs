//! The words for what `strengthen` found, shared by the terminal and the page.

use super::words;
use crate::report::{Disagreement, Doubt, Exposed, InputsFrom, MutantCounts, Strength, Verdict};
use crate::text::wording::{count, few};

pub fn facts(strength: &Strength) -> String {
    let from = match strength.inputs_from {
        InputsFrom::Spec => "the spec",
        InputsFrom::Inferred => "an inferred spec",
        InputsFrom::Generator => "the generators",
    };
    let largest = match strength.largest_input_bytes {
        bytes @ ..1024 => count(bytes as usize, "byte"),
        bytes => words::memory(bytes / 1024),
    };
    format!("{} from {from}, of up to {largest}", count(strength.inputs as usize, "input"))
}

pub fn mutants(strength: &Strength) -> Option<String> {
    let MutantCounts { built, caught_by_tests, caught_by_new_tests, unproven } = strength.mutants;
    (built > 0).then(|| {
        let built = count(built, "mutant");
        format!("{built}: {caught_by_tests} caught by the tests, {caught_by_new_tests} by new ones, {unproven} not proven wrong")
    })
}

pub fn catches(strength: &Strength, test: usize) -> impl Iterator<Item = &Exposed> {
    strength.exposed.iter().filter(move |own| own.test == test)
}

/// `New test 1 catches 12 programs and 2 mutants`
pub fn title(strength: &Strength, test: usize) -> String {
    let mutants = catches(strength, test).filter(|own| own.mutation.is_some()).count();
    let counts = [(catches(strength, test).count() - mutants, "program"), (mutants, "mutant")];
    let parts: Vec<String> = counts
        .iter()
        .filter(|(some, _)| *some > 0)
        .map(|(some, noun)| count(*some, noun))
        .collect();
    format!("New test {} catches {}", test + 1, parts.join(" and "))
}

pub const QUESTION: &str = "Is this a valid input? If so, it shows a fault";

/// Groups the disagreements by their input.
pub fn questions(strength: &Strength) -> impl Iterator<Item = &[Disagreement]> {
    strength.disagreements.chunk_by(|one, next| one.input == next.input)
}

pub fn doubt(doubt: &Doubt) -> String {
    if doubt.jury || !doubt.alike {
        let names = few(&doubt.agreeing);
        return match doubt.verdict {
            Verdict::WrongAnswer => {
                format!("The jury's solutions differ: the reference and {names}")
            }
            verdict => format!(
                "The jury's solutions differ: the reference answers, and {names} got {verdict}"
            ),
        };
    }
    let how = if doubt.verdict == Verdict::RuntimeError {
        "crash"
    } else {
        "agree against the reference"
    };
    format!(
        "In doubt: {} of {} programs {how} ({})",
        doubt.agreeing.len(),
        doubt.asked,
        few(&doubt.agreeing)
    )
}

/// Labels the output that a doubt shows.
pub fn who(doubt: &Doubt) -> &'static str {
    match doubt.agreeing.len() {
        1 => "the other",
        _ if doubt.alike => "they",
        _ => "the first",
    }
}
