//! Choosing how C and C++ are linked: with the fastest linker that works, and statically if that
//! works, which more than halves the cost of starting a program. A static C library would call a
//! program's own `strlen` or `free` in place of its own, so such a program is linked again, shared.
//!
//! The choice never depends on the count of tests, so that one test run again by itself runs
//! the very same binary.

use std::ffi::OsString;
use std::path::Path;

use super::compiler::Workspace;
use super::error::BuildError;
use super::probe::on_path;
use crate::cache::{Cache, CacheKind, Key};

const LINKERS: [(&str, &[&str]); 3] = [
    ("ld.lld", &["-fuse-ld=lld"]),
    // mold would leave a child behind.
    ("mold", &["-fuse-ld=mold", "-Wl,--no-fork"]),
    ("ld.gold", &["-fuse-ld=gold"]),
];

/// Before glibc 2.34, threads crash in a static binary that holds only part of libpthread.
#[rustfmt::skip]
const STATIC: &[&str] = &[
    "-static", "-s", "-Wl,--whole-archive", "-lpthread", "-Wl,--no-whole-archive",
    "-Wl,--cref,-Map=.link-map",
];
const MAP_FILE: &str = ".link-map";

/// True if `flags` linked statically in `workspace`, and the program may clash with the C library.
pub fn may_clash(flags: &[OsString], workspace: &Workspace<'_>) -> bool {
    if !flags.iter().any(|flag| flag == STATIC[0]) {
        return false;
    }
    if !workspace.execution.succeeded() {
        let said = workspace.execution.stderr.bytes();
        let signs: [&[u8]; 2] = [b"ld returned", b"linker command failed"];
        return signs.iter().any(|sign| memchr::memmem::find(&said, sign).is_some());
    }
    let map = workspace.open(Path::new(MAP_FILE)).and_then(std::io::read_to_string);
    let map = map.unwrap_or_default();
    map.split_once("Cross Reference Table").is_none_or(|(_, table)| library_uses_program(table))
}

/// The table has a line for each symbol with the file that defines it, and then an indented line
/// for each file that uses it. A library's file is written as `libc.a(puts.o)`.
fn library_uses_program(table: &str) -> bool {
    let mut is_programs = false;
    table.lines().any(|line| {
        let file = line.rsplit(' ').next().unwrap_or_default();
        if !line.starts_with(' ') {
            is_programs = file.ends_with(".o") && !file.contains("/crt");
            return false;
        }
        // A program may rightly replace parts of the C++ library, such as `operator new`.
        is_programs && file.ends_with(')') && !file.contains("libstdc++")
    })
}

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
