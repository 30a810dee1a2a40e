//! The programs that are compared, and where their text comes from.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::program::LARGEST_SOURCE;
use crate::report::{ComparedProgram, Party, ProgramResult, SourceText};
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

#[derive(Clone)]
pub enum Files {
    /// Each file's name in the program, and where it is.
    OnDisk(Vec<(PathBuf, PathBuf)>),
    /// As a saved report has them.
    Saved(Vec<SourceText>),
}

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
                        files: Files::OnDisk(attempt.files.clone()),
                    });
                }
            }
        }
        works
    }

    /// The work behind one problem's `results`, some of which are from an earlier run. For those,
    /// there is only the text that the results have, and that of the programs `listed` then.
    pub fn with_earlier(
        fresh: Vec<Self>,
        results: &[&ProgramResult],
        listed: &[ComparedProgram],
    ) -> Vec<Self> {
        let mut attempts_of: HashMap<&str, &[Self]> = HashMap::new();
        for own in fresh.chunk_by(|one, other| one.party == other.party) {
            attempts_of.extend(own.iter().map(|work| (work.name.as_str(), own)));
        }
        let mut seen = HashSet::new();
        let mut works = Vec::new();
        for result in results.iter().filter(|result| seen.insert(result.name())) {
            let Some((name, handed_in)) = result.author.clone().zip(result.handed_in.as_ref())
            else {
                continue;
            };
            let party = Party { archived: false, name, id: result.author_id.clone() };
            let mut own: Vec<Self> = match attempts_of.get(result.name()) {
                Some(own) => own.to_vec(),
                None => listed.iter().filter(|one| one.party == party).map(Self::saved).collect(),
            };
            if own.iter().all(|work| work.name != result.name()) {
                own.push(Self {
                    party: party.clone(),
                    name: result.name().to_owned(),
                    attempt: handed_in.attempt,
                    attempts: handed_in.attempts,
                    files: Files::Saved(handed_in.sources.clone()),
                });
            }
            // The class list may have renamed the author.
            works.extend(own.into_iter().map(|work| Self { party: party.clone(), ..work }));
        }
        works
    }

    fn saved(program: &ComparedProgram) -> Self {
        let ComparedProgram { party, submission, attempt, attempts, sources } = program.clone();
        Self { party, name: submission, attempt, attempts, files: Files::Saved(sources) }
    }

    pub fn archived(Attempt { name, files, .. }: Attempt) -> Self {
        let party = Party { archived: true, name: name.clone(), id: None };
        Self { party, name, attempt: 1, attempts: 1, files: Files::OnDisk(files) }
    }
}

impl Files {
    /// Those that can be read, up to the size limit of a submission.
    pub fn read(&self) -> Vec<SourceText> {
        let files = match self {
            Self::Saved(sources) => return sources.clone(),
            Self::OnDisk(files) => files,
        };
        let mut room = LARGEST_SOURCE;
        let read = |(name, path): &(PathBuf, PathBuf)| {
            let bytes = read_bounded(path, room).ok()?;
            room.0 = room.0.saturating_sub(bytes.len() as u64);
            let text = to_text(&bytes).into_owned();
            Some(SourceText { name: name.display().to_string(), text, cut: false })
        };
        files.iter().filter_map(read).collect()
    }
}
