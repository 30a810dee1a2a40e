//! The cache: folders named by the hash of all that decides their content.
//!
//! An entry appears by one rename, so processes can share the cache, and it carries a digest,
//! so a damaged one is made again. Entries are removed only while no other process is here.

mod key;

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

#[cfg(feature = "cluster")]
pub use self::key::BUILD;
pub use self::key::Key;
use crate::files::atomic_file::set_mode;
use crate::units::limits::ByteSize;

pub const CAPACITY: ByteSize = ByteSize::mib(2048);
/// A trim looks at every entry, which takes far longer than judging a few small tests.
const TRIM_EVERY: ByteSize = ByteSize::mib(128);

/// All that we make or remove lies in this one folder, wherever the user points the cache.
const STORE: &str = "store-1";
const DRAFTS: &str = "drafts";
/// The file with the bytes that were added since the last trim.
const GROWTH: &str = "growth";
const RETIRED: &str = "retired";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheKind {
    Build,
    Header,
    Toolchain,
    Results,
    Tests,
}

impl CacheKind {
    pub const ALL: [Self; 5] =
        [Self::Build, Self::Header, Self::Toolchain, Self::Results, Self::Tests];

    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "builds",
            Self::Header => "headers",
            Self::Toolchain => "toolchains",
            Self::Results => "results",
            Self::Tests => "tests",
        }
    }
}

pub struct CacheEntry<T> {
    pub files: PathBuf,
    pub record: T,
}

pub struct Cache {
    store: PathBuf,
    /// Shared by every process that uses the cache.
    lock: File,
    /// The bytes that this process has added.
    growth: AtomicU64,
    /// The lasting store, while this one stands in for it.
    replaces: Option<PathBuf>,
}

