//! Hiding the sizes of files where there are no namespaces. Landlock lets `stat` through, and an
//! answer's size alone tells YES from NO.
//!
//! A seccomp filter cannot read a path, so it hands each `stat` call to a thread of the launcher.
//! That thread makes the call itself and writes the result into the program's memory. Were it only
//! to approve the path, another thread of the program could change that before the kernel read it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use libc::{c_long, seccomp_notif, seccomp_notif_resp};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::seccomp;

const CALLS: &[c_long] = &[
    libc::SYS_newfstatat,
    libc::SYS_statx,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_stat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lstat,
];

/// The version of Landlock that came with Linux 5.19, where a signal no longer restarts a call that
/// is being answered.
const FIRST_WITH_STEADY_CALLS: i64 = 2;

struct Guard {
    listener: OwnedFd,
    /// The real paths below which files are shown.
    visible: Vec<PathBuf>,
    /// The launcher's main thread, which lives under the filter too.
    launcher: u32,
}

/// A `stat` call of any form.
struct Call {
    /// The descriptor that a relative path starts from.
    folder: i32,
    /// An address in the program, as `result` is.
    path: u64,
    flags: i32,
    /// What `statx` is asked for; `None` for the older calls.
    mask: Option<u32>,
    result: u64,
}

/// Guards the calls of this thread and of all that it starts. They can see the files in `readable`
/// and in the current folder.
pub fn start(readable: &[PathBuf], landlock_abi: i64) -> io::Result<()> {
    let granted = readable.iter().map(PathBuf::as_path).chain([".", "/proc"].map(Path::new));
    let visible = granted.filter_map(|path| path.canonicalize().ok()).collect();
    let (sender, receiver) = mpsc::channel();
    // The thread starts first, so that no filter applies to it.
    std::thread::Builder::new().spawn(move || {
        let launcher = std::process::id();
        receiver.recv().map(|listener| Guard { listener, visible, launcher }.serve())
    })?;
    let is_steady = landlock_abi >= FIRST_WITH_STEADY_CALLS;
    let flags = if is_steady { libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV } else { 0 };
    let listener = seccomp::install_with_listener(&seccomp::stat_filter(CALLS), flags)?;
    sender.send(listener).map_err(io::Error::other)
}

impl Guard {
    fn serve(self) {
        loop {
            // SAFETY: all zeros is a valid `seccomp_notif`, and is what the kernel asks for.
            let mut notice: seccomp_notif = unsafe { std::mem::zeroed() };
            match self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) {
                Ok(()) => {}
                // The caller was killed meanwhile.
                Err(Errno::INTR | Errno::NOENT) => continue,
                Err(_) => return,
            }
            let mut reply = seccomp_notif_resp { id: notice.id, val: 0, error: 0, flags: 0 };
            if notice.pid == self.launcher {
                reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            } else if let Err(error) = self.answer(&notice) {
                reply.error = -error.raw_os_error().unwrap_or(libc::EACCES);
            }
            let _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply);
        }
    }

    fn answer(&self, notice: &seccomp_notif) -> io::Result<()> {
        let (call, process) = (Call::of(notice), PathBuf::from(format!("/proc/{}", notice.pid)));
        let memory = File::options().read(true).write(true).open(process.join("mem"))?;
        let file = self.open(&call, &read_path(&memory, call.path)?, &process)?;
        let result = call.make_on(&file)?;
        // A caller that has gone on, or whose pid is now another's, must not be written to.
        self.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { notice.id })?;
        memory.write_all_at(&result, call.result).map_err(|_| Errno::FAULT.into())
    }

    /// Finds the file that the call is about. A hidden one does not exist, as with namespaces.
    fn open(&self, call: &Call, path: &Path, process: &Path) -> io::Result<OwnedFd> {
        let descriptors = process.join("fd");
        let folder = match call.folder {
            libc::AT_FDCWD => process.join("cwd"),
            number => descriptors.join(number.to_string()),
        };
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        if path.as_os_str().is_empty() {
            if call.flags & libc::AT_EMPTY_PATH == 0 {
                return Err(Errno::NOENT.into());
            }
            return rustix::fs::open(folder, flags, Mode::empty()).map_err(|_| Errno::BADF.into());
        }
        flags.set(OFlags::NOFOLLOW, call.flags & libc::AT_SYMLINK_NOFOLLOW != 0);
        let path = folder.join(as_seen_by(process, path));
        let file = rustix::fs::open(&path, flags, Mode::empty())?;
        let kind = FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode);
        if kind != FileType::RegularFile || path.parent() == Some(&descriptors) {
            return Ok(file);
        }
        let real = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
        if self.visible.iter().any(|top| real.starts_with(top)) {
            Ok(file)
        } else {
            Err(Errno::NOENT.into())
        }
    }

    fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> Result<(), Errno> {
        // SAFETY: each caller passes the type that its request reads or writes.
        match unsafe {
            libc::ioctl(self.listener.as_raw_fd(), request, std::ptr::from_mut(argument))
        } {
            0 => Ok(()),
            _ => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)),
        }
    }
}

