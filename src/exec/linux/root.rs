//! The file system that a confined program sees: an empty root, read-only views of what it
//! may read, a few devices, its own `/proc`, and a scratch folder of limited size.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::step::step;
use crate::exec::channel::{PIPES_MOUNT, PROGRAM_MOUNT, SCRATCH_MOUNT, Setup};
use crate::exec::scratch::MOST_ENTRIES;

pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

const LINKS: [(&str, &str); 6] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", SCRATCH_MOUNT),
    ("/tmp", SCRATCH_MOUNT),
];

/// Where the real root hangs while the new one is filled.
const HOST: &str = "/.host";
const MOST_LINKS_FOLLOWED: u32 = 40;
const HARMLESS: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

pub fn build(setup: &Setup, readable: &[PathBuf]) -> io::Result<()> {
    let view = View::of(readable);
    let program = setup.program.as_ref().map(fs::canonicalize).transpose()?;
    let pipes = setup.pipes.as_ref().map(fs::canonicalize).transpose()?;

    step("make an empty root", pivot_to_empty_root())?;
    for path in &view.mounts {
        step(&format!("mount {}", path.display()), bind_read_only(path, path))?;
    }
    if let Some(program) = program {
        step("mount the program", bind_read_only(&program, Path::new(PROGRAM_MOUNT)))?;
    }
    // A pipe can be written on a read-only mount, and no file can be made there.
    if let Some(pipes) = pipes {
        step("mount the pipes", bind_read_only(&pipes, Path::new(PIPES_MOUNT)))?;
    }
    for device in DEVICES.map(Path::new) {
        step("mount a device", bind(device, device))?;
    }
    let usual_links = LINKS.map(|(link, target)| (PathBuf::from(link), PathBuf::from(target)));
    for (link, target) in view.links.into_iter().chain(usual_links) {
        // A link inside a mounted folder is there already, and so is a `/tmp` that holds a mount.
        let _ = make_parent(&link).and_then(|()| symlink(target, link));
    }
    step("mount /proc", mount_new("proc", "/proc", c""))?;
    let limits = format!("size={},nr_inodes={MOST_ENTRIES},mode=777", setup.scratch_size.0);
    fs::create_dir(SCRATCH_MOUNT)?;
    step("leave the real root", close_root())?;
    step("mount the scratch folder", mount_new("tmpfs", SCRATCH_MOUNT, &CString::new(limits)?))?;
    std::env::set_current_dir(SCRATCH_MOUNT)
}

/// The real paths to mount, and the links by which the granted paths lead to them.
#[derive(Default)]
struct View {
    mounts: Vec<PathBuf>,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    fn of(readable: &[PathBuf]) -> Self {
        let mut view = Self::default();
        let real: BTreeSet<PathBuf> =
            readable.iter().filter_map(|path| view.resolve("/".into(), path, 0)).collect();
        for path in real {
            if !view.mounts.last().is_some_and(|outer| path.starts_with(outer)) {
                view.mounts.push(path);
            }
        }
        view
    }

    /// Like `realpath`, but notes each link on the way.
    fn resolve(&mut self, mut real: PathBuf, path: &Path, depth: u32) -> Option<PathBuf> {
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            match fs::read_link(&real) {
                Ok(target) if depth < MOST_LINKS_FOLLOWED => {
                    self.links.insert(real.clone(), target.clone());
                    real.pop();
                    real = self.resolve(real, &target, depth + 1)?;
                }
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => {}
                _ => return None,
            }
        }
        Some(real)
    }
}

fn pivot_to_empty_root() -> io::Result<()> {
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // Any folder will do to start from: the pivot uncovers it again.
    mount::mount("tmpfs", "/dev", "tmpfs", HARMLESS, c"mode=755")?;
    let host = format!("/dev{HOST}");
    fs::create_dir(&host)?;
    rustix::process::pivot_root("/dev", &host)?;
    std::env::set_current_dir("/")
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    let source = Path::new(HOST).join(source.strip_prefix("/").unwrap_or(source));
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else {
        make_parent(target)?;
        File::create(target)?;
    }
    Ok(mount::mount_bind_recursive(&source, target)?)
}

fn bind_read_only(source: &Path, target: &Path) -> io::Result<()> {
    bind(source, target)?;
    // A user namespace may not clear what the host has set.
    let is_noexec = rustix::fs::statvfs(target)?.f_flag.contains(StatVfsMountFlags::NOEXEC);
    let kept = if is_noexec { MountFlags::NOEXEC } else { MountFlags::empty() };
    Ok(mount::mount_remount(target, MountFlags::BIND | MountFlags::RDONLY | HARMLESS | kept, "")?)
}

fn mount_new(kind: &str, target: &str, options: &CStr) -> io::Result<()> {
    fs::create_dir_all(target)?;
    let noexec = if kind == "proc" { MountFlags::NOEXEC } else { MountFlags::empty() };
    Ok(mount::mount(kind, target, kind, HARMLESS | noexec, options)?)
}

fn close_root() -> io::Result<()> {
    mount::unmount(HOST, UnmountFlags::DETACH)?;
    fs::remove_dir(HOST)?;
    mount::mount_remount("/", MountFlags::BIND | MountFlags::RDONLY | HARMLESS, "")?;
    // Since Linux 5.12 one call also reaches the mounts inside mounted folders.
    let read_only: [u64; 4] = [libc::MOUNT_ATTR_RDONLY, 0, 0, 0];
    // SAFETY: the array has the layout of `struct mount_attr`, and outlives the call.
    unsafe {
        let (at, path, size) = (libc::AT_FDCWD, c"/".as_ptr(), size_of_val(&read_only));
        libc::syscall(
            libc::SYS_mount_setattr,
            at,
            path,
            libc::AT_RECURSIVE,
            read_only.as_ptr(),
            size,
        );
    }
    Ok(())
}
