//! Adds the similar submissions to a grading.

use rayon::prelude::*;

use crate::problem::Problem;
use crate::report::{ProgramResult, Report};
use crate::similarity::{self, References, Work};
use crate::submissions::Class;

/// Compares the class on each of `problems`. With `is_update`, the report holds earlier results
/// too, and their authors take part.
pub fn add(
    report: &mut Report,
    problems: &[Problem],
    class: &Class,
    references: &References,
    is_update: bool,
) {
    let compare = |(index, problem): (usize, &Problem)| {
        let mut works = Work::all_of(class, index);
        if is_update {
            let results: Vec<&ProgramResult> =
                report.results.iter().filter(|result| result.problem == problem.name).collect();
            let earlier = report.comparisons.iter().find(|own| own.problem == problem.name);
            works = Work::with_earlier(works, &results, earlier.map_or(&[], |own| &own.programs));
        }
        similarity::compare(problem, &works, references, None)
    };
    let fresh: Vec<_> = problems.par_iter().enumerate().map(compare).collect();
    let pairs = report.similarity.get_or_insert_default();
    for (comparison, own) in fresh {
        pairs.retain(|pair| pair.problem != comparison.problem);
        pairs.extend(own);
        report.comparisons.retain(|earlier| earlier.problem != comparison.problem);
        report.comparisons.push(comparison);
    }
}