impl Cache {
    pub fn default_folder() -> Option<PathBuf> {
        let variable = |name: &str| {
            std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
        };
        let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let users =
            || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(usual)));
        variable("GRADEBENCH_CACHE").or_else(|| Some(users()?.join("gradebench")))
    }

    pub fn open(folder: &Path) -> io::Result<Self> {
        let store = crate::files::paths::normalize(folder).join(STORE);
        DirBuilder::new().recursive(true).mode(0o700).create(store.join(DRAFTS))?;
        fs::create_dir_all(store.join(CacheKind::Results.name()))?;
        let lock = File::create(store.join("lock"))?;
        lock.lock_shared()?;
        Ok(Self { store, lock, growth: AtomicU64::new(0), replaces: None })
    }

    /// Makes this cache a stand-in for the one in `folder`. Whatever is looked up here is retired
    /// there, so that a later run cannot bring back what this one found to be out of date.
    pub fn in_place_of(mut self, folder: &Path) -> Self {
        self.replaces = Some(crate::files::paths::normalize(folder).join(STORE));
        self
    }

    pub fn folder(&self) -> &Path {
        &self.store
    }

    pub fn has(&self, kind: CacheKind, key: &Key) -> bool {
        self.place(kind, key).is_dir()
    }

    pub fn load<T: DeserializeOwned>(&self, kind: CacheKind, key: &Key) -> Option<CacheEntry<T>> {
        let folder = self.place(kind, key);
        let read = || -> io::Result<T> {
            let text = fs::read_to_string(folder.join("record"))?;
            let (stored_digest, record) = text.split_once('\n').unwrap_or_default();
            if stored_digest != digest(&folder, record)? {
                return Err(io::ErrorKind::InvalidData.into());
            }
            Ok(serde_json::from_str(record)?)
        };
        let marker = File::open(&folder).ok()?;
        let Ok(record) = read() else {
            self.forget(kind, key);
            return None;
        };
        let _ = marker.set_modified(SystemTime::now());
        Some(CacheEntry { files: folder.join("files"), record })
    }

    /// Stores a record with the files that `fill` writes, and returns where they now are.
    pub fn save(
        &self,
        kind: CacheKind,
        key: &Key,
        record: &impl Serialize,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let (draft, _) = self.draft(fill)?;
        let record = serde_json::to_string(record)?;
        fs::write(
            draft.path().join("record"),
            format!("{}\n{record}", digest(draft.path(), &record)?),
        )?;

        let folder = self.place(kind, key);
        fs::create_dir_all(self.store.join(kind.name()))?;
        match fs::rename(draft.path(), &folder) {
            // If the place is taken, another process has just made the same thing.
            Err(error) if !folder.is_dir() => Err(error),
            _ => Ok(folder.join("files")),
        }
    }

    /// The files that `fill` writes, and the guard that removes them.
    pub fn draft(
        &self,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<(tempfile::TempDir, PathBuf)> {
        let draft = tempfile::tempdir_in(self.store.join(DRAFTS))?;
        let files = draft.path().join("files");
        fs::create_dir(&files)?;
        fill(&files)?;
        // A confined program may run as another user.
        for entry in WalkDir::new(&files) {
            let entry = entry.map_err(io::Error::other)?;
            set_mode(entry.path(), 0o755)?;
            self.note_growth(entry.metadata().map_or(0, |about| about.len()));
        }
        Ok((draft, files))
    }

    pub fn has_grown_much(&self) -> bool {
        self.growth.load(Ordering::Relaxed) > CAPACITY.0 / 2
    }

    /// The file that holds the results under `key`. It checks its own lines.
    pub fn journal(&self, key: &Key) -> PathBuf {
        let path = self.place(CacheKind::Results, key);
        let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        path
    }

    /// Leaves the entry where it is, for whoever is using it, but no lookup finds it any more.
    #[cfg(feature = "cluster")]
    pub fn retire(&self, kind: CacheKind, key: &Key) {
        retire(&self.store, kind, key);
    }

    pub fn note_growth(&self, bytes: u64) {
        self.growth.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn forget(&self, kind: CacheKind, key: &Key) {
        if let Ok(bin) = tempfile::tempdir_in(self.store.join(DRAFTS)) {
            let _ = fs::rename(self.place(kind, key), bin.path().join("entry"));
        }
    }

    /// The count of entries of a kind, and their size.
    pub fn usage(&self, kind: CacheKind) -> (usize, ByteSize) {
        let entries = self.entries(kind);
        let is_mark = |entry: &&Stored| entry.folder.extension() == Some(RETIRED.as_ref());
        (
            entries.len() - entries.iter().filter(is_mark).count(),
            ByteSize(entries.iter().map(|entry| entry.size).sum()),
        )
    }

    /// Removes the entries that were used longest ago until `capacity` holds the rest.
    /// Returns `false`, having done nothing, while another process uses the cache.
    pub fn shrink_to(&self, capacity: ByteSize) -> io::Result<bool> {
        if self.lock.try_lock().is_err() {
            return Ok(false);
        }
        let mut entries: Vec<Stored> =
            CacheKind::ALL.into_iter().flat_map(|kind| self.entries(kind)).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let mut kept = 0;
        for entry in entries {
            kept += entry.size;
            if kept > capacity.0 {
                fs::remove_file(&entry.folder).or_else(|_| fs::remove_dir_all(&entry.folder))?;
            }
        }
        crate::files::temp_area::empty_folder(&self.store.join(DRAFTS))?;
        Ok(true)
    }

    fn place(&self, kind: CacheKind, key: &Key) -> PathBuf {
        if let Some(lasting) = &self.replaces {
            retire(lasting, kind, key);
        }
        place(&self.store, kind, key)
    }

    fn entries(&self, kind: CacheKind) -> Vec<Stored> {
        let listing = fs::read_dir(self.store.join(kind.name())).into_iter().flatten().flatten();
        let describe = |entry: fs::DirEntry| {
            let parts = WalkDir::new(entry.path()).into_iter().flatten();
            let size = parts.filter_map(|part| part.metadata().ok()).map(|about| about.len()).sum();
            Some(Stored {
                folder: entry.path(),
                used: entry.metadata().ok()?.modified().ok()?,
                size,
            })
        };
        listing.filter_map(describe).collect()
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let (own, tally) = (*self.growth.get_mut(), self.store.join(GROWTH));
        if own == 0 {
            return;
        }
        // Two processes may lose a count between them, which only delays the trim.
        let earlier = fs::read_to_string(&tally).ok().and_then(|text| text.parse().ok());
        let growth = own.saturating_add(earlier.unwrap_or(0));
        let is_trimmed = growth >= TRIM_EVERY.0 && self.shrink_to(CAPACITY).unwrap_or(false);
        let _ = fs::write(tally, if is_trimmed { 0 } else { growth }.to_string());
    }
}

struct Stored {
    folder: PathBuf,
    used: SystemTime,
    size: u64,
}

/// Where the entry is or would be. Each time that it is retired, the next one gets a new place.
fn place(store: &Path, kind: CacheKind, key: &Key) -> PathBuf {
    let first = store.join(kind.name()).join(key.hex());
    let place = match fs::read(first.with_extension(RETIRED)) {
        Ok(mark) => first.with_file_name(key.clone().with(mark).hex()),
        Err(_) => first,
    };
    if kind == CacheKind::Results { place.with_extension("log") } else { place }
}

fn retire(store: &Path, kind: CacheKind, key: &Key) {
    if place(store, kind, key).exists() {
        let mark = store.join(kind.name()).join(key.hex()).with_extension(RETIRED);
        let _ = fs::write(mark, key.clone().with_data(&SystemTime::now()).hex());
    }
}

fn digest(folder: &Path, record: &str) -> io::Result<String> {
    let mut key = Key::new().with(record);
    for entry in WalkDir::new(folder.join("files")).sort_by_file_name() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            // A copy of the cache may have lost the modes, and with them the right to run a file.
            let mode = entry.path().metadata()?.mode() & 0o777;
            key = key.with_path(entry.relative_path()).with_data(&mode).with_file(entry.path())?;
        }
    }
    Ok(key.hex())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_growth_of_many_runs_adds_up_to_a_trim() {
        let folder = tempfile::tempdir().unwrap();
        let large = Cache::open(folder.path()).unwrap().journal(&Key::new());
        File::create(&large).unwrap().set_len(CAPACITY.0 + 1).unwrap();
        let is_kept_after_a_run = || {
            Cache::open(folder.path()).unwrap().note_growth(TRIM_EVERY.0 / 2);
            large.exists()
        };
        assert_eq!([is_kept_after_a_run(), is_kept_after_a_run()], [true, false]);
    }

    #[test]
    fn shrinking_drops_what_was_used_longest_ago_and_waits_for_other_users() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path()).unwrap();
        let keys = ["a", "b", "c"].map(|name| Key::new().with(name));
        for (age, key) in (0..).zip(&keys) {
            cache
                .save(CacheKind::Build, key, &(), |files| {
                    fs::write(files.join("main"), [0; 1 << 20])
                })
                .unwrap();
            let used = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(age);
            File::open(cache.place(CacheKind::Build, key)).unwrap().set_modified(used).unwrap();
        }
        cache.load::<()>(CacheKind::Build, &keys[0]).unwrap();

        let other = Cache::open(folder.path()).unwrap();
        assert!(!cache.shrink_to(ByteSize(0)).unwrap());
        drop(other);
        assert!(cache.shrink_to(ByteSize::mib(3)).unwrap());
        assert_eq!(
            keys.map(|key| cache.load::<()>(CacheKind::Build, &key).is_some()),
            [true, false, true]
        );
    }
}
