//! The system calls that a program may not make. A refused call fails with an error rather
//! than killing, so that a runtime which only probes for a feature goes on.
//!
//! The filter is assembled here because it needs a range check and several different errors,
//! and because one variant is built between `clone` and `exec`, where nothing may allocate.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS, EPERM,
    c_long, c_ulong, sock_filter,
};

const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

/// Later calls, and all of the x32 ABI, are answered as an older kernel would answer them.
const LAST_KNOWN_CALL: u32 = 450;

const REFUSED: &[c_long] = &[
    // The network, and other ways to reach processes outside.
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_process_madvise,
    libc::SYS_pidfd_getfd,
    libc::SYS_kcmp,
    libc::SYS_migrate_pages,
    libc::SYS_move_pages,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_sched_setattr,
    // Parts of the kernel that no solution needs.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_init,
    // Things that would outlive the run.
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    // Changes to files that Landlock does not see, or not in every version.
    libc::SYS_truncate,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

/// Calls that seem not to exist. `clone3` and `openat2` hide their flags from a filter, and memory
/// files are not counted as memory.
const ABSENT: &[c_long] =
    &[libc::SYS_clone3, libc::SYS_openat2, libc::SYS_memfd_create, libc::SYS_memfd_secret];

/// Calls that seem to work but do nothing.
const HARMLESS: &[c_long] = &[
    // Mono prints an error when one of these fails.
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    // `make` resets its ids for each command, which fails where they are not mapped.
    libc::SYS_setresuid,
    libc::SYS_setresgid,
];

/// The calls that open a file, each with the index of its flags.
const OPENS: &[(c_long, u32)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// Changes to files that Landlock does not see. They seem to work, so that `cp -p` and linkers do.
const FILE_ATTRIBUTES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

const FORKS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

const NEW_NAMESPACES: i32 =
    libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET;

/// Makes a call return 0 without doing anything.
const PRETEND: i32 = 0;

pub fn is_available() -> bool {
    ARCHITECTURE.is_some() && rustix::thread::secure_computing_mode().is_ok()
}

/// A random number that the launcher passes in an unused argument of the calls that it alone may
/// make, since it lives under the same filter as its programs.
pub fn new_password() -> u32 {
    RandomState::new().hash_one(0) as u32 | 1 << 31
}

pub fn launcher_filter(password: u32, allows_children: bool, has_namespaces: bool) -> Filter {
    let mut filter = Filter::new();
    filter.fail_all(REFUSED, EPERM);
    filter.fail_all(ABSENT, ENOSYS);
    filter.fail_all(HARMLESS, PRETEND);
    filter.fail_unless(libc::SYS_prlimit64, &[ArgumentCheck::Equals(0, 0)], EPERM);
    filter.fail_unless(libc::SYS_sched_setaffinity, &[ArgumentCheck::Equals(0, 0)], EPERM);
    // A datagram socket can send to any address; stream types lack its bit.
    filter.fail_unless(
        libc::SYS_socketpair,
        &[ArgumentCheck::Lacks(1, libc::SOCK_DGRAM as u32)],
        EPERM,
    );
    if allows_children {
        filter.fail_unless(
            libc::SYS_clone,
            &[ArgumentCheck::Lacks(0, NEW_NAMESPACES as u32)],
            EPERM,
        );
    } else {
        let tests =
            [ArgumentCheck::Has(0, libc::CLONE_THREAD as u32), ArgumentCheck::Equals(3, password)];
        filter.fail_unless(libc::SYS_clone, &tests, EPERM);
        filter.fail_all(FORKS, EPERM);
    }
    if !(has_namespaces && allows_children) {
        filter.fail_all(FILE_ATTRIBUTES, PRETEND);
    }
    if !has_namespaces {
        // Everything stays in one process group, which one signal can end.
        filter.fail_unless(libc::SYS_setsid, &[ArgumentCheck::Equals(0, password)], PRETEND);
        filter.fail_all(&[libc::SYS_setpgid], PRETEND);
        refuse_truncation_without_writing(&mut filter);
    }
    filter.allow_the_rest()
}

/// Before Linux 6.2, Landlock lets `O_TRUNC` empty any file unless it is opened for writing.
/// An access mode with both of its bits set means neither reading nor writing.
fn refuse_truncation_without_writing(filter: &mut Filter) {
    use ArgumentCheck::{Has, Lacks};
    let [truncate, write, update] =
        [libc::O_TRUNC, libc::O_WRONLY, libc::O_RDWR].map(|flag| flag as u32);
    for &(call, flags) in OPENS {
        let keeps_content = Lacks(flags, truncate);
        filter.fail_unless(call, &[keeps_content, Has(flags, write | update)], EPERM);
        filter.fail_unless(
            call,
            &[keeps_content, Lacks(flags, write), Lacks(flags, update)],
            EPERM,
        );
    }
}

/// A filter that hands the `calls` to a listener, and refuses the other ways to learn a file's size
/// that Landlock does not see: a descriptor that only names a file can be asked for it too.
pub fn stat_filter(calls: &[c_long]) -> Filter {
    use ArgumentCheck::{Has, Lacks};
    let mut filter = Filter::new();
    filter.fail_all(&[libc::SYS_open_tree], EPERM);
    for &(call, flags) in OPENS {
        let tests = [Lacks(flags, libc::O_PATH as u32), Has(flags, libc::O_DIRECTORY as u32)];
        filter.fail_unless(call, &tests, libc::EACCES);
    }
    for call in calls {
        filter.jump(BPF_JEQ, *call as u32, 0, 1);
        filter.push(BPF_RET | BPF_K, libc::SECCOMP_RET_USER_NOTIF, 0, 0);
    }
    filter.allow_the_rest()
}

/// A filter that lets `pid` signal only itself and its group, for kernels with no other way.
pub fn signal_filter(pid: i32) -> Filter {
    const F_SETOWN_EX: u32 = 15;
    const FIOASYNC: u32 = 0x5452;
    let mut filter = Filter::new();
    let itself = [pid, -pid, 0].map(|target| ArgumentCheck::Equals(0, target as u32));
    for call in [
        libc::SYS_kill,
        libc::SYS_tkill,
        libc::SYS_tgkill,
        libc::SYS_rt_sigqueueinfo,
        libc::SYS_rt_tgsigqueueinfo,
    ] {
        filter.fail_unless(call, &itself, EPERM);
    }
    filter.fail_all(&[libc::SYS_pidfd_send_signal], EPERM);
    // A descriptor can be made to send SIGIO to its "owner".
    filter.fail_unless(libc::SYS_fcntl, &[ArgumentCheck::Differs(1, libc::F_SETOWN as u32)], EPERM);
    filter.fail_unless(libc::SYS_fcntl, &[ArgumentCheck::Differs(1, F_SETOWN_EX)], EPERM);
    filter.fail_unless(libc::SYS_ioctl, &[ArgumentCheck::Differs(1, FIOASYNC)], EPERM);
    filter.allow_the_rest()
}

pub fn install(filter: &Filter) -> io::Result<()> {
    install_with(filter, 0).map(drop)
}

/// Installs a filter that hands calls over, and returns the descriptor on which they arrive.
pub fn install_with_listener(filter: &Filter, flags: c_ulong) -> io::Result<OwnedFd> {
    let listener = install_with(filter, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | flags)?;
    // SAFETY: with this flag the call returns a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

fn install_with(filter: &Filter, flags: c_ulong) -> io::Result<c_long> {
    let program =
        libc::sock_fprog { len: filter.length as u16, filter: filter.code.as_ptr().cast_mut() };
    // SAFETY: `program` points at `length` instructions, which the kernel only copies.
    let result = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    };
    if result >= 0 { Ok(result) } else { Err(io::Error::last_os_error()) }
}

/// A test of the low 32 bits of the argument at an index.
#[derive(Clone, Copy)]
enum ArgumentCheck {
    Equals(u32, u32),
    Differs(u32, u32),
    Has(u32, u32),
    Lacks(u32, u32),
}

/// A BPF program. Between rules, its accumulator holds the call's number.
pub struct Filter {
    code: [sock_filter; 256],
    length: usize,
}

impl Filter {
    // Offsets in `struct seccomp_data`.
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const ARGUMENTS: u32 = 16;

    fn new() -> Self {
        let mut filter =
            Self { code: [sock_filter { code: 0, jt: 0, jf: 0, k: 0 }; 256], length: 0 };
        filter.load(Self::ARCHITECTURE);
        filter.jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0);
        filter.fail(ENOSYS);
        filter.load(Self::NUMBER);
        filter.jump(BPF_JGT, LAST_KNOWN_CALL, 0, 1);
        filter.fail(ENOSYS);
        filter
    }

    fn fail_all(&mut self, calls: &[c_long], error: i32) {
        for call in calls {
            self.jump(BPF_JEQ, *call as u32, 0, 1);
            self.fail(error);
        }
    }

    /// Lets `call` go on to the later rules if any of `tests` holds.
    fn fail_unless(&mut self, call: c_long, tests: &[ArgumentCheck], error: i32) {
        let mut to_the_end = 2 * tests.len() as u8 + 1;
        self.jump(BPF_JEQ, call as u32, 0, to_the_end + 1);
        for test in tests {
            to_the_end -= 2;
            let (argument, operation, value, if_true, if_false) = match *test {
                ArgumentCheck::Equals(argument, value) => (argument, BPF_JEQ, value, to_the_end, 0),
                ArgumentCheck::Differs(argument, value) => {
                    (argument, BPF_JEQ, value, 0, to_the_end)
                }
                ArgumentCheck::Has(argument, bits) => (argument, BPF_JSET, bits, to_the_end, 0),
                ArgumentCheck::Lacks(argument, bits) => (argument, BPF_JSET, bits, 0, to_the_end),
            };
            self.load(Self::ARGUMENTS + 8 * argument);
            self.jump(operation, value, if_true, if_false);
        }
        self.fail(error);
        self.load(Self::NUMBER);
    }

    fn allow_the_rest(mut self) -> Self {
        self.push(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0, 0);
        self
    }

    fn load(&mut self, offset: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    }

    fn jump(&mut self, operation: u32, value: u32, if_true: u8, if_false: u8) {
        self.push(BPF_JMP | operation | BPF_K, value, if_true, if_false);
    }

    fn fail(&mut self, error: i32) {
        self.push(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | error as u32, 0, 0);
    }

    fn push(&mut self, code: u32, k: u32, jt: u8, jf: u8) {
        self.code[self.length] = sock_filter { code: code as u16, jt, jf, k };
        self.length += 1;
    }
}
