//! The main process's handle on one launcher.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::PoisonError;

use super::channel::{Channel, LauncherReply, LauncherRequest, Ready, Setup};
use super::{ExecError, Execution, Executor, LAUNCHER_ARGUMENT, Layers, Request, Scratch, Stop};
use crate::units::limits::ByteSize;

/// Where a program finds its own files and its scratch folder, given namespaces.
pub(super) const PROGRAM_MOUNT: &str = "/program";
pub(super) const SCRATCH_MOUNT: &str = "/scratch";

/// What the programs in one sandbox may touch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    /// The folder of the program's own files.
    pub program: Option<PathBuf>,
    /// Absolute paths that may be read, besides the system's.
    pub readable: Vec<PathBuf>,
    /// Threads are always allowed.
    pub allows_children: bool,
    pub scratch_size: ByteSize,
    /// A user's own command is only limited.
    pub confined: bool,
}

pub struct Sandbox {
    // Dropped in this order: the launcher ends before its folder goes.
    launcher: Launcher,
    pub scratch: Scratch,
    pub layers: Layers,
    /// [`Policy::program`] and the scratch folder, as the program sees them.
    pub program_inside: PathBuf,
    pub scratch_inside: PathBuf,
    pub(super) policy: Policy,
    /// Started, and not known to have finished well.
    pub(super) is_busy: bool,
}

impl Sandbox {
    pub(super) fn open(
        executor: &Executor,
        policy: &Policy,
        wanted: Layers,
    ) -> Result<Self, ExecError> {
        let on_disk = (!wanted.namespaces).then(|| executor.temp.new_folder()).transpose()?;
        let spare = executor.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
        let launcher =
            spare.map_or_else(|| Launcher::start(&executor.own_binary, &executor.alarm), Ok)?;
        let setup = Setup {
            layers: wanted,
            program: policy.program.clone().map(OsString::from),
            readable: policy.readable.iter().map(OsString::from).collect(),
            allows_children: policy.allows_children,
            most_tasks: most_tasks(),
            scratch_size: policy.scratch_size,
            scratch: on_disk.clone().map(OsString::from),
        };
        launcher.channel.send(&setup, &[])?;
        let (ready, mut descriptors) = launcher.channel.receive::<Ready>().map_err(|_| {
            // Some filters kill a process for a call that they forbid.
            ExecError::Unconfinable("the launcher died while confining itself".to_owned())
        })?;
        let layers = ready.map_err(ExecError::Unconfinable)?;
        let folder =
            descriptors.pop().ok_or_else(|| io::Error::other("out of file descriptors"))?;
        let mounted = Path::new(PROGRAM_MOUNT);
        Ok(Self {
            launcher,
            layers,
            program_inside: policy
                .program
                .as_deref()
                .filter(|_| !layers.namespaces)
                .unwrap_or(mounted)
                .into(),
            scratch_inside: on_disk.clone().unwrap_or_else(|| SCRATCH_MOUNT.into()),
            scratch: Scratch::new(folder, on_disk)?,
            policy: policy.clone(),
            is_busy: false,
        })
    }

    /// Without a `stdout`, the output is captured along with stderr.
    pub fn run(
        &mut self,
        request: &Request,
        stdin: &impl AsFd,
        stdout: Option<BorrowedFd<'_>>,
    ) -> Result<Execution, ExecError> {
        self.start(request, stdin, stdout)?;
        self.finish()
    }

    pub fn start(
        &mut self,
        request: &Request,
        stdin: &impl AsFd,
        stdout: Option<BorrowedFd<'_>>,
    ) -> Result<(), ExecError> {
        let descriptors: Vec<BorrowedFd<'_>> =
            [Some(stdin.as_fd()), stdout].into_iter().flatten().collect();
        self.is_busy = true;
        self.launcher
            .channel
            .send(&LauncherRequest::Run(request.clone()), &descriptors)
            .map_err(lost)
    }

    /// Waits for the run to end. No process of it is left.
    pub fn finish(&mut self) -> Result<Execution, ExecError> {
        let (outcome, _) = self.launcher.channel.receive::<LauncherReply>().map_err(lost)?;
        let execution = outcome.map_err(ExecError::Refused)?;
        if execution.stop == Some(Stop::Interrupted) {
            return Err(ExecError::Interrupted);
        }
        if self.policy.allows_children || !self.layers.seccomp {
            self.scratch.reopen()?;
        }
        self.is_busy = false;
        Ok(execution)
    }

    /// Ends the run early. [`Self::finish`] must still follow.
    pub fn stop(&mut self) -> Result<(), ExecError> {
        self.launcher.channel.send(&LauncherRequest::Stop, &[]).map_err(lost)
    }

    /// Becomes readable when [`Self::finish`] would not wait.
    pub fn finished(&self) -> BorrowedFd<'_> {
        self.launcher.channel.0.as_fd()
    }

    pub fn scratch_size(&self) -> ByteSize {
        self.policy.scratch_size
    }

    pub(super) fn hang_up(&self) {
        self.launcher.hang_up();
    }
}

/// Runtimes start a few threads for each core.
fn most_tasks() -> u64 {
    static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(num_cpus::get);
    (4 * *CORES as u64).max(256)
}

fn lost(error: io::Error) -> ExecError {
    ExecError::Refused(format!(
        "the process that starts programs was lost: {}",
        crate::text::wording::reason(&error)
    ))
}

pub(super) struct Launcher {
    channel: Channel,
    process: Child,
}

impl Launcher {
    pub(super) fn start(own_binary: &Path, alarm: &UnixStream) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(own_binary)
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(OwnedFd::from(alarm.try_clone()?))
            .stderr(Stdio::null())
            // Ctrl-C must reach the main process alone, which then ends the runs in order.
            .process_group(0)
            .spawn()?;
        Ok(Self { channel: Channel(ours), process })
    }

    /// A launcher ends, with whatever it runs, when its channel closes.
    fn hang_up(&self) {
        let _ = self.channel.0.shutdown(std::net::Shutdown::Both);
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.process.wait();
    }
}
