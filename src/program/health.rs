//! Telling a broken toolchain from a broken program, by how a program that does nothing fares.
//!
//! A language's `sample` must work. Where it has none, an empty file is tried. That may rightly
//! fail, so the toolchain is blamed only for a program that fails in the very same way.

use std::io::{Read, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::BuildError;
use super::language::Language;
use super::runnable::Program;
use crate::config::BuildOptions;
use crate::exec::{Bounds, Execution, Executor, stream};
use crate::text::wording::visible_lines;
use crate::units::limits::ByteSize;

/// How a program went wrong.
#[derive(Clone, PartialEq)]
pub enum Symptom {
    /// What the compiler said.
    NotBuilt(String),
    /// How it ended, and its stderr.
    Failed(String),
    /// The start of its output.
    Printed(Vec<u8>),
}

impl Symptom {
    pub fn of_run(execution: &Execution) -> Self {
        let said = visible_lines(&execution.stderr.bytes());
        Self::Failed(format!("it {}\n{}", execution.ending(), said.trim()))
    }

    /// The same, with the main file called `Sample`, as the sample's is.
    pub fn in_sample(self, main_file: Option<&PathBuf>) -> Self {
        let Some(name) = main_file else { return self };
        let sample = Path::new("Sample").with_extension(name.extension().unwrap_or_default());
        let renamed =
            |text: String| text.replace(&*name.to_string_lossy(), &sample.to_string_lossy());
        match self {
            Self::NotBuilt(text) => Self::NotBuilt(renamed(text)),
            Self::Failed(text) => Self::Failed(renamed(text)),
            printed => printed,
        }
    }
}

/// Runs the sample that was `built`. `None` if it exits well and prints nothing.
pub fn examine(
    executor: &Executor,
    built: Result<Program, BuildError>,
) -> Result<Option<Symptom>, BuildError> {
    let program = match built {
        Err(BuildError::Rejected(rejection)) => {
            return Ok(Some(Symptom::NotBuilt(rejection.output)));
        }
        built => built?,
    };
    let bounds = Bounds::for_tool(Duration::from_secs(30), ByteSize::mib(1024), ByteSize::mib(1));
    let mut sandbox = executor.lease(&program.policy(ByteSize::mib(64)))?;
    let (request, mut stdout) = (program.request(&sandbox, &[], bounds), stream::output()?);
    let execution = sandbox.run(&request, &stream::empty()?, Some(stdout.as_fd()))?;
    if !execution.succeeded() {
        return Ok(Some(Symptom::of_run(&execution)));
    }
    let mut printed = Vec::new();
    stdout.rewind()?;
    stdout.take(200).read_to_end(&mut printed)?;
    Ok((!printed.trim_ascii().is_empty()).then_some(Symptom::Printed(printed)))
}

/// The error to give if `sample`, the sample's symptom, puts the blame for `own` on the machine.
pub fn blame(
    language: &Language,
    options: &BuildOptions,
    sample: &Symptom,
    own: Option<&Symptom>,
) -> Result<(), BuildError> {
    let text = language.settings.sample.as_deref();
    let (is_to_blame, doing, said) = match sample {
        Symptom::Printed(printed) => {
            let said = visible_lines(printed.trim_ascii());
            let is_shared = match own {
                Some(Symptom::Printed(own)) => own.starts_with(printed),
                own => own.is_none(),
            };
            // A user's sample may well print a greeting.
            (is_shared && !text.is_some_and(|text| text.contains(&said)), "prints something", said)
        }
        Symptom::NotBuilt(said) | Symptom::Failed(said) => {
            let has_run = matches!(own, Some(Symptom::Printed(_)));
            ((text.is_some() && !has_run) || own == Some(sample), "fails", said.clone())
        }
    };
    if !is_to_blame {
        return Ok(());
    }
    let name = &language.name;
    let is_plain = options.standards.is_empty()
        && options.defines.is_none()
        && !options.sanitize
        && !options.flags.contains_key(name);
    let advice = if text.is_none() {
        format!(
            "Check the commands under [languages.{name}]. If an empty file is meant to do so, give a `sample` there"
        )
    } else if is_plain {
        "If it works with `--sandbox off`, add the paths that it needs to `readable` in config.toml"
            .to_owned()
    } else {
        "Check that this compiler takes the problem's `standard`, `defines`, `flags` and `sanitize`"
            .to_owned()
    };
    Err(BuildError::Failed(format!("even an empty {name} program {doing} here. {advice}:\n{said}")))
}
