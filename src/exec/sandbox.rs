//! The main process's handle on one launcher.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::channel::{
    Channel, LAUNCHER_ARGUMENT, LauncherReply, LauncherRequest, PIPES_MOUNT, PROGRAM_MOUNT, Ready,
    SCRATCH_MOUNT, Setup,
};
use super::error::ExecError;
use super::execution::{Bounds, Execution, Partner, Request, Stop};
use super::layers::Layers;
use super::own_user::Home;
use super::partner::PartnerClock;
use super::scratch::Scratch;
use super::ulimits::Ulimit;
use crate::files::temp_area::TempArea;
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

/// What the programs in one sandbox may touch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    /// The folder of the program's own files.
    pub program: Option<PathBuf>,
    /// Absolute paths that may be read, besides the system's.
    pub readable: Vec<PathBuf>,
    /// Whether a program may start processes. Threads are always allowed.
    pub allows_children: bool,
    pub scratch_size: ByteSize,
    /// Whether its programs are given named pipes to other sandboxes.
    pub has_pipes: bool,
    /// False for a user's own command, which gets limits but no confinement.
    pub confined: bool,
}

pub struct Sandbox {
    // Dropped in this order: the launcher ends before its folder goes.
    launcher: Launcher,
    pub scratch: Scratch,
    _home: Option<Home>,
    pub layers: Layers,
    /// [`Policy::program`] and the scratch folder, as the program sees them.
    pub program_inside: PathBuf,
    pub scratch_inside: PathBuf,
    /// The folder for named pipes, here and as the program sees it.
    pub(super) pipes: Option<[PathBuf; 2]>,
    pub(super) policy: Policy,
    /// Started, and not known to have finished well.
    pub(super) is_busy: bool,
    /// Those of the latest run.
    bounds: Option<Bounds>,
}

impl Sandbox {
    /// Has `launcher` confine itself. Without namespaces, the scratch folder is made in `temp`.
    pub(super) fn open(
        launcher: Launcher,
        policy: &Policy,
        wanted: Layers,
        temp: &TempArea,
    ) -> Result<Self, ExecError> {
        let (mut program, mut home, mut on_disk) = (policy.program.clone(), None, None);
        if wanted.change_user() {
            let own =
                Home::new(temp, launcher.process.id(), program.as_deref()).map_err(|error| {
                    ExecError::Unconfinable(format!(
                        "cannot make a user's folder: {}",
                        reason(&error)
                    ))
                })?;
            (program, on_disk) = (own.program.clone(), Some(own.scratch.clone()));
            home = Some(own);
        } else if !wanted.namespaces {
            on_disk = Some(temp.new_folder()?);
        }
        // A mounted scratch folder is private to its sandbox, so pipes need a folder on disk.
        let mut pipes = on_disk.clone().map(|folder| [folder.clone(), folder]);
        if policy.has_pipes && wanted.namespaces {
            let folder = temp.new_folder()?;
            crate::files::atomic_file::set_mode(&folder, 0o755)?;
            pipes = Some([folder, PIPES_MOUNT.into()]);
        }
        let setup = Setup {
            pipes: pipes.as_ref().filter(|_| wanted.namespaces).map(|[folder, _]| folder.into()),
            layers: wanted,
            program: program.clone().map(OsString::from),
            readable: policy.readable.iter().map(OsString::from).collect(),
            allows_children: policy.allows_children,
            most_tasks: most_tasks(),
            scratch_size: policy.scratch_size,
            scratch: on_disk.clone().map(OsString::from),
            user: home.as_ref().map(|home| home.id),
        };
        launcher.channel.send(&setup, &[])?;
        let (ready, mut descriptors) = launcher.channel.receive::<Ready>().map_err(|_| {
            // Some filters kill a process for a call that they forbid.
            ExecError::Unconfinable("the launcher died while confining itself".to_owned())
        })?;
        let layers = ready.map_err(ExecError::Unconfinable)?;
        let folder =
            descriptors.pop().ok_or_else(|| io::Error::other("out of file descriptors"))?;
        Ok(Self {
            launcher,
            _home: home,
            layers,
            program_inside: match program {
                Some(program) if !layers.namespaces => program,
                _ => PROGRAM_MOUNT.into(),
            },
            scratch_inside: on_disk.clone().unwrap_or_else(|| SCRATCH_MOUNT.into()),
            scratch: Scratch::new(folder, on_disk)?,
            pipes,
            policy: policy.clone(),
            is_busy: false,
            bounds: None,
        })
    }

