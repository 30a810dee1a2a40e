//! What one author's sources say of each other, so that a program gets its helpers and no
//! stray file can break its build.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::catalog::{Catalog, key, words};
use super::exports::before_resubmission;
use super::kinds::true_name;
use super::names::stem;
use super::placement::Piece;
use super::{Attempt, LARGEST_SOURCE};
use crate::program::{Import, Language, Languages, has_main, local_imports, loose_match};
use crate::report::Arrival;
use crate::syntax::{DefinitionKind, Syntax, TokenKind};
use crate::text::text_file::{read_bounded, to_utf8};

/// With more files than this, one author's are not searched for definitions.
const MOST_SEARCHED: usize = 200;

const TEST_WORDS: [&str; 4] = ["test", "tests", "tester", "unittest"];

pub struct Code<'a> {
    pieces: &'a [Piece<'a>],
    files: Vec<File<'a>>,
    /// Of two files with one name, the later.
    by_name: BTreeMap<(&'a str, PathBuf), usize>,
}

struct File<'a> {
    name: PathBuf,
    language: Option<&'a Language>,
    text: OnceCell<Vec<u8>>,
    names: OnceCell<Names>,
}

struct Names {
    /// Of functions and types.
    defined: BTreeSet<Vec<u8>>,
    mentioned: BTreeSet<Vec<u8>>,
}

