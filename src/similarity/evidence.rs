//! What is said about similar programs once all results are in.

use std::collections::HashMap;

use crate::report::{Code, Finding, Party, ProgramResult, SharedWrongOutput, SimilarPair, percent};
use crate::text::wording::few;

/// The warning about one group of a problem.
pub fn finding(problem: &str, group: &[Party], pairs: &[SimilarPair]) -> Finding {
    let is_inside = |pair: &&SimilarPair| {
        pair.flagged
            && pair.problem == problem
            && group.iter().any(|party| party.name == pair.a && party.id == pair.a_id)
    };
    let names = few(group.iter().map(|party| &party.name));
    let score = pairs.iter().find(is_inside).map(|pair| percent(pair.score)).unwrap_or_default();
    let message = match group {
        [a, b] => format!("{} and {} are {score} alike", a.name, b.name),
        _ => format!("a group of {} are up to {score} alike: {names}", group.len()),
    };
    Finding::warning(Code::SimilarSubmissions, message)
        .hint("the page shows them side by side")
        .in_problem(problem)
}

/// Fills in the tests that both of a pair get wrong in the same way, the rarest mistake first.
pub fn add_wrong_outputs(pairs: &mut [SimilarPair], results: &[ProgramResult]) {
    if pairs.is_empty() {
        return;
    }
    let mut by_author = HashMap::new();
    let mut counts: HashMap<(&str, Mistake<'_>), usize> = HashMap::new();
    for result in results {
        let author = (result.author.as_deref(), result.author_id.as_deref());
        by_author.insert((result.problem.as_str(), author), result);
        mistakes(result).for_each(|own| *counts.entry((&result.problem, own)).or_default() += 1);
    }
    for pair in pairs {
        let of = |name: &str, id: &Option<String>| -> Vec<Mistake<'_>> {
            let result = by_author.get(&(pair.problem.as_str(), (Some(name), id.as_deref())));
            result.map(|result| mistakes(result).collect()).unwrap_or_default()
        };
        let (mut shared, others) = (of(&pair.a, &pair.a_id), of(&pair.b, &pair.b_id));
        shared.retain(|mistake| others.contains(mistake));
        let describe = |mistake @ (test, _, message): Mistake<'_>| SharedWrongOutput {
            test: test.to_owned(),
            message: message.to_owned(),
            others: counts[&(pair.problem.as_str(), mistake)].saturating_sub(2),
        };
        let mut described: Vec<_> = shared.into_iter().map(describe).collect();
        described.sort_by_key(|output| output.others);
        pair.wrong_outputs = described;
    }
}

/// A test, the digest of the wrong output, and the message about it.
type Mistake<'a> = (&'a str, &'a str, &'a str);

fn mistakes(result: &ProgramResult) -> impl Iterator<Item = Mistake<'_>> {
    let cases = result.cases.iter();
    cases.filter_map(|case| {
        Some((
            case.test().as_str(),
            case.remarks().output_digest.as_deref()?,
            &*case.remarks().message,
        ))
    })
}
