//! The Landlock rules: read what was granted, write in the working folder, and nothing else.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::root::DEVICES;
use crate::exec::channel::PIPES_MOUNT;
use crate::exec::layers::Layers;

pub const FIRST_WITH_SCOPES: i64 = 6;

/// The rights that we know. On an older kernel the crate leaves out those that it lacks.
const KNOWN: ABI = ABI::V6;

/// The kernel's version of Landlock, or less than 1 if it has none.
pub fn abi() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) }
}

/// A ruleset for each run to enter. The launcher stays outside it, out of a program's reach.
pub fn ruleset(readable: &[PathBuf], layers: Layers) -> io::Result<OwnedFd> {
    let pipes = layers.namespaces.then_some(PIPES_MOUNT);
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(KNOWN))?
            .handle_access(AccessNet::from_all(KNOWN))?;
        if layers.landlock_scopes {
            ruleset = ruleset.scope(Scope::from_all(KNOWN))?;
        }
        let ruleset = ruleset
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(KNOWN)))?
            .add_rules(path_beneath_rules(["/proc"], AccessFs::from_read(KNOWN)))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(KNOWN)))?
            .add_rules(path_beneath_rules(pipes, AccessFs::from_file(KNOWN)))?
            .add_rules(path_beneath_rules(["."], AccessFs::from_all(KNOWN)))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(|| io::ErrorKind::Unsupported.into())
}
