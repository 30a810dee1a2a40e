//! The calls that each operating system answers in its own way.

#[cfg(target_os = "linux")]
pub use super::linux::{available_memory, become_user, memory_kills, nameless_file, seal};
#[cfg(not(target_os = "linux"))]
pub use super::portable::{available_memory, become_user, memory_kills, nameless_file, seal};
