//! `generated.toml`: which tests were generated, from which seed, and with what content.
//! A file is ours to replace or remove only while it still has the hash recorded here.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::judge::Data;
use crate::problem::Problem;
use crate::report::{Code, Finding};
use crate::spec::GENERATOR_VERSION;
use crate::testset::choice::Choice;
use crate::testset::writing;
use crate::text::encoding::to_text;
use crate::text::text_file::{line_at, open_regular, read_bounded};
use crate::units::limits::ByteSize;

const HEADER: &str = "# Written by `gradebench generate`. A test that is not here, or that was edited, is left alone.\n";
pub const DEFAULT_SEED: u64 = 1;
/// The names that the default plans of generator 2 could have.
const SECOND_DEFAULTS: &str = "min tiny small medium random max max-low max-high max-random \
    max-small max-middling thin many-cases split neighbours extremes notable path star caterpillar \
    binary deep open maze spiral one-letter periodic two-letters rare-letters long-intervals \
    short-intervals equal sorted reversed queries";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Versions differ only in their default tests.
    pub generator_version: u32,
    /// For a test that has none of its own yet.
    pub seed: u64,
    /// Each plan's count as it was stated, whatever a flag made of it.
    #[serde(default)]
    pub counts: BTreeMap<String, u64>,
    /// The default plans of an older generator. Their tests are kept, and cannot be made again.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub older_plans: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<Choice>,
    /// By `plan/number`.
    #[serde(default)]
    pub tests: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub seed: u64,
    /// The first 128 bits of each file's BLAKE3 hash.
    pub input: String,
    pub answer: Option<String>,
    /// The hashes of the test's arguments and files, by what follows its name in their paths.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<String, String>,
}

impl Manifest {
    pub const LARGEST: ByteSize = ByteSize::mib(256);

    /// Notes which plans are the default ones of an older generator, since it did not say.
    fn find_older_plans(&mut self) {
        let has = |(name, count): &(&str, u64)| self.counts.get(*name) == Some(count);
        let first = [("min", 1), ("small", 5), ("random", 5), ("max", 1), ("max-random", 1)];
        let is_older = |plan: &&String| match self.generator_version {
            1 => first.iter().all(has),
            _ => {
                let (group, name) = plan.split_at(plan.rfind('/').map_or(0, |slash| slash + 1));
                self.counts.contains_key(&format!("{group}min"))
                    && SECOND_DEFAULTS.split(' ').any(|known| known == name)
            }
        };
        self.older_plans = self.counts.keys().filter(is_older).cloned().collect();
    }

    pub fn path(problem: &Problem) -> PathBuf {
        problem.authoring.home.join("generated.toml")
    }

    pub fn read(problem: &Problem) -> Result<Self, Finding> {
        let path = Self::path(problem);
        if path.symlink_metadata().is_err() {
            return Ok(Self {
                generator_version: GENERATOR_VERSION,
                seed: DEFAULT_SEED,
                counts: BTreeMap::new(),
                older_plans: BTreeSet::new(),
                defaults: Vec::new(),
                tests: BTreeMap::new(),
            });
        }
        let fault = |what: &str, line| {
            problem.about(
                &path,
                Finding::error(Code::InvalidSetting, what)
                    .hint("restore it, or remove it to have every test count as hand-written")
                    .on_line(line),
            )
        };
        let bytes = read_bounded(&path, Self::LARGEST)
            .map_err(|error| fault(&crate::text::wording::reason(&error), None))?;
        let text = to_text(&bytes).into_owned();
        let mut manifest: Self = toml::from_str(&text).map_err(|error| {
            fault(error.message(), error.span().map(|span| line_at(&text, span.start)))
        })?;
        if !(1..=GENERATOR_VERSION).contains(&manifest.generator_version) {
            let message = format!(
                "is of generator version {}, which this gradebench does not have",
                manifest.generator_version
            );
            return Err(problem
                .about(&path, Finding::error(Code::InvalidSetting, message).hint("upgrade it")));
        }
        if manifest.generator_version < 3 && manifest.older_plans.is_empty() {
            manifest.find_older_plans();
        }
        let chosen = manifest.defaults.iter().flat_map(|choice| choice.plans.keys());
        let planned = chosen.chain(&manifest.older_plans).map(|plan| test_name(plan, 0));
        let mut names = planned.chain(manifest.tests.keys().cloned());
        match names.find(|name| split_name(name).is_none()) {
            Some(name) => {
                Err(fault(&format!("`{name}` is not the name of a generated test"), None))
            }
            None => Ok(manifest),
        }
    }

    pub fn write(&self, problem: &Problem) -> io::Result<()> {
        let text = format!("{HEADER}{}", toml::to_string(self).map_err(io::Error::other)?);
        writing::write(problem, &Self::path(problem), text.as_bytes(), true)
    }
}

/// Indices count from 0, and names from 1.
pub fn test_name(plan: &str, index: u64) -> String {
    format!("{plan}/{:02}", index + 1)
}

/// `None` for anything that [`test_name`] cannot have made, such as a path that leads elsewhere.
pub fn split_name(name: &str) -> Option<(&str, u64)> {
    let (plan, number) = name.rsplit_once('/')?;
    let index = number.parse::<u64>().ok()?.checked_sub(1)?;
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    (plan.split('/').all(is_plain) && test_name(plan, index) == name).then_some((plan, index))
}

/// The input and the answer of a generated test.
pub fn files_of(problem: &Problem, name: &str) -> [PathBuf; 2] {
    problem.authoring.files_of(&problem.authoring.home, name)
}

/// `None` if there is nothing at `path`. What cannot be read gets a hash that matches nothing.
pub fn digest_of(path: &Path) -> Option<String> {
    path.symlink_metadata().ok()?;
    Some(open_regular(path).and_then(Data::new).and_then(|data| data.digest()).unwrap_or_default())
}
