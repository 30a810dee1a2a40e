//! The settings of a course's assignment that need the whole problem to be known first.

use crate::config::{Settings, SettingsError};
use crate::files::paths::name_of;
use crate::problem::Problem;
use crate::program::{Grader, Languages, Linking};

/// `settings` are the flags, the problem's own and the defaults. The first that has a key wins.
pub fn read_driver(
    problem: &mut Problem,
    settings: [&Settings; 3],
    languages: &Languages,
) -> Result<(), SettingsError> {
    let Some((settings, paths)) =
        settings.into_iter().find_map(|settings| Some((settings, settings.driver.as_ref()?)))
    else {
        return Ok(());
    };
    if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
        let message = format!("the driver {} is not a file", problem.relative(missing).display());
        return Err(settings.error("driver", message));
    }
    if paths.is_empty() {
        problem.build_env.grader = None;
        return Ok(());
    }
    if paths.iter().all(|path| languages.by_extension(path).is_none()) {
        return Err(settings.error("driver", "`driver` names no source in a known language"));
    }
    let linking = Linking::Driver {
        order: paths.iter().map(|path| name_of(path).into()).collect(),
        other_names: [&[problem.short_name().to_owned()], &problem.aliases[..]].concat(),
    };
    let paths = paths.iter().map(|path| crate::files::paths::normalize(path));
    problem.build_env.grader = Some(Grader::new(paths, "solution", linking));
    Ok(())
}
