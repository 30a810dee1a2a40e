//! A named pipe that just two sandboxes can see. Either may open it either way.
//!
//! We hold a reading end, so a writer never waits to open it, never dies of a closed pipe, and
//! loses nothing if it ends before the reader comes.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::sandbox::Sandbox;
use crate::files::atomic_file::set_mode;

/// With this much in it, a pipe of the usual size may be holding up its writer.
const NEARLY_FULL: u64 = 32 << 10;

pub struct Fifo {
    /// Its two names here, and as each of the two programs sees it.
    links: [PathBuf; 2],
    pub inside: [PathBuf; 2],
    held: File,
}

impl Fifo {
    pub fn new(name: &str, sides: [&Sandbox; 2]) -> io::Result<Self> {
        let [Some(first), Some(second)] = sides.map(|side| side.pipes.as_ref()) else {
            return Err(io::Error::other("the sandbox has no folder for pipes"));
        };
        let [links, inside] = [0, 1].map(|view| [first, second].map(|own| own[view].join(name)));
        links.iter().for_each(|link| _ = fs::remove_file(link));
        let path = CString::new(links[0].as_os_str().as_bytes())?;
        // SAFETY: the path is a C string that outlives the call.
        if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error());
        }
        // The programs may run as other users.
        set_mode(&links[0], 0o666)?;
        fs::hard_link(&links[0], &links[1])?;
        let held = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&links[0])?;
        Ok(Self { links, inside, held })
    }

    /// Waits for a writer, and returns a reading end.
    pub fn reader(&self) -> io::Result<File> {
        File::open(&self.links[0])
    }

    pub fn writer(&self) -> io::Result<File> {
        File::options().write(true).custom_flags(libc::O_NOFOLLOW).open(&self.links[0])
    }

    /// Whether it has had a writer, and has none now.
    pub fn is_hung_up(&self) -> bool {
        let mut events = [PollFd::new(&self.held, PollFlags::IN)];
        poll(&mut events, Some(&Timespec::default())).is_ok()
            && events[0].revents().contains(PollFlags::HUP)
    }

    /// Frees a program that waits in vain: to open it, or to write what nobody will read.
    /// `is_one_sided` says that one of the two has ended. Returns whether anything was discarded.
    pub fn release(&self, is_one_sided: bool) -> bool {
        let is_hung_up = self.is_hung_up();
        if is_hung_up || is_one_sided {
            // A reader's `open` returns once a writer has come, however briefly.
            drop(self.writer());
        }
        let is_full = rustix::io::ioctl_fionread(&self.held).is_ok_and(|size| size >= NEARLY_FULL);
        is_one_sided && !is_hung_up && is_full && (&self.held).read(&mut vec![0; 1 << 20]).is_ok()
    }
}

impl Drop for Fifo {
    fn drop(&mut self) {
        self.links.iter().for_each(|link| _ = fs::remove_file(link));
    }
}
