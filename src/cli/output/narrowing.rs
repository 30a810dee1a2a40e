//! Noticing that a report would take the place of grades that it lacks.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use crate::report::Report;
use crate::text::text_file::open_regular;

/// As much of a saved report as is needed here. The rest, with all the sources, is not kept.
#[derive(Deserialize)]
struct Saved {
    results: Vec<SavedResult>,
}

#[derive(Deserialize)]
struct SavedResult {
    problem: String,
    submission: Option<String>,
    author: Option<String>,
    author_id: Option<String>,
    score: Option<f64>,
}

/// The authors who have a score in the saved `results` that `report` has no score for.
pub fn authors_losing_scores(results: &Path, report: &Report) -> Vec<String> {
    let file = open_regular(results).ok().map(BufReader::new);
    let saved: Option<Saved> = file.and_then(|file| serde_json::from_reader(file).ok());
    let scored = || report.results.iter().filter(|it| it.score.is_some() && it.author.is_some());
    let by_author: HashSet<_> =
        scored().map(|it| (&it.problem, &it.author, &it.author_id)).collect();
    // A class list may have renamed the author since, but the file is the same.
    let by_file: HashSet<_> = scored().map(|it| (&it.problem, &it.submission)).collect();
    let is_lost = |it: &&SavedResult| {
        it.submission.is_some()
            && it.score.is_some()
            && !by_author.contains(&(&it.problem, &it.author, &it.author_id))
            && !by_file.contains(&(&it.problem, &it.submission))
    };
    let lost = saved.iter().flat_map(|saved| &saved.results).filter(is_lost);
    let mut authors: Vec<String> = lost.filter_map(|result| result.author.clone()).collect();
    authors.dedup();
    authors
}
