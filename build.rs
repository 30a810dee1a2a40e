//! Gives the crate a hash of its own source as `GRADEBENCH_BUILD`, so that no build trusts the
//! verdicts that another has cached.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for top in ["src", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={top}");
        add(Path::new(top), &mut hasher)?;
    }
    println!("cargo::rustc-env=GRADEBENCH_BUILD={:016x}", hasher.finish());
    // An unoptimized binary spends most of its start on relocations, and the tests start it 10,000 times.
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|own| own == value);
    if is("PROFILE", "debug") && is("TARGET", "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    Ok(())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add(path, hasher));
    }
    (path, fs::read(path).ok()).hash(hasher);
    Ok(())
}
