//! Running programs: limited, measured, and confined as well as the machine allows.
//! An [`Execution`] says what happened; it is for others to call that a verdict.
//!
//! Programs are never started from the main process, whose size would count towards their
//! peak memory. A [`Sandbox`] is a small launcher process that confines itself once and then
//! starts one program any number of times.
#![allow(unsafe_code)]

mod channel;
mod execution;
mod grants;
pub mod interrupt;
mod launcher;
mod layers;
#[cfg(target_os = "linux")]
mod linux;
mod memory_semaphore;
mod pool;
mod portable;
mod sandbox;
mod scratch;
pub mod stream;

use std::io;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use self::execution::{Bounds, Capture, Execution, Exit, Request, Stop};
pub use self::grants::{exposes, toolchain_paths};
pub use self::host::{available_memory, memory_kills};
pub use self::interrupt::Interrupt;
pub use self::launcher::{LAUNCHER_ARGUMENT, serve as serve_as_launcher};
pub use self::layers::Layers;
#[cfg(target_os = "linux")]
use self::linux as host;
pub use self::memory_semaphore::MemorySemaphore;
pub use self::pool::Lease;
use self::pool::Pool;
#[cfg(not(target_os = "linux"))]
use self::portable as host;
pub use self::sandbox::{Policy, Sandbox};
pub use self::scratch::Scratch;
use crate::files::temp_area::TempArea;
use crate::units::limits::ByteSize;

#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("interrupted")]
    Interrupted,
    /// The kernel refused a step of the confinement.
    #[error("the sandbox could not be set up: {0}")]
    Unconfinable(String),
    /// The machine would not start the program.
    #[error("{0}")]
    Refused(String),
    #[error("{}", crate::text::wording::reason(.0))]
    Io(#[from] io::Error),
}

/// Opens sandboxes, all with the same layers.
pub struct Executor {
    idle: Pool,
    /// The first launcher starts while the first program is still being found.
    spare: Mutex<Option<sandbox::Launcher>>,
    /// This very program, which is also the launcher and the built-in solvers.
    pub own_binary: PathBuf,
    alarm: UnixStream,
    temp: Arc<TempArea>,
    pub wanted: Layers,
    /// Whether to run nothing unless answers are hidden and the network is shut.
    insists: bool,
    /// Settled by the first sandbox that is needed, so that a short run pays for no trial.
    tier: OnceLock<Tier>,
    pub memory_semaphore: MemorySemaphore,
}

/// The best confinement that works on this machine.
pub struct Tier {
    pub layers: Layers,
    /// Why each better tier did not work.
    pub fallbacks: Vec<String>,
}

impl Executor {
    pub fn new(
        wanted: Layers,
        insists: bool,
        jobs: usize,
        interrupt: &Interrupt,
        temp: Arc<TempArea>,
    ) -> io::Result<Self> {
        let (own_binary, alarm) = (std::env::current_exe()?, interrupt.alarm()?);
        Ok(Self {
            idle: Pool::new(jobs),
            spare: Mutex::new(sandbox::Launcher::start(&own_binary, &alarm).ok()),
            own_binary,
            alarm,
            temp,
            wanted,
            insists,
            tier: OnceLock::new(),
            memory_semaphore: MemorySemaphore::new(available_memory()),
        })
    }

    pub fn tier(&self) -> &Tier {
        self.tier.get_or_init(|| self.try_tiers())
    }

    /// Whether every confined run is refused, for want of the confinement that was insisted on.
    pub fn refuses(&self) -> bool {
        self.insists && !(self.tier().layers.hide_answers() && self.tier().layers.shut_network())
    }

    /// A sandbox with an empty scratch folder: an idle one with this policy, or a new one.
    pub fn lease(&self, policy: &Policy) -> Result<Lease<'_>, ExecError> {
        let sandbox = self.idle.take(policy).map_or_else(|| self.open(policy), Ok)?;
        Ok(Lease::new(&self.idle, sandbox))
    }

    fn open(&self, policy: &Policy) -> Result<Sandbox, ExecError> {
        if !policy.confined {
            return Sandbox::open(self, policy, self.wanted.unconfined());
        }
        let mut first = None;
        let tier = self.tier.get_or_init(|| match Sandbox::open(self, policy, self.wanted) {
            Ok(sandbox) => Tier { layers: first.insert(sandbox).layers, fallbacks: Vec::new() },
            // The fault may be this policy's, which is no reason to confine every program less.
            Err(_) => self.try_tiers(),
        });
        if self.refuses() {
            return Err(ExecError::Refused("the required confinement is not to be had".to_owned()));
        }
        let sandbox = first.map_or_else(|| Sandbox::open(self, policy, tier.layers), Ok)?;
        if sandbox.layers != tier.layers {
            return Err(ExecError::Refused(
                "a layer of the sandbox stopped working in mid-run".to_owned(),
            ));
        }
        Ok(sandbox)
    }

    fn try_tiers(&self) -> Tier {
        let policy = Policy {
            program: None,
            readable: Vec::new(),
            allows_children: false,
            scratch_size: ByteSize::mib(1),
            confined: true,
        };
        let mut tier = Tier { layers: self.wanted, fallbacks: Vec::new() };
        while let Some(weaker) = tier.layers.next_tier() {
            match Sandbox::open(self, &policy, tier.layers) {
                Ok(sandbox) => return Tier { layers: sandbox.layers, ..tier },
                Err(ExecError::Unconfinable(why)) => tier.fallbacks.push(why),
                // A lack of descriptors or of disk says nothing about what the kernel allows.
                Err(_) => break,
            }
            tier.layers = weaker;
        }
        tier
    }
}

/// What differs between Linux and the portable path, as a launcher sees it.
trait Platform {
    /// Starts the program as the leader of a new process group, and returns its pid.
    fn spawn(
        &mut self,
        request: &Request,
        stdio: [std::os::fd::BorrowedFd<'_>; 3],
    ) -> io::Result<i32>;

    /// What the running program and its descendants use now, as far as that can be seen.
    fn usage(&self, pid: i32) -> Usage;

    /// How long the program has been ready to run but kept from a core.
    fn time_without_core(&self, pid: i32) -> Duration;

    /// Whether a child's peak memory may be only the launcher's own, at which the kernel starts it.
    fn may_be_own_peak(&self, _peak: ByteSize) -> bool {
        false
    }

    /// Kills the program and all that it started.
    fn kill_all(&self, pid: i32);
}

#[derive(Default)]
struct Usage {
    cpu: Duration,
    memory: ByteSize,
    /// Threads and processes together.
    tasks: u64,
}
