//! What a launcher needs of the operating system.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use super::execution::Request;
use crate::units::limits::ByteSize;

/// By the thread's id.
pub type ThreadWaits = BTreeMap<i32, Duration>;

/// What differs between Linux and the portable path, as a launcher sees it.
pub trait Platform {
    /// Starts the program as the leader of a new process group, and returns its pid.
    fn spawn(&mut self, request: &Request, stdio: [BorrowedFd<'_>; 3]) -> io::Result<i32>;

    /// What the running program and its descendants use now, as far as that can be seen.
    fn usage(&self, pid: i32) -> Usage;

    /// How long each living thread of the program has been ready to run but kept from a core.
    fn waits_for_core(&self, _pid: i32) -> ThreadWaits {
        ThreadWaits::new()
    }

    /// Whether the program sleeps for a time of its own choice, rather than waits for input.
    fn is_asleep(&self, _pid: i32) -> bool {
        false
    }

    /// Whether `peak` may be the launcher's own peak memory, which a child inherits as its first.
    fn may_be_own_peak(&self, _peak: ByteSize) -> bool {
        false
    }

    /// Kills the program and all that it started.
    fn kill_all(&self, pid: i32);
}

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: ByteSize,
    /// Threads and processes together.
    pub tasks: u64,
}
