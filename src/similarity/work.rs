//! The programs that are compared, and where their text comes from.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::program::LARGEST_SOURCE;
use crate::report::{Party, SourceText};
use crate::submissions::{Attempt, Class};
use crate::text::encoding::to_text;
use crate::text::text_file::read_bounded;

/// One attempt of one author, or one program from the archive.
#[derive(Clone)]
pub struct Work {
    pub party: Party,
    /// The main file's path, as reports show it.
    pub name: String,
    /// Which of the author's attempts it is, from 1, and how many there are.
    pub attempt: usize,
    pub attempts: usize,
    pub files: Files,
}

/// Each file's name in the program, and where it is.
#[derive(Clone)]
pub struct Files(pub Vec<(PathBuf, PathBuf)>);

impl Work {
    /// Every attempt at a problem, by author. A team's work is there once, as its first member's.
    pub fn all_of(class: &Class, problem: usize) -> Vec<Self> {
        let mut seen = HashSet::new();
        let mut works = Vec::new();
        for submission in class.submissions.iter().filter(|own| own.problem == problem) {
            let author = &class.authors[submission.author];
            let party = Party { archived: false, name: author.name.clone(), id: author.id.clone() };
            for (number, attempt) in (1..).zip(&submission.attempts) {
                if seen.insert(&attempt.files) {
                    works.push(Self {
                        party: party.clone(),
                        name: attempt.name.clone(),
                        attempt: number,
                        attempts: submission.attempts.len(),
                        files: Files(attempt.files.clone()),
                    });
                }
            }
        }
        works
    }

    pub fn archived(Attempt { name, files, .. }: Attempt) -> Self {
        let party = Party { archived: true, name: name.clone(), id: None };
        Self { party, name, attempt: 1, attempts: 1, files: Files(files) }
    }
}

impl Files {
    /// Those that can be read, up to the size limit of a submission.
    pub fn read(&self) -> Vec<SourceText> {
        let mut room = LARGEST_SOURCE;
        let read = |(name, path): &(PathBuf, PathBuf)| {
            let bytes = read_bounded(path, room).ok()?;
            room.0 = room.0.saturating_sub(bytes.len() as u64);
            let text = to_text(&bytes).into_owned();
            Some(SourceText { name: name.display().to_string(), text, cut: false })
        };
        self.0.iter().filter_map(read).collect()
    }
}
