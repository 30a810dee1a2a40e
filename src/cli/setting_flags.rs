//! The flags that stand for keys of the settings files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};

use crate::compare::Extract;
use crate::config::{
    BuildMethod, CommandLine, CompareMode, Define, ExitCodeRule, FileName, NamePattern, Points,
    Preset, Protocol, Settings, Size, Standard, Time, ToleranceValue,
};

#[derive(Args, Clone, Default)]
pub struct PatternFlags {
    /// How inputs are named, with * for the test's name, as 'q*.txt'
    #[arg(long, value_name = "PATTERN", help_heading = "Files")]
    input_pattern: Option<NamePattern>,
    /// How answers are named, likewise
    #[arg(long, value_name = "PATTERN", help_heading = "Files")]
    answer_pattern: Option<NamePattern>,
}

#[derive(Args, Default)]
pub struct SettingFlags {
    /// CPU time, as 2s, 1.5 or 1500ms; the wall limit is twice that plus 1 s [default: 2s]
    #[arg(short, long, value_name = "TIME", help_heading = "Limits")]
    time_limit: Option<Time>,
    /// Peak memory, as 256, 256MB or 1GB [default: 256MB]
    #[arg(short, long, value_name = "SIZE", help_heading = "Limits")]
    memory_limit: Option<Size>,
    /// Never below twice the answer's size [default: 256MB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    output_limit: Option<Size>,

    /// Build and judge as this judge does; any other setting beats it
    #[arg(long, value_name = "JUDGE", help_heading = "Judging")]
    preset: Option<Preset>,
    /// The built-in comparison [default: tokens]
    #[arg(long, value_name = "MODE", help_heading = "Judging")]
    compare: Option<CompareMode>,
    /// The absolute or relative error allowed in numbers, as 1e-6
    #[arg(long, value_name = "ERROR", help_heading = "Judging")]
    tolerance: Option<ToleranceValue>,
    /// Take upper and lower case as the same
    #[arg(long, help_heading = "Judging")]
    ignore_case: bool,
    /// Compare only what this regular expression captures, in the answer and in the output
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Judging")]
    extract: Option<Extract>,
    /// Whether an exit code other than 0 is a run-time error [default: fail]
    #[arg(long, value_name = "RULE", help_heading = "Judging")]
    exit_code: Option<ExitCodeRule>,
    /// What each problem is worth; its tests or groups keep their shares
    #[arg(long, value_name = "NUMBER", help_heading = "Judging")]
    points: Option<Points>,
    /// Tests that feedback shows in full, and that still earn points, as 'visible/*'
    #[arg(long, value_name = "GLOB", help_heading = "Judging")]
    public: Vec<String>,
    /// A checker's source, or a standard testlib checker such as wcmp or rcmp6
    #[arg(long, value_name = "FILE", conflicts_with = "compare", help_heading = "Judging")]
    checker: Option<PathBuf>,
    /// A program that talks to the solution
    #[arg(long, value_name = "FILE", help_heading = "Judging")]
    interactor: Option<PathBuf>,
    /// A program that checks an input, for verify, generate and stress
    #[arg(long, value_name = "FILE", help_heading = "Judging")]
    validator: Option<PathBuf>,
    /// How the checker or interactor is called [default: from its source, if that is plain]
    #[arg(long, help_heading = "Judging")]
    protocol: Option<Protocol>,
    /// For grade: list the submissions in any other language than these
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Judging")]
    languages: Vec<String>,
    /// For grade: list the submissions that have this code, as qsort or 'import numpy'
    #[arg(long, value_name = "CODE", help_heading = "Judging")]
    forbid: Vec<String>,
    /// For verify: show findings with these codes as notes, as bound-not-reached
    #[arg(long, value_name = "CODES", value_delimiter = ',', help_heading = "Judging")]
    allow: Vec<String>,

    /// The program reads this file, as '{problem}.in'
    #[arg(long, value_name = "NAME", help_heading = "Files")]
    input_file: Option<FileName>,
    /// The program writes this file rather than stdout
    #[arg(long, value_name = "NAME", help_heading = "Files")]
    output_file: Option<FileName>,
    /// A file or folder to put in every run's working folder
    #[arg(long, alias = "file", value_name = "PATH", help_heading = "Files")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub patterns: PatternFlags,
    /// A folder of headers or modules, such as the one with testlib.h
    #[arg(long = "include-dir", value_name = "DIR", help_heading = "Files")]
    include_dirs: Vec<PathBuf>,
    /// A further path that confined programs may read
    #[arg(long, value_name = "PATH", help_heading = "Files")]
    readable: Vec<PathBuf>,

