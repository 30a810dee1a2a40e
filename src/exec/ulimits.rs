//! The limits that gradebench inherits from the user's shell. A soft one is lifted. A hard one
//! stays, and a failure that it may have caused is not held against the program.

use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::execution::{Bounds, Execution, Exit};

/// A resource, its flag of `ulimit`, the bytes in that flag's unit, and the least that is ample.
#[rustfmt::skip]
const RESOURCES: [(Resource, char, u64, u64); 7] = [
    (Resource::Stack, 's', 1024, u64::MAX),
    (Resource::As, 'v', 1024, u64::MAX),
    (Resource::Data, 'd', 1024, 1 << 40),
    (Resource::Fsize, 'f', 1024, u64::MAX),
    (Resource::Cpu, 't', 1, u64::MAX),
    (Resource::Nproc, 'u', 1, 1024),
    (Resource::Nofile, 'n', 1, 256),
];

/// What runtimes and compilers print when they are refused memory, or a thread with its stack.
const NO_MEMORY: [&str; 7] = ["memory", "Memory", "alloc", "reserve", "heap", "thread", "map"];

/// A hard limit that may keep a program from what a problem allows.
#[derive(Clone, Copy)]
pub struct Ulimit {
    resource: Resource,
    flag: char,
    unit: u64,
    most: u64,
}

impl Ulimit {
    pub fn inherited() -> &'static [Self] {
        static ALL: LazyLock<Vec<Ulimit>> = LazyLock::new(|| {
            let find = |(resource, flag, unit, ample)| {
                let most = getrlimit(resource).maximum.filter(|most| *most < ample)?;
                Some(Ulimit { resource, flag, unit, most })
            };
            RESOURCES.into_iter().filter_map(find).collect()
        });
        &ALL
    }

    /// The inherited limit that the run seems to have met before it met its own `bounds`.
    /// `has_file_of` says whether the run left a file of exactly that size.
    pub(super) fn to_blame(
        execution: &Execution,
        bounds: Bounds,
        has_file_of: impl Fn(u64) -> bool,
    ) -> Option<Self> {
        let failed = execution.stop.is_none() && !execution.succeeded();
        let says =
            |signs: &[&str]| failed && signs.iter().any(|sign| execution.stderr.contains(sign));
        let got = |signal| failed && execution.exit == Exit::Signal(signal);
        Self::inherited().iter().copied().find(|&Self { resource, most, .. }| match resource {
            Resource::Stack => {
                let overflowed = got(libc::SIGSEGV) && execution.memory.0 > most / 2;
                (most < bounds.stack.0 && overflowed) || says(&["raise maximum limit"])
            }
            Resource::Fsize => {
                most <= bounds.file_size.0
                    && (got(libc::SIGXFSZ)
                        || says(&["File size limit", "File too large"])
                        || has_file_of(most))
            }
            Resource::Cpu => {
                let most = Duration::from_secs(most);
                // The kernel counts this limit in ticks, so on a busy machine it may come early.
                let was_killed = got(libc::SIGKILL) || got(libc::SIGXCPU);
                most < bounds.cpu && (was_killed || (failed && execution.cpu > most.mul_f64(0.9)))
            }
            Resource::Nproc => says(&["new thread", "native thread", "temporarily unavailable"]),
            Resource::Nofile => says(&["oo many open files"]),
            _ => got(libc::SIGSEGV) || says(&NO_MEMORY),
        })
    }
}

impl fmt::Display for Ulimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ulimit -{} {}", self.flag, self.most / self.unit)
    }
}

/// Raises this process's soft limits to its hard ones, for its launchers to inherit.
pub(super) fn lift_soft_limits() {
    for (resource, ..) in RESOURCES {
        let Rlimit { current, maximum } = getrlimit(resource);
        // Each run sets its own stack, and some programs are slow with a million descriptors.
        let wanted = match resource {
            Resource::Stack => current,
            Resource::Nofile => current.map(|now| now.max(maximum.unwrap_or(u64::MAX).min(1024))),
            _ => maximum,
        };
        if wanted != current {
            let _ = setrlimit(resource, Rlimit { current: wanted, maximum });
        }
    }
    // SAFETY: ignoring a signal has no preconditions. A write past `ulimit -f` then fails with an
    // error rather than killing this process; each launcher restores the default.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
