//! Whether an input is valid: by the problem's spec, by its groups' specs, and by its outside
//! validators.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::keys;
use super::result_cache::ResultCache;
use super::session::Session;
use crate::judge::{InputValidator, JudgeError};
use crate::layout::SETTINGS_FILE;
use crate::problem::{Condition, InputRules, Problem, TestCase, Validator, files_below};
use crate::program::{BuildError, ProgramSource};
use crate::report::{Code, Finding};
use crate::spec::{Culprit, Reached, Spec, Unreached};
use crate::text::line_ends::without_windows_marks;
use crate::text::text_file::{read_settings, to_utf8};
use crate::text::wording::reason;

pub struct Inputs<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    /// By path. One that could not be read is absent, and is among the faults.
    pub specs: BTreeMap<PathBuf, Spec>,
    /// The problem's spec under each group's `where`.
    restricted: BTreeMap<Condition, Spec>,
    validators: Vec<(InputValidator, ResultCache<'a>)>,
    /// What keeps a spec or a validator from being used.
    pub faults: Vec<Finding>,
    /// A warning for each validator that this machine cannot run.
    pub not_run: Vec<Finding>,
}

#[derive(Default)]
pub struct Validation {
    /// About the input unless they have a path of their own.
    pub findings: Vec<Finding>,
    /// For each spec that the input fits.
    pub reached: Vec<(SpecName, Reached)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum SpecName {
    File(PathBuf),
    Where(Condition),
}

impl<'a> Inputs<'a> {
    /// Reads the specs and builds the validators. With `is_cached`, the outside validators' results are cached.
    pub fn new(session: &'a Session<'a>, problem: &'a Problem, is_cached: bool) -> Self {
        let mut inputs = Self {
            session,
            problem,
            specs: BTreeMap::new(),
            restricted: BTreeMap::new(),
            validators: Vec::new(),
            faults: Vec::new(),
            not_run: Vec::new(),
        };
        let authoring = &problem.authoring;
        let of_groups = authoring.groups.iter().flat_map(|group| &group.spec);
        let paths: BTreeSet<&PathBuf> = authoring.spec.iter().chain(of_groups).collect();
        for path in paths {
            match read_spec(path) {
                Ok(spec) => _ = inputs.specs.insert(path.clone(), spec),
                Err(fault) => inputs.faults.push(problem.about(path, fault)),
            }
        }
        for condition in authoring.groups.iter().flat_map(|group| &group.condition) {
            inputs.restrict(condition);
        }
        authoring.validators.iter().for_each(|validator| inputs.add(validator, is_cached));
        authoring.validator_scripts.iter().for_each(|path| inputs.add_script(path, is_cached));
        inputs
    }

    /// Adds a script, or a folder of them.
    fn add_script(&mut self, path: &Path, is_cached: bool) {
        let files = files_below(path).unwrap_or_default().into_iter().map(|(_, file)| file);
        let files: Vec<PathBuf> = files.collect();
        let is_ctd = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "ctd");
        if path.ends_with(crate::layout::SPEC_VALIDATOR) {
            let finding = Finding::warning(Code::NotChecked, "the groups' bounds were not checked");
            return self.leave_out(path, finding.hint("verify the problem before its export"));
        }
        if files.is_empty() || !files.iter().all(is_ctd) {
            let message = "was not run: gradebench has no interpreter for it";
            let finding = Finding::warning(Code::NotChecked, message);
            self.leave_out(path, finding.hint("an input.spec can say the same"));
        }
        for file in files.iter().filter(|file| is_ctd(file)) {
            let script = ProgramSource::at(file, &self.problem.place.folder);
            self.add(&Validator::checktestdata(script), is_cached);
        }
    }