    /// The only standard for its language, as c++14 or c99 [default: each in turn, until one builds]
    #[arg(
        long = "std",
        alias = "standard",
        value_name = "NAME",
        value_delimiter = ',',
        help_heading = "Building"
    )]
    standard: Vec<Standard>,
    /// The macros to define, with commas between; '' for none [default: ONLINE_JUDGE]
    #[arg(long, alias = "define", value_name = "NAMES", value_parser = macros, help_heading = "Building")]
    defines: Vec<Macros>,
    /// Added to a language's compile command, as 'c=-Wall -Werror'
    #[arg(long, value_name = "LANGUAGE=FLAGS", value_parser = language_flags, allow_hyphen_values = true, help_heading = "Building")]
    flags: Vec<(String, CommandLine)>,
    /// How C and C++ are built [default: compiler]
    #[arg(long, value_name = "METHOD", help_heading = "Building")]
    build: Option<BuildMethod>,
    /// Run C and C++ under the address and undefined-behaviour sanitizers
    #[arg(long, help_heading = "Building")]
    sanitize: bool,
    /// The main program that calls the submission's functions; one for each language
    #[arg(long, value_name = "FILE", help_heading = "Building")]
    driver: Vec<PathBuf>,
}

type Macros = Vec<Define>;

fn macros(text: &str) -> Result<Macros, String> {
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::parse).collect()
}

fn language_flags(text: &str) -> Result<(String, CommandLine), String> {
    match text.split_once('=') {
        Some((language, flags)) if !language.starts_with('-') => {
            Ok((language.trim().to_owned(), flags.parse()?))
        }
        _ => Err("name the language first, as in 'c=-Wall -Werror'".to_owned()),
    }
}

impl SettingFlags {
    pub fn to_settings(&self) -> Settings {
        let mut flags = BTreeMap::<String, CommandLine>::new();
        for (language, words) in &self.flags {
            flags.entry(language.clone()).or_default().0.extend_from_slice(&words.0);
        }
        Settings {
            preset: self.preset,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            extract: self.extract.clone(),
            exit_code: self.exit_code,
            points: self.points,
            public: (!self.public.is_empty()).then(|| self.public.clone()),
            files: (!self.files.is_empty()).then(|| self.files.clone()),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            validator: self.validator.clone(),
            protocol: self.protocol,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            input_pattern: self.patterns.input_pattern.clone(),
            answer_pattern: self.patterns.answer_pattern.clone(),
            include_dirs: self.include_dirs.clone(),
            readable: self.readable.clone(),
            standard: (!self.standard.is_empty()).then(|| self.standard.clone()),
            defines: (!self.defines.is_empty()).then(|| self.defines.concat()),
            flags,
            build: self.build,
            sanitize: self.sanitize.then_some(true),
            driver: (!self.driver.is_empty()).then(|| self.driver.clone()),
            languages: (!self.languages.is_empty()).then(|| self.languages.clone()),
            forbid: (!self.forbid.is_empty()).then(|| self.forbid.clone()),
            allow: (!self.allow.is_empty()).then(|| self.allow.clone()),
            ..Settings::default()
        }
    }
}

/// The flags that were given and that can change a test's result.
pub fn flags_to_repeat((command, matches): (&str, &ArgMatches)) -> Vec<String> {
    let own = SettingFlags::augment_args(clap::Command::new(""));
    let own = own
        .get_arguments()
        .map(|flag| (flag.get_id().as_str(), flag.get_long().unwrap_or_default()));
    let mut words = Vec::new();
    let for_stress = ["reference", "generator", "spec", "set", "iterations", "duration"]
        .into_iter()
        .filter(|_| command == "stress");
    for (id, long) in own.chain(
        ["language", "encoding", "sandbox", "config"]
            .into_iter()
            .chain(for_stress)
            .map(|name| (name, name)),
    ) {
        let is_given = matches.ids().any(|given| given == id)
            && matches.value_source(id) == Some(ValueSource::CommandLine);
        for value in is_given.then(|| matches.get_raw(id)).flatten().into_iter().flatten() {
            words.push(format!("--{long}"));
            if !["ignore_case", "sanitize"].contains(&id) {
                words.push(value.display().to_string());
            }
        }
    }
    words
}
