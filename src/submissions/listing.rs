//! Every file of one folder or zip of submissions, with what its path says of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::catalog::Catalog;
use super::item::Item;
use super::kinds::FileKind;
use super::placement::Placement;
use super::{
    Exclusion, Pattern, ReadOptions, RosterError, contest_package, gather, log, other_tasks, places,
};
use crate::files::{digest, paths};
use crate::problem::Problem;
use crate::report::{Contest, FileUse};
use crate::text::text_file::open_regular;
use crate::text::wording::few;

#[derive(Default)]
pub struct Listing {
    /// As the user would type it. It is empty for work that only a report folder still has.
    pub top: PathBuf,
    /// How authors and problems were told from the names, in words.
    pub(super) layout: String,
    pub(super) pattern: Option<Pattern>,
    /// What a contest's package says of its rules.
    pub(super) contest: Option<Contest>,
    pub(super) items: Vec<Item>,
    /// By item; `None` for one that is nobody's.
    pub(super) places: Vec<Option<Placement>>,
}

impl Listing {
    /// Lists `top`. The sources in zips are unpacked into `store`.
    pub fn read(
        top: &Path,
        problems: &[Problem],
        options: &ReadOptions<'_>,
        store: &Path,
    ) -> Result<Self, RosterError> {
        let items = gather::gather(top, options, store)?;
        let catalog = Catalog::new(problems);
        let mut listing = Self { top: top.to_owned(), items, ..Self::default() };
        let uploads = match options.log {
            Some(file) => {
                Some(("a log", log::read(file, &listing.items, &catalog, options.encoding)?))
            }
            None => contest_package::read(top, &mut listing.items, &catalog, store)?.map(
                |(contest, uploads)| {
                    listing.contest = Some(contest);
                    ("a contest package", uploads)
                },
            ),
        };
        if let Some((layout, uploads)) = uploads {
            (listing.items, listing.places) =
                log::place(std::mem::take(&mut listing.items), uploads);
            listing.layout = layout.to_owned();
            listing.exclude(options.exclusions);
            return Ok(listing);
        }
        if options.class_list.is_none() && !listing.may_hold_work() {
            let found = few(listing.items.iter().map(Item::shown));
            let found = if listing.items.is_empty() { found } else { format!(", only {found}") };
            return Err(RosterError::NoSources(top.to_owned(), found));
        }
        listing.exclude(options.exclusions);
        let names =
            problems.iter().flat_map(|problem| problem.aliases.iter().chain([&problem.name]));
        let matcher = options.pattern.map(|pattern| pattern.matcher(names)).transpose()?;
        let name = paths::name_of(&paths::normalize(top));
        let mut placed = places::place(&listing.items, &name, matcher.as_ref(), &catalog);
        other_tasks::mark(&listing.items, &mut placed.places, &catalog);
        Ok(Self {
            layout: placed.layout,
            places: placed.places,
            pattern: options.pattern.cloned(),
            ..listing
        })
    }

    pub fn exclude(&mut self, exclusions: &[Exclusion]) {
        let top = paths::normalize(&self.top);
        exclusions.iter().for_each(|exclusion| exclusion.apply(&top, &mut self.items));
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether any file is a program, or was one before it was excluded.
    pub fn may_hold_work(&self) -> bool {
        let is_nothing = |kind: &FileKind| matches!(kind, FileKind::Other | FileKind::Ignored(_));
        self.items.iter().any(|item| item.kind.is_excluded() || !is_nothing(&item.kind))
    }

    /// Whether any file has an author.
    pub fn has_authors(&self) -> bool {
        self.places.iter().any(Option::is_some)
    }

    /// Places the files of a copy by what the log says now.
    pub fn with_log(
        mut self,
        file: &Path,
        problems: &[Problem],
        options: &ReadOptions<'_>,
    ) -> Result<Self, RosterError> {
        let mut seen = HashSet::new();
        self.items.retain(|item| !item.parts.is_empty() && seen.insert(item.parts.clone()));
        let uploads = log::read(file, &self.items, &Catalog::new(problems), options.encoding)?;
        let (items, places) = log::place(self.items, uploads);
        Ok(Self { items, places, ..self })
    }

    /// Keeps the files that were graded, by `files`, and that `later` has lost.
    pub fn lost_from(self, later: &Self, files: &[FileUse], wanted: Loss) -> Self {
        let graded: HashSet<&String> =
            files.iter().filter(|it| it.graded).map(|it| &it.path).collect();
        let names: HashSet<&[String]> = later.items.iter().map(|item| &*item.parts).collect();
        // Classmates may well have the same text, so a renamed file must have the same author.
        let mark = |(item, place): (&Item, &Option<Placement>)| {
            let file = open_regular(&item.stored).ok().filter(|_| item.kind.is_code())?;
            Some((place.as_ref()?.author.name.clone(), digest::of_reader(file).ok()?))
        };
        let marks = |own: &Self| own.items.iter().zip(&own.places).map(mark).collect::<Vec<_>>();
        let (old, present) = (marks(&self), marks(later));
        let known: HashSet<_> = old.iter().flatten().collect();
        let present: HashSet<_> = present.iter().flatten().collect();
        let with_new_work: HashSet<&String> =
            present.difference(&known).map(|(author, _)| author).collect();
        let mut lost = Self { layout: self.layout, ..Self::default() };
        for ((item, place), mark) in self.items.into_iter().zip(self.places).zip(&old) {
            let Some(mark @ (author, _)) = mark else { continue };
            let has_no_time = place.as_ref().is_some_and(|place| place.time.is_none());
            let is_wanted = (wanted.vanished && !names.contains(&*item.parts))
                || (wanted.replaced && has_no_time && with_new_work.contains(author));
            if is_wanted && graded.contains(&item.shown()) && !present.contains(mark) {
                lost.items.push(item);
                lost.places.push(place);
            }
        }
        lost
    }
}

/// The ways in which a graded file may be lost.
#[derive(Clone, Copy)]
pub struct Loss {
    /// No file has its name any more.
    pub vanished: bool,
    /// Its author has new work, and no name gives its time.
    pub replaced: bool,
}
