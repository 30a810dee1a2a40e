//! A Makefile that was handed in with a program: used with all the code in its folder where the
//! problem asks for that, and otherwise pointed out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::catalog::Catalog;
use super::item::Item;
use super::kinds::{FileKind, true_name};
use super::placement::Placement;
use super::programs::{Candidate, Choice, problem_of};
use crate::config::BuildMethod;
use crate::files::paths::stays_inside;
use crate::problem::Problem;
use crate::program::{Languages, is_for_make, is_makefile};
use crate::report::{Code, Finding};
use crate::text::wording::{count, few};

pub struct Makefiles<'a> {
    items: &'a [Item],
    problems: &'a [Problem],
    catalog: &'a Catalog,
    languages: &'a Languages,
    /// The paths of those that were not run.
    ignored: Vec<String>,
}

/// One author's files, each with its index among the items.
type Work<'a> = [(usize, &'a Placement)];

impl<'a> Makefiles<'a> {
    pub fn new(
        items: &'a [Item],
        problems: &'a [Problem],
        catalog: &'a Catalog,
        languages: &'a Languages,
    ) -> Self {
        Self { items, problems, catalog, languages, ignored: Vec::new() }
    }

    /// Gives each of an author's programs its Makefile, or notes that this is not run.
    pub fn attach(&mut self, own: &Work<'_>, choices: &mut BTreeMap<usize, Choice>) {
        for (&problem, choice) in choices {
            let uses_make = self.problems[problem].build_env.options.method == BuildMethod::Make;
            for candidate in &mut choice.attempts {
                let Some((index, makefile)) = self.nearest(own, candidate) else { continue };
                if uses_make {
                    self.widen(candidate, problem, own, makefile);
                } else if !self.ignored.contains(&self.items[index].shown()) {
                    self.ignored.push(self.items[index].shown());
                }
            }
        }
    }

    pub fn warning(&self) -> Option<Finding> {
        let message = format!(
            "built programs without running their {}: {}",
            count(self.ignored.len(), "Makefile"),
            few(&self.ignored)
        );
        let hint = r#"to use them, set `build = "make"` or pass --build make"#;
        (!self.ignored.is_empty())
            .then(|| Finding::warning(Code::IgnoredMakefile, message).hint(hint))
    }

    /// The Makefile in the folder of a C or C++ program's main file, or the nearest above it.
    fn nearest<'b>(&self, own: &Work<'b>, candidate: &Candidate) -> Option<(usize, &'b Placement)> {
        if !self.languages.by_extension(&candidate.attempt.files.first()?.0)?.is_c_or_cpp() {
            return None;
        }
        let (_, main) = own.iter().find(|(index, _)| *index == candidate.items[0])?;
        let governs = |(index, place): &&(usize, &Placement)| {
            place.inner.last().is_some_and(|name| is_makefile(name.as_ref()))
                && self.is_usable(*index)
                && lies_with(main, place)
        };
        own.iter().filter(governs).max_by_key(|(_, place)| place.inner.len()).copied()
    }

    /// Makes `candidate` all the code in the Makefile's folder, with its main file still first.
    fn widen(
        &self,
        candidate: &mut Candidate,
        problem: usize,
        own: &Work<'_>,
        makefile: &Placement,
    ) {
        let mut project: Vec<_> = own
            .iter()
            .filter(|(index, place)| self.is_usable(*index) && lies_with(place, makefile))
            .collect();
        project.sort_by_key(|(index, _)| *index != candidate.items[0]);
        let file = |(index, place): &&(usize, &Placement)| {
            let parts = place.inner[makefile.inner.len() - 1..].iter();
            let name: PathBuf = parts.map(|part| true_name(part, self.languages)).collect();
            (name, self.items[*index].stored.clone())
        };
        candidate.attempt.files = project.iter().map(file).collect();
        candidate.attempt.links_more = true;
        // A Makefile may write into `obj/` or `bin/`, which hold no code.
        let folder = |(index, place): &(usize, &Placement)| {
            let parts = &place.inner[makefile.inner.len() - 1..];
            let folders = &parts[..parts.len() - usize::from(!self.items[*index].is_folder)];
            folders.iter().collect::<PathBuf>()
        };
        let folders = own.iter().filter(|(_, place)| lies_with(place, makefile)).map(folder);
        let folders: BTreeSet<PathBuf> = folders.filter(|name| stays_inside(name)).collect();
        candidate.attempt.folders = folders.into_iter().collect();
        for (index, place) in project {
            let is_anothers =
                problem_of(place, self.catalog).is_some_and(|(other, _)| other != problem);
            if !is_anothers && !candidate.items.contains(index) {
                candidate.items.push(*index);
            }
        }
    }

    /// Whether it is code or a file for `make`, and no link to somebody else's file.
    fn is_usable(&self, index: usize) -> bool {
        let Item { kind, parts, stored, .. } = &self.items[index];
        let is_plain = |path: &Path| path.symlink_metadata().is_ok_and(|about| about.is_file());
        kind.is_code()
            || (*kind == FileKind::Other
                && parts.last().is_some_and(|name| is_for_make(name.as_ref()))
                && is_plain(stored))
    }
}

/// Whether `file` is in or below the folder of `makefile`, in the same upload.
fn lies_with(file: &Placement, makefile: &Placement) -> bool {
    let folder = &makefile.inner[..makefile.inner.len() - 1];
    file.upload == makefile.upload
        && file.inner.len() > folder.len()
        && file.inner.starts_with(folder)
}
