//! A report folder is an assignment: it remembers its submissions and every flag that bears on a
//! grade or a report, and a later command inherits what it does not restate.

mod file;
mod flags;
mod of_results;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Parser;

pub use self::file::{FILE, lies_in};
pub use self::flags::{Flags, Value};
use super::Error;
use super::arguments::General;
use super::command_line::Arguments;
use crate::commands::Source;
use crate::files::paths::{normalize, real, shorten};
use crate::submissions::Pattern;
use crate::text::wording::visible;
use crate::units::local_time;

/// Flags that rule each other out, so that the one that is typed takes the other's place.
const RIVALS: [[&str; 2]; 2] = [["checker", "compare"], ["fail-fast", "no-skip"]];

#[derive(Clone)]
pub struct Assignment {
    pub sources: Vec<Source>,
    pub flags: Flags,
    /// Where the first command ran. That decides which config.toml holds, and what it may reach.
    pub run_in: PathBuf,
    /// The teacher's time zone.
    pub zone: String,
    /// Whether the folder is to be started anew.
    pub is_fresh: bool,
}

impl Assignment {
    pub fn new() -> Self {
        Self {
            sources: Vec::new(),
            flags: Flags::default(),
            run_in: normalize(Path::new(".")),
            zone: local_time::zone_name(),
            is_fresh: false,
        }
    }

    /// Lays the flags that the user has `told` over the remembered ones. Returns the changes.
    pub fn take(&mut self, told: &Flags) -> Vec<String> {
        let mut changes = Vec::new();
        for name in flags::remembered().iter().filter_map(clap::Arg::get_long) {
            let Some(now) = told.0.get(name).filter(|_| name != "pattern") else { continue };
            let rivals = RIVALS.iter().filter(|pair| pair.contains(&name)).flatten();
            rivals
                .filter(|rival| **rival != name)
                .for_each(|rival| _ = self.flags.0.remove(*rival));
            // A file that was struck stays so when another is.
            let kept = self.flags.0.get(name).filter(|_| name == "exclude").into_iter().flatten();
            let now: &Vec<Value> =
                &kept.filter(|old| !now.contains(old)).chain(now).cloned().collect();
            let shown = format!("--{name} {}", flags::show(now)).trim_end().to_owned();
            match self.flags.0.insert(name.to_owned(), now.clone()) {
                None => changes.push(shown),
                Some(before) if before == *now => {}
                Some(before) => changes.push(format!("{shown} (was {})", flags::show(&before))),
            }
        }
        changes
    }

    /// The remembered flags that the user has not `told` again.
    pub fn inherited(&self, told: &Flags) -> Vec<String> {
        let untold = self.flags.0.iter().filter(|(name, _)| !told.0.contains_key(*name));
        untold
            .map(|(name, own)| format!("--{name} {}", flags::show(own)).trim_end().to_owned())
            .collect()
    }

    /// Makes `path` one of the sources, and returns the change if it was not. `is_added` says that
    /// the user asked for that in so many words.
    pub fn add_source(
        &mut self,
        path: &Path,
        pattern: Option<&Pattern>,
        is_added: bool,
    ) -> Result<Option<String>, Error> {
        let (shown, own) = (path.display(), real(path));
        let tops: Vec<_> = self.sources.iter().map(|it| it.path.as_deref().map(real)).collect();
        let known = tops.iter().position(|top| top.as_ref() == Some(&own));
        if known.is_none()
            && !is_added
            && let Some(top) =
                tops.iter().flatten().find(|top| own.starts_with(top) || top.starts_with(&own))
        {
            let top = shorten(top);
            let top = top.display();
            return Err(Error::Usage(format!(
                "the report folder grades {top}, which overlaps with {shown}; use --author for one student, --update to add a folder of late work, or --fresh to start anew"
            )));
        }
        // Submissions that were moved or downloaded again take the place of those that are gone.
        let first = tops.iter().position(Option::is_some);
        let gone =
            first.filter(|at| !is_added && tops[*at].as_ref().is_some_and(|top| !top.exists()));
        let place = known.or(gone).unwrap_or_else(|| {
            self.sources.push(Source::default());
            self.sources.len() - 1
        });
        let source = &mut self.sources[place];
        source.path = Some(normalize(path));
        source.pattern = pattern.cloned().or(source.pattern.take());
        source.is_added = is_added || gone.is_some();
        Ok(known.is_none().then(|| format!("the submissions in {shown}")))
    }

    /// Reads the remembered flags, and those `told` for this one run, as a command line.
    pub fn command_line(
        &self,
        command: &str,
        told: &Flags,
        paths: &[PathBuf],
    ) -> Result<Arguments, Error> {
        let mut all = told.clone();
        all.0.extend(self.flags.0.clone());
        let known = flags::of_command(command);
        all.0.retain(|name, _| known.iter().any(|flag| flag.get_long() == Some(name)));
        let start = ["gradebench", command].map(OsString::from);
        let end = ["--".into()].into_iter().chain(paths.iter().map(OsString::from));
        Arguments::try_parse_from(start.into_iter().chain(all.words()).chain(end)).map_err(
            |error| {
                let text = error.to_string();
                let fault = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
                Error::Usage(format!("{FILE} in the report folder: {fault}; correct it there"))
            },
        )
    }
}

/// Says in one line what has changed in an assignment.
pub fn say(changes: &[String], general: &General) {
    say_list("new for this report folder", changes, general);
}

pub fn say_list(title: &str, list: &[String], general: &General) {
    if !list.is_empty() && !general.quiet {
        let _ = writeln!(io::stderr(), "{title}: {}", visible(list.join(", ").as_bytes()));
    }
}
