//! The keys `languages` and `forbid`.

use crate::config::{Settings, SettingsError};
use crate::problem::Problem;
use crate::program::Languages;

/// Each key is taken from the first of `layers` that has it.
pub fn read(
    problem: &mut Problem,
    layers: [&Settings; 3],
    languages: &Languages,
) -> Result<(), SettingsError> {
    for settings in layers.into_iter().rev() {
        if let Some(names) = &settings.languages {
            for name in names {
                languages.named(name).map_err(|fault| settings.error("languages", fault))?;
            }
            problem.languages.clone_from(names);
        }
        if let Some(phrases) = &settings.forbid {
            if phrases.iter().any(|phrase| phrase.trim().is_empty()) {
                let message =
                    "`forbid` has an empty entry; each is a piece of code, such as \"qsort\"";
                return Err(settings.error("forbid", message));
            }
            problem.forbid.clone_from(phrases);
        }
    }
    Ok(())
}
