//! Two programs that take turns, such as a solution and an interactor. The time that the jury's
//! side takes is published on a clock that both launchers share, and is not held against the other.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

/// What the timed side has taken so far.
#[derive(Clone, Copy, Default)]
pub(super) struct PartnerTime {
    /// Spent computing, or in a sleep of its own.
    pub busy: Duration,
    /// Spent waiting for a core.
    pub queued: Duration,
}

pub struct PartnerClock(pub(super) File);

impl PartnerClock {
    pub fn new() -> io::Result<Self> {
        super::host::nameless_file().map(Self)
    }

    /// Both times go in one aligned word, so that a reader never sees half of a change.
    pub(super) fn set(&self, time: PartnerTime) {
        let [busy, queued] = [time.busy, time.queued].map(|span| span.as_millis() as u32);
        let _ = self.0.write_all_at(&(u64::from(busy) << 32 | u64::from(queued)).to_ne_bytes(), 0);
    }

    pub(super) fn get(&self) -> PartnerTime {
        let mut bytes = [0; 8];
        // It is empty until the first tick.
        let _ = self.0.read_exact_at(&mut bytes, 0);
        let both = u64::from_ne_bytes(bytes);
        let [busy, queued] = [both >> 32, both & 0xFFFF_FFFF].map(Duration::from_millis);
        PartnerTime { busy, queued }
    }
}
