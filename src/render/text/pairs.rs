//! Similar submissions in a terminal: each problem's pairs, the closest first.

use super::style::{Style, padded, shortened, width_of};
use crate::render::pairs::{self, Pairs};
use crate::report::{Report, SimilarPair, percent};
use crate::text::wording::{count, few};

/// Without `-v`, of one problem.
const MOST_PAIRS: usize = 50;
const WIDEST_NAME: usize = 40;

/// The tables of `similar`.
pub fn tables(report: &Report, style: Style) -> Vec<String> {
    let mut lines = Vec::new();
    for Pairs { comparison, pairs } in pairs::by_problem(report) {
        let facts = pairs::facts(comparison);
        lines.push(String::new());
        lines.push(format!("{}  {}", style.bold(&comparison.problem), style.dim(&facts)));
        let shown = if style.is_verbose { pairs.len() } else { pairs.len().min(MOST_PAIRS) };
        lines.extend(rows(&pairs[..shown], style));
        if shown < pairs.len() {
            lines.push(style.dim(&format!("  and {} more; -v lists them", pairs.len() - shown)));
        }
        lines.extend(pairs::remark(comparison).map(|remark| format!("  {remark}")));
    }
    lines
}

/// For `grade`, where flagged pairs are among the findings.
pub fn too_short(report: &Report, style: Style) -> Vec<String> {
    let short = report.comparisons.iter().filter(|own| own.is_mostly_too_short());
    let names = few(short.map(|comparison| &comparison.problem));
    if names.is_empty() || style.is_quiet || report.contest().is_some() {
        return Vec::new();
    }
    vec![style.dim(&format!("most programs for {names} are too short to tell a copy from chance"))]
}

/// What `similar` has done, and how many submissions are in a flagged pair.
pub fn outcome(report: &Report) -> String {
    let groups = report.comparisons.iter().flat_map(|comparison| &comparison.groups);
    let flagged = groups.flatten().filter(|party| !party.archived).count();
    let done = report.summary.as_deref().unwrap_or_default();
    format!("{done}; {} flagged", count(flagged, "submission"))
}

fn rows(pairs: &[&SimilarPair], style: Style) -> Vec<String> {
    let names: Vec<[String; 2]> = (pairs.iter())
        .map(|pair| pairs::owners(pair).map(|name| shortened(&style.plain(&name), WIDEST_NAME)))
        .collect();
    let widths = [0, 1].map(|side| names.iter().map(|own| width_of(&own[side])).max().unwrap_or(0));
    let row = |(pair, [a, b]): (&&SimilarPair, &[String; 2])| {
        let score = format!("{:>4}", percent(pair.score));
        let note = if pair.flagged { Style::warn } else { Style::dim };
        let line = format!(
            "  {score}  {}  {}  {:>5} rare tokens  {}",
            padded(a, widths[0]),
            padded(b, widths[1]),
            pair.rare_tokens,
            note(style, pairs::standing(pair))
        );
        line.trim_end().to_owned()
    };
    pairs.iter().zip(&names).map(row).collect()
}
