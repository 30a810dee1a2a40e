//! What is said of a class once all its results are in: submissions that are the same, that are
//! alike or that break a rule, and machines that differ.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::report::{Code, Finding, JudgedOn, Party, ProgramResult, Report};
use crate::similarity;
use crate::text::wording::few;

/// Makes the findings about the class anew, from the report as it now is.
pub fn review(report: &mut Report) {
    let sets = identical_sets(report);
    let mut findings: Vec<Finding> = sets.iter().map(|set| identical(set)).collect();
    let pairs = report.similarity.as_deref().unwrap_or_default();
    for comparison in &report.comparisons {
        let is_told = |group: &&Vec<Party>| {
            let mut own = sets.iter().filter(|set| set[0].problem == comparison.problem);
            own.any(|set| group.iter().all(|party| has_author(set, party)))
        };
        let groups = comparison.groups.iter().filter(|group| !is_told(group));
        findings.extend(groups.map(|group| similarity::finding(&comparison.problem, group, pairs)));
    }
    findings.extend(report.results.iter().flat_map(breaches));
    findings.extend(mixed_machines(&report.results));
    report.findings.retain(|finding| !is_about_the_class(finding));
    report.findings.extend(findings);
    report.findings.sort_by_key(|finding| finding.severity);
    if let Some(pairs) = &mut report.similarity {
        similarity::add_wrong_outputs(pairs, &report.results);
    }
}

/// Whether [`review`] makes it, so that it no longer holds once results are merged.
pub fn is_about_the_class(finding: &Finding) -> bool {
    use Code::{ForbiddenConstruct, IdenticalSubmissions, MixedMachines, SimilarSubmissions};
    matches!(
        finding.code,
        IdenticalSubmissions | SimilarSubmissions | ForbiddenConstruct | MixedMachines
    )
}

/// The results that have the same source, unless that is so short that chance explains it.
fn identical_sets(report: &Report) -> Vec<Vec<&ProgramResult>> {
    let too_short: HashSet<(&str, &str)> = (report.comparisons.iter())
        .flat_map(|own| own.too_short.iter().map(|name| (own.problem.as_str(), name.as_str())))
        .collect();
    let mut same: BTreeMap<(&str, &str), Vec<&ProgramResult>> = BTreeMap::new();
    for result in &report.results {
        // Right outputs are all alike.
        if let Some(handed) = &result.handed_in
            && result.language.as_deref() != Some(crate::program::outputs::OUTPUTS)
            && handed.sources.iter().any(|source| !source.text.trim().is_empty())
            && !too_short.contains(&(&result.problem, result.name()))
        {
            same.entry((&result.problem, &handed.digest)).or_default().push(result);
        }
    }
    let mut sets: Vec<Vec<&ProgramResult>> =
        same.into_values().filter(|set| !is_one_teams(set)).collect();
    sets.sort_by_key(|set| (&set[0].problem, &set[0].author));
    sets
}

fn identical(set: &[&ProgramResult]) -> Finding {
    let authors = few(set.iter().filter_map(|result| result.author.as_ref()));
    let message = format!("{} authors handed in the same source: {authors}", set.len());
    Finding {
        also: set.iter().map(|result| result.name().to_owned()).collect(),
        ..Finding::warning(Code::IdenticalSubmissions, message).in_problem(&set[0].problem)
    }
}

/// Whether the results are all of one file, as a team's members' are.
fn is_one_teams(results: &[&ProgramResult]) -> bool {
    results.iter().all(|result| result.submission == results[0].submission)
}

fn has_author(results: &[&ProgramResult], party: &Party) -> bool {
    let is_theirs = |result: &&ProgramResult| {
        result.author.as_ref() == Some(&party.name) && result.author_id == party.id
    };
    results.iter().any(is_theirs)
}

fn breaches(result: &ProgramResult) -> impl Iterator<Item = Finding> {
    let author = result.author.as_deref().unwrap_or_default();
    result.handed_in.iter().flat_map(|handed_in| &handed_in.breaches).map(move |breach| {
        Finding::warning(Code::ForbiddenConstruct, format!("{author} {}", breach.message))
            .hint("the score stands unless you adjust it")
            .at(&breach.path)
            .on_line(breach.line)
    })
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
