//! Reading all the submissions of an assignment. Each source is read afresh while it exists, and
//! the report folder's copy stands in for one that is gone.

use std::path::{Path, PathBuf};

use crate::engine::CommandError;
use crate::files::temp_area::TempArea;
use crate::problem::Problem;
use crate::report::{Code, Finding, Report};
use crate::submissions::{Listing, Loss, Pattern, ReadOptions, RosterError};
use crate::text::wording::reason;

/// A folder or a zip of submissions.
#[derive(Clone, Default)]
pub struct Source {
    /// `None` for work that only the report folder still has.
    pub path: Option<PathBuf>,
    /// With none of its own, it takes the first source's, if that fits any of its files.
    pub pattern: Option<Pattern>,
    /// The report folder's copy, from the last run.
    pub copy: Option<PathBuf>,
    /// A copy from this run, which is still to be put in the report folder.
    pub draft: Option<PathBuf>,
    /// Whether the user has just added it. Graded work that it had before is then kept.
    pub is_added: bool,
}

pub struct Reader<'a> {
    pub problems: &'a [Problem],
    pub options: ReadOptions<'a>,
    pub temp: &'a TempArea,
    /// What the report folder holds.
    pub earlier: Option<&'a Report>,
    pub makes_copies: bool,
}

impl Reader<'_> {
    /// Lists each of `sources`, and adds to them any work that would otherwise be lost.
    pub fn read_all(
        &self,
        sources: &mut Vec<Source>,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Listing>, CommandError> {
        let usual = sources.iter().find(|it| it.path.is_some()).and_then(|it| it.pattern.clone());
        let mut uncopied = self.earlier.filter(|_| Source::lack_copies(sources));
        let grading = self.earlier.and_then(|report| report.grading.as_ref());
        let mut unused_log = self.options.log;
        let (mut all, mut listings) = (Vec::new(), Vec::new());
        for source in std::mem::take(sources) {
            let top = source.path.clone().unwrap_or_default();
            // The log tells of the first source alone.
            let log = unused_log.take_if(|_| source.path.is_some());
            let fresh = self.read(&source, usual.as_ref(), log, uncopied.is_some())?;
            let [mut before, mut after] = [Listing::default(), Listing::default()];
            if let Some(report) = uncopied.take() {
                let own = fresh.as_ref().unwrap_or(&before);
                [before, after] = own.lacks_of(report, &self.options, &self.temp.new_folder()?)?;
            } else if let (Some(fresh), Some(copy), Some(grading)) = (&fresh, &source.copy, grading)
            {
                // A site that keeps only the last upload must not cost what was in on time.
                let replaced = self.options.needs_times && !grading.first_times.is_empty();
                if source.is_added || replaced {
                    let wanted = Loss { vanished: source.is_added, replaced };
                    before = self.restore(copy, &top)?.lost_from(fresh, &grading.files, wanted);
                }
            }
            if fresh.is_none() && source.path.is_some() {
                let message = "is gone or empty, so the report folder's copy stands in";
                let hint = "to drop that work, remove it from grading.toml";
                findings
                    .push(Finding::note(Code::UnmatchedSubmission, message).hint(hint).at(&top));
            }
            let own = match (fresh, &source.copy) {
                (Some(listing), _) => (self.with_draft(source)?, listing),
                (None, Some(copy)) => {
                    let mut listing = self.restore(copy, &top)?;
                    if let Some(log) = log.filter(|log| log.exists()) {
                        listing = listing.with_log(log, self.problems, &self.options)?;
                    }
                    (source, listing)
                }
                (None, None) if self.earlier.is_some() => (source, Listing::default()),
                (None, None) => return Err(RosterError::Open(top, "it is gone".to_owned()).into()),
            };
            let kept = |mut listing: Listing| -> Result<_, CommandError> {
                if listing.is_empty() {
                    return Ok(None);
                }
                // The copy must have what is excluded too, so it cannot wait.
                let source = self.with_draft(Source::default())?;
                source.save_draft(&listing)?;
                listing.exclude(self.options.exclusions);
                Ok(Some((source, listing)))
            };
            // A source that is gone and has no copy is now wholly in those beside it.
            let own = Some(own).filter(|(source, _)| {
                source.copy.is_some() || source.draft.is_some() || !self.makes_copies
            });
            for (source, listing) in [kept(before)?, own, kept(after)?].into_iter().flatten() {
                all.push(source);
                listings.push(listing);
            }
        }
        *sources = all;
        Ok(listings)
    }

    /// Returns `None` for a source that is gone, if the report folder can stand in for it.
    fn read(
        &self,
        source: &Source,
        usual: Option<&Pattern>,
        log: Option<&Path>,
        is_in_results: bool,
    ) -> Result<Option<Listing>, CommandError> {
        let has_stand_in = source.copy.is_some() || is_in_results;
        let Some(top) = source.path.as_ref().filter(|top| !has_stand_in || top.exists()) else {
            return Ok(None);
        };
        let read = |pattern: Option<&Pattern>| -> Result<_, CommandError> {
            let options = ReadOptions { pattern, log, ..self.options };
            Ok(Listing::read(top, self.problems, &options, &self.temp.new_folder()?))
        };
        let listing = match read(source.pattern.as_ref().or(usual))? {
            Ok(listing)
                if source.pattern.is_none() && usual.is_some() && !listing.has_authors() =>
            {
                read(None)?
            }
            listing => listing,
        };
        match listing {
            Err(RosterError::NoSources(..)) if has_stand_in => Ok(None),
            Ok(listing) if has_stand_in && !listing.may_hold_work() => Ok(None),
            listing => Ok(Some(listing?)),
        }
    }

    fn restore(&self, copy: &Path, top: &Path) -> Result<Listing, CommandError> {
        let mut listing =
            Listing::restore(copy, top, &self.temp.new_folder()?).map_err(|error| {
                let why = format!(
                    "{}; restore it, or remove its `copy` from grading.toml",
                    reason(&error)
                );
                RosterError::Open(copy.to_owned(), why)
            })?;
        listing.exclude(self.options.exclusions);
        Ok(listing)
    }

    fn with_draft(&self, source: Source) -> Result<Source, CommandError> {
        if !self.makes_copies {
            return Ok(source);
        }
        let draft = self.temp.new_folder()?.join("copy.zip");
        Ok(Source { draft: Some(draft), ..source })
    }
}

impl Source {
    /// Writes its draft from `listing`, unless that is done.
    pub fn save_draft(&self, listing: &Listing) -> std::io::Result<()> {
        self.draft.iter().filter(|draft| !draft.exists()).try_for_each(|draft| listing.save(draft))
    }

    /// Whether the report folder has no copy of any, so that its results must supply the work.
    pub fn lack_copies(sources: &[Self]) -> bool {
        sources.iter().all(|source| source.copy.is_none())
    }
}