    /// Runs a program to its end. Without a `stdout`, the output is captured along with stderr.
    pub fn run(
        &mut self,
        request: &Request,
        stdin: &impl AsFd,
        stdout: Option<BorrowedFd<'_>>,
    ) -> Result<Execution, ExecError> {
        let descriptors: Vec<BorrowedFd<'_>> =
            [Some(stdin.as_fd()), stdout].into_iter().flatten().collect();
        self.send(request, None, &descriptors)?;
        self.finish_with(stdout)
    }

    /// Starts one of two programs that take turns, with its stdin and its stdout.
    pub fn start(
        &mut self,
        request: &Request,
        [stdin, stdout]: [BorrowedFd<'_>; 2],
        partner: Partner,
        clock: &PartnerClock,
    ) -> Result<(), ExecError> {
        self.send(request, Some(partner), &[stdin, stdout, clock.0.as_fd()])
    }

    fn send(
        &mut self,
        request: &Request,
        partner: Option<Partner>,
        descriptors: &[BorrowedFd<'_>],
    ) -> Result<(), ExecError> {
        (self.is_busy, self.bounds) = (true, Some(request.bounds));
        let message = LauncherRequest::Run(request.clone(), partner);
        self.launcher.channel.send(&message, descriptors).map_err(lost)
    }

    /// Waits for the run to end. No process of it is left.
    pub fn finish(&mut self) -> Result<Execution, ExecError> {
        self.finish_with(None)
    }

    fn finish_with(&mut self, stdout: Option<BorrowedFd<'_>>) -> Result<Execution, ExecError> {
        let (outcome, _) = self.launcher.channel.receive::<LauncherReply>().map_err(lost)?;
        let execution = outcome.map_err(ExecError::Refused)?;
        if execution.stop == Some(Stop::Interrupted) {
            return Err(ExecError::Interrupted);
        }
        if self.policy.allows_children || !self.layers.seccomp {
            self.scratch.reopen()?;
        }
        self.is_busy = false;
        let has_file_of = |size: u64| {
            let has_size = |file: BorrowedFd<'_>| {
                rustix::fs::fstat(file).is_ok_and(|about| about.st_size as u64 == size)
            };
            let mut files =
                self.scratch.files().into_iter().filter_map(|name| self.scratch.open(name));
            stdout.is_some_and(has_size) || files.any(|file| has_size(file.as_fd()))
        };
        match self.bounds.and_then(|bounds| Ulimit::to_blame(&execution, bounds, has_file_of)) {
            Some(limit) => Err(ExecError::Refused(format!(
                "the program may have failed only because of `{limit}`, which gradebench inherited; start it from a shell without that limit"
            ))),
            None => Ok(execution),
        }
    }

    /// Ends the run early. [`Self::finish`] must still follow.
    pub fn stop(&mut self) -> Result<(), ExecError> {
        self.launcher.channel.send(&LauncherRequest::Stop, &[]).map_err(lost)
    }

    /// A handle with which another thread can end the run.
    pub(super) fn stopper(&self) -> io::Result<impl Fn() + use<>> {
        let channel = Channel(self.launcher.channel.0.try_clone()?);
        Ok(move || _ = channel.send(&LauncherRequest::Stop, &[]))
    }

    /// A descriptor that becomes readable when [`Self::finish`] would not wait.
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

/// The limit on threads and processes. Runtimes start a few threads for each core.
fn most_tasks() -> u64 {
    static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(num_cpus::get);
    (4 * *CORES as u64).max(256)
}

fn lost(error: io::Error) -> ExecError {
    ExecError::Refused(format!("the process that starts programs was lost: {}", reason(&error)))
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

    /// Closes the channel, which ends the launcher and whatever it runs.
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
