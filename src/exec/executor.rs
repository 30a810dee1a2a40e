//! Opening sandboxes, with the strongest confinement that works on this machine.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::error::ExecError;
use super::host::available_memory;
use super::interrupt::Interrupt;
use super::layers::Layers;
use super::memory_semaphore::MemorySemaphore;
use super::pool::{Lease, Pool};
use super::sandbox::{Launcher, Policy, Sandbox};
use super::{own_user, ulimits};
use crate::files::paths::normalize;
use crate::files::temp_area::TempArea;
use crate::units::limits::ByteSize;

/// Opens sandboxes, all with the same layers.
pub struct Executor {
    idle: Pool,
    /// Launchers that are started early, so that the first sandboxes need not wait for one.
    spare: Mutex<Vec<Launcher>>,
    /// This very program, which is also the launcher and the built-in solvers.
    pub own_binary: PathBuf,
    alarm: UnixStream,
    temp: Arc<TempArea>,
    pub wanted: Layers,
    /// Whether to run nothing unless the layers [isolate](Layers::isolate) programs.
    pub insists: bool,
    /// Set when the first sandbox opens, so that a short run needs no separate trial.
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
        ulimits::lift_soft_limits();
        // Another user cannot reach a toolchain in root's home, which the user's own programs may need.
        let wanted = Layers { own_user: wanted.own_user && insists, ..wanted };
        let (own_binary, alarm) = (std::env::current_exe()?, interrupt.alarm()?);
        // To insist takes a trial, which uses up one launcher before the first run.
        let spare = (0..=usize::from(insists)).flat_map(|_| Launcher::start(&own_binary, &alarm));
        Ok(Self {
            idle: Pool::new(jobs),
            spare: Mutex::new(spare.collect()),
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

    /// Whether confined runs are refused, because the required confinement is not available.
    pub fn refuses(&self) -> bool {
        self.insists && !self.tier().layers.isolate()
    }

    /// The first of `paths` that programs could reach, if only the files' modes keep them out.
    pub fn reachable<'a>(
        &self,
        paths: impl Iterator<Item = &'a Path>,
    ) -> io::Result<Option<PathBuf>> {
        if !self.tier().layers.own_user {
            return Ok(None);
        }
        let paths: Vec<PathBuf> = paths.map(normalize).collect();
        let paths: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
        Ok(own_user::first_reachable(&paths)?.map(Path::to_owned))
    }

    /// A sandbox with an empty scratch folder: an idle one with this policy, or a new one.
    pub fn lease(&self, policy: &Policy) -> Result<Lease<'_>, ExecError> {
        let sandbox = self.idle.take(policy).map_or_else(|| self.open(policy), Ok)?;
        Ok(Lease::new(&self.idle, sandbox))
    }

    fn open(&self, policy: &Policy) -> Result<Sandbox, ExecError> {
        if !policy.confined {
            return self.open_with(policy, self.wanted.unconfined());
        }
        let mut first = None;
        let tier = self.tier.get_or_init(|| match self.open_with(policy, self.wanted) {
            Ok(sandbox) => Tier { layers: first.insert(sandbox).layers, fallbacks: Vec::new() },
            // The fault may be this policy's, which is no reason to confine every program less.
            Err(_) => self.try_tiers(),
        });
        if self.refuses() {
            return Err(ExecError::Refused("the required confinement is not available".to_owned()));
        }
        let sandbox = first.map_or_else(|| self.open_with(policy, tier.layers), Ok)?;
        if sandbox.layers != tier.layers {
            return Err(ExecError::Refused(
                "a layer of the sandbox stopped working in mid-run".to_owned(),
            ));
        }
        Ok(sandbox)
    }

    fn open_with(&self, policy: &Policy, layers: Layers) -> Result<Sandbox, ExecError> {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let launcher = spare.map_or_else(|| Launcher::start(&self.own_binary, &self.alarm), Ok)?;
        Sandbox::open(launcher, policy, layers, &self.temp)
    }

    /// Gives up one layer after another until a sandbox opens.
    fn try_tiers(&self) -> Tier {
        let policy = Policy {
            program: None,
            readable: Vec::new(),
            allows_children: false,
            scratch_size: ByteSize::mib(1),
            has_pipes: false,
            confined: true,
        };
        let mut tier = Tier { layers: self.wanted, fallbacks: Vec::new() };
        while let Some(weaker) = tier.layers.next_tier() {
            match self.open_with(&policy, tier.layers) {
                Ok(sandbox) => {
                    tier.layers = sandbox.layers;
                    // Closing it takes as long as opening it, so it waits to be closed with the rest.
                    drop(Lease::new(&self.idle, sandbox));
                    break;
                }
                Err(ExecError::Unconfinable(why)) => tier.fallbacks.push(why),
                // A lack of descriptors or of disk says nothing about what the kernel allows.
                Err(_) => break,
            }
            tier.layers = weaker;
        }
        tier
    }
}
