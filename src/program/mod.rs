//! Programs: from a source, a folder, an executable, a built-in solver or a command,
//! to something that a sandbox can run. Languages are data, in `languages.toml`.

mod allowance;
mod build_env;
mod builder;
mod bundle;
mod compile;
mod compiler;
mod complaint;
mod decoding;
mod error;
mod files;
mod gather;
mod grader;
mod hand_in;
mod header;
mod health;
mod imports;
mod jvm;
mod language;
mod libraries;
mod link;
mod make;
mod origin;
mod own_main;
mod recipe;
mod runnable;
mod sanitizer;
mod sources;
mod toolbox;
mod toolchain;
mod tools;
mod windows_format;

pub use self::build_env::{BuildEnv, fill_in_constants};
pub use self::builder::Builder;
pub use self::bundle::Bundle;
pub use self::decoding::Decoding;
pub use self::error::BuildError;
pub use self::grader::{Grader, Linking};
pub use self::hand_in::{HandIn, LARGEST_SOURCE};
pub use self::imports::{Import, local_imports, loose_match};
pub use self::language::{Language, Languages};
pub use self::make::is_makefile;
pub use self::origin::{Origin, ProgramSource};
pub use self::own_main::has_main;
pub use self::recipe::UsedStandard;
pub use self::runnable::Program;
