//! A program with all its files gathered. It names nothing outside itself, so it can be built
//! anywhere, on another machine too.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::sources::{Files, SourceKind, Sources};
use super::{BuildError, Language, Languages};
use crate::files::paths::stays_inside;
use crate::units::limits::{ByteSize, Limits};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    kind: BundleKind,
    files: Files,
    entry: PathBuf,
    units: Vec<PathBuf>,
    /// As the jury's settings give it, which a worker does not have.
    pub allowance: Allowance,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum BundleKind {
    In(String),
    #[default]
    Executable,
    Scripted,
}

/// What a language gets beyond a problem's limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    time_factor: Option<f64>,
    extra_memory: ByteSize,
}

impl Bundle {
    pub(super) fn new(Sources { kind, files, entry, units }: Sources<'_>) -> Self {
        let (kind, allowance) = match kind {
            SourceKind::In(language) => {
                (BundleKind::In(language.name.clone()), Allowance::of(language))
            }
            SourceKind::Executable => (BundleKind::Executable, Allowance::default()),
            SourceKind::Scripted => (BundleKind::Scripted, Allowance::default()),
        };
        Self { kind, files, entry, units, allowance }
    }

    pub fn language(&self) -> Option<&str> {
        match &self.kind {
            BundleKind::In(language) => Some(language),
            _ => None,
        }
    }

    /// A bundle may have come over the network, so nothing in it is taken on trust.
    pub(super) fn open<'a>(&self, languages: &'a Languages) -> Result<Sources<'a>, BuildError> {
        let Self { kind, files, entry, units, allowance } = self.clone();
        if !files.keys().chain(&units).chain([&entry]).all(|name| stays_inside(name))
            || !allowance.time_factor.is_none_or(|factor| Allowance::FACTORS.contains(&factor))
        {
            return Err(BuildError::Failed(
                "the program names a file outside itself, or an impossible limit".to_owned(),
            ));
        }
        let kind = match kind {
            BundleKind::In(name) => {
                SourceKind::In(languages.named(&name).map_err(BuildError::UnknownLanguage)?)
            }
            BundleKind::Executable => SourceKind::Executable,
            BundleKind::Scripted => SourceKind::Scripted,
        };
        Ok(Sources { kind, files, entry, units })
    }
}

impl Allowance {
    pub(super) const FACTORS: std::ops::RangeInclusive<f64> = 0.01..=100.0;

    pub(super) fn of(Language { settings, .. }: &Language) -> Self {
        let extra_memory = settings.extra_memory.map_or(ByteSize(0), |size| size.0);
        Self { time_factor: settings.time_factor, extra_memory }
    }

    pub fn added_to(self, limits: Limits) -> Limits {
        let time = self.time_factor.map_or(limits.time, |factor| limits.time.mul_f64(factor));
        Limits { time, memory: limits.memory + self.extra_memory, ..limits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_that_names_a_file_outside_itself_is_refused() {
        let languages = Languages::new(&crate::config::Config::default()).unwrap();
        for (name, is_fine) in
            [("a/b.c", true), ("../b.c", false), ("/b.c", false), ("a/../../b", false), ("", false)]
        {
            let files = Files::from([(name.into(), Vec::new())]);
            let bundle = Bundle { files, entry: "main".into(), ..Bundle::default() };
            assert_eq!(bundle.open(&languages).is_ok(), is_fine, "{name}");
        }
    }
}
