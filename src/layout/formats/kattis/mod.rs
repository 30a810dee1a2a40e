//! The Kattis/ICPC problem package format: legacy and 2025-09, with DOMjudge's additions.
//!
//! Real packages break their own specification, so each key is taken from whichever version
//! has it. A setting that changes judging and is not supported is always reported.

mod data;
mod domjudge;
mod generators;
mod scoring;
mod submissions;
mod validators;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::package::{report_unknown_keys, unsupported, usual_limits};
use super::table::{Table, scalar};
use crate::compare::Comparison;
use crate::config::{Preset, Protocol, SettingsError};
use crate::files::paths::name_of;
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Check, Inference, Problem};
use crate::program::ProgramSource;
use crate::report::{Code, Finding};
use crate::units::limits::{ByteSize, LimitSource, parse_duration};

pub(in crate::layout) const LAYOUT: Layout =
    Layout::new("Kattis", marks, read).judged_by(Preset::Icpc);

/// The format leaves this to the judge; it is what both Kattis and DOMjudge give.
const USUAL_MEMORY: ByteSize = ByteSize::mib(2048);

#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url",
    "license", "rights_owner", "embargo_until", "keywords", "limits", "validation", "validator_flags", "grading",
    "scoring", "languages", "allow_file_writing", "constants",
];
#[rustfmt::skip]
const KNOWN_LIMITS: &[&str] = &[
    "time_limit", "time_resolution", "time_multiplier", "time_multipliers", "time_safety_margin", "memory", "output",
    "validation_time", "validation_memory", "validation_output", "validation_passes", "compilation_time",
    "compilation_memory", "code",
];

/// Kattis's code for a language, where it is not our name for it.
const LANGUAGE_CODES: [(&str, &str); 5] = [
    ("python3", "python"),
    ("python3numpy", "python"),
    ("bash", "shell"),
    ("cppgmp", "cpp"),
    ("default", ""),
];

/// What `problem.yaml` says that the other files depend on.
struct Package {
    settings: Table,
    is_legacy: bool,
    /// Whether it is of a version after the drafts of 2023-07.
    is_final_version: bool,
    /// Whether it has DOMjudge's own settings file, and so is scored as DOMjudge scores it.
    is_for_domjudge: bool,
    is_scored: bool,
    /// The words of `type` and `validation` together.
    kind: Vec<String>,
}

fn marks(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini"]
        .iter()
        .any(|marker| folder.join(marker).symlink_metadata().is_ok())
        || (folder.join("data/secret").is_dir() && folder.join("submissions/accepted").is_dir())
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let package = Package::read(problem)?;
    problem.title = title(&package.settings);
    problem.build_env.constants = constants(&package.settings)?;
    for folder in children(&problem.place.folder.join("include")) {
        problem.build_env.overlays.insert(language_name(&name_of(&folder)), folder);
    }
    read_validators(problem, &package)?;
    read_restrictions(problem, &package, reading)?;
    let limits = package.settings.table("limits")?;
    if package.is("multi-pass") {
        problem.judging.task.set_passes(limits.parsed("validation_passes", passes)?.unwrap_or(2));
    }
    let data = data::read(problem, &package)?;
    validators::read(problem)?;
    scoring::read(problem, &package, &data)?;
    let timed = submissions::read(problem, &package, reading.options.languages)?;

    usual_limits(problem, reading, None, USUAL_MEMORY);
    read_limits(problem, &limits)?;
    match domjudge::time_limit(problem, limits.parsed("time_limit", parse_duration)?)? {
        Some(time) => (problem.limits.time, problem.time_from) = (time, LimitSource::Problem),
        None => {
            problem.inference =
                Some(Inference { solutions: timed, ..inference(&limits, package.is_legacy)? })
        }
    }
    report_unsupported(problem, &package.settings, &limits, reading)
}