impl<'a> Code<'a> {
    pub fn new(pieces: &'a [Piece<'a>], catalog: &Catalog, languages: &'a Languages) -> Self {
        let file = |piece: &Piece<'_>| {
            let mut name: PathBuf =
                piece.place.inner.iter().map(|part| true_name(part, languages)).collect();
            if let [only] = &piece.place.inner[..]
                && piece.place.file_id > 0
                && catalog.named(stem(only)).is_none()
            {
                name = before_resubmission(true_name(only, languages)).map_or(name, PathBuf::from);
            }
            File {
                language: languages.by_extension(&name),
                name,
                text: OnceCell::new(),
                names: OnceCell::new(),
            }
        };
        let files: Vec<File<'a>> = pieces.iter().map(file).collect();
        let mut order: Vec<usize> = (0..pieces.len()).collect();
        order.sort_by_key(|file| (pieces[*file].place.file_id, pieces[*file].item.modified));
        let by_name = order
            .into_iter()
            .map(|file| ((pieces[file].place.upload.as_str(), files[file].name.clone()), file))
            .collect();
        Self { pieces, files, by_name }
    }

    pub fn is_shell_script(&self, file: usize) -> bool {
        self.files[file].language.is_some_and(|language| language.settings.children == Some(true))
    }

    /// Whether it is a shell script that names a source in another language, as a `run.sh` does.
    pub fn runs_another(&self, file: usize) -> bool {
        let is_named = |other: usize| {
            let name = self.files[other].name.file_name().unwrap_or_default().as_encoded_bytes();
            !self.is_shell_script(other) && memchr::memmem::find(self.text(file), name).is_some()
        };
        self.is_shell_script(file) && (0..self.files.len()).take(MOST_SEARCHED).any(is_named)
    }

    pub fn is_named_as_a_test(&self, file: usize) -> bool {
        let name = self.files[file].name.file_stem().unwrap_or_default().to_string_lossy();
        words(&name).into_iter().any(|word| TEST_WORDS.contains(&key(&name[word]).as_str()))
    }

    /// A script starts at its top; a language that links needs a `main`.
    pub fn may_start(&self, file: usize) -> bool {
        !self.links(file) || has_main(self.text(file))
    }

    /// For a file that cannot start: the one file beside it that can, and that uses it.
    pub fn driver_of(&self, file: usize) -> Option<usize> {
        if self.files.len() == 1 || self.may_start(file) {
            return None;
        }
        let mut drivers = self.beside(file).filter(|other| {
            self.may_start(*other) && self.program(*other, &BTreeSet::new()).1.contains(&file)
        });
        drivers.next().filter(|_| drivers.next().is_none())
    }

    /// The files that `file` includes or imports.
    pub fn named_by(&self, file: usize) -> Vec<usize> {
        self.files[file]
            .language
            .map(|language| self.named_in(language, file, file))
            .unwrap_or_default()
    }

    /// The program that starts in `main`, and its files, `main` first. A `foreign` file is
    /// another problem's, and is taken only if it is named.
    pub fn program(&self, main: usize, foreign: &BTreeSet<usize>) -> (Attempt, Vec<usize>) {
        let (mut files, mut links_more) = (vec![main], false);
        let mut next = 0;
        while let (Some(&file), Some(language), 2..) =
            (files.get(next), self.files[main].language, self.files.len())
        {
            next += 1;
            let is_new = |files: &[usize], other: usize| {
                files.iter().all(|known| self.files[*known].name != self.files[other].name)
            };
            for named in self.named_in(language, file, main) {
                files.extend(is_new(&files, named).then_some(named));
            }
            if self.links(main) && next == files.len() && self.files.len() <= MOST_SEARCHED {
                let unit = self.beside(main).find(|unit| {
                    !foreign.contains(unit)
                        && is_new(&files, *unit)
                        && !self.may_start(*unit)
                        && self.completes(*unit, &files)
                });
                links_more |= unit.is_some();
                files.extend(unit);
            }
        }
        // The folders above the program are the upload's, and no part of it.
        let holds_all =
            |folder: &&Path| files.iter().all(|file| self.files[*file].name.starts_with(folder));
        let base =
            self.files[main].name.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
        let named = |file: &usize| {
            let name = &self.files[*file].name;
            (
                name.strip_prefix(base).unwrap_or(name).to_owned(),
                self.pieces[*file].item.stored.clone(),
            )
        };
        let Piece { item, place, .. } = self.pieces[main];
        (
            Attempt {
                name: item.shown(),
                files: files.iter().map(named).collect(),
                links_more,
                folders: Vec::new(),
                path: PathBuf::new(),
                arrival: Arrival {
                    late: place.is_late,
                    time: place.time,
                    contest_ms: place.contest_ms,
                    ..Arrival::default()
                },
                recorded: place.recorded.clone(),
            },
            files,
        )
    }

    fn named_in(&self, language: &Language, file: usize, main: usize) -> Vec<usize> {
        let upload = self.pieces[file].place.upload.as_str();
        let path = &self.files[file].name;
        let folders = [path.parent(), self.files[main].name.parent()];
        let names = local_imports(language, path, self.text(file));
        let find = |import: &Import| {
            let at = |folder: &&Path| self.by_name.get(&(upload, joined(folder, &import.file)?));
            let loosely = || {
                let own = self.by_name.keys().filter(|(own, _)| *own == upload);
                let name = loose_match(path.parent()?, &import.file, own.map(|(_, name)| &**name))?;
                self.by_name.get(&(upload, name.to_owned()))
            };
            let exact = folders.iter().flatten().find_map(at);
            if import.is_loose { exact.or_else(loosely) } else { exact }
        };
        // In Java, a file names its own class, which another attempt's file may be called after.
        let is_own = |other: usize| {
            language.uses("{class}")
                && self.names(file).defined.contains(
                    self.files[other].name.file_stem().unwrap_or_default().as_encoded_bytes(),
                )
        };
        names
            .iter()
            .filter_map(find)
            .copied()
            .filter(|other| self.files[*other].name != *path && !is_own(*other))
            .collect()
    }

    /// Whether `unit` has a header among `files`, or defines what they use and do not define.
    fn completes(&self, unit: usize, files: &[usize]) -> bool {
        let has_header = files.iter().any(|file| {
            self.files[*file].language.is_none()
                && self.files[*file].name.file_stem() == self.files[unit].name.file_stem()
        });
        let others = || files.iter().map(|file| self.names(*file));
        let is_needed = |name: &Vec<u8>| {
            others().any(|names| names.mentioned.contains(name))
                && others().all(|names| !names.defined.contains(name))
        };
        has_header || self.names(unit).defined.iter().any(is_needed)
    }

    /// The sources in the same language and upload, in or below the folder of `file`.
    fn beside(&self, file: usize) -> impl Iterator<Item = usize> {
        let (upload, File { name, language, .. }) =
            (self.pieces[file].place.upload.as_str(), &self.files[file]);
        let is_beside = move |(own_upload, other): &(&str, PathBuf)| {
            *own_upload == upload
                && other != name
                && other.starts_with(name.parent().unwrap_or(Path::new("")))
                && language.is_some_and(|language| language.owns(other))
        };
        self.by_name
            .iter()
            .filter(move |(key, _)| is_beside(key))
            .map(|(_, other)| *other)
            .take(MOST_SEARCHED)
    }

    fn names(&self, file: usize) -> &Names {
        let File { name, language, names, .. } = &self.files[file];
        names.get_or_init(|| {
            let syntax = Syntax::of(language.map(|language| language.name.as_str()), name);
            let source = syntax.read(self.text(file));
            let mut definitions = source.definitions();
            definitions.retain(|definition| definition.kind != DefinitionKind::Macro);
            let mentions =
                (0..source.tokens.len()).filter(|at| source.kind(*at) == Some(TokenKind::Name));
            Names {
                defined: definitions.iter().map(|own| source.word(own.name).to_vec()).collect(),
                mentioned: mentions.map(|at| source.word(at).to_vec()).collect(),
            }
        })
    }

    fn links(&self, file: usize) -> bool {
        self.files[file].language.is_some_and(|language| language.uses("{sources}"))
    }

    /// A file that cannot be read says nothing here, and fails when it is judged.
    fn text(&self, file: usize) -> &[u8] {
        self.files[file].text.get_or_init(|| {
            to_utf8(
                read_bounded(&self.pieces[file].item.stored, LARGEST_SOURCE).unwrap_or_default(),
            )
        })
    }
}

/// `None` if `name` leads out of the author's files.
fn joined(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in name.split('/').filter(|part| !["", "."].contains(part)) {
        if part != ".." {
            path.push(part);
        } else if !path.pop() {
            return None;
        }
    }
    Some(path)
}
