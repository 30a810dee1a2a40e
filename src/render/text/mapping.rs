//! What became of each file that was handed in.

use std::collections::HashMap;

use super::Style;
use super::style::{padded, width_of};
use crate::render::standings::Standings;
use crate::render::words::with_id;
use crate::report::{FileUse, Grading};

/// Each author's files by problem, then those that are not graded.
pub fn blocks(standings: &Standings<'_>, grading: &Grading, style: Style) -> [Vec<String>; 2] {
    let mut files: HashMap<_, Vec<&FileUse>> = HashMap::new();
    for file in grading.files.iter().filter(|file| file.graded) {
        let key = (file.author.as_deref(), file.author_id.as_deref(), file.problem.as_deref());
        files.entry(key).or_default().push(file);
    }
    let problems = &standings.report.problems;
    let width = problems.iter().map(|problem| width_of(&problem.name)).max().unwrap_or(0);
    let mut lines = Vec::new();
    for author in &grading.authors {
        lines.push(style.bold(&with_id(&author.name, author.id.as_deref())));
        for problem in problems {
            let key = (Some(&*author.name), author.id.as_deref(), Some(&*problem.name));
            let paths = match files.get(&key) {
                Some(files) => files.iter().map(|file| style.plain(&file.path)).collect(),
                None => vec![style.dim("missing")],
            };
            let name = padded(&style.plain(&problem.name), width);
            lines.extend(paths.iter().map(|path| format!("  {name}  {path}")));
        }
    }
    [lines, left_out(grading, |_| true, style)]
}

/// Those of the files that were not graded for which `is_shown` holds, each with the reason.
pub fn left_out(
    grading: &Grading,
    is_shown: impl Fn(&FileUse) -> bool,
    style: Style,
) -> Vec<String> {
    let line = |file: &FileUse| {
        let reason = style.dim(&file.explanation());
        format!("  {}  {reason}", style.plain(&file.path))
    };
    let lines: Vec<String> =
        grading.files.iter().filter(|file| !file.graded && is_shown(file)).map(line).collect();
    lines.first().map(|_| style.bold("not graded")).into_iter().chain(lines).collect()
}
