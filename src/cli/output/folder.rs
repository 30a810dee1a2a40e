//! Writing the report folder. A file there is ours only while it has a hash that we recorded;
//! any other file, and any link, is left as it is, and the new report gets another name beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rayon::prelude::*;

use super::hashes::{Hashing, hash};
use super::scores::{self, Scores};
use crate::cli::assignment::{self, Assignment};
use crate::files::{atomic_file, digest};
use crate::render::{self, FolderFile, RenderOptions};
use crate::report::Report;
use crate::review;
use crate::text::text_file::open_regular;

/// Holds the record, and the drafts until all are written.
const OWN_FOLDER: &str = ".gradebench";

const RECORD: &str = "written.json";

/// The hashes that each of our files may have, by its path in the folder.
type Record = BTreeMap<String, BTreeSet<String>>;

pub struct Written {
    pub displaced: Vec<Displaced>,
    /// The subfolder with the earlier reports, and the authors whose scores only it has.
    pub previous: Option<(PathBuf, Vec<String>)>,
}

/// A report that could not have its usual name.
pub struct Displaced {
    pub usual: String,
    pub actual: String,
}

/// Whether the folder could be written, without making it yet.
pub fn check(folder: &Path) -> io::Result<()> {
    let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok());
    let nearest = nearest.unwrap_or(Path::new("."));
    if !nearest.is_dir() {
        return Err(io::Error::other(format!("{} is not a folder", nearest.display())));
    }
    if !is_folder_or_free(&folder.join(OWN_FOLDER)) {
        return Err(io::Error::other(format!(
            "its {OWN_FOLDER} is a link or a file; move that away"
        )));
    }
    Ok(rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK)?)
}

/// The file with the folder's latest results: `results.json`, unless another has that name.
pub fn results_in(folder: &Path) -> PathBuf {
    let record = read_record(&folder.join(OWN_FOLDER).join(RECORD));
    let ours =
        record.keys().rfind(|name| name.starts_with("results.") && folder.join(name).exists());
    folder.join(ours.map_or(render::RESULTS, String::as_str))
}

/// Waits until no other run uses `folder`, and keeps them out while the result lives. A folder that
/// is not there yet has no lock, and nor do some network drives.
pub fn wait_for_turn(folder: &Path) -> Option<Arc<File>> {
    // A second lock of the same process would wait for the first.
    static HELD: Mutex<Weak<File>> = Mutex::new(Weak::new());
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    held.upgrade().or_else(|| {
        let turn = Arc::new(File::open(folder.join(OWN_FOLDER)).ok()?);
        let _ = turn.lock();
        *held = Arc::downgrade(&turn);
        Some(turn)
    })
}

/// Writes every report, and the assignment. The earlier ones are kept in a subfolder if they have
/// scores that these lack, or if the folder starts anew.
pub fn write(
    folder: &Path,
    report: &Report,
    options: &RenderOptions,
    assignment: Option<&Assignment>,
) -> io::Result<Written> {
    check(folder)?;
    let own = folder.join(OWN_FOLDER);
    fs::create_dir_all(&own)?;
    let _turn = wait_for_turn(folder);
    let is_fresh = assignment.is_some_and(|assignment| assignment.is_fresh);

    let record_file = own.join(RECORD);
    let mut update = Update::new(folder, read_record(&record_file), own.join("drafts"))?;
    let losing_scores = || {
        let earlier = if is_fresh { None } else { Scores::read(folder, &results_in(folder)) };
        earlier.map(|earlier| earlier.lost_by(report)).unwrap_or_default()
    };
    let (drafted, authors) = rayon::join(
        || render::with_files(report, options, |files| update.draft_all(files)),
        losing_scores,
    );
    let done = drafted.and_then(|()| {
        let previous = if is_fresh || !authors.is_empty() { update.keep_previous()? } else { None };
        if let Some(previous) = &previous {
            keep_assignment(folder, previous, is_fresh)?;
        }
        let results = update.new.iter().find(|(name, _)| name.starts_with("results."));
        let hash = results.and_then(|(_, hashes)| hashes.first());
        // The scores only save time, so a failure to keep them is no failure.
        let (saved, _) = rayon::join(
            || assignment.map_or(Ok(()), |assignment| assignment.save(folder)),
            || report.grading.as_ref().and(hash).map(|hash| scores::keep(folder, report, hash)),
        );
        saved?;
        update.commit(&record_file)?;
        Ok(previous.map(|path| (path, authors)))
    });
    let _ = fs::remove_dir_all(&update.drafts);
    done.map(|previous| Written { displaced: update.displaced, previous })
}

