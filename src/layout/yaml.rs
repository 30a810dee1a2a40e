//! Reading a package's YAML, which is untrusted: bounded in size, depth and expansion, and read
//! leniently, with an error that has its line for what cannot be understood.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::config::SettingsError;
use crate::text_file::read_settings;
use crate::wording::reason;

const DEEPEST: usize = 32;
const MOST_NODES: usize = 100_000;

/// A mapping in a settings file. A file that is absent or empty is an empty one.
#[derive(Clone, Default)]
pub struct Table {
    pub path: PathBuf,
    text: std::rc::Rc<str>,
    pub entries: Map<String, Value>,
}

impl Table {
    pub fn read(path: &Path) -> Result<Self, SettingsError> {
        Self::read_with(path, str::to_owned)
    }

    /// `prepare` may rewrite the text before it is parsed.
    pub fn read_with(path: &Path, prepare: impl Fn(&str) -> String) -> Result<Self, SettingsError> {
        let text = match read_settings(path) {
            Ok(text) => prepare(&text),
            Err(_) if path.symlink_metadata().is_err() => {
                return Ok(Self { path: path.to_owned(), ..Self::default() });
            }
            Err(error) => {
                return Err(SettingsError::new(
                    path,
                    None,
                    format!("cannot be read: {}", reason(&error)),
                ));
            }
        };
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_depth: DEEPEST, max_nodes: MOST_NODES, max_total_scalar_bytes: 8 << 20 },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_NODES },
            duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
            strict_booleans: true,
            with_snippet: false,
        };
        let value = serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
            let line = error.location().map(|location| location.line());
            SettingsError::new(path, line, format!("is not YAML that can be read: {error}"))
        })?;
        match value {
            Value::Object(entries) => {
                Ok(Self { path: path.to_owned(), text: text.into(), entries })
            }
            Value::Null => Ok(Self { path: path.to_owned(), ..Self::default() }),
            _ => Err(SettingsError::new(path, Some(1), "must hold `key: value` lines")),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).filter(|value| !value.is_null())
    }

    pub fn table(&self, key: &str) -> Result<Self, SettingsError> {
        let entries = match self.get(key) {
            None => Map::new(),
            Some(Value::Object(entries)) => entries.clone(),
            Some(_) => {
                return Err(
                    self.error(key, format!("`{key}` must hold indented `key: value` lines"))
                );
            }
        };
        Ok(Self { path: self.path.clone(), text: self.text.clone(), entries })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, SettingsError> {
        self.get(key)
            .map(|value| {
                scalar(value)
                    .ok_or_else(|| self.error(key, format!("`{key}` must be a single value")))
            })
            .transpose()
    }

    /// A list, or one string of words.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>, SettingsError> {
        let Some(Value::Array(items)) = self.get(key) else {
            return Ok(self
                .text(key)?
                .map(|text| text.split_whitespace().map(str::to_owned).collect()));
        };
        let words: Option<Vec<String>> = items.iter().map(scalar).collect();
        words
            .map(Some)
            .ok_or_else(|| self.error(key, format!("`{key}` must be a list of single values")))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, SettingsError> {
        self.parsed(key, |text| {
            text.parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| format!("`{text}` is not a number"))
        })
    }

    pub fn parsed<T>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, SettingsError> {
        self.text(key)?
            .map(|text| parse(&text).map_err(|fault| self.error(key, format!("`{key}`: {fault}"))))
            .transpose()
    }

    pub fn error(&self, key: &str, message: impl Into<String>) -> SettingsError {
        SettingsError::at_key(&self.path, &self.text, key, message)
    }

    pub fn unknown_keys<'a>(&'a self, known: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.entries.keys().map(String::as_str).filter(|key| !known.contains(key))
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