    fn add(&mut self, validator: &Validator, is_cached: bool) {
        let Self { session, problem, .. } = *self;
        let path = validator.source.path().unwrap_or(&problem.place.folder);
        match InputValidator::build(problem, &session.builder, validator) {
            Ok(built) => {
                let key = is_cached.then(|| keys::of_validator(session, problem, validator));
                let cache = ResultCache::open(&session.builder.cache, key.flatten());
                self.validators.push((built, cache));
            }
            Err(BuildError::Interrupted) => {}
            Err(BuildError::NotInstalled(_)) if validator.is_checktestdata() => {
                let message = "was not run: checktestdata is not installed";
                let finding = Finding::warning(Code::NotChecked, message);
                self.leave_out(path, finding.hint("install it, or write an input.spec"));
            }
            Err(BuildError::UnknownLanguage(_)) => {
                let message = "is in no known language, and was not run";
                let finding = Finding::warning(Code::UnknownLanguage, message);
                self.leave_out(path, finding.hint("remove it, or add the language in config.toml"));
            }
            Err(error) => {
                let finding = Finding::error(Code::ToolFailed, error.to_string());
                self.faults.push(finding.in_problem(&problem.name));
            }
        }
    }

    fn leave_out(&mut self, validator: &Path, why: Finding) {
        self.not_run.push(self.problem.about(validator, why));
    }

    fn restrict(&mut self, condition: &Condition) {
        let why = match self.spec().map(|spec| spec.restricted(&condition.text)) {
            Some(Ok(spec)) => {
                self.restricted.insert(condition.clone(), spec);
                return;
            }
            Some(Err(error)) => error.to_string(),
            None if self.problem.authoring.spec.is_some() => return,
            None => "it needs an input.spec, which `gradebench infer --write` can make".to_owned(),
        };
        let message = format!("`where` in group `{}`: {why}", condition.group);
        self.faults.push(self.at(condition, Finding::error(Code::InvalidSetting, message)));
    }

    fn at(&self, condition: &Condition, finding: Finding) -> Finding {
        let settings = self.problem.place.folder.join(SETTINGS_FILE);
        self.problem.about(&settings, finding.on_line(condition.line))
    }

    /// The bounds of a spec that none of its inputs reached. A near miss is only a note.
    pub fn unreached(&self, name: &SpecName, reached: &Reached) -> Vec<Finding> {
        let spec = match name {
            SpecName::File(path) => &self.specs[path],
            SpecName::Where(condition) => &self.restricted[condition],
        };
        let finding = |gap: Unreached| {
            let finding = if gap.is_near { Finding::note } else { Finding::warning };
            match name {
                SpecName::File(path) => {
                    let finding = finding(Code::BoundNotReached, gap.message);
                    self.problem.about(path, finding.on_line(Some(gap.line as u64)))
                }
                SpecName::Where(condition) => {
                    let message = format!("in group `{}`, {}", condition.group, gap.message);
                    self.at(condition, finding(Code::BoundNotReached, message))
                }
            }
        };
        spec.unreached(reached).into_iter().map(finding).collect()
    }

    pub fn spec(&self) -> Option<&Spec> {
        self.specs.get(self.problem.authoring.spec.as_ref()?)
    }

    pub fn has_validators(&self) -> bool {
        !self.validators.is_empty()
    }

    /// True if the problem has validators, and every one of them can be run.
    pub fn runs_every_validator(&self) -> bool {
        self.has_validators() && self.not_run.is_empty()
    }

    pub fn can_validate(&self) -> bool {
        !self.specs.is_empty() || !self.validators.is_empty()
    }

