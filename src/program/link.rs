//! Choosing how C and C++ are linked: with the fastest linker that works, and with the C++ library
//! linked in if that works, which halves the cost of starting a C++ program. The C library stays
//! shared, since a static one would call a program's own `strlen` or `free` in place of its own.
//!
//! The choice never depends on the count of tests, so that one test run again by itself runs
//! the very same binary.

use std::ffi::OsString;

use super::error::BuildError;
use super::probe::on_path;
use crate::cache::{Cache, CacheKind, Key};

const LINKERS: [(&str, &[&str]); 3] = [
    ("ld.lld", &["-fuse-ld=lld"]),
    // mold would leave a child behind.
    ("mold", &["-fuse-ld=mold", "-Wl,--no-fork"]),
    ("ld.gold", &["-fuse-ld=gold"]),
];

const STATIC: &[&str] = &["-static-libstdc++", "-static-libgcc", "-s"];

/// The flags for `{link}`. `works` builds a sample with the flags that it is given.
pub fn flags(
    cache: &Cache,
    toolchain: Key,
    works: impl Fn(&[OsString]) -> Result<bool, BuildError>,
) -> Result<Vec<OsString>, BuildError> {
    let installed = LINKERS.iter().filter(|(linker, _)| on_path(linker).is_some());
    let linkers: Vec<&[&str]> = installed.map(|(_, flags)| *flags).chain([&[][..]]).collect();
    let key = toolchain.with_data(&(&linkers, STATIC));
    if let Some(entry) = cache.load(CacheKind::Toolchain, &key) {
        return Ok(entry.record);
    }
    for linkage in [STATIC, &[]] {
        for linker in &linkers {
            let flags: Vec<OsString> = linker.iter().chain(linkage).map(OsString::from).collect();
            if works(&flags)? {
                cache.save(CacheKind::Toolchain, &key, &flags, |_| Ok(()))?;
                return Ok(flags);
            }
        }
    }
    Ok(Vec::new())
}
