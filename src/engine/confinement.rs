//! Whether programs can reach what they must not: the tests, the submissions and the cache. Other
//! people's programs do not run where they can; the user's own get a warning.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::CommandError;
use super::plan::Built;
use super::session::{SandboxMode, Session};
use crate::exec::{self, Layers};
use crate::files::paths::shorten;
use crate::problem::Problem;
use crate::report::{Code, Finding};
use crate::text::wording::quoted;

const TO_RUN_ANYWAY: &str = "If you trust every program, pass --sandbox off";

impl Session<'_> {
    /// Refuses to go on if confinement is required, and programs could reach the files of `problems`,
    /// the cache, or the `private` paths.
    pub fn expect_confinement(
        &self,
        problems: &[Problem],
        private: &[PathBuf],
    ) -> Result<(), CommandError> {
        if !self.executor.insists {
            return Ok(());
        }
        if self.executor.refuses() {
            return Err(CommandError::Usage(self.how_to_get_confinement()));
        }
        let tests = problems.iter().flat_map(|problem| &problem.tests);
        let paths = tests.flat_map(|test| [test.input.as_path(), &test.answer]);
        let paths = paths.chain(problems.iter().flat_map(Problem::solution_paths));
        let paths = paths.chain(private.iter().map(PathBuf::as_path));
        if let Some(path) = &self.executor.reachable(paths.chain([self.builder.cache.folder()]))? {
            let mut folders = problems.iter().map(|problem| &*problem.place.folder);
            let holder = folders.find(|folder| path.starts_with(folder)).unwrap_or(path);
            let (path, holder) = (shorten(path), quoted(&shorten(holder)));
            return Err(CommandError::Usage(format!(
                "programs run as an unprivileged user on this machine, and that user can reach {}.\n\
                 Run `chmod o-rwx {}`, or do that to a folder above it. {TO_RUN_ANYWAY}",
                path.display(),
                holder
            )));
        }
        self.expect_not_granted(problems, private)
    }

    /// Refuses `private` paths that lie where every program, or a problem's, may read.
    fn expect_not_granted(
        &self,
        problems: &[Problem],
        private: &[PathBuf],
    ) -> Result<(), CommandError> {
        let of_languages = self.builder.languages.all().iter().flat_map(|own| own.granted());
        let of_problems = problems.iter().flat_map(|problem| &problem.build_env.readable);
        let granted: Vec<PathBuf> = of_languages.chain(of_problems).cloned().collect();
        let answers = problems.iter().flat_map(answer_folders);
        let private = private.iter().map(PathBuf::as_path).chain(answers);
        let Some((path, top)) = exec::exposes(&granted, private) else { return Ok(()) };
        Err(CommandError::Usage(format!(
            "programs may read all of {}, and that holds {}.\n\
             Move it, or narrow `readable`. {TO_RUN_ANYWAY}",
            shorten(&top).display(),
            shorten(&path).display(),
        )))
    }

    fn how_to_get_confinement(&self) -> String {
        let mut lines = vec![
            "this machine cannot confine programs, so they could read the answers or change your files."
                .to_owned(),
        ];
        let failures: BTreeSet<&String> = self.executor.tier().fallbacks.iter().collect();
        lines.extend(failures.into_iter().map(|why| format!("  {why}")));
        lines.push(format!("To get confinement, {}.", exec::way_to_confinement()));
        lines.push(TO_RUN_ANYWAY.to_owned());
        lines.join("\n")
    }

    /// A warning if the answers lie inside a path that the program is allowed to read.
    pub fn exposure(&self, problem: &Problem, built: &Built) -> Option<Finding> {
        let (_, granted) = exec::exposes(built.readable.as_ref()?, answer_folders(problem))?;
        if !self.executor.tier().layers.hide_answers() {
            return None;
        }
        let place = granted.display();
        let message =
            format!("the answers were readable to programs, because they lie inside {place}");
        let finding = Finding::warning(Code::WeakConfinement, message);
        Some(finding.hint("move them, or narrow `readable`").in_problem(&problem.name))
    }

    /// What `layers` did not keep from the programs of a run.
    pub(super) fn weakness(&self, layers: Layers, has_command: bool) -> Option<Finding> {
        let (code, doctor) = (Code::WeakConfinement, "`gradebench doctor` gives the remedy");
        Some(if has_command {
            let message =
                "a command after `--` is not confined, so the answers were readable to it";
            Finding::note(code, message)
        } else if self.machine.sandbox == SandboxMode::Off {
            let message = "the sandbox was off, so the answers were readable to every program";
            Finding::warning(code, message)
        } else if layers.isolate() {
            return None;
        } else if !layers.hide_answers() {
            let message =
                "this machine cannot confine files, so the answers were readable to every program";
            Finding::warning(code, message).hint(doctor)
        } else if !layers.shut_network() {
            Finding::warning(code, "programs could use the network").hint(doctor)
        } else {
            Finding::note(code, "programs could see the sizes of files, though not read them")
                .hint(doctor)
        })
    }
}

/// The folders that hold a problem's answers. Of very many, the first stand for the rest.
fn answer_folders(problem: &Problem) -> BTreeSet<&Path> {
    const MOST_FOLDERS: usize = 64;
    let mut folders = BTreeSet::new();
    for folder in problem.tests.iter().filter_map(|test| test.answer.parent()) {
        if folders.len() < MOST_FOLDERS && folders.last() != Some(&folder) {
            folders.insert(folder);
        }
    }
    folders
}
