//! Running programs: limited, measured, and confined as well as the machine allows.
//! An [`Execution`] says what happened; it is for others to call that a verdict.
//!
//! Programs are never started from the main process, whose size would count towards their
//! peak memory. A [`Sandbox`] is a small launcher process that confines itself once and then
//! starts one program any number of times.
#![allow(unsafe_code)]

mod channel;
mod execution;
mod gate;
mod grants;
mod launcher;
mod layers;
#[cfg(target_os = "linux")]
mod linux;
mod pool;
mod portable;
mod sandbox;
mod scratch;
pub mod stream;

use std::io;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use self::execution::{Bounds, Capture, Execution, Exit, Request, Stop};
pub use self::gate::Gate;
pub use self::grants::{exposes, toolchain_paths};
pub use self::host::{available_memory, memory_kills};
pub use self::launcher::{LAUNCHER_ARGUMENT, serve as serve_as_launcher};
pub use self::layers::Layers;
#[cfg(target_os = "linux")]
use self::linux as host;
pub use self::pool::Lease;
use self::pool::Pool;
#[cfg(not(target_os = "linux"))]
use self::portable as host;
pub use self::sandbox::{Policy, Sandbox};
pub use self::scratch::Scratch;
use crate::interrupt::Interrupt;
use crate::limits::ByteSize;
use crate::temp_area::TempArea;

#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("interrupted")]
    Interrupted,
    /// The machine would not set the sandbox up, or start the program.
    #[error("{0}")]
    Refused(String),
    #[error("{}", crate::wording::reason(.0))]
    Io(#[from] io::Error),
}

/// Opens sandboxes, all with the same layers.
pub struct Executor {
    idle: Pool,
    /// This very program, which is also the launcher and the built-in solvers.
    pub own_binary: PathBuf,
    alarm: UnixStream,
    temp: Arc<TempArea>,
    pub layers: Layers,
    /// Why a better tier than this one did not work.
    pub fallbacks: Vec<String>,
    pub gate: Gate,
}

impl Executor {
    /// Finds the best tier within `wanted` by trying each in full.
    pub fn new(
        wanted: Layers,
        jobs: usize,
        interrupt: &Interrupt,
        temp: Arc<TempArea>,
    ) -> Result<Self, ExecError> {
        let mut executor = Self {
            idle: Pool::new(jobs),
            own_binary: std::env::current_exe()?,
            alarm: interrupt.alarm()?,
            temp,
            layers: wanted,
            fallbacks: Vec::new(),
            gate: Gate::new(available_memory()),
        };
        while let Some(weaker) = executor.layers.next_tier() {
            match executor.try_tier() {
                Ok(held) => return Ok(Self { layers: held, ..executor }),
                Err(ExecError::Interrupted) => return Err(ExecError::Interrupted),
                Err(error) => executor.fallbacks.push(error.to_string()),
            }
            executor.layers = weaker;
        }
        Ok(executor)
    }

    /// A sandbox with an empty scratch folder: an idle one with this policy, or a new one.
    pub fn lease(&self, policy: &Policy) -> Result<Lease<'_>, ExecError> {
        let sandbox = self.idle.take(policy).map_or_else(|| self.open(policy), Ok)?;
        Ok(Lease::new(&self.idle, sandbox))
    }

    fn open(&self, policy: &Policy) -> Result<Sandbox, ExecError> {
        let wanted = if policy.confined { self.layers } else { self.layers.unconfined() };
        let sandbox = Sandbox::open(self, policy, wanted)?;
        if sandbox.layers == wanted {
            Ok(sandbox)
        } else {
            Err(ExecError::Refused("a layer of the sandbox stopped working in mid-run".to_owned()))
        }
    }

    fn try_tier(&self) -> Result<Layers, ExecError> {
        let policy = Policy {
            program: None,
            readable: Vec::new(),
            allows_children: false,
            scratch_size: ByteSize::mib(1),
            confined: true,
        };
        let mut sandbox = Sandbox::open(self, &policy, self.layers)?;
        let request = Request {
            arguments: ["/bin/sh", "-c", ":"].map(Into::into).into(),
            environment: Vec::new(),
            folder: None,
            bounds: Bounds::for_tool(Duration::from_secs(10), ByteSize::mib(256), ByteSize::mib(1)),
        };
        match sandbox.run(&request, &stream::empty()?, None)?.exit {
            Exit::Code(0) => Ok(sandbox.layers),
            exit => Err(ExecError::Refused(format!("a confined /bin/sh {exit}"))),
        }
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
