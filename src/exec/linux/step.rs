//! Saying which step of the confinement the kernel refused.

use std::io;

use crate::text::wording::reason;

/// Names the step in its error.
pub fn step<T>(doing: &str, result: Result<T, impl Into<io::Error>>) -> io::Result<T> {
    result.map_err(|error| io::Error::other(format!("cannot {doing}: {}", reason(&error.into()))))
}
