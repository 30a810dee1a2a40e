//! Confinement on Linux: namespaces and seccomp once for the launcher, Landlock for each run.
//! Each layer stops something that the others let through; `docs/sandbox.md` has the table.

mod landlock;
mod namespaces;
mod procfs;
mod root;
mod seccomp;
mod spawn;
mod stat_guard;
mod step;

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{DumpableBehavior, Pid, Resource, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};

pub use self::namespaces::become_user;
pub use self::procfs::{available_memory, memory_kills};
use self::spawn::Spawner;
use self::step::step;
use super::channel::Setup;
use super::execution::Request;
use super::layers::Layers;
use super::platform::{Platform, ThreadWaits, Usage};
use super::rlimits::within_hard_limit;
use super::{grants, portable};
use crate::units::limits::ByteSize;

pub struct Linux {
    spawner: Spawner,
    owns_every_process: bool,
    may_have_children: bool,
    /// The launcher's peak memory when it was last looked at.
    own_peak: Cell<ByteSize>,
}

impl Linux {
    /// Confines this process with as many of the wanted layers as the kernel has.
    pub fn confine(setup: &Setup) -> io::Result<(Self, Layers)> {
        let abi = if setup.layers.landlock { landlock::abi() } else { 0 };
        let wanted = setup.layers;
        if wanted.own_user && wanted.landlock && !wanted.namespaces && abi < 1 {
            // The next tier needs a folder that only the main process can prepare.
            return Err(io::Error::other("this kernel has no Landlock"));
        }
        let seccomp = wanted.seccomp && seccomp::is_available();
        let layers = Layers {
            landlock: abi > 0,
            landlock_scopes: wanted.landlock_scopes && abi >= landlock::FIRST_WITH_SCOPES,
            seccomp,
            stat_guard: wanted.stat_guard && !wanted.namespaces && abi > 0 && seccomp,
            own_user: setup.user.is_some(),
            ..wanted
        };
        let mut readable: Vec<PathBuf> = setup.readable.iter().map(PathBuf::from).collect();
        if layers.hide_answers() {
            readable.extend(grants::system_paths());
        }

        let in_user_namespace = layers.namespaces && namespaces::enter(setup, &readable)?;
        if layers.namespaces {
            readable = vec!["/".into()];
        } else {
            readable.extend(setup.program.iter().map(PathBuf::from));
            rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        }
        let ruleset = layers.landlock.then(|| landlock::ruleset(&readable, layers)).transpose();
        let ruleset = step("build the Landlock rules", ruleset)?;
        if let Some(id) = setup.user {
            change_user(id, &readable)?;
        }
        if layers != layers.unconfined() {
            // A user namespace has its own count of tasks since Linux 5.14. Landlock came one
            // release earlier, and is the sign used here.
            step("drop privileges", drop_privileges(setup, in_user_namespace && layers.landlock))?;
        }
        if layers.stat_guard {
            step("hide the sizes of files", stat_guard::start(&readable, abi))?;
        }
        let password = seccomp::new_password();
        if layers.seccomp {
            let filter =
                seccomp::launcher_filter(password, setup.allows_children, layers.namespaces);
            step("install the seccomp filter", seccomp::install(&filter))?;
        }

        let needs_signal_filter = layers.seccomp && !layers.namespaces && !layers.landlock_scopes;
        let mut platform = Self {
            spawner: Spawner::new(ruleset, needs_signal_filter, password),
            own_peak: Cell::default(),
            owns_every_process: layers.namespaces,
            may_have_children: setup.allows_children || !layers.seccomp,
        };
        step("start a process", platform.spawner.rehearse())?;
        if layers.stat_guard {
            step("answer a program's `stat` call", platform.spawner.rehearse_stat())?;
        }
        Ok((platform, layers))
    }

    fn processes(&self, pid: i32) -> Vec<i32> {
        let found = if self.may_have_children { procfs::descendants() } else { Vec::new() };
        if found.is_empty() { vec![pid] } else { found }
    }
}

impl Platform for Linux {
    fn spawn(&mut self, request: &Request, stdio: [BorrowedFd<'_>; 3]) -> io::Result<i32> {
        self.spawner.spawn(request, stdio)
    }

    fn usage(&self, pid: i32) -> Usage {
        procfs::usage(&self.processes(pid))
    }

    fn waits_for_core(&self, pid: i32) -> ThreadWaits {
        procfs::waits_for_core(&self.processes(pid))
    }

    fn is_asleep(&self, pid: i32) -> bool {
        procfs::is_asleep(&self.processes(pid))
    }

    fn may_be_own_peak(&self, peak: ByteSize) -> bool {
        // The kernel's counts lag by a few pages for each core.
        const SLACK: ByteSize = ByteSize(512 << 10);
        if peak > self.own_peak.get() + SLACK {
            self.own_peak.set(procfs::own_peak());
        }
        peak <= self.own_peak.get() + SLACK
    }

    fn kill_all(&self, pid: i32) {
        if self.owns_every_process && rustix::process::getpid().is_init() {
            // SAFETY: from the init of a pid namespace, -1 means that namespace's other processes.
            unsafe { libc::kill(-1, libc::SIGKILL) };
            return;
        }
        portable::kill_group(pid);
        // Grandchildren become children as their parents die, and go in the next round.
        for child in procfs::children("self").into_iter().filter_map(Pid::from_raw) {
            let _ = rustix::process::kill_process(child, Signal::KILL);
        }
    }
}

/// Becomes the user `id`. Fails if that loses a path that programs need, since they would then
/// fail through no fault of theirs.
fn change_user(id: u32, readable: &[PathBuf]) -> io::Result<()> {
    let scratch = std::env::current_dir()?;
    let needed: Vec<_> = readable.iter().chain([&scratch]).filter(|path| path.exists()).collect();
    step("become an unprivileged user", become_user(id))?;
    for path in needed {
        let doing = format!("read {} as an unprivileged user", path.display());
        step(&doing, rustix::fs::access(path, rustix::fs::Access::READ_OK))?;
    }
    Ok(())
}

fn drop_privileges(setup: &Setup, counts_own_tasks: bool) -> io::Result<()> {
    // Outside a user namespace the kernel counts all of the user's tasks, not only ours.
    // The watch ends a run at `most_tasks`; this only has to hold until it looks.
    let others = if counts_own_tasks { 0 } else { 4 * procfs::task_count() + 4096 };
    let most = others + setup.most_tasks + 16;
    rustix::process::setrlimit(Resource::Nproc, within_hard_limit(Resource::Nproc, most))?;

    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    rustix::thread::set_no_new_privs(true)?;
    Ok(rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?)
}

pub fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("stream", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

pub fn seal(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_add_seals(file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?)
}
