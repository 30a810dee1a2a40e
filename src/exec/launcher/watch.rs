//! Watching one run to its end: drain its stderr, stop it at a bound, and leave none of its
//! processes behind. A run shorter than one tick costs no look at its usage at all.

use std::io::{self, PipeReader, Read};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::waiting::Waiting;
use crate::exec::channel::{Channel, Setup};
use crate::exec::execution::{Bounds, Capture, Execution, Exit, Partner, Stop};
use crate::exec::partner::{PartnerClock, PartnerTime};
use crate::exec::platform::Platform;
use crate::exec::scratch;
use crate::units::limits::ByteSize;

const TICK: Duration = Duration::from_millis(10);
const TICKS_PER_SURVEY: u32 = 10;
const LONGEST_SWEEP: Duration = Duration::from_secs(30);

/// What a launcher keeps from run to run, and watches each with.
pub struct Watcher {
    pub setup: Setup,
    pub platform: Box<dyn Platform>,
    pub scratch: PathBuf,
    pub channel: Channel,
    pub alarm: OwnedFd,
    /// Readable after a SIGCHLD.
    pub child_ended: UnixStream,
}

pub struct Watch<'a> {
    launcher: &'a Watcher,
    pid: i32,
    bounds: Bounds,
    started: Instant,
    stdout: Option<BorrowedFd<'a>>,
    stderr: PipeReader,
    capture: Capture,
    exit: Option<Exit>,
    /// The CPU time of the processes that have ended.
    cpu: Duration,
    /// The most that a look at the running processes has shown.
    seen_cpu: Duration,
    memory: ByteSize,
    waiting: Waiting,
    partner: Option<(Partner, PartnerClock)>,
    /// The ticks at which it was seen in a sleep of its own. Only a timed partner's are counted.
    slept: Duration,
    switches: u64,
    disk_was_low: bool,
}

impl<'a> Watch<'a> {
    pub fn new(
        launcher: &'a Watcher,
        pid: i32,
        bounds: Bounds,
        started: Instant,
        stdout: Option<BorrowedFd<'a>>,
        stderr: PipeReader,
        partner: Option<(Partner, PartnerClock)>,
    ) -> Self {
        let (capture, cpu, seen_cpu, memory, waiting) = Default::default();
        Self {
            launcher,
            pid,
            bounds,
            started,
            stdout,
            stderr,
            capture,
            exit: None,
            cpu,
            seen_cpu,
            memory,
            waiting,
            partner,
            slept: Duration::ZERO,
            switches: 0,
            disk_was_low: false,
        }
    }

    pub fn until_the_end(mut self) -> io::Result<Execution> {
        self.look_at_the_disk();
        let stop = self.until_exit_or_bound();
        self.look_at_the_disk();
        let wall = self.started.elapsed();
        let exit = self.sweep()?;
        let written = self.capture.total + rustix::io::ioctl_fionread(&self.stderr)?;
        while self.capture.total < written {
            self.read_stderr()?;
        }
        Ok(Execution {
            exit,
            stop: stop?,
            cpu: self.cpu.max(self.seen_cpu),
            wall,
            memory: self.memory,
            stderr: self.capture,
            switches: self.switches,
            disk_was_low: self.disk_was_low,
        })
    }

    fn look_at_the_disk(&mut self) {
        let is_on_disk = self.launcher.setup.scratch.is_some();
        self.disk_was_low |= is_on_disk && scratch::disk_is_low(&self.launcher.scratch);
    }

    fn until_exit_or_bound(&mut self) -> io::Result<Option<Stop>> {
        let (mut ticks, mut next_tick) = (0, self.started + TICK);
        loop {
            let [child_ended, has_stderr, has_request, alarm] = self.wait(next_tick)?;
            if child_ended {
                let _ = (&self.launcher.child_ended).read(&mut [0; 64])?;
                self.reap();
            }
            if self.exit.is_some() {
                return Ok(None);
            } else if alarm {
                return Ok(Some(Stop::Interrupted));
            } else if has_request {
                return Ok(Some(Stop::Asked));
            } else if has_stderr {
                self.read_stderr()?;
            }
            if Instant::now() >= next_tick {
                (ticks, next_tick) = (ticks + 1, Instant::now() + TICK);
                self.look_at_the_disk();
                if let Some(stop) = self.passed_bound(ticks % TICKS_PER_SURVEY == 0) {
                    return Ok(Some(stop));
                }
            }
        }
    }

