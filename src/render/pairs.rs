//! Similar submissions, as every format words them.

use super::words::with_id;
use crate::report::{Comparison, Report, SimilarPair, percent};
use crate::text::wording::count;

/// One problem's pairs, the closest first.
pub struct Pairs<'a> {
    pub comparison: &'a Comparison,
    pub pairs: Vec<&'a SimilarPair>,
}

pub fn by_problem(report: &Report) -> impl Iterator<Item = Pairs<'_>> {
    report.comparisons.iter().map(|comparison| {
        let all = report.similarity.iter().flatten();
        // A saved report may have been edited.
        let is_whole = |pair: &&SimilarPair| {
            pair.problem == comparison.problem
                && pair.programs.iter().all(|place| *place < comparison.programs.len())
        };
        Pairs { comparison, pairs: all.filter(is_whole).collect() }
    })
}

pub fn owners(pair: &SimilarPair) -> [String; 2] {
    [with_id(&pair.a, pair.a_id.as_deref()), with_id(&pair.b, pair.b_id.as_deref())]
}

pub fn standing(pair: &SimilarPair) -> &'static str {
    match pair {
        SimilarPair { flagged: true, .. } => "flagged",
        SimilarPair { too_little: true, .. } => "too little to tell",
        _ => "",
    }
}

/// `31 authors, 120 archived programs; flagged from 58%`
pub fn facts(comparison: &Comparison) -> String {
    let mut facts = count(comparison.authors, "author");
    if comparison.archived > 0 {
        facts += &format!(", {}", count(comparison.archived, "archived program"));
    }
    if comparison.authors_too_short < comparison.authors {
        facts += &format!("; flagged from {}", percent(comparison.threshold));
    }
    facts
}

/// What could not be told, or that nothing stands out.
pub fn remark(comparison: &Comparison) -> Option<String> {
    let Comparison { authors, authors_too_short: short, .. } = *comparison;
    if authors + comparison.archived < 2 {
        Some("there is nobody to compare with".to_owned())
    } else if short == authors {
        Some(
            "the programs are too short to tell a copy from chance, so nobody is flagged"
                .to_owned(),
        )
    } else if short > 0 {
        Some(format!(
            "for {short} of {authors}, the program is too short to tell a copy from chance"
        ))
    } else if comparison.groups.is_empty() {
        Some("no pair stands out".to_owned())
    } else {
        None
    }
}