impl Package {
    fn read(problem: &mut Problem) -> Result<Self, SettingsError> {
        let settings = Table::read(&problem.place.folder.join("problem.yaml"))?;
        let version =
            settings.text("problem_format_version")?.unwrap_or_else(|| "legacy".to_owned());
        if !["legacy", "legacy-icpc", "2025-09", "2025-09-draft", "2023-07", "2023-07-draft"]
            .contains(&version.as_str())
        {
            let message =
                format!("format version `{version}` is not known, and was read as 2025-09");
            unsupported(problem, settings.error("problem_format_version", message), false);
        }
        let mut kind = Vec::new();
        for key in ["type", "validation"] {
            for word in settings.words(key)?.unwrap_or_default() {
                if ![
                    "pass-fail",
                    "scoring",
                    "default",
                    "custom",
                    "interactive",
                    "multi-pass",
                    "score",
                ]
                .contains(&word.as_str())
                {
                    let message =
                        format!("`{word}` problems are not supported, so this one was not judged");
                    unsupported(problem, settings.error(key, message), true);
                }
                kind.push(word);
            }
        }
        let is_scored = kind.iter().any(|word| word == "scoring");
        let is_legacy = version.starts_with("legacy");
        let is_final_version = !is_legacy && !version.starts_with("2023");
        let is_for_domjudge = problem.place.folder.join("domjudge-problem.ini").exists();
        Ok(Self { is_legacy, is_final_version, is_for_domjudge, is_scored, kind, settings })
    }

    fn is(&self, word: &str) -> bool {
        self.kind.iter().any(|own| own == word)
    }
}

fn title(settings: &Table) -> Option<String> {
    match settings.get("name")? {
        Value::Object(names) => scalar(names.get("en").or_else(|| names.values().next())?),
        name => scalar(name),
    }
}

fn constants(settings: &Table) -> Result<BTreeMap<String, String>, SettingsError> {
    let mut constants = BTreeMap::new();
    for (name, value) in settings.table("constants")?.entries {
        let variants = value
            .as_object()
            .cloned()
            .unwrap_or_else(|| [("value".to_owned(), value)].into_iter().collect());
        for (variant, text) in
            variants.iter().filter_map(|(variant, value)| Some((variant, scalar(value)?)))
        {
            if variant == "value" {
                constants.insert(name.clone(), text.clone());
            }
            constants.insert(format!("{name}.{variant}"), text);
        }
    }
    Ok(constants)
}

fn language_name(code: &str) -> String {
    LANGUAGE_CODES
        .iter()
        .find(|(known, _)| *known == code)
        .map_or(code, |(_, name)| name)
        .to_owned()
}

fn read_validators(problem: &mut Problem, package: &Package) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let (single, several) = (folder.join("output_validator"), folder.join("output_validators"));
    let mut programs = match &children(&single)[..] {
        [] => children(&several)
            .into_iter()
            .filter(|path| crate::layout::solutions::may_be_program(path))
            .collect(),
        // The drafts put the program one folder further down.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single.clone()],
    };
    let is_custom = package.is("custom") || package.is("interactive") || package.is("multi-pass");
    if is_custom && programs.is_empty() {
        let key = if package.is("custom") { "validation" } else { "type" };
        return Err(package.settings.error(key, "the problem needs an output validator, but output_validators/ and output_validator/ hold none"));
    }
    if package.is_legacy && !is_custom && !programs.is_empty() && package.settings.path.exists() {
        let message = "is not used, because problem.yaml does not say `validation: custom`";
        problem.note(&programs[0], Finding::warning(Code::UnusedSetting, message));
        programs.clear();
    }

    let mut programs: Vec<ProgramSource> =
        programs.iter().map(|path| ProgramSource::at(path, &folder)).collect();
    let judging = &mut problem.judging;
    judging.protocol = (!programs.is_empty()).then_some(Protocol::Kattis);
    judging.comparison = Comparison { ignore_case: true, ..Comparison::default() };
    if (package.is("interactive") || package.is("multi-pass")) && programs.len() > 1 {
        return Err(package.settings.error(
            "validation",
            "an interactive or multi-pass problem has one output validator, but this has several",
        ));
    }
    judging.task.set_interactor(programs.pop_if(|_| package.is("interactive")));
    judging.check = if programs.is_empty() { Check::Compare } else { Check::Programs(programs) };
    Ok(())
}

