//! The table of similar submissions.

use std::iter::once;

use super::{Value, headings};
use crate::render::pairs::{self, Pairs};
use crate::report::{Comparison, Report, SimilarPair};

/// A row for each pair.
pub fn table(report: &Report) -> impl Iterator<Item = Vec<Value>> {
    let mut heading = headings(["Problem", "Name", "Student ID", "Other name", "Other ID"]);
    heading.extend(headings(["Alike (%)", "Rare tokens", "Note", "Group", "Same wrong outputs"]));
    heading.extend(headings(["Submission", "Other submission"]));
    let rows = pairs::by_problem(report).flat_map(|Pairs { comparison, pairs }| {
        pairs.into_iter().map(|pair| row(pair, comparison))
    });
    once(heading).chain(rows)
}

fn row(pair: &SimilarPair, comparison: &Comparison) -> Vec<Value> {
    let group = comparison.groups.iter().position(|group| {
        pair.flagged && group.iter().any(|party| party.name == pair.a && party.id == pair.a_id)
    });
    let mut row = vec![
        (&pair.problem).into(),
        (&pair.a).into(),
        pair.a_id.as_ref().into(),
        (&pair.b).into(),
        pair.b_id.as_ref().into(),
        Value::Number((pair.score * 1e3).round() / 10.0),
        (pair.rare_tokens as usize).into(),
        pairs::standing(pair).into(),
        group.map(|index| index + 1).into(),
        pair.wrong_outputs.len().into(),
    ];
    row.extend(pair.programs.map(|place| (&comparison.programs[place].submission).into()));
    row
}
