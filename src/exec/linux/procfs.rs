//! What `/proc` and the cgroup files say about processes and memory.
//! A process may vanish at any moment, so whatever cannot be read counts as nothing.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::exec::platform::{ThreadWaits, Usage};
use crate::units::limits::ByteSize;

/// Far above the bound on tasks, and keeps a walk short while a fork bomb grows.
const MOST_WALKED: usize = 4096;

pub fn children(process: impl Display) -> Vec<i32> {
    let lists: Vec<String> = threads(process).map(|thread| read(thread.join("children"))).collect();
    lists
        .iter()
        .flat_map(|list| list.split_whitespace())
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

/// All of this process's descendants.
pub fn descendants() -> Vec<i32> {
    let mut found = children("self");
    let mut next = 0;
    while next < found.len().min(MOST_WALKED) {
        found.extend(children(found[next]));
        next += 1;
    }
    found
}

pub fn usage(processes: &[i32]) -> Usage {
    let mut usage = Usage::default();
    for pid in processes {
        let stat = read(format!("/proc/{pid}/stat"));
        // The second field is the program's name, which may hold anything.
        let fields: Vec<&str> =
            stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        let field = |number: usize| {
            fields.get(number - 3).and_then(|text| text.parse::<u64>().ok()).unwrap_or(0)
        };
        let ticks: u64 = (14..=17).map(field).sum();
        usage.cpu += Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage.tasks += field(20);
        usage.memory.0 += field(24) * rustix::param::page_size() as u64;
    }
    usage
}

/// How long each thread has stood in the queue for a core.
pub fn waits_for_core(processes: &[i32]) -> ThreadWaits {
    let wait = |thread: PathBuf| {
        let nanos = read(thread.join("schedstat")).split_whitespace().nth(1)?.parse().ok()?;
        Some((thread.file_name()?.to_str()?.parse().ok()?, Duration::from_nanos(nanos)))
    };
    processes.iter().flat_map(threads).filter_map(wait).collect()
}

/// Whether a thread of these processes is in `nanosleep`, by the kernel function that it waits in.
pub fn is_asleep(processes: &[i32]) -> bool {
    processes
        .iter()
        .flat_map(threads)
        .any(|thread| read(thread.join("wchan")).contains("nanosleep"))
}

pub fn own_peak() -> ByteSize {
    ByteSize(number_after(&read("/proc/self/status"), "VmHWM:").unwrap_or(0) << 10)
}

/// Threads and processes on the whole machine.
pub fn task_count() -> u64 {
    number_after(&read("/proc/loadavg"), "/").unwrap_or(1 << 16)
}

/// The memory that is free for programs, within any limit on this process's cgroup.
pub fn available_memory() -> ByteSize {
    let free =
        number_after(&read("/proc/meminfo"), "MemAvailable:").map_or(u64::MAX, |kib| kib << 10);
    let groups = read("/proc/self/cgroup");
    let limits = groups.lines().flat_map(|line| {
        let (base, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return Vec::new(),
        };
        let limit = |group: &Path| {
            read(format!("{base}{}/{file}", group.display())).trim().parse::<u64>().ok()
        };
        Path::new(group).ancestors().filter_map(limit).collect()
    });
    ByteSize(limits.fold(free, u64::min))
}

/// How many processes the kernel has killed for want of memory since it started.
pub fn memory_kills() -> u64 {
    number_after(&read("/proc/vmstat"), "oom_kill ").unwrap_or(0)
}

fn threads(process: impl Display) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}
