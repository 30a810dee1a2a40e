//! Moving the launcher into namespaces of its own, as their init and as user nobody.

use std::fs;
use std::io;
use std::path::PathBuf;

use rustix::process::{Gid, Signal, Uid};

use super::root;
use super::step::step;
use crate::exec::channel::Setup;

const NOBODY: u32 = 65534;
const ISOLATION: i32 =
    libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET | libc::CLONE_NEWIPC;

/// Enters new namespaces with the confined root, and returns whether a user namespace is among them.
pub fn enter(setup: &Setup, readable: &[PathBuf]) -> io::Result<bool> {
    // The kernel does not count root's processes, even in a user namespace. So root mounts
    // with its own rights, and becomes nobody for real before it makes that namespace.
    let as_root =
        rustix::process::geteuid().is_root() && nobody_exists() && unshare(ISOLATION).is_ok();
    if !as_root {
        enter_as_user()?;
    }
    step("start the namespace's first process", continue_as_init())?;
    root::build(setup, readable)?;
    if as_root {
        step("become user nobody", become_user(NOBODY))?;
    }
    let in_user_namespace = !as_root || unshare(libc::CLONE_NEWUSER).is_ok();
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    Ok(in_user_namespace)
}

fn enter_as_user() -> io::Result<()> {
    let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    step("make a user namespace", unshare(libc::CLONE_NEWUSER | ISOLATION))?;
    step("set up a user namespace", fs::write("/proc/self/setgroups", "deny"))?;
    step("map the user", fs::write("/proc/self/uid_map", format!("{NOBODY} {user} 1")))?;
    step("map the group", fs::write("/proc/self/gid_map", format!("{NOBODY} {group} 1")))
}

/// Whether user nobody is mapped here. In a rootless container root may be the only user there is.
fn nobody_exists() -> bool {
    let map = fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    map.lines().any(|line| {
        let numbers: Vec<u64> =
            line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        matches!(numbers[..], [first, _, count] if (first..first + count).contains(&NOBODY.into()))
    })
}

fn unshare(flags: i32) -> io::Result<()> {
    // SAFETY: the launcher has one thread, and none of these flags concerns its descriptors.
    if unsafe { libc::unshare(flags) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Forks and returns in the child, as only a child enters a new pid namespace. The parent waits.
fn continue_as_init() -> io::Result<()> {
    // SAFETY: the launcher has one thread, so the child may go on as it likes.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(()),
        // SAFETY: the parent uses its channel no more, and ends without running destructors.
        child => unsafe {
            libc::close(0);
            libc::waitpid(child, std::ptr::null_mut(), 0);
            libc::_exit(0)
        },
    }
}

/// Gives this thread the user and the group with this id, for good.
pub fn become_user(id: u32) -> io::Result<()> {
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    rustix::thread::set_thread_groups(&[])?;
    rustix::thread::set_thread_res_gid(group, group, group)?;
    Ok(rustix::thread::set_thread_res_uid(user, user, user)?)
}
