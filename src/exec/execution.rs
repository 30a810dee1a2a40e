//! What to run, and what happened when it ran. Both travel between processes.

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::limits::ByteSize;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The first is the path of the executable; no `PATH` is searched.
    pub arguments: Vec<OsString>,
    /// What the program sees as its first argument, if not its path.
    pub name: Option<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The working folder, if it is not the scratch folder.
    pub folder: Option<OsString>,
    pub bounds: Bounds,
}

/// The points at which a run is stopped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent waiting for a core does not count, up to [`Stop::MOST_STRETCH`] times this.
    pub wall: Duration,
    pub memory: ByteSize,
    pub stack: ByteSize,
    /// For stdout and for every file written.
    pub file_size: ByteSize,
    pub stderr_size: Option<ByteSize>,
}

impl Bounds {
    /// The bounds of a compiler or another helper, whose exact time is of no interest.
    pub fn for_tool(time: Duration, memory: ByteSize, file_size: ByteSize) -> Self {
        Self {
            cpu: time,
            wall: time * 2,
            memory,
            stack: ByteSize::mib(256).min(memory),
            file_size,
            stderr_size: Some(ByteSize::mib(16)),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub exit: Exit,
    /// Set when the launcher ended the run.
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    pub stderr: Capture,
    /// How often it left its core. In a dialogue that is at least once for each turn.
    pub switches: u64,
    /// Whether its scratch folder lay on a disk that was nearly full at some time in the run.
    /// Other programs share that disk, so a failure may not be its own.
    pub disk_was_low: bool,
}

/// A run's part in a pair of programs that take turns.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Partner {
    /// Its time goes on the clock that the two share.
    Timed,
    /// Its wall clock stands still while the other's runs, until the other has been busy for `most`.
    Excused { most: Duration },
}

impl Execution {
    /// What stands for the run of a submission that is no program.
    pub fn none() -> Self {
        let (cpu, wall, memory, stderr, switches, disk_was_low) = Default::default();
        Self { exit: Exit::Code(0), stop: None, cpu, wall, memory, stderr, switches, disk_was_low }
    }

    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.stop.is_none()
    }

    /// Whether it got a SIGKILL that was not the launcher's: its own, the kernel's or a person's.
    pub fn killed_by_other(&self) -> bool {
        self.exit == Exit::Signal(libc::SIGKILL) && self.stop.is_none()
    }

    /// How the run ended, to follow a subject: "the checker ...".
    pub fn ending(&self) -> String {
        self.stop.map_or_else(|| self.exit.to_string(), |stop| stop.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    pub const FILE_TOO_LARGE: Self = Self::Signal(libc::SIGXFSZ);
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signal = match *self {
            Self::Code(code) => return write!(f, "exited with code {code}"),
            Self::Signal(signal) => signal,
        };
        let meaning = match signal {
            libc::SIGSEGV => " (segmentation fault: a bad index or pointer, or endless recursion)",
            libc::SIGABRT => " (aborted: a failed assertion or an uncaught exception)",
            libc::SIGFPE => " (arithmetic error: an integer division by zero)",
            libc::SIGILL | libc::SIGTRAP => " (illegal instruction: often a missing `return`)",
            libc::SIGBUS => " (bus error: a bad memory access)",
            libc::SIGPIPE => " (it wrote to a closed pipe)",
            libc::SIGXFSZ => " (it wrote too large a file)",
            _ => "",
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(f, "was killed by {name}{meaning}"),
            None => write!(f, "was killed by signal {signal}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    /// The machine was so busy that the program hardly ran.
    Starved,
    /// Its partner was busy for all the time that it may be.
    Partner,
    Memory,
    Output,
    Scratch,
    Tasks,
    /// [`super::Sandbox::stop`] was called.
    Asked,
    Interrupted,
}

impl Stop {
    /// How many wall limits a run may last when the excess is spent waiting for a core.
    pub const MOST_STRETCH: u32 = 10;
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cpu => "ran past its time limit",
            Self::Wall => "hung until its wall-clock limit",
            Self::Starved => "hardly got a core, because the machine is overloaded",
            Self::Partner => "was stopped when the other side ran out of time",
            Self::Memory => "passed its memory limit",
            Self::Output => "wrote too much output",
            Self::Scratch => "filled its working folder",
            Self::Tasks => "started too many threads or processes",
            Self::Asked | Self::Interrupted => "was stopped",
        })
    }
}

/// The start and the end of a stream, however long it was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Capture {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub total: u64,
}

impl Capture {
    const KEPT: usize = 8 << 10;

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (head, tail) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(&tail[tail.len().saturating_sub(Self::KEPT)..]);
        if self.tail.len() > 2 * Self::KEPT {
            self.tail.drain(..Self::KEPT);
        }
    }

    /// What was kept, with a line in place of what was not.
    pub fn bytes(&self) -> Vec<u8> {
        let is_whole = self.total == (self.head.len() + self.tail.len()) as u64;
        let gap: &[u8] = if is_whole { b"" } else { b"\n[...]\n" };
        [&self.head, gap, &self.tail].concat()
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes(), text.as_bytes()).is_some()
    }
}
