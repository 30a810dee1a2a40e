//! The work in results that were saved with no copy of their submissions: by release 0.2.0, or by a
//! merge of shards. They hold the text of each attempt that was judged.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use super::item::Item;
use super::kinds::FileKind;
use super::listing::Listing;
use super::placement::Placement;
use super::{LARGEST_SOURCE, ReadOptions};
use crate::report::{Author, HandedIn, ProgramResult, Report};
use crate::text::encoding::to_text;
use crate::text::text_file::{read_bounded, to_utf8};

impl Listing {
    /// Returns what `report` knows and this listing does not: first what this listing's own work
    /// comes after, and then what it comes before. The code is written into `store`.
    pub fn lacks_of(
        &self,
        report: &Report,
        options: &ReadOptions<'_>,
        store: &Path,
    ) -> io::Result<[Self; 2]> {
        let listed = self.items.iter().zip(&self.places);
        let own: HashMap<String, _> =
            listed.map(|(item, place)| (item.shown(), (item, place))).collect();
        let authors = report.grading.iter().flat_map(|grading| &grading.authors);
        let by_name: HashMap<_, &Author> =
            authors.clone().map(|author| ((Some(&author.name), &author.id), author)).collect();
        let mut saved = [Self::default(), Self::default()];
        let was_late_work_last = was_merged(report);
        for result in report.results.iter().flat_map(ProgramResult::judged_attempts) {
            let author = by_name.get(&(result.author.as_ref(), &result.author_id));
            let Some((author, handed_in)) = author.zip(result.handed_in.as_deref()) else {
                continue;
            };
            let (is_later, is_needed) = match own.get(result.name()) {
                None => (was_late_work_last, true),
                // A time that came from a roster is nowhere else.
                Some((item, place)) if has_text(item, handed_in) => {
                    let time = place.as_ref().and_then(|place| place.time);
                    (false, options.class_list.is_none() && time != handed_in.arrival.time)
                }
                Some(_) => (true, was_late_work_last),
            };
            if is_needed {
                saved[usize::from(is_later)].add(result, handed_in, author, options, store)?;
            }
        }
        // So are the names and ids, and those who sent nothing.
        let known: BTreeSet<&Author> = self.places.iter().flatten().map(|it| &it.author).collect();
        for author in authors.filter(|it| options.class_list.is_none() && !known.contains(it)) {
            saved[0].items.push(Item::empty_folder(Vec::new()));
            saved[0]
                .places
                .push(Some(Placement { author: author.clone(), ..Placement::default() }));
        }
        Ok(saved)
    }

    fn add(
        &mut self,
        result: &ProgramResult,
        handed_in: &HandedIn,
        author: &Author,
        options: &ReadOptions<'_>,
        store: &Path,
    ) -> io::Result<()> {
        let parts = |path: &str| -> Vec<String> { path.split('/').map(str::to_owned).collect() };
        let main = parts(result.name());
        let depth = handed_in.sources.first().map_or(0, |source| parts(&source.name).len());
        let is_cut = handed_in.sources.iter().any(|source| source.cut);
        for (index, source) in handed_in.sources.iter().enumerate() {
            let inner = parts(&source.name);
            let base = &main[..main.len().saturating_sub(depth)];
            // The members of a team get one file, as they had.
            let name =
                blake3::hash(format!("{}\n{index}\n{}", result.name(), source.text).as_bytes());
            let stored: PathBuf = store.join(name.to_string());
            std::fs::write(&stored, &source.text)?;
            let kind = if is_cut {
                FileKind::Unusable(
                    "is gone, and the saved results have only its start".into(),
                    None,
                )
            } else {
                FileKind::of(inner.last().map_or("", String::as_str), options.languages)
            };
            let parts = if index == 0 { main.clone() } else { [base, &inner].concat() };
            self.items.push(Item { parts, kind, stored, is_folder: false, modified: 0 });
            self.places.push(Some(Placement {
                author: author.clone(),
                inner,
                stated_problem: Some(result.problem.clone()),
                upload: format!("{} {}", result.problem, handed_in.attempt),
                is_late: handed_in.arrival.late,
                time: handed_in.arrival.time,
                contest_ms: handed_in.arrival.contest_ms,
                ..Placement::default()
            }));
        }
        Ok(())
    }
}

/// Whether the last run merged some work into the rest. Its summary then counts only that work.
fn was_merged(report: &Report) -> bool {
    let graded = report.summary.as_ref().and_then(|text| text.split(' ').next()?.parse().ok());
    let all = report.results.iter().filter(|result| result.submission.is_some()).count();
    graded.is_some_and(|graded: usize| graded < all)
}

fn has_text(item: &Item, handed_in: &HandedIn) -> bool {
    let content = read_bounded(&item.stored, LARGEST_SOURCE).map(to_utf8).unwrap_or_default();
    let text = to_text(&content);
    handed_in.sources.first().is_none_or(|saved| {
        if saved.cut { text.starts_with(&saved.text) } else { text == saved.text }
    })
}
