//! The limits that the kernel itself holds a program to.

use rustix::process::{Resource, Rlimit, getrlimit};

use super::execution::Bounds;

/// The limits on the stack and on files, and one on CPU time in case the watch is too late.
/// Address space is not limited, since that turns too much memory into a crash.
pub fn resource_limits(bounds: &Bounds) -> [(Resource, Rlimit); 4] {
    let limit = |resource, wanted| (resource, within_hard_limit(resource, wanted));
    let stack = within_hard_limit(Resource::Stack, bounds.stack.0.max(1 << 20) & !0xFFFF);
    [
        limit(Resource::Core, 0),
        // A program may raise this one, as Python's often do. The memory limit still bounds it.
        (Resource::Stack, Rlimit { maximum: getrlimit(Resource::Stack).maximum, ..stack }),
        limit(Resource::Fsize, bounds.file_size.0 + 1),
        limit(Resource::Cpu, bounds.cpu.as_secs() + 2),
    ]
}

/// `wanted`, or the inherited hard limit if that is lower.
pub fn within_hard_limit(resource: Resource, wanted: u64) -> Rlimit {
    let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Rlimit { current: limit, maximum: limit }
}
