//! `grading.toml`, and the copies of the submissions beside it. Its paths start from its own folder,
//! so that a course can be moved.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Assignment;
use super::flags::{self, Flags, Value};
use crate::commands::Source;
use crate::config::{SettingsError, TrustedFiles, parse_toml, read_text};
use crate::files::atomic_file;
use crate::files::paths::{normalize, real};
use crate::text::wording::{nearest, quoted};
use crate::units::local_time;

pub const FILE: &str = "grading.toml";
const COPIES: &str = ".gradebench/submissions";
const HEADING: &str = "\
# What `gradebench grade` was told. Edit it as you like, and then run `gradebench regrade`.
# A key is a flag of `grade`, and paths start from this folder.

";

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
struct Stored {
    run_in: Option<String>,
    time_zone: Option<String>,
    #[serde(flatten)]
    flags: toml::Table,
    #[serde(default)]
    submissions: Vec<StoredSource>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct StoredSource {
    path: Option<String>,
    pattern: Option<String>,
    copy: Option<String>,
}

impl Assignment {
    /// Reads the assignment of `folder`, if it has one, and takes up its time zone. A folder inside
    /// `submissions` could be a student's, so there the file must be a trusted one.
    pub fn open(folder: &Path, submissions: &[PathBuf]) -> Result<Option<Self>, SettingsError> {
        let file = folder.join(FILE);
        if file.symlink_metadata().is_err() {
            return Ok(None);
        }
        let text = read_text(&file)?;
        let fail = |key: &str, message: String| SettingsError::at_key(&file, &text, key, message);
        if lies_in(folder, submissions) && !TrustedFiles::open()?.holds(&file, &text) {
            let message = format!(
                "lies among the submissions, and is not as gradebench wrote it; if it is yours, run `gradebench trust {}`",
                quoted(&file)
            );
            return Err(SettingsError::new(&file, None, message));
        }
        let stored: Stored = parse_toml(&file, &text)?;
        if let Some(zone) = &stored.time_zone {
            local_time::use_zone(zone).map_err(|_| {
                fail("time-zone", format!("this machine does not know the zone `{zone}`; install tzdata, or write an offset such as -05:00"))
            })?;
        }
        let whole = |path: &String| normalize(&folder.join(path));
        let source = |own: &StoredSource| {
            let pattern = own.pattern.as_deref().map(str::parse).transpose();
            Ok(Source {
                path: own.path.as_ref().map(whole),
                pattern: pattern.map_err(|fault| fail("pattern", fault))?,
                copy: own.copy.as_ref().map(whole),
                ..Source::default()
            })
        };
        let new = Self::new();
        Ok(Some(Self {
            sources: stored.submissions.iter().map(source).collect::<Result<_, _>>()?,
            flags: read_flags(&stored.flags, folder)
                .map_err(|(key, message)| fail(key, message))?,
            run_in: stored.run_in.as_ref().map_or(new.run_in.clone(), whole),
            ..new
        }))
    }

    /// Writes the copies and the file into `folder`. A file that already says the same is left with
    /// its comments.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        let base = real(folder);
        let text_of = |path: &PathBuf| relative(&normalize(path), &base);
        let mut submissions = Vec::new();
        for source in &self.sources {
            submissions.push(StoredSource {
                path: source.path.as_ref().map(text_of),
                pattern: source.pattern.as_ref().map(|pattern| pattern.text.clone()),
                copy: save_copy(source, &base.join(COPIES))?.as_ref().map(text_of),
            });
        }
        let entry = |(name, values): (&String, &Vec<Value>)| {
            let text = |value: &Value| match value {
                Value::Word(word) => toml::Value::from(word.display().to_string()),
                Value::Path(path) => text_of(path).into(),
            };
            let value = match &values[..] {
                [] => true.into(),
                [only] => text(only),
                all => toml::Value::Array(all.iter().map(text).collect()),
            };
            (name.clone(), value)
        };
        let stored = Stored {
            run_in: Some(text_of(&self.run_in)),
            time_zone: Some(self.zone.clone()),
            flags: self.flags.0.iter().map(entry).collect(),
            submissions,
        };
        let file = folder.join(FILE);
        let is_same = |text: &String| toml::from_str(text).is_ok_and(|old: Stored| old == stored);
        if read_text(&file).is_ok_and(|text| is_same(&text)) {
            return Ok(());
        }
        let text = HEADING.to_owned() + &toml::to_string(&stored).map_err(io::Error::other)?;
        atomic_file::replace(&file, |out| out.write_all(text.as_bytes()))?;
        if lies_in(folder, &self.paths()) {
            // Where this fails, the next run says how to trust the file.
            let _ = TrustedFiles::open().and_then(|mut trusted| {
                trusted.add(&file, &text);
                trusted.save()
            });
        }
        Ok(())
    }

    /// The folders and zips of the submissions.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.sources.iter().filter_map(|source| source.path.clone()).collect()
    }
}

pub fn lies_in(folder: &Path, submissions: &[PathBuf]) -> bool {
    submissions.iter().any(|top| real(folder).starts_with(real(top)))
}

/// The error has the key, and what is wrong with it.
fn read_flags<'a>(table: &'a toml::Table, folder: &Path) -> Result<Flags, (&'a str, String)> {
    let mut known = flags::remembered();
    known.retain(|flag| flag.get_long() != Some("pattern"));
    let mut flags = Flags::default();
    for (key, value) in table {
        let name = key.to_lowercase().replace('_', "-");
        let Some(flag) = known.iter().find(|flag| flag.get_long() == Some(&name)) else {
            let near = nearest(&name, known.iter().filter_map(clap::Arg::get_long));
            let near = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Err((key, format!("`{key}` is no flag that a report folder remembers{near}")));
        };
        let read = |value: &toml::Value| {
            let word = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            Value::new(flag, word.into(), folder)
        };
        match value {
            toml::Value::Boolean(false) => {}
            toml::Value::Boolean(true) => _ = flags.0.insert(name, Vec::new()),
            toml::Value::Array(all) => flags.set(&name, all.iter().map(read)),
            one => flags.set(&name, [read(one)]),
        }
    }
    Ok(flags)
}

/// Puts the source's newest copy among the `copies`, and returns its path there.
fn save_copy(source: &Source, copies: &Path) -> io::Result<Option<PathBuf>> {
    let own = source.copy.as_deref().map(real).filter(|copy| copy.parent() == Some(copies));
    let elsewhere = source.copy.as_ref().filter(|copy| own.is_none() && copy.exists());
    let Some(newest) = source.draft.as_ref().or(elsewhere) else { return Ok(own) };
    let mut names = (1..).map(|number| copies.join(format!("{number}.zip")));
    let Some(path) = own.or_else(|| names.find(|path| !path.exists())) else { return Ok(None) };
    fs::create_dir_all(copies)?;
    atomic_file::replace(&path, |out| io::copy(&mut File::open(newest)?, out).map(drop))?;
    Ok(Some(path))
}

/// The way from `base`, which has no link in it, to `path`.
fn relative(path: &Path, base: &Path) -> String {
    let shared = path.iter().zip(base).take_while(|(one, other)| one == other).count();
    let up = base.iter().skip(shared).map(|_| "..".as_ref());
    let way: PathBuf = up.chain(path.iter().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".to_owned() } else { way.display().to_string() }
}
