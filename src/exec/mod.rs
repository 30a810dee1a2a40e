//! Running programs: limited, measured, and confined as well as the machine allows.
//! An [`Execution`] says what happened; it is for others to call that a verdict.
//!
//! Programs are never started from the main process, whose size would count towards their
//! peak memory. A [`Sandbox`] is a small launcher process that confines itself once and then
//! starts one program any number of times.
#![allow(unsafe_code)]

mod channel;
mod error;
mod execution;
mod executor;
mod fifo;
mod grants;
pub mod group;
mod host;
pub mod interrupt;
mod launcher;
mod layers;
#[cfg(target_os = "linux")]
mod linux;
mod memory_semaphore;
mod own_user;
mod partner;
pub mod pipes;
mod platform;
mod pool;
mod portable;
mod rlimits;
mod sandbox;
mod scratch;
pub mod stream;
mod ulimits;

pub use self::channel::LAUNCHER_ARGUMENT;
pub use self::error::ExecError;
pub use self::execution::{Bounds, Capture, Execution, Exit, Partner, Request, Stop};
pub use self::executor::Executor;
pub use self::grants::{exposes, toolchain_paths};
pub use self::host::{available_memory, memory_kills};
pub use self::interrupt::Interrupt;
pub use self::launcher::serve as serve_as_launcher;
pub use self::layers::{Layers, way_to_confinement};
pub use self::partner::PartnerClock;
pub use self::pool::Lease;
pub use self::sandbox::{Policy, Sandbox};
pub use self::scratch::Scratch;
pub use self::ulimits::Ulimit;