impl Call {
    fn of(notice: &seccomp_notif) -> Self {
        let [first, second, third, fourth, fifth, _] = notice.data.args;
        let (folder, path) = (first as i32, second);
        let plain =
            Self { folder: libc::AT_FDCWD, path: first, flags: 0, mask: None, result: second };
        match c_long::from(notice.data.nr) {
            libc::SYS_statx => {
                Self { folder, path, flags: third as i32, mask: Some(fourth as u32), result: fifth }
            }
            libc::SYS_newfstatat => {
                Self { folder, path, flags: fourth as i32, mask: None, result: third }
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_lstat => Self { flags: libc::AT_SYMLINK_NOFOLLOW, ..plain },
            _ => plain,
        }
    }

    /// Makes the call on an open file, and returns the bytes of its result.
    fn make_on(&self, file: &OwnedFd) -> io::Result<Vec<u8>> {
        const STATX_SIZE: usize = 256;
        let mut result =
            vec![0_u8; if self.mask.is_some() { STATX_SIZE } else { size_of::<libc::stat>() }];
        let (file, path, buffer) = (file.as_raw_fd(), c"".as_ptr(), result.as_mut_ptr());
        // SAFETY: the path ends in a zero, and the buffer has the size of the call's result.
        let status = unsafe {
            match self.mask {
                Some(mask) => {
                    libc::syscall(libc::SYS_statx, file, path, libc::AT_EMPTY_PATH, mask, buffer)
                }
                None => {
                    libc::syscall(libc::SYS_newfstatat, file, path, buffer, libc::AT_EMPTY_PATH)
                }
            }
        };
        if status == 0 { Ok(result) } else { Err(io::Error::last_os_error()) }
    }
}

/// Reads a path from the program's memory. A null pointer is an empty path.
fn read_path(memory: &File, address: u64) -> io::Result<PathBuf> {
    if address == 0 {
        return Ok(PathBuf::new());
    }
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = memory.read_at(&mut bytes, address).map_err(|_| Errno::FAULT)?;
    let end = memchr::memchr(0, &bytes[..length]).ok_or(Errno::NAMETOOLONG)?;
    Ok(OsStr::from_bytes(&bytes[..end]).into())
}

/// Rewrites a path whose meaning depends on the process that looks it up.
fn as_seen_by(process: &Path, path: &Path) -> PathBuf {
    const OWN: [(&str, &str); 6] = [
        ("/proc/self", ""),
        ("/proc/thread-self", ""),
        ("/dev/fd", "fd"),
        ("/dev/stdin", "fd/0"),
        ("/dev/stdout", "fd/1"),
        ("/dev/stderr", "fd/2"),
    ];
    let rewritten = |(start, meaning): &(&str, &str)| {
        let rest = path.strip_prefix(start).ok()?;
        Some(process.iter().chain(Path::new(meaning)).chain(rest).collect())
    };
    OWN.iter().find_map(rewritten).unwrap_or_else(|| path.to_owned())
}
