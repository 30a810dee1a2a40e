//! Whether an input is valid: by the problem's spec, by its groups' specs, and by its outside
//! validators.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::keys;
use super::result_cache::ResultCache;
use super::session::Session;
use crate::judge::{InputValidator, JudgeError};
use crate::problem::{InputRules, Problem};
use crate::program::BuildError;
use crate::report::{Code, Finding};
use crate::spec::{Culprit, Reached, Spec};
use crate::text::line_ends::without_windows_marks;
use crate::text::text_file::read_settings;
use crate::text::wording::reason;

pub struct Inputs<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    /// By path. One that could not be read is absent, and is among the faults.
    pub specs: BTreeMap<PathBuf, Spec>,
    validators: Vec<(InputValidator, ResultCache<'a>)>,
    /// What keeps a spec or a validator from being used.
    pub faults: Vec<Finding>,
}

#[derive(Default)]
pub struct Validation {
    /// About the input unless they have a path of their own.
    pub findings: Vec<Finding>,
    /// For each spec that the input fits.
    pub reached: Vec<(PathBuf, Reached)>,
}

impl<'a> Inputs<'a> {
    /// Reads the specs and builds the validators. With `is_cached`, the outside validators' results are cached.
    pub fn new(session: &'a Session<'a>, problem: &'a Problem, is_cached: bool) -> Self {
        let mut inputs = Self {
            session,
            problem,
            specs: BTreeMap::new(),
            validators: Vec::new(),
            faults: Vec::new(),
        };
        let authoring = &problem.authoring;
        let rules = problem
            .tests
            .iter()
            .map(|test| &*test.input_rules)
            .chain(authoring.rules_by_folder.values());
        let paths: std::collections::BTreeSet<&PathBuf> =
            authoring.spec.iter().chain(rules.flat_map(|rules| &rules.specs)).collect();
        for path in paths {
            match read_spec(path) {
                Ok(spec) => _ = inputs.specs.insert(path.clone(), spec),
                Err(fault) => inputs.faults.push(problem.about(path, fault)),
            }
        }
        for validator in &authoring.validators {
            match InputValidator::build(problem, &session.builder, validator) {
                Ok(built) => {
                    let key = is_cached
                        .then(|| keys::of_validator(session, problem, validator))
                        .flatten();
                    inputs.validators.push((built, ResultCache::open(&session.builder.cache, key)));
                }
                Err(BuildError::Interrupted) => {}
                Err(error) => inputs.faults.push(
                    Finding::error(Code::ToolFailed, error.to_string()).in_problem(&problem.name),
                ),
            }
        }
        inputs
    }

    pub fn spec(&self) -> Option<&Spec> {
        self.specs.get(self.problem.authoring.spec.as_ref()?)
    }

    pub fn has_validators(&self) -> bool {
        !self.validators.is_empty()
    }

    pub fn can_validate(&self) -> bool {
        !self.specs.is_empty() || !self.validators.is_empty()
    }

    pub fn validate(&self, input: &[u8], rules: &InputRules) -> Validation {
        let mut validation = Validation::default();
        let paths = self.problem.authoring.spec.iter().chain(&rules.specs);
        for (path, spec) in paths.filter_map(|path| self.specs.get_key_value(path)) {
            match spec.validate(input) {
                Ok(reached) => validation.reached.push((path.clone(), reached)),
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
