//! A precompiled `bits/stdc++.h`, shared by every source that includes it.
//!
//! It is only offered, through `-I`. The compiler takes it when nothing before the `#include`
//! could change its meaning, and reads the real header otherwise.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::{Compiler, expand};
use super::error::BuildError;
use super::files::Files;
use crate::cache::{Cache, Key, Kind};

/// The fewest sources that it is made for. Making it costs about as much as it saves on three sources.
pub const SOURCES_THAT_PAY: usize = 4;

pub fn is_included(header: &str, files: &Files) -> bool {
    files.values().any(|content| memchr::memmem::find(content, header.as_bytes()).is_some())
}

/// The folder to offer, if it has been made.
pub fn find(cache: &Cache, key: &Key) -> Option<PathBuf> {
    cache.load::<()>(Kind::Header, key).map(|entry| entry.files)
}

/// Compiles the header with the very flags of `command`. If the compiler cannot, the folder is
/// left empty, so that it is not tried again.
pub fn make(
    cache: &Cache,
    key: &Key,
    compiler: &Compiler<'_>,
    command: &[String],
    header: &str,
) -> Result<PathBuf, BuildError> {
    let as_header = || ["-x", "c++-header", "all.h"].map(OsString::from).into();
    let lists = [
        ("{sources}", as_header()),
        ("{source}", as_header()),
        ("{includes}", Vec::new()),
        ("{link}", Vec::new()),
    ];
    let mut command = expand(command, &lists);
    command.push("-c".into());
    let files = Files::from([("all.h".into(), format!("#include <{header}>\n").into_bytes())]);
    let workspace = compiler.run(command, &files)?;
    let made = workspace.files().into_iter().find(|name| name != Path::new("all.h"));

    Ok(cache.save(Kind::Header, key, &(), |folder| {
        let Some(made) = made.filter(|_| workspace.execution.succeeded()) else {
            return Ok(());
        };
        workspace.copy_out(&made, &folder.join(format!("{header}.gch")))?;
        // Without this, a second `#include` of the header finds only the `.gch`, and fails.
        fs::write(
            folder.join(header),
            format!("#pragma GCC system_header\n#include_next <{header}>\n"),
        )
    })?)
}
