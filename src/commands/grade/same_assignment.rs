//! Keeping one assignment's grades and adjustments from being taken for another's.

use crate::engine::CommandError;
use crate::problem::Problem;
use crate::report::{Digests, Report};
use crate::text::wording::few;

/// Refuses problems of which the report folder knows none. A problem is known by all its tests, or
/// by its name. At a new place a name such as `tests` says little, so one test must agree too.
pub fn expect(
    earlier: &Report,
    problems: &[Problem],
    digests: &[Digests],
    has_moved: bool,
) -> Result<(), CommandError> {
    let is_known = |(problem, now): (&Problem, &Digests)| {
        earlier.problems.iter().any(|known| {
            let before = known.digests.as_ref().filter(|before| before.version == now.version);
            let is_named_so = known.name == problem.name || problem.aliases.contains(&known.name);
            let shares_a_test = before.is_none_or(|before| {
                before.tests.iter().any(|(name, test)| now.tests.get(name) == Some(test))
            });
            before.is_some_and(|before| before.tests == now.tests)
                || (is_named_so && (shares_a_test || !has_moved))
        })
    };
    if problems.iter().zip(digests).any(is_known) {
        return Ok(());
    }
    let theirs = few(earlier.problems.iter().map(|problem| &problem.path));
    Err(CommandError::Usage(format!(
        "the report folder holds the grades for other problems ({theirs}); give --report-dir another folder, or pass --fresh to start this one anew"
    )))
}
