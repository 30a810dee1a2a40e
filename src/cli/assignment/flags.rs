//! A command's flags as plain values, so that they can be stored, laid over others and read again.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::ValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory};

use crate::cli::command_line::Arguments;
use crate::files::paths::{normalize, shorten};
use crate::text::wording::quoted;

/// These say what one run does or where it runs, and bear on no grade and no report. In particular,
/// no file may switch the sandbox off.
const FOR_ONE_RUN: [&str; 10] = [
    "format",
    "output",
    "report-dir",
    "author",
    "update",
    "fresh",
    "dry-run",
    "verbose",
    "quiet",
    "color",
];
const HEADINGS_FOR_ONE_RUN: [&str; 2] = ["Running", "Cluster"];

/// The values by each flag's long name. A switch has none.
#[derive(Clone, Default, PartialEq)]
pub struct Flags(pub BTreeMap<String, Vec<Value>>);

#[derive(Clone, PartialEq)]
pub enum Value {
    Word(OsString),
    /// Absolute.
    Path(PathBuf),
}

impl Flags {
    /// Those that the user typed.
    pub fn of(matches: &ArgMatches) -> Self {
        let Some((command, matches)) = matches.subcommand() else { return Self::default() };
        let typed = |flag: &Arg| {
            let id = flag.get_id().as_str();
            let values =
                matches.try_get_raw(id).ok()??.filter(|_| flag.get_action().takes_values());
            let values = values.map(|word| Value::new(flag, word.into(), Path::new(""))).collect();
            let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
            is_typed.then_some((flag.get_long()?.to_owned(), values))
        };
        Self(of_command(command).iter().filter_map(typed).collect())
    }

    pub fn set(&mut self, name: &str, values: impl IntoIterator<Item = Value>) {
        let values: Vec<Value> = values.into_iter().collect();
        if !values.is_empty() {
            self.0.insert(name.to_owned(), values);
        }
    }

    pub fn paths(&self, name: &str) -> Vec<&Path> {
        self.0.get(name).into_iter().flatten().filter_map(Value::as_path).collect()
    }

    /// The flags as a command line takes them.
    pub fn words(&self) -> Vec<OsString> {
        let mut words = Vec::new();
        for (name, values) in &self.0 {
            words.extend(values.is_empty().then(|| format!("--{name}").into()));
            for value in values {
                let mut word = OsString::from(format!("--{name}="));
                word.push(value.as_typed());
                words.push(word);
            }
        }
        words
    }
}

impl Value {
    /// Reads a value of `flag`, whose paths start from `folder`.
    pub fn new(flag: &Arg, word: OsString, folder: &Path) -> Self {
        let path = folder.join(&word);
        let is_path = flag.get_value_parser().type_id() == ValueParser::path_buf().type_id();
        // A checker may be the name of a standard one, and `-o -` is stdout.
        let is_name = flag.get_long() == Some("checker")
            && !word.as_encoded_bytes().contains(&b'/')
            && !path.exists();
        if is_path && !is_name && word != "-" {
            Self::Path(normalize(&path))
        } else {
            Self::Word(word)
        }
    }

    pub fn word(text: impl ToString) -> Self {
        Self::Word(text.to_string().into())
    }

    fn as_path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Word(_) => None,
        }
    }

    fn as_typed(&self) -> OsString {
        match self {
            Self::Word(word) => word.clone(),
            Self::Path(path) => shorten(path).into(),
        }
    }
}

/// Shows the values of one flag.
pub fn show(values: &[Value]) -> String {
    let words: Vec<String> =
        values.iter().map(|value| quoted(Path::new(&value.as_typed()))).collect();
    words.join(" ")
}

/// The flags of a command, with the general ones.
pub fn of_command(name: &str) -> Vec<Arg> {
    let parser = Arguments::command();
    let own = parser.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments);
    own.chain(parser.get_arguments()).filter(|flag| flag.get_long().is_some()).cloned().collect()
}

/// The flags that a report folder remembers.
pub fn remembered() -> Vec<Arg> {
    let is_for_one_run = |flag: &Arg| {
        flag.get_long().is_some_and(|name| FOR_ONE_RUN.contains(&name))
            || flag.get_help_heading().is_some_and(|name| HEADINGS_FOR_ONE_RUN.contains(&name))
    };
    of_command("grade").into_iter().filter(|flag| !is_for_one_run(flag)).collect()
}
