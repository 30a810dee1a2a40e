//! End-to-end tests: real files, real compilers, the real binary.

#[macro_use]
mod harness;

mod answers;
mod assignments;
mod building;
mod checkers;
mod common_failures;
mod comparing;
#[cfg(target_os = "linux")]
mod confinement;
mod docs;
mod engine;
mod export;
mod finding;
mod generating;
mod grading;
mod inferring;
mod init;
mod interaction;
mod judges;
mod kattis;
mod languages;
#[cfg(target_os = "linux")]
mod leftovers;
mod presets;
mod promises;
mod reports;
mod running;
mod scoring;
mod settings;
mod showing;
mod similar;
mod snapshots;
mod strengthening;
mod stressing;
mod subtasks;
#[cfg(target_os = "linux")]
mod test_strength;
mod tiers;
mod timing;
mod toolchains;
mod verifying;
mod zips;
