//! `solve`: a built-in solver, from stdin to stdout.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use super::output::unless_closed;
use super::{Error, FAILED};
use crate::solvers;
use crate::text::encoding::to_text;

pub fn solve(name: &str) -> Result<ExitCode, Error> {
    let solver = solvers::named(name).map_err(|error| Error::Usage(error.to_string()))?;
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    match solver(&to_text(&input)) {
        Ok(output) => {
            unless_closed(io::stdout().write_all(output.as_bytes())).map(|()| ExitCode::SUCCESS)
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            Ok(ExitCode::from(FAILED))
        }
    }
}
