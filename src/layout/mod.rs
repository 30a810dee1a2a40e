//! From paths to problems. A layout only reads, and each gives the same [`Problem`].
//! A broken problem becomes a finding, and never stops the others.

mod assignment;
mod authoring;
mod discover;
mod formats;
mod groups;
mod listing;
mod naming;
mod overlay;
mod pairing;
mod protocol;
mod restrictions;
mod selection;
mod solutions;
mod task;
mod test_extras;
mod unused_checker;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::discover::Site;
use self::formats::{
    cms, hydro, kattis, lemon, library_checker, luogu, plain, polygon, rime, sinol, tcframe, tps,
};
pub use self::groups::likely_pattern;
pub use self::listing::children;
pub use self::listing::files_below;
pub use self::task::is_output_for;
use crate::config::{Config, Preset, Reach, Scope, Settings, SettingsError, Trust};
use crate::files::archive::UnpackError;
use crate::files::paths::real;
use crate::files::temp_area::TempArea;
use crate::problem::{GeneratedTests, Problem};
use crate::program::{Decoding, Languages};
use crate::report::{Code, Finding};
use crate::text::encoding::Encoding;
use crate::units::limits::LimitSource;

pub const SETTINGS_FILE: &str = "problem.toml";
pub const SPEC_FILE: &str = "input.spec";
/// The input validator that `export` makes of a spec.
pub const SPEC_VALIDATOR: &str = "gradebench_spec";

type Reader = fn(&mut Problem, &Reading<'_>) -> Result<(), SettingsError>;

struct Layout {
    name: &'static str,
    /// Whether a folder is the top of a problem in this layout.
    marks: fn(&Path) -> bool,
    /// Fills in the tests, and whatever else the layout states.
    read: Reader,
    /// The names of the problems in a marked folder, if it holds more than itself.
    parts: fn(&Path) -> Vec<String>,
    /// Its judge's, which applies unless the problem or a flag names another.
    preset: Option<Preset>,
}

impl Layout {
    const fn new(name: &'static str, marks: fn(&Path) -> bool, read: Reader) -> Self {
        Self { name, marks, read, parts: |_| Vec::new(), preset: None }
    }

    const fn judged_by(self, preset: Preset) -> Self {
        Self { preset: Some(preset), ..self }
    }
}

/// The first that marks a folder reads it. `problem.toml` is laid over any of them.
const LAYOUTS: [&Layout; 13] = [
    &polygon::LAYOUT,
    &tps::LAYOUT,
    &sinol::LAYOUT,
    &tcframe::LAYOUT,
    &rime::LAYOUT,
    &luogu::LAYOUT,
    &hydro::LAYOUT,
    &kattis::LAYOUT,
    &library_checker::LAYOUT,
    &lemon::LAYOUT,
    &cms::LAYOUT,
    &plain::UNREAD,
    &plain::OWN,
];

fn marked(folder: &Path) -> Option<&'static Layout> {
    LAYOUTS.into_iter().find(|layout| (layout.marks)(folder))
}

#[derive(Clone, Copy)]
pub struct LoadOptions<'a> {
    pub config: &'a Config,
    pub defaults: &'a Settings,
    pub flags: &'a Settings,
    pub languages: &'a Languages,
    pub test_globs: &'a [String],
    /// Whether a folder with no tests is a problem all the same.
    pub allows_empty: bool,
    /// Whether outputs will be judged, so that a checker or a limit that is not applied bars a problem.
    pub gives_verdicts: bool,
    /// Of the solutions that are not Unicode.
    pub encoding: Option<Encoding>,
    pub test_lists: Option<&'a TestLists>,
}

/// What each program that lists a problem's tests has printed, or why it failed, by its shown path.
pub type TestLists = BTreeMap<PathBuf, Result<String, String>>;

impl<'a> LoadOptions<'a> {
    /// For every test of each problem that has any.
    pub fn new(config: &'a Config, flags: &'a Settings, languages: &'a Languages) -> Self {
        let defaults = &config.defaults;
        Self {
            config,
            defaults,
            flags,
            languages,
            test_globs: &[],
            allows_empty: false,
            gives_verdicts: false,
            encoding: None,
            test_lists: None,
        }
    }
}

/// What a layout may consult.
struct Reading<'a> {
    options: &'a LoadOptions<'a>,
    own: &'a Settings,
    site: &'a Site,
}

