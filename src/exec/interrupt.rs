//! Ctrl-C, as a flag for loops to check and a descriptor for launchers to wait on.

use std::io;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};

pub const EXIT_CODE: u8 = 130;

pub struct Interrupt {
    raised: Arc<AtomicBool>,
    alarm: UnixStream,
}

impl Interrupt {
    /// Catches SIGINT and SIGTERM. Another signal, a second or more later, ends the process at once.
    pub fn install() -> io::Result<Self> {
        let raised = Arc::new(AtomicBool::new(false));
        let start = Instant::now();
        let (alarm, trigger) = UnixStream::pair()?;
        for signal in [SIGINT, SIGTERM] {
            // SAFETY: the handler only reads the clock, changes an atomic, and exits.
            unsafe { signal_hook::low_level::register(signal, move || exit_if_repeated(start)) }?;
            signal_hook::flag::register(signal, Arc::clone(&raised))?;
            signal_hook::low_level::pipe::register(signal, trigger.try_clone()?)?;
        }
        Ok(Self { raised, alarm })
    }

    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// Becomes readable, for good, on a signal and also when this process dies.
    pub fn alarm(&self) -> io::Result<UnixStream> {
        self.alarm.try_clone()
    }
}

/// Signals that come close together are one request: `timeout` signals its child, then the group.
fn exit_if_repeated(start: Instant) {
    const ONE_REQUEST_MS: u64 = 1000;
    static FIRST_MS: AtomicU64 = AtomicU64::new(u64::MAX);
    let now = start.elapsed().as_millis() as u64;
    if now.saturating_sub(FIRST_MS.fetch_min(now, Ordering::Relaxed)) >= ONE_REQUEST_MS {
        signal_hook::low_level::exit(EXIT_CODE.into());
    }
}
