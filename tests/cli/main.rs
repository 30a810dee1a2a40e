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
mod debugging;
mod default_tests;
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
mod kinds;
mod languages;
#[cfg(target_os = "linux")]
mod leftovers;
mod line_ends;
mod new_tests;
#[cfg(target_os = "linux")]
mod others_programs;
mod presets;
mod promises;
mod proof;
mod public;
mod reports;
mod running;
mod schema;
mod scoring;
mod settings;
mod showing;
mod similar;
mod snapshots;
mod strengthening;
mod stressing;
mod subtasks;
mod test_strength;
#[cfg(target_os = "linux")]
mod tiers;
mod timing;
mod toolchains;
mod trust;
mod verifying;
mod watching;
mod zips;
