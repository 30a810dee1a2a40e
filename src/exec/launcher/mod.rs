//! The launcher process: it confines itself, then starts and watches one run after another.
//! It never holds test data, since its own size is the least that a run can measure.
//!
//! Its stdin is the channel to the main process, and its stdout the interrupt alarm.

mod waiting;
mod watch;

use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use self::watch::{Watch, Watcher};
use super::channel::{Channel, LauncherReply, LauncherRequest, Ready, Setup};
use super::execution::{Execution, Partner, Request};
use super::layers::Layers;
use super::partner::PartnerClock;
use super::platform::Platform;
use super::portable::Portable;
use crate::text::wording::reason;

struct Launcher(Watcher);

/// Is a launcher until the main process closes the channel.
pub fn serve() -> ExitCode {
    // SAFETY: descriptors 0 and 1 are open, and nothing else in this process uses them.
    let (channel, alarm) =
        unsafe { (Channel(UnixStream::from_raw_fd(0)), OwnedFd::from_raw_fd(1)) };
    // The channel closing is how every launcher ends.
    let _ = Launcher::set_up(channel, alarm).and_then(Launcher::serve_requests);
    ExitCode::SUCCESS
}

impl Launcher {
    fn set_up(channel: Channel, alarm: OwnedFd) -> io::Result<Self> {
        forget_inheritance();
        let (setup, _) = channel.receive::<Setup>()?;
        let (platform, layers) = prepare(&setup).or_else(|error| {
            channel.send(&Ready::Err(reason(&error)), &[])?;
            Err(error)
        })?;
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
        channel.send(&Ready::Ok(layers), &[std::fs::File::open(".")?.as_fd()])?;
        let scratch = std::env::current_dir()?;
        Ok(Self(Watcher { setup, platform, scratch, channel, alarm, child_ended }))
    }

    fn serve_requests(mut self) -> io::Result<()> {
        loop {
            let (message, descriptors) = self.0.channel.receive()?;
            if let LauncherRequest::Run(request, partner) = message {
                let outcome: LauncherReply =
                    self.run(&request, partner, descriptors).map_err(|error| {
                        format!("cannot run {}: {}", request.arguments[0].display(), reason(&error))
                    });
                self.0.channel.send(&outcome, &[])?;
            }
        }
    }

    fn run(
        &mut self,
        request: &Request,
        partner: Option<Partner>,
        descriptors: Vec<OwnedFd>,
    ) -> io::Result<Execution> {
        let mut files = descriptors.into_iter().map(std::fs::File::from);
        let stdin = files.next().ok_or_else(|| io::Error::other("out of file descriptors"))?;
        let stdout = files.next();
        let partner = partner.zip(files.next().map(PartnerClock));
        let (stderr_reader, stderr) = io::pipe()?;
        if let Some(folder) = &request.folder {
            std::env::set_current_dir(folder)?;
        }
        let started = std::time::Instant::now();
        let stdio =
            [stdin.as_fd(), stdout.as_ref().map_or(stderr.as_fd(), AsFd::as_fd), stderr.as_fd()];
        let pid = self.0.platform.spawn(request, stdio)?;
        // A pipe has no size to watch, and its reader must see when the program closes it.
        let stdout = stdout.filter(|file| file.metadata().is_ok_and(|about| about.is_file()));
        Watch::new(
            &self.0,
            pid,
            request.bounds,
            started,
            stdout.as_ref().map(AsFd::as_fd),
            stderr_reader,
            partner,
        )
        .until_the_end()
    }
}

fn prepare(setup: &Setup) -> io::Result<(Box<dyn Platform>, Layers)> {
    if let Some(scratch) = &setup.scratch {
        std::env::set_current_dir(scratch)?;
    }
    #[cfg(target_os = "linux")]
    if setup.layers.linux {
        let (platform, layers) = super::linux::Linux::confine(setup)?;
        return Ok((Box::new(platform), layers));
    }
    Ok((Box::new(Portable), Layers::default()))
}

/// Resets the signals, descriptors and umask that the user's shell left, so no program gets them.
fn forget_inheritance() {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    for signal in (1..32).filter(|signal| *signal != libc::SIGPIPE) {
        // SAFETY: restoring a default action has no preconditions.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> =
        open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|number| *number > 2) {
        // SAFETY: nothing in this process owns a descriptor above 2 yet.
        unsafe { libc::close(number) };
    }
}
