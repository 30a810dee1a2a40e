//! Ctrl-C, as a flag for loops to check and a descriptor for launchers to wait on.

use std::io;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

pub const EXIT_CODE: u8 = 130;

pub struct Interrupt {
    raised: Arc<AtomicBool>,
    alarm: UnixStream,
}

impl Interrupt {
    /// Catches SIGINT and SIGTERM. A second signal ends the process at once.
    pub fn install() -> io::Result<Self> {
        let raised = Arc::new(AtomicBool::new(false));
        let (alarm, trigger) = UnixStream::pair()?;
        for signal in [SIGINT, SIGTERM] {
            let code = EXIT_CODE.into();
            signal_hook::flag::register_conditional_shutdown(signal, code, Arc::clone(&raised))?;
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
