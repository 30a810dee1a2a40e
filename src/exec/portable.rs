//! The path for any Unix: resource limits and a process group, but no confinement.

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Pid, Signal};

use super::execution::Request;
use super::platform::{Platform, Usage};
use super::rlimits::resource_limits;
#[cfg(not(target_os = "linux"))]
use crate::units::limits::ByteSize;

pub struct Portable;

impl Platform for Portable {
    fn spawn(&mut self, request: &Request, stdio: [BorrowedFd<'_>; 3]) -> io::Result<i32> {
        let [stdin, stdout, stderr] = stdio.map(|descriptor| descriptor.try_clone_to_owned());
        let limits = resource_limits(&request.bounds);
        let mut command = Command::new(&request.arguments[0]);
        command.args(&request.arguments[1..]).env_clear().envs(request.environment.iter().cloned());
        command.arg0(request.name.as_ref().unwrap_or(&request.arguments[0]));
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
        // SAFETY: the closure makes only system calls, which are safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                rustix::process::setsid()?;
                for (resource, limit) in limits {
                    // Systems differ in what they accept; the watch does not depend on these.
                    let _ = rustix::process::setrlimit(resource, limit);
                }
                Ok(())
            });
        }
        Ok(command.spawn()?.id() as i32)
    }

    fn usage(&self, pid: i32) -> Usage {
        usage_of(pid)
    }

    fn kill_all(&self, pid: i32) {
        kill_group(pid);
    }
}

pub fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    }
}

#[cfg(target_os = "macos")]
fn usage_of(pid: i32) -> Usage {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: all zeros is a valid `proc_taskinfo`, and the call writes at most `size` bytes.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        task
    };
    Usage {
        memory: ByteSize(task.pti_resident_size),
        tasks: task.pti_threadnum as u64,
        ..Usage::default()
    }
}

/// Reports no usage, as it cannot be seen here. The kernel's CPU limit then ends a run.
#[cfg(not(target_os = "macos"))]
fn usage_of(_pid: i32) -> Usage {
    Usage::default()
}

#[cfg(not(target_os = "linux"))]
pub fn nameless_file() -> io::Result<std::fs::File> {
    tempfile::tempfile()
}

/// Does nothing: the file is a private copy, so a program that changes it harms only itself.
#[cfg(not(target_os = "linux"))]
pub fn seal(_file: &std::fs::File) -> io::Result<()> {
    Ok(())
}

/// Three quarters of the machine's memory.
#[cfg(not(target_os = "linux"))]
pub fn available_memory() -> ByteSize {
    // SAFETY: `sysconf` has no preconditions.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    ByteSize(
        u64::try_from(pages)
            .map_or(u64::MAX, |pages| pages * rustix::param::page_size() as u64 / 4 * 3),
    )
}

/// Always 0, as these systems keep no count that can be read.
#[cfg(not(target_os = "linux"))]
pub fn memory_kills() -> u64 {
    0
}

/// Fails, since a thread has a user of its own only on Linux.
#[cfg(not(target_os = "linux"))]
pub fn become_user(_id: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