impl Reading<'_> {
    /// Whether a flag or the problem's own settings file states something.
    fn states(&self, is_stated: impl Fn(&Settings) -> bool) -> bool {
        is_stated(self.options.flags) || is_stated(self.own)
    }

    /// Whether the user has said how outputs are judged.
    fn states_judging(&self) -> bool {
        self.states(|own| {
            own.compare.is_some()
                || own.tolerance.is_some()
                || own.checker.is_some()
                || own.interactor.is_some()
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot open {}: {}", .0.display(), crate::text::wording::reason(.1))]
    Open(PathBuf, std::io::Error),
    #[error("cannot use {path}: {1}", path = .0.display())]
    Zip(PathBuf, UnpackError),
    #[error("no tests found in {}; {}", .0.display(), .1)]
    NoTests(PathBuf, String),
    #[error("--test {0} matches no test; the tests are {1}")]
    NoMatch(String, String),
    #[error("{0}")]
    Patterns(&'static str),
    #[error(
        "the problem in {} lies among the submissions, so its settings are not read; keep it in a folder of its own, and pass that as --problems",
        .0.display()
    )]
    AmongSubmissions(PathBuf),
}

pub struct Loaded {
    pub problems: Vec<Problem>,
    /// About what could not be made into a problem.
    pub findings: Vec<Finding>,
}

pub fn load(
    paths: &[PathBuf],
    options: &LoadOptions<'_>,
    temp: &TempArea,
) -> Result<Loaded, LoadError> {
    let mut loaded = Loaded { problems: Vec::new(), findings: Vec::new() };
    let mut sites: Vec<Site> = Vec::new();
    for path in paths {
        for site in discover::sites(path, options, temp, &mut loaded.findings)? {
            let is_marked = site.layout.name != plain::BARE.name || site.files.is_empty();
            if is_marked && options.config.scope.is_submitted(&site.place.folder) {
                return Err(LoadError::AmongSubmissions(site.place.shown));
            }
            match sites.iter_mut().find(|known| {
                paths.len() > 1
                    && known.place.folder == site.place.folder
                    && known.part == site.part
            }) {
                Some(known) => known.chosen.extend(site.chosen),
                None => sites.push(site),
            }
        }
    }
    for (site, name) in sites.iter().zip(distinct_names(&sites)) {
        let mut problem = Problem::new(name, site.layout.name, site.place.clone());
        match read(&mut problem, site, options) {
            Ok(()) if is_passed_over(&problem, site) => {}
            Ok(()) => loaded.problems.push(problem),
            Err(error) => {
                let finding =
                    Finding::error(Code::InvalidSetting, error.message).in_problem(&problem.name);
                let has_file = !error.path.as_os_str().is_empty();
                loaded.findings.push(if has_file {
                    finding.at(problem.shown(&error.path)).on_line(error.line)
                } else {
                    finding
                });
            }
        }
    }
    if let ([], [], Some(path)) = (&loaded.problems[..], &loaded.findings[..], paths.first()) {
        let advice = "give the contest's folder, or the folder of one task's tests".to_owned();
        return Err(LoadError::NoTests(path.clone(), advice));
    }
    selection::select(&mut loaded.problems, options.test_globs)?;
    Ok(loaded)
}

/// One of a folder's several problems, when the path leads to the tests of another.
fn is_passed_over(problem: &Problem, site: &Site) -> bool {
    site.part.is_some()
        && !site.chosen.contains(&site.place.folder)
        && !problem.tests.iter().any(|test| test.is_selected)
}

/// Each step beats the ones before it.
fn read(
    problem: &mut Problem,
    site: &Site,
    options: &LoadOptions<'_>,
) -> Result<(), SettingsError> {
    let own = own_settings(site, &options.config.scope)?;
    let defaults = defaults_for(site, options, &own)?;
    let options = &LoadOptions { defaults: &defaults, ..*options };

    for settings in [options.defaults, &own, options.flags] {
        options.languages.check_flags(settings)?;
    }
    let preset = options.flags.preset.or(own.preset).or(site.layout.preset).or(defaults.preset);
    if let Some(preset) = preset {
        overlay::apply(problem, preset.settings(), LimitSource::Default)?;
    }
    overlay::apply(problem, options.defaults, LimitSource::Config)?;
    task::apply(problem, options.defaults)?;
    let reading = Reading { options, own: &own, site };
    (site.layout.read)(problem, &reading)?;
    if problem.generated.list_script.is_some() {
        return Ok(());
    }
    let own = &groups::with_pattern(problem, &own, options.defaults)?;
    overlay::apply(problem, own, LimitSource::Problem)?;
    task::apply(problem, own)?;
    groups::apply_limits(problem, own)?;
    overlay::apply(problem, options.flags, LimitSource::Flag)?;

    overlay::name_files(problem);
    task::settle(problem);
    let layers = [options.flags, own, options.defaults];
    assignment::read(problem, layers, options.languages)?;
    restrictions::read(problem, layers, options.languages)?;
    protocol::settle(problem, own)?;
    groups::apply_scoring(problem, own)?;
    assignment::read_points(problem, layers)?;
    authoring::read(problem, layers, options.languages)?;
    solutions::gather(problem, own, options.languages)?;
    assignment::keep_solutions_hidden(problem, layers)?;
    unused_checker::report(problem, &reading);
    overlay::check(problem, options.flags);

    let texts = problem.tests.iter().flat_map(|test| [test.input.clone(), test.answer.clone()]);
    problem.build_env.decoding = Some(Arc::new(Decoding::new(options.encoding, texts.collect())));
    for test in &mut problem.tests {
        test.is_selected = site
            .chosen
            .iter()
            .any(|chosen| test.input.starts_with(chosen) || test.answer == *chosen);
    }
    if options.allows_empty {
        problem.generated = GeneratedTests::default();
    } else if !problem.tests.iter().any(|test| test.is_selected)
        && !problem.findings.iter().any(Finding::is_error)
    {
        let message = match problem.tests.first() {
            None if site.layout.name == kattis::LAYOUT.name => "the problem has no tests; they are pairs such as data/secret/1.in and data/secret/1.ans".to_owned(),
            None if problem.authoring.spec.is_some() => "the problem has no tests; `gradebench generate` makes them from its spec".to_owned(),
            None => "the problem has no tests; they are pairs such as tests/1.in and tests/1.out".to_owned(),
            Some(test) => format!(
                "none of the problem's tests, such as {}, is at the given path",
                problem.shown(&test.input).display()
            ),
        };
        problem.findings.push(Finding::error(Code::NoTests, message).in_problem(&problem.name));
    }
    Ok(())
}

/// The problem's `problem.toml`, if it has one. The set of a problem in a zip is only that zip.
fn own_settings(site: &Site, scope: &Scope) -> Result<Settings, SettingsError> {
    let (folder, file) = (&site.place.folder, site.place.folder.join(SETTINGS_FILE));
    if file.symlink_metadata().is_err() {
        return Ok(Settings::default());
    }
    let own = Settings::load(&file)?;
    let (set, trust) = match &site.unpacked_in {
        Some(top) => (vec![real(top)], Trust::Impossible),
        None => ([&scope.set[..], &[real(folder)]].concat(), Trust::OnRecord),
    };
    let (file, text) = own.source.clone().unwrap_or_default();
    own.stay_within(&Reach { file, text, set, trust })?;
    Ok(own)
}

fn defaults_for(
    site: &Site,
    options: &LoadOptions<'_>,
    own: &Settings,
) -> Result<Settings, SettingsError> {
    let mut defaults = match site.unpacked_in {
        Some(_) => options.defaults.clone(),
        None => options.config.defaults_for(&site.place.folder)?,
    };
    // To ask for a tolerance is to ask for the built-in comparison.
    if [own, options.flags]
        .iter()
        .any(|settings| settings.tolerance.is_some() || settings.ignore_case.is_some())
    {
        defaults.checker = None;
    }
    Ok(defaults)
}

/// Each folder's name. Where two are the same, all get equally many of the folders above, so that
/// one set has one naming; but none gets a folder that holds them all.
fn distinct_names(sites: &[Site]) -> Vec<String> {
    const MOST_FOLDERS: usize = 64;
    let path_of = |site: &Site| {
        let folder = crate::files::paths::normalize(&site.place.shown);
        let above = if site.part.is_some() { &folder } else { folder.parent().unwrap_or(&folder) };
        let above = above.iter().skip(1).map(|name| name.display().to_string());
        above.chain([site.name()]).collect::<Vec<String>>()
    };
    let paths: Vec<Vec<String>> = sites.iter().map(path_of).collect();
    let is_shared =
        |at: &usize| paths.iter().all(|path| *at < path.len() && path[*at] == paths[0][*at]);
    let shared = (0..MOST_FOLDERS).take_while(is_shared).count();
    let mut names = Vec::new();
    for depth in 1..MOST_FOLDERS {
        let name = |path: &Vec<String>| {
            let kept = depth.min(path.len() - shared).max(1);
            path[path.len() - kept..].join("/")
        };
        names = paths.iter().map(name).collect();
        if names.iter().collect::<BTreeSet<_>>().len() == names.len() {
            break;
        }
    }
    names
}
