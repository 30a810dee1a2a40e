//! The settings files that the user has trusted. Each is known by its real path and the digest of
//! its text, so an edit ends the trust.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::toml_file::{self, SettingsError};
use crate::files::atomic_file;
use crate::files::paths::real;
use crate::text::wording::reason;

pub struct TrustedFiles {
    store: PathBuf,
    digests: BTreeMap<PathBuf, String>,
}

impl TrustedFiles {
    pub fn open() -> Result<Self, SettingsError> {
        let stated = std::env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
        let usual = || std::env::home_dir().unwrap_or_default().join(".config");
        let store = stated.map_or_else(usual, PathBuf::from).join("gradebench/trusted.toml");
        // A relative path could lead into a package, which would then trust itself.
        let exists = store.is_absolute() && store.exists();
        let text = if exists { toml_file::read(&store)? } else { String::new() };
        Ok(Self { digests: toml_file::parse(&store, &text)?, store })
    }

    /// Whether `file` was trusted when it had this very `text`.
    pub fn holds(&self, file: &Path, text: &str) -> bool {
        self.digests.get(&real(file)) == Some(&digest(text))
    }

    /// Each file, and whether it is still as it was when trusted.
    pub fn list(&self) -> impl Iterator<Item = (&Path, bool)> {
        let is_unchanged = |file| toml_file::read(file).is_ok_and(|text| self.holds(file, &text));
        self.digests.keys().map(move |file| (file.as_path(), is_unchanged(file)))
    }

    pub fn add(&mut self, file: &Path, text: &str) {
        self.digests.insert(real(file), digest(text));
    }

    /// Returns false if the file was not trusted.
    pub fn remove(&mut self, file: &Path) -> bool {
        self.digests.remove(&real(file)).is_some()
    }

    pub fn save(&self) -> Result<(), SettingsError> {
        let write = || {
            if !self.store.is_absolute() {
                return Err(io::Error::other("set XDG_CONFIG_HOME to a full path"));
            }
            let text = toml::to_string(&self.digests).map_err(io::Error::other)?;
            std::fs::create_dir_all(self.store.parent().unwrap_or(&self.store))?;
            atomic_file::replace(&self.store, |file| file.write_all(text.as_bytes()))
        };
        write().map_err(|error| {
            SettingsError::new(&self.store, None, format!("cannot be written: {}", reason(&error)))
        })
    }
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_string()
}
