//! The paths that a confined program may read: the system's programs and libraries, and
//! those parts of a toolchain's prefix that are the toolchain.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

/// Not `/usr` as a whole: people keep work in `/usr/src` and `/usr/home`.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const PACKAGE_STORES: [&str; 2] = ["/nix/store", "/gnu/store"];

const PREFIX_PARTS: [&str; 15] = [
    "bin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "jmods",
    "jre",
    "release",
    "pyvenv.cfg",
    "lib_pypy",
    "lib-python",
    "Cellar",
];

/// How the entries of `/etc` start that loaders, compilers and runtimes read.
const ETC_ENTRIES: [&str; 11] = [
    "alternatives",
    "ld.so.",
    "ld-musl",
    "localtime",
    "passwd",
    "crypto-policies",
    "java",
    "fp",
    "python",
    "pypy",
    "mono",
];
const OPENSSL_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

pub(super) fn system_paths() -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        SYSTEM_PREFIXES.iter().flat_map(|prefix| toolchain_paths(Path::new(prefix))).collect();
    paths.extend(entries(Path::new("/etc"), |name| {
        ETC_ENTRIES.iter().any(|start| name.starts_with(start))
    }));
    paths.retain(|path| !path.ends_with("passwd-"));
    paths.extend(PACKAGE_STORES.iter().chain(&OPENSSL_SETTINGS).map(PathBuf::from));
    paths
}

/// What to grant of an installation prefix, which may also be a project's folder or a home.
pub fn toolchain_paths(prefix: &Path) -> Vec<PathBuf> {
    let holds_user_data =
        prefix.ends_with(".local") || std::env::home_dir().is_some_and(|home| home == prefix);
    entries(prefix, |name| {
        (PREFIX_PARTS.contains(&name) || name.contains("-linux-"))
            && !(holds_user_data && name == "share")
    })
}

/// The first of `folders` that a confined program could read, and the granted path that holds it.
pub fn exposes<'a>(
    readable: &[PathBuf],
    folders: impl IntoIterator<Item = &'a Path>,
) -> Option<(PathBuf, PathBuf)> {
    static SYSTEM: LazyLock<Vec<PathBuf>> = LazyLock::new(|| real_paths(system_paths()));
    // A class of programs asks about the same few lists again and again.
    static GRANTED: Mutex<BTreeMap<Vec<PathBuf>, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
    let mut known = GRANTED.lock().unwrap_or_else(PoisonError::into_inner);
    let granted = known.entry(readable.to_vec()).or_insert_with(|| real_paths(readable)).clone();
    drop(known);
    real_paths(folders).into_iter().find_map(|folder| {
        let top = granted.iter().chain(SYSTEM.iter()).find(|top| folder.starts_with(top))?;
        Some((folder, top.clone()))
    })
}

fn real_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

fn entries(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_str().is_some_and(&wanted))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}
