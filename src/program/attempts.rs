//! What to try after a compile error. Each attempt is one cached build, within which the compiler
//! tries the language's standards in turn.

use super::error::{BuildError, Rejection};
use super::language::Languages;
use super::recipe::is_standard_stated;
use super::runnable::Program;
use super::sources::Sources;

/// The most system headers that one program may misspell as Windows allows.
const MOST_ALIASES: usize = 8;

/// The changes to try, in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Change {
    /// A header such as `Stdio.h` is taken as Windows would take it.
    HeaderAlias,
    /// `SUM.C` is taken for C, as on Windows.
    SmallLetters,
    /// The stated standard is dropped. That only explains the compile error, which stands.
    AnyStandard,
}

/// Builds `sources` with `build`, and after a compile error makes each further attempt that applies.
pub fn build<'a>(
    mut sources: Sources<'a>,
    languages: &'a Languages,
    build: impl Fn(&Sources<'a>) -> Result<Program, BuildError>,
) -> Result<Program, BuildError> {
    let mut rejection = match build(&sources) {
        Err(BuildError::Rejected(rejection)) => rejection,
        result => return result,
    };
    let (mut first_change, mut aliases) = (Change::HeaderAlias, 0);
    while let Some((change, changed)) = next_attempt(&sources, &rejection, first_change, languages)
    {
        first_change = match (change, build(&changed)) {
            (Change::AnyStandard, result) => {
                name_standard(&mut rejection, &sources, result.ok());
                break;
            }
            // The alias led to a real header, so the new complaint is the one to go on from.
            (Change::HeaderAlias, Err(BuildError::Rejected(next)))
                if next.missing != rejection.missing.as_deref().map(real_header) =>
            {
                (sources, rejection, aliases) = (changed, next, aliases + 1);
                if aliases < MOST_ALIASES { Change::HeaderAlias } else { Change::SmallLetters }
            }
            (Change::HeaderAlias, Err(BuildError::Rejected(_))) => Change::SmallLetters,
            (Change::SmallLetters, Err(BuildError::Rejected(_))) => Change::AnyStandard,
            (_, result) => return result,
        };
    }
    Err(BuildError::Rejected(rejection))
}

/// Finds the first change from `first` on that applies, and returns the sources with it.
fn next_attempt<'a>(
    sources: &Sources<'a>,
    rejection: &Rejection,
    first: Change,
    languages: &'a Languages,
) -> Option<(Change, Sources<'a>)> {
    let language = sources.language()?;
    let changed = |change: Change| match change {
        Change::HeaderAlias => {
            let written = rejection.missing.as_deref()?;
            if !language.uses("{includes}") || is_standard_stated(language, &sources.options) {
                return None;
            }
            sources.with_header_alias(written, &real_header(written))
        }
        Change::SmallLetters => sources.in_small_letters(languages),
        Change::AnyStandard => {
            stated_standard(sources)?;
            let mut changed = sources.clone();
            changed.options.standards.clear();
            Some(changed)
        }
    };
    let changes = [Change::HeaderAlias, Change::SmallLetters, Change::AnyStandard].into_iter();
    changes.filter(|change| *change >= first).find_map(|change| Some((change, changed(change)?)))
}

fn real_header(written: &str) -> String {
    written.to_lowercase().replace('\\', "/")
}

fn stated_standard<'s>(sources: &'s Sources<'_>) -> Option<&'s str> {
    let family = sources.language()?.family();
    Some(sources.options.standards.iter().find(|stated| stated.language() == family)?.name())
}

/// Adds to a compile error that another standard would have `built` the program.
fn name_standard(rejection: &mut Rejection, sources: &Sources<'_>, built: Option<Program>) {
    if let Some(stated) = stated_standard(sources)
        && let Some(other) = built.and_then(|program| program.standard)
    {
        let other = other.name;
        rejection.hint = Some(format!("it compiles as {other}, but the standard here is {stated}"));
        rejection.builds_as = Some(other);
    }
}