    pub fn validate(&self, input: &[u8], rules: &InputRules) -> Validation {
        let mut validation = Validation::default();
        let paths = self.problem.authoring.spec.iter().chain(&rules.specs);
        for (path, spec) in paths.filter_map(|path| self.specs.get_key_value(path)) {
            match spec.validate(input) {
                Ok(reached) => validation.reached.push((SpecName::File(path.clone()), reached)),
                Err(error) => {
                    let whose = if Some(path) == self.problem.authoring.spec.as_ref() {
                        String::new()
                    } else {
                        format!(" (by {})", self.problem.relative(path).display())
                    };
                    let message = format!("column {}: {}{whose}", error.column, error.message);
                    validation.findings.push(
                        match error.culprit {
                            Culprit::Input => Finding::error(Code::InvalidInput, message),
                            Culprit::Spec => {
                                self.problem.about(path, Finding::error(Code::InvalidSpec, message))
                            }
                        }
                        .on_line(Some(error.line as u64)),
                    );
                    // What breaks the problem's spec breaks its groups' too.
                    break;
                }
            }
        }
        let conditions = if validation.findings.is_empty() { &rules.conditions[..] } else { &[] };
        for (condition, spec) in conditions.iter().filter_map(|c| self.restricted.get_key_value(c))
        {
            match spec.validate(input) {
                Ok(reached) => {
                    validation.reached.push((SpecName::Where(condition.clone()), reached))
                }
                Err(error) => {
                    let Condition { group, text, .. } = condition;
                    let (column, what) = (error.column, error.message);
                    let message = format!("column {column}: {what} (group `{group}` has `{text}`)");
                    let line = (error.culprit == Culprit::Input).then_some(error.line as u64);
                    validation
                        .findings
                        .push(Finding::error(Code::InvalidInput, message).on_line(line));
                }
            }
        }
        validation.findings.extend(self.objections(input, rules));
        validation
    }

    fn objections(&self, input: &[u8], rules: &InputRules) -> Vec<Finding> {
        if self.validators.is_empty() {
            return Vec::new();
        }
        // Line ends are a finding of their own, and would hide whatever else is wrong.
        let input = without_windows_marks(input);
        let key = match keys::of_input(&input, rules) {
            Ok(key) => key,
            Err(error) => {
                let message = format!("has a file that cannot be read: {error}");
                return vec![Finding::error(Code::UnreadableFile, message)];
            }
        };
        let ask = |(validator, cache): &(InputValidator, ResultCache<'_>)| {
            let run = || {
                validator
                    .objection(&self.session.executor, &input, rules)
                    .inspect(|objection| cache.store(&key, objection))
            };
            match cache.lookup(&key).map_or_else(run, Ok) {
                Ok(objection) => objection.map(|objection| {
                    Finding::error(Code::InvalidInput, &objection)
                        .on_line(line_named_in(&objection))
                }),
                Err(JudgeError::Interrupted) => {
                    Some(Finding::note(Code::NotChecked, "was not validated: interrupted"))
                }
                Err(JudgeError::Failed(message)) => Some(Finding::error(Code::ToolFailed, message)),
            }
        };
        self.validators.iter().filter_map(ask).collect()
    }
}

/// Finds the selected inputs that break the problem's own specs. It runs no validator.
pub fn breaches_of_specs(session: &Session<'_>, problem: &Problem) -> Vec<Finding> {
    let mut own = problem.clone();
    (own.authoring.validators, own.authoring.validator_scripts) = (Vec::new(), Vec::new());
    let inputs = Inputs::new(session, &own, false);
    let chosen = problem.tests.iter().filter(|test| test.is_selected && inputs.can_validate());
    let breach = |test: &&TestCase| {
        let input = to_utf8(std::fs::read(&test.input).ok()?);
        let fault = inputs.validate(&input, &test.input_rules).findings.into_iter().next()?;
        (fault.code == Code::InvalidInput).then(|| problem.about(&test.input, fault))
    };
    let chosen: Vec<&TestCase> = chosen.collect();
    session.in_parallel(|| chosen.par_iter().filter_map(breach).collect())
}

pub fn read_spec(path: &Path) -> Result<Spec, Finding> {
    let text = read_settings(path).map_err(|error| {
        Finding::error(Code::InvalidSpec, format!("cannot be read: {}", reason(&error)))
    })?;
    Spec::parse(&text).map_err(spec_fault)
}

pub fn spec_fault(error: crate::spec::SpecError) -> Finding {
    Finding::error(Code::InvalidSpec, format!("column {}: {}", error.column, error.message))
        .on_line(Some(error.line as u64))
}

/// testlib ends its complaint with `(stdin, line 3)`.
fn line_named_in(objection: &str) -> Option<u64> {
    objection.rsplit_once("stdin, line ")?.1.trim_end_matches(')').parse().ok()
}
