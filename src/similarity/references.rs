//! What a class is compared with: the code that it was given, and programs from elsewhere.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::outline::{self, Fingerprint, Outline};
use super::used_code::Name;
use super::work::{Files, Work};
use crate::files::temp_area::TempArea;
use crate::problem::Problem;
use crate::report::{ReferencePaths, SourceText};
use crate::submissions::{self, ReadOptions, RosterError};

#[derive(Default)]
pub struct References {
    starter: Vec<SourceText>,
    pub(super) archive: Vec<Work>,
    /// The archive's fingerprints, for all problems that have no driver.
    archive_fingerprints: OnceLock<Vec<Vec<Fingerprint>>>,
}

impl References {
    /// `class` is where the submissions are, which may be inside the archive.
    pub fn read(
        paths: &ReferencePaths,
        class: &[PathBuf],
        options: &ReadOptions<'_>,
        temp: &TempArea,
    ) -> Result<Self, RosterError> {
        let set_aside: Vec<PathBuf> =
            class.iter().filter_map(|top| top.canonicalize().ok()).collect();
        let options = ReadOptions { set_aside: &set_aside, ..*options };
        let programs = |top: &PathBuf| {
            let fail = |why: String| RosterError::Open(top.clone(), why);
            if top.canonicalize().is_ok_and(|real| set_aside.contains(&real)) {
                return Err(fail("it holds the submissions themselves".to_owned()));
            }
            let store = temp.new_folder().map_err(|error| fail(error.to_string()))?;
            submissions::loose_programs(top, &options, &store)
        };
        let mut references = Self::default();
        for top in &paths.starter {
            let files = programs(top)?.into_iter().map(|program| Files(program.files));
            references.starter.extend(files.flat_map(|files| files.read()));
        }
        for top in &paths.archive {
            references.archive.extend(programs(top)?.into_iter().map(Work::archived));
        }
        Ok(references)
    }

    /// The fingerprints of each of `works` and then of the archive, less those of the starter and
    /// the driver; and the names that the driver uses.
    pub(super) fn fingerprints(
        &self,
        problem: &Problem,
        works: &[Work],
    ) -> (Vec<Vec<Fingerprint>>, HashSet<Name>) {
        let driver = problem.build_env.grader.iter().flat_map(|grader| grader.files.clone());
        let driver = Files(driver.collect()).read();
        let called = outline::names_in(&driver);
        let of_work = |work: &Work| Outline::of(&work.files.read(), &called).fingerprints();
        let of_all = |works: &[Work]| works.par_iter().map(of_work).collect::<Vec<_>>();
        let mut all = of_all(works);
        if driver.is_empty() {
            all.extend_from_slice(self.archive_fingerprints.get_or_init(|| of_all(&self.archive)));
        } else {
            all.extend(of_all(&self.archive));
        }
        let given: HashSet<Fingerprint> =
            self.starter.iter().chain(&driver).flat_map(outline::all_fingerprints).collect();
        if !given.is_empty() {
            all.iter_mut().for_each(|own| own.retain(|fingerprint| !given.contains(fingerprint)));
        }
        (all, called)
    }
}