/// Gives `previous` the assignment of `folder`. One that starts anew also gives up its adjustments.
fn keep_assignment(folder: &Path, previous: &Path, is_fresh: bool) -> io::Result<()> {
    let old = Assignment::open(folder, &[]);
    if let Ok(Some(old)) = &old {
        old.save(previous)?;
    }
    let unreadable = old.is_err().then(|| folder.join(assignment::FILE));
    for file in review::own_files(folder).into_iter().chain(unreadable).filter(|_| is_fresh) {
        fs::rename(&file, previous.join(file.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

struct Update<'a> {
    folder: &'a Path,
    drafts: PathBuf,
    old: Record,
    /// The files of `old` that are still ours, each with the hash that it has.
    ours: BTreeMap<String, String>,
    new: Record,
    /// Each draft, and the path that it is to have.
    moves: Vec<(PathBuf, String)>,
    displaced: Vec<Displaced>,
}

impl<'a> Update<'a> {
    fn new(folder: &'a Path, old: Record, drafts: PathBuf) -> io::Result<Self> {
        // Left by a run that was killed.
        let _ = fs::remove_dir_all(&drafts);
        fs::create_dir(&drafts)?;
        let if_ours = |(name, hashes): (&String, &BTreeSet<String>)| {
            Some((name.clone(), hash_if_ours(folder, name, hashes)?))
        };
        Ok(Self {
            folder,
            drafts,
            ours: old.iter().par_bridge().filter_map(if_ours).collect(),
            old,
            new: Record::new(),
            moves: Vec::new(),
            displaced: Vec::new(),
        })
    }

    fn draft_all(&mut self, files: &[FolderFile<'_>]) -> io::Result<()> {
        let names: Vec<String> = files.iter().map(|file| self.free_name(&file.name)).collect();
        let draft = |(number, (file, name)): (usize, (&FolderFile<'_>, String))| {
            Ok((self.draft(file, &name, self.drafts.join(number.to_string()))?, name))
        };
        // A bridge takes them in order, so the large files, which are first, are spread well.
        let each = files.iter().zip(names).enumerate().par_bridge();
        let drafted: Vec<_> = each.map(draft).collect::<io::Result<_>>()?;
        for ((hash, draft), name) in drafted {
            self.new.insert(name.clone(), [hash].into());
            self.moves.extend(draft.map(|draft| (draft, name)));
        }
        Ok(())
    }

    /// Returns the file's hash, and its draft, unless `name` already has the very same text.
    fn draft(
        &self,
        file: &FolderFile<'_>,
        name: &str,
        draft: PathBuf,
    ) -> io::Result<(String, Option<PathBuf>)> {
        // Those in subfolders are small and many, and a regrade changes few of them.
        if name.contains('/') {
            let mut text = Vec::new();
            (file.fill)(&mut text)?;
            let own = digest::of_reader(&text[..])?.to_string();
            if self.ours.get(name) == Some(&own) {
                return Ok((own, None));
            }
            File::create_new(&draft)?.write_all(&text)?;
            return Ok((own, Some(draft)));
        }
        let mut out = Hashing::new(File::create_new(&draft)?);
        (file.fill)(&mut out)?;
        // The rest can be made again from this one.
        if file.name == render::RESULTS {
            out.file.sync_data()?;
        }
        Ok((out.hash(), Some(draft)))
    }

    fn free_name(&mut self, usual: &str) -> String {
        let (parent, file) =
            usual.split_once('/').map_or((None, usual), |(parent, file)| (Some(parent), file));
        let parent = parent.map(|parent| {
            let free = first_free(parent, |name| is_folder_or_free(&self.folder.join(name)));
            self.note(parent, &free);
            free + "/"
        });
        let wanted = parent.unwrap_or_default() + file;
        let is_free = |name: &str| {
            self.ours.contains_key(name) || self.folder.join(name).symlink_metadata().is_err()
        };
        let free = first_free(&wanted, is_free);
        self.note(&wanted, &free);
        free
    }

    fn note(&mut self, usual: &str, actual: &str) {
        if usual != actual && !self.displaced.iter().any(|known| known.usual == usual) {
            self.displaced.push(Displaced { usual: usual.to_owned(), actual: actual.to_owned() });
        }
    }

    /// Copies our files to `previous`, or `previous-2` and so on: none is ever replaced.
    fn keep_previous(&self) -> io::Result<Option<PathBuf>> {
        let draft = self.drafts.join("previous");
        for name in self.ours.keys() {
            let is_results = name.starts_with("results.");
            let copy = draft.join(if is_results { render::RESULTS } else { name });
            fs::create_dir_all(copy.parent().unwrap_or(&draft))?;
            fs::copy(self.folder.join(name), &copy)?;
            if is_results {
                File::open(copy)?.sync_data()?;
            }
        }
        let mut names = (1..).map(|number| match number {
            1 => self.folder.join("previous"),
            _ => self.folder.join(format!("previous-{number}")),
        });
        match names.find(|path| path.symlink_metadata().is_err()) {
            Some(path) if draft.exists() => fs::rename(draft, &path).map(|()| Some(path)),
            _ => Ok(None),
        }
    }

    /// Puts the drafts in their places. Meanwhile the record has the old and the new hashes, so
    /// that all are known as ours if the run is killed.
    fn commit(&self, record_file: &Path) -> io::Result<()> {
        let mut both = self.old.clone();
        for (name, hashes) in &self.new {
            both.entry(name.clone()).or_default().extend(hashes.iter().cloned());
        }
        write_record(record_file, &both)?;
        // First, since where case is ignored an old name may be a new one's.
        for name in self.ours.keys().filter(|name| !self.new.contains_key(*name)) {
            fs::remove_file(self.folder.join(name))?;
        }
        for (draft, name) in &self.moves {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            if let Ok(old) = path.metadata() {
                fs::set_permissions(draft, old.permissions())?;
            }
            fs::rename(draft, path)?;
        }
        write_record(record_file, &self.new)
    }
}

fn hash_if_ours(folder: &Path, name: &str, hashes: &BTreeSet<String>) -> Option<String> {
    let path = folder.join(name);
    let about = path.symlink_metadata().ok()?;
    let is_behind_link =
        name.split_once('/').is_some_and(|(parent, _)| folder.join(parent).is_symlink());
    if !about.is_file() || is_behind_link {
        return None;
    }
    // A power cut can leave a file of ours empty, and nothing is lost with an empty file.
    hash(&path).ok().filter(|hash| about.len() == 0 || hashes.contains(hash))
}

/// `grades.csv`, else `grades.new.csv`, `grades.new2.csv` and so on.
fn first_free(usual: &str, is_free: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = usual.split_at(usual.rfind('.').unwrap_or(usual.len()));
    let (mut name, mut tries) = (usual.to_owned(), 0);
    while !is_free(&name) {
        tries += 1;
        let number = if tries == 1 { String::new() } else { tries.to_string() };
        name = format!("{stem}.new{number}{extension}");
    }
    name
}

fn is_folder_or_free(path: &Path) -> bool {
    path.symlink_metadata().ok().is_none_or(|about| about.is_dir())
}

/// Reads the record. A damaged one is empty, so that no file is ours.
fn read_record(path: &Path) -> Record {
    let parsed =
        open_regular(path).ok().map(|file| serde_json::from_reader(io::BufReader::new(file)));
    let mut record: Record = parsed.and_then(Result::ok).unwrap_or_default();
    record.retain(|name, _| {
        name.matches('/').count() <= 1
            && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    });
    record
}

fn write_record(path: &Path, record: &Record) -> io::Result<()> {
    atomic_file::replace(path, |file| file.write_all(&serde_json::to_vec(record)?))
}
