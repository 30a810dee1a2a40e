//! Starting a program at the price of a `vfork`: the child borrows the launcher's memory,
//! makes a few system calls, and becomes the program.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, waitpid};

use super::seccomp;
use crate::exec::execution::{Bounds, Request};
use crate::exec::rlimits::resource_limits;
use crate::units::limits::ByteSize;

const CHILD_STACK_WORDS: usize = 4096;

pub struct Spawner {
    ruleset: Option<OwnedFd>,
    needs_signal_filter: bool,
    password: u32,
    stack: Vec<u128>,
}

/// All that the child needs, made ready beforehand since the child may not allocate.
struct Plan<'a> {
    spawner: &'a Spawner,
    executable: *const c_char,
    arguments: &'a [*const c_char],
    environment: &'a [*const c_char],
    stdio: [BorrowedFd<'a>; 3],
    limits: [(Resource, Rlimit); 4],
    /// Set by the child, so that a failure to start is never taken for the program's exit.
    error: c_int,
}

impl Spawner {
    pub fn new(ruleset: Option<OwnedFd>, needs_signal_filter: bool, password: u32) -> Self {
        Self { ruleset, needs_signal_filter, password, stack: vec![0; CHILD_STACK_WORDS] }
    }

    /// Goes through every step of a start but the last, so that a step which the kernel refuses
    /// shows now, while there is still a weaker tier to fall back to.
    pub fn rehearse(&mut self) -> io::Result<()> {
        match self.spawn(&trial(&[""]), [io::stderr().as_fd(); 3]) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Runs a program that needs a `stat` call. Some kernels keep the launcher from its memory.
    pub fn rehearse_stat(&mut self) -> io::Result<()> {
        let request = trial(&["/bin/sh", "-c", "test -d /"]);
        let pid = Pid::from_raw(self.spawn(&request, [io::stderr().as_fd(); 3])?);
        match retry_on_intr(|| waitpid(pid, WaitOptions::empty()))? {
            Some((_, status)) if status.exit_status() == Some(0) => Ok(()),
            _ => Err(io::ErrorKind::PermissionDenied.into()),
        }
    }

    pub fn spawn(&mut self, request: &Request, stdio: [BorrowedFd<'_>; 3]) -> io::Result<i32> {
        let (path, rest) = (&request.arguments[0], &request.arguments[1..]);
        let words = [path, request.name.as_ref().unwrap_or(path)].into_iter().chain(rest);
        let words = c_strings(words.map(|word| word.as_bytes().to_vec()))?;
        let variables = request.environment.iter();
        let environment = c_strings(
            variables.map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'=')),
        )?;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        let mut plan = Plan {
            spawner: self,
            executable: words[0].as_ptr(),
            arguments: &pointers(&words[1..]),
            environment: &pointers(&environment),
            stdio,
            limits: resource_limits(&request.bounds),
            error: 0,
        };
        // A binary that was just written stays busy until every fork of its writer has exec'd.
        for _ in 0..100 {
            match start(&mut plan, stack_top) {
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                started => return started,
            }
        }
        Err(io::ErrorKind::ExecutableFileBusy.into())
    }
}

fn trial(arguments: &[&str]) -> Request {
    Request {
        arguments: arguments.iter().map(Into::into).collect(),
        name: None,
        environment: Vec::new(),
        folder: None,
        bounds: Bounds::for_tool(Duration::ZERO, ByteSize(0), ByteSize(0)),
    }
}

fn c_strings(strings: impl Iterator<Item = Vec<u8>>) -> io::Result<Vec<CString>> {
    strings.map(|bytes| Ok(CString::new(bytes)?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

fn start(plan: &mut Plan<'_>, stack_top: *mut c_void) -> io::Result<i32> {
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // The last two arguments are unused with these flags. Their order differs by architecture.
    let password = plan.spawner.password as usize;
    plan.error = 0;
    // SAFETY: the child has a stack of its own, and this thread sleeps until the child has
    // exec'd or exited, so `plan` has one user at a time.
    let pid = unsafe {
        libc::clone(
            child,
            stack_top,
            flags,
            ptr::from_mut(plan).cast(),
            0_usize,
            password,
            password,
        )
    };
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    if plan.error == 0 {
        return Ok(pid);
    }
    // SAFETY: a null status pointer is allowed.
    unsafe { libc::waitpid(pid, ptr::null_mut(), 0) };
    Err(io::Error::from_raw_os_error(plan.error))
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `start` passes its `Plan`, and does not touch it while this runs.
    let plan = unsafe { &mut *plan.cast::<Plan<'_>>() };
    let Err(error) = become_program(plan);
    plan.error = error.raw_os_error().unwrap_or(libc::EINVAL);
    127
}

fn become_program(plan: &Plan<'_>) -> io::Result<Infallible> {
    let check = |result: i64| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
    // SAFETY: these calls take plain numbers, and change only this child.
    unsafe {
        for (number, descriptor) in (0..).zip(plan.stdio) {
            check(libc::dup2(descriptor.as_raw_fd(), number).into())?;
        }
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        check(libc::syscall(libc::SYS_setsid, plan.spawner.password))?;
        if let Some(ruleset) = &plan.spawner.ruleset {
            check(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
        }
    }
    for (resource, limit) in plan.limits {
        rustix::process::setrlimit(resource, limit)?;
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if plan.spawner.needs_signal_filter {
        seccomp::install(&seccomp::signal_filter(rustix::process::getpid().as_raw_pid()))?;
    }
    // SAFETY: both lists end in a null, and point at strings that the parent keeps alive.
    unsafe { libc::execve(plan.executable, plan.arguments.as_ptr(), plan.environment.as_ptr()) };
    Err(io::Error::last_os_error())
}
