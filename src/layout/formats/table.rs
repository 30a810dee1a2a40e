//! Reading a package's YAML, TOML or JSON, which is untrusted: bounded in size, depth and
//! expansion, and read leniently, with an error that has its line for what cannot be understood.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::config::{SettingsError, parse_toml, read_text};
use crate::text::encoding::to_text;
use crate::text::text_file::{read_bounded, read_settings, read_start};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

const DEEPEST: usize = 32;
const MOST_NODES: usize = 100_000;
/// A LemonLime contest also holds the results of all its contestants.
const LARGEST_JSON: ByteSize = ByteSize::mib(64);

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
        Self::new(path, text, value)
    }

    pub fn read_toml(path: &Path) -> Result<Self, SettingsError> {
        let text = read_text(path)?;
        let value = parse_toml(path, &text)?;
        Self::new(path, text, value)
    }

    pub fn read_json(path: &Path) -> Result<Self, SettingsError> {
        let bytes = read_bounded(path, LARGEST_JSON).map_err(|error| {
            SettingsError::new(path, None, format!("cannot be read: {}", reason(&error)))
        })?;
        let text = to_text(&bytes).into_owned();
        let value = serde_json::from_str(&text).map_err(|error| {
            SettingsError::new(
                path,
                Some(error.line() as u64),
                format!("is not JSON that can be read: {error}"),
            )
        })?;
        Self::new(path, text, value)
    }

    fn new(path: &Path, text: String, value: Value) -> Result<Self, SettingsError> {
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

    /// A list of tables.
    pub fn tables(&self, key: &str) -> Result<Vec<Self>, SettingsError> {
        let table = |item: &Value| {
            Some(Self {
                path: self.path.clone(),
                text: self.text.clone(),
                entries: item.as_object()?.clone(),
            })
        };
        let tables = self
            .get(key)
            .map_or(Some(Vec::new()), |list| list.as_array()?.iter().map(table).collect());
        tables.ok_or_else(|| {
            self.error(key, format!("`{key}` must be a list whose items have keys and values"))
        })
    }

    /// False if it is absent.
    pub fn flag(&self, key: &str) -> Result<bool, SettingsError> {
        let flag = self.parsed(key, |text| match text.to_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => Err(format!("`{text}` is not true or false")),
        });
        flag.map(Option::unwrap_or_default)
    }

    pub fn needed<T>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, SettingsError> {
        let beside = self.entries.keys().next().map_or(key, String::as_str);
        self.parsed(key, parse)?
            .ok_or_else(|| self.error(beside, format!("`{key}` is missing here; add it")))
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

    /// A key may be in each item of a list, so the line that also holds its value is preferred.
    pub fn error(&self, key: &str, message: impl Into<String>) -> SettingsError {
        let value = self.get(key).and_then(scalar).unwrap_or_default();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let sets_it = |line: &str| {
            let mut places = line.split('#').next().unwrap_or_default().match_indices(key);
            places.any(|(at, _)| {
                let rest = line[at + key.len()..]
                    .trim_start_matches(['"', '\'', ' '])
                    .strip_prefix([':', '=']);
                let after = rest.and_then(|rest| {
                    rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(&value)
                });
                !line[..at].ends_with(is_word)
                    && after.is_some_and(|after| value.is_empty() || !after.starts_with(is_word))
            })
        };
        let error = SettingsError::at_key(&self.path, &self.text, key, message);
        let line = self.text.lines().position(sets_it).map(|index| index as u64 + 1);
        SettingsError { line: line.or(error.line), ..error }
    }

    pub fn unknown_keys<'a>(&'a self, known: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.entries.keys().map(String::as_str).filter(|key| !known.contains(key))
    }
}

/// The keys of a YAML file, even a broken one, to tell whose it is.
pub fn top_keys(path: &Path) -> Vec<String> {
    let by_line = |_| {
        let start = read_start(path, 1 << 20).unwrap_or_default();
        let text = to_text(&start).replace('\r', "\n");
        let unindented = text.lines().filter(|line| line.starts_with(char::is_alphanumeric));
        unindented
            .filter_map(|line| Some(line.split_once([':', '：'])?.0.trim().to_owned()))
            .collect()
    };
    Table::read(path).map_or_else(by_line, |table| table.entries.keys().cloned().collect())
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
