//! Where the report and the errors go. A closed stdout or stderr is no reason to fail.

mod destination;
mod folder;
mod hashes;
mod scores;

use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;

pub use self::destination::Destination;
pub use self::folder::{results_in, wait_for_turn};
pub use self::scores::Scores;
use super::Error;
use super::arguments::General;
use crate::engine::CommandError;
use crate::render::{Style, finding_lines};
use crate::text::wording::reason;

pub fn print(lines: &[String]) -> Result<(), Error> {
    unless_closed(writeln!(io::stdout(), "{}", lines.join("\n")))
}

pub fn unless_closed(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Usage(format!("cannot write to stdout: {}", reason(&error))))
        }
        _ => Ok(()),
    }
}

pub fn warn(message: &str, general: &General) {
    let style = style(general, &io::stderr());
    let _ = writeln!(io::stderr(), "{} {}", style.warn("warning:"), style.plain(message));
}

pub fn complain(error: &Error, general: &General) {
    let style = style(general, &io::stderr());
    let lines = match error {
        Error::Batch(CommandError::NothingToDo(findings)) if !findings.is_empty() => {
            finding_lines(findings.iter(), &[], style)
        }
        error => vec![format!("{} {}", style.bad("error:"), style.lines(&error.to_string()))],
    };
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// Shows findings on stderr, for a command that has no report.
pub fn show_findings(findings: &[crate::report::Finding], general: &General) {
    for line in finding_lines(findings.iter(), &[], style(general, &io::stderr())) {
        let _ = writeln!(io::stderr(), "{line}");
    }
}

pub fn style(general: &General, stream: &impl IsTerminal) -> Style {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let has_color = match general.color {
        ColorChoice::Auto => stream.is_terminal() && !is_refused,
        choice => choice == ColorChoice::Always,
    };
    let width = console::Term::stdout()
        .size_checked()
        .map_or(Style::PLAIN.width, |(_, columns)| columns.into());
    Style { has_color, width, is_verbose: general.verbose, is_quiet: general.quiet }
}

/// Clears a terminal for the next round of `--watch`.
pub fn start_afresh(general: &General) -> io::Result<()> {
    let terminal = console::Term::stdout();
    if terminal.is_term() && !general.quiet { terminal.clear_screen() } else { Ok(()) }
}

pub fn say_waiting(general: &General) {
    let line = style(general, &io::stderr()).dim("waiting for a change; Ctrl-C ends it");
    let _ = writeln!(io::stderr(), "{line}");
}