    fn wait(&self, until: Instant) -> io::Result<[bool; 4]> {
        let mut events = [
            PollFd::new(&self.launcher.child_ended, PollFlags::IN),
            PollFd::new(&self.stderr, PollFlags::IN),
            PollFd::new(&self.launcher.channel.0, PollFlags::IN),
            PollFd::new(&self.launcher.alarm, PollFlags::IN),
        ];
        let timeout = Timespec::try_from(until.saturating_duration_since(Instant::now()));
        match poll(&mut events, Some(&timeout.map_err(io::Error::other)?)) {
            Ok(_) | Err(Errno::INTR) => Ok(events.map(|event| !event.revents().is_empty())),
            Err(error) => Err(error.into()),
        }
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        let mut block = [0; 16 << 10];
        let length = self.stderr.read(&mut block)?;
        self.capture.push(&block[..length]);
        Ok(())
    }

    fn passed_bound(&mut self, survey_scratch: bool) -> Option<Stop> {
        let (setup, platform, bounds) =
            (&self.launcher.setup, &self.launcher.platform, self.bounds);
        let usage = platform.usage(self.pid);
        self.memory = self.memory.max(usage.memory);
        self.seen_cpu = self.seen_cpu.max(self.cpu + usage.cpu);
        let elapsed = self.started.elapsed();
        let stdout_size = self
            .stdout
            .and_then(|file| rustix::fs::fstat(file).ok())
            .map_or(0, |about| about.st_size);
        let (file_is_too_large, scratch_is_full) = if survey_scratch {
            scratch::survey(&self.launcher.scratch, bounds.file_size, setup.scratch_size)
        } else {
            Default::default()
        };
        let wrote_too_much = file_is_too_large
            || stdout_size as u64 > bounds.file_size.0
            || bounds.stderr_size.is_some_and(|most| self.capture.total > most.0);
        // The kernel forgets a thread's wait when it ends, so several threads are looked at often.
        if usage.tasks > 1 || elapsed > bounds.wall || self.partner.is_some() {
            self.waiting.note(platform.waits_for_core(self.pid));
        }
        let (partner, partner_is_late) = self.share_time_with_partner();
        let own_wall = elapsed.saturating_sub(partner.busy);
        let checks = [
            (wrote_too_much, Stop::Output),
            (usage.tasks > setup.most_tasks, Stop::Tasks),
            (usage.memory > bounds.memory, Stop::Memory),
            (self.seen_cpu > bounds.cpu, Stop::Cpu),
            (scratch_is_full, Stop::Scratch),
            (partner_is_late, Stop::Partner),
            (own_wall > bounds.wall + self.waiting.total + partner.queued, Stop::Wall),
            (own_wall > bounds.wall * Stop::MOST_STRETCH, Stop::Starved),
        ];
        checks.into_iter().find_map(|(passed, stop)| passed.then_some(stop))
    }

    /// Sets the shared clock, or reads it. Returns the partner's time that this run is excused, and
    /// whether the partner has had all that it may.
    fn share_time_with_partner(&mut self) -> (PartnerTime, bool) {
        match &self.partner {
            Some((Partner::Timed, clock)) => {
                if self.launcher.platform.is_asleep(self.pid) {
                    self.slept += TICK;
                }
                let busy = self.seen_cpu + self.slept;
                clock.set(PartnerTime { busy, queued: self.waiting.total });
                Default::default()
            }
            Some((Partner::Excused { most }, clock)) => {
                let time = clock.get();
                (time, time.busy > *most)
            }
            None => Default::default(),
        }
    }

    /// Kills what is left, and counts its time. Returns how the program itself ended.
    fn sweep(&mut self) -> io::Result<Exit> {
        // Only on Linux do orphans become our children, so that having none means none is left.
        if !self.launcher.setup.layers.linux {
            self.launcher.platform.kill_all(self.pid);
        }
        let deadline = Instant::now() + LONGEST_SWEEP;
        while self.reap() && Instant::now() < deadline {
            self.launcher.platform.kill_all(self.pid);
            std::thread::sleep(Duration::from_micros(200));
        }
        self.exit.ok_or_else(|| io::Error::other("the kernel would not end it"))
    }

    /// Collects every child that has ended, and says whether any is still alive.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &raw mut status, libc::WNOHANG, &raw mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let span =
                |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            let peak_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
            self.cpu += span(usage.ru_utime) + span(usage.ru_stime);
            self.switches += (usage.ru_nvcsw + usage.ru_nivcsw) as u64;
            let mut peak = ByteSize(usage.ru_maxrss as u64 * peak_unit);
            if self.launcher.platform.may_be_own_peak(peak) {
                // For so small a program, the pages that it touched are the nearer figure.
                let touched =
                    (usage.ru_minflt + usage.ru_majflt) as u64 * rustix::param::page_size() as u64;
                peak = peak.min(ByteSize(touched));
            }
            self.memory = self.memory.max(peak);
            if pid == self.pid {
                self.exit = Some(if libc::WIFSIGNALED(status) {
                    Exit::Signal(libc::WTERMSIG(status))
                } else {
                    Exit::Code(libc::WEXITSTATUS(status))
                });
            }
        }
    }
}
