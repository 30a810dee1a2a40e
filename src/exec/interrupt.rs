//! Ctrl-C, as a flag for loops to check and a descriptor for launchers to wait on.

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use signal_hook::SigId;
use signal_hook::consts::{SIGINT, SIGTERM};

pub const EXIT_CODE: u8 = 130;

pub struct Interrupt {
    raised: Arc<AtomicBool>,
    alarm: UnixStream,
    trigger: UnixStream,
    handlers: Vec<SigId>,
}

/// Each round of `--watch` has its own, and a handler keeps a descriptor open.
impl Drop for Interrupt {
    fn drop(&mut self) {
        for handler in self.handlers.drain(..) {
            signal_hook::low_level::unregister(handler);
        }
    }
}

impl Interrupt {
    /// Catches SIGINT and SIGTERM. Another signal, a second or more later, ends the process at once.
    pub fn install() -> io::Result<Self> {
        static IS_FIRST: AtomicBool = AtomicBool::new(true);
        let (start, is_first) = (Instant::now(), IS_FIRST.swap(false, Ordering::Relaxed));
        let raised = Arc::new(AtomicBool::new(false));
        let (alarm, trigger) = UnixStream::pair()?;
        let mut handlers = Vec::new();
        for signal in [SIGINT, SIGTERM] {
            if is_first {
                let handler = move || exit_if_repeated(start);
                // SAFETY: the handler only reads the clock, changes an atomic, and exits.
                unsafe { signal_hook::low_level::register(signal, handler) }?;
            }
            handlers.push(signal_hook::flag::register(signal, Arc::clone(&raised))?);
            handlers.push(signal_hook::low_level::pipe::register(signal, trigger.try_clone()?)?);
        }
        Ok(Self { raised, alarm, trigger, handlers })
    }

    /// Stops the work as Ctrl-C would.
    pub fn raise(&self) {
        self.raised.store(true, Ordering::Relaxed);
        // If this fails, the runs under way end at their limits.
        let _ = (&self.trigger).write(b"!");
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