/// Reads what a submission may be written in, and what it may write.
fn read_restrictions(
    problem: &mut Problem,
    package: &Package,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    const MAY_WRITE: &str = "allow_file_writing";
    let settings = &package.settings;
    let codes = settings.words("languages")?.filter(|codes| *codes != ["all"]).unwrap_or_default();
    problem.languages = codes.iter().map(|code| language_name(code)).collect();
    problem.languages.retain(|name| reading.options.languages.named(name).is_ok());
    problem.judging.counts_stderr = package.is_final_version;
    problem.judging.bars_writing = (package.is_final_version || settings.get(MAY_WRITE).is_some())
        && !settings.flag(MAY_WRITE)?;
    Ok(())
}

fn read_limits(problem: &mut Problem, limits: &Table) -> Result<(), SettingsError> {
    let size = |key: &str| limits.parsed(key, str::parse::<ByteSize>);
    let (own, checkers) = (&mut problem.limits, &mut problem.judging.checker_limits);
    own.memory = size("memory")?.unwrap_or(own.memory);
    own.output = size("output")?.unwrap_or(own.output);
    checkers.time =
        limits.parsed("validation_time", parse_duration)?.unwrap_or(Duration::from_secs(60));
    checkers.memory = size("validation_memory")?.unwrap_or(checkers.memory);
    Ok(())
}

fn passes(text: &str) -> Result<usize, String> {
    let passes = text.parse().ok().filter(|passes| (2..=1000).contains(passes));
    passes.ok_or_else(|| format!("`{text}` is not a number from 2 to 1000"))
}

fn inference(limits: &Table, is_legacy: bool) -> Result<Inference, SettingsError> {
    let factor = |text: &str| {
        text.parse()
            .ok()
            .filter(|factor| (1.0..=1000.0).contains(factor))
            .ok_or_else(|| format!("`{text}` is not a number from 1 to 1000"))
    };
    let stated = limits.table("time_multipliers")?.parsed("ac_to_time_limit", factor)?.or(limits
        .parsed(
        "time_multiplier",
        factor,
    )?);
    Ok(Inference {
        multiplier: stated.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
        resolution: limits
            .parsed("time_resolution", parse_duration)?
            .unwrap_or(Duration::from_secs(1)),
        solutions: Vec::new(),
    })
}

fn report_unsupported(
    problem: &mut Problem,
    settings: &Table,
    limits: &Table,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    report_unknown_keys(problem, settings, KNOWN_KEYS);
    report_unknown_keys(problem, limits, KNOWN_LIMITS);
    let mut ignored = Vec::new();
    for key in ["code", "compilation_time", "compilation_memory"]
        .into_iter()
        .filter(|key| limits.get(key).is_some())
    {
        ignored.push(limits.error(key, format!("the limit `{key}` is not applied")));
    }
    for key in ["grading", "scoring"] {
        if settings.table(key)?.text("objective")?.is_some_and(|objective| objective == "min") {
            ignored.push(settings.error("objective", "`objective: min` is not applied: scores are right, but a lower one is not shown as better"));
        }
    }
    let static_validator = problem.place.folder.join("static_validator");
    if static_validator.exists() {
        let message = "static validators are not run, so the problem was not judged; to judge without this one, move it away";
        let error = SettingsError::new(&static_validator, None, message);
        unsupported(problem, error, reading.options.gives_verdicts);
    }
    ignored.into_iter().for_each(|error| unsupported(problem, error, false));
    Ok(())
}
