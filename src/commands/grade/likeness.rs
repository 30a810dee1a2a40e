//! What only the whole class shows: submissions that are the same, and machines that are not.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::{Code, Finding, JudgedOn, ProgramResult};
use crate::text::wording::few;

pub fn findings(results: &[ProgramResult]) -> Vec<Finding> {
    identical_submissions(results).chain(mixed_machines(results)).collect()
}

/// Whether it is one of [`findings`], which no longer holds once results are merged.
pub fn is_about_the_class(finding: &Finding) -> bool {
    matches!(finding.code, Code::IdenticalSubmissions | Code::MixedMachines)
}

fn identical_submissions(results: &[ProgramResult]) -> impl Iterator<Item = Finding> {
    let mut same: BTreeMap<(&str, &str), Vec<&ProgramResult>> = BTreeMap::new();
    for result in results {
        let handed = result
            .handed_in
            .as_ref()
            .filter(|handed| handed.sources.iter().any(|source| !source.text.trim().is_empty()));
        if let Some(handed) = handed {
            same.entry((&result.problem, &handed.digest)).or_default().push(result);
        }
    }
    let mut sets: Vec<Vec<&ProgramResult>> =
        same.into_values().filter(|set| !is_one_teams(set)).collect();
    sets.sort_by_key(|set| (&set[0].problem, &set[0].author));
    sets.into_iter().map(|set| {
        let authors = few(set.iter().filter_map(|result| result.author.as_ref()));
        let finding = Finding::warning(
            Code::IdenticalSubmissions,
            format!("{} authors handed in the same source: {authors}", set.len()),
        );
        Finding {
            also: set.iter().map(|result| result.name().to_owned()).collect(),
            ..finding.in_problem(&set[0].problem)
        }
    })
}

/// Whether the results are all of one file, as a team's members' are.
fn is_one_teams(results: &[&ProgramResult]) -> bool {
    results.iter().all(|result| result.submission == results[0].submission)
}

fn mixed_machines(results: &[ProgramResult]) -> Vec<Finding> {
    let mut kinds: BTreeMap<&str, BTreeMap<&str, BTreeSet<&str>>> = BTreeMap::new();
    for result in results {
        let Some(JudgedOn { name, cpu, compiler }) = result.machine.as_deref() else { continue };
        let facts = [Some(("", cpu)), result.language.as_deref().zip(compiler.as_ref())];
        for (about, value) in facts.into_iter().flatten() {
            kinds.entry(about).or_default().entry(value).or_default().insert(name);
        }
    }
    let warn = |(language, values): (&str, BTreeMap<&str, BTreeSet<&str>>)| {
        let what =
            if language.is_empty() { "CPUs".to_owned() } else { format!("versions of {language}") };
        let list: Vec<String> = values
            .iter()
            .map(|(value, machines)| format!("{value} on {}", few(machines)))
            .collect();
        Finding::warning(
            Code::MixedMachines,
            format!(
                "the machines have different {what}, so not everybody was judged alike: {}",
                list.join("; ")
            ),
        )
    };
    kinds.into_iter().filter(|(_, values)| values.len() > 1).map(warn).collect()
}
