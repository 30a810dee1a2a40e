//! Where the report and the errors go. A closed stdout or stderr is no reason to fail.

use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use clap::ColorChoice;

use super::Error;
use super::arguments::General;
use super::report_flags::ReportFlags;
use crate::atomic_file;
use crate::batch::BatchError;
use crate::layout::Loaded;
use crate::render::{Format, Style, finding_lines, what_was_found};
use crate::report::Report;
use crate::wording::reason;

const WIDTH_IN_A_PIPE: usize = 120;

pub struct Destination {
    format: Format,
    file: Option<PathBuf>,
}

impl Destination {
    /// Fails now, rather than after a long run.
    pub fn new(arguments: &ReportFlags) -> Result<Self, Error> {
        let Some(file) = arguments.output.as_ref().filter(|file| *file != Path::new("-")) else {
            return Ok(Self { format: arguments.format.unwrap_or(Format::Text), file: None });
        };
        let shown = file.display();
        let format = arguments.format.or_else(|| Format::of_file(file));
        let format = format.ok_or_else(|| Error::Usage(format!("cannot tell a format from the name {shown}; end it in .json or .txt, or pass --format")))?;
        if file.is_dir()
            || !file.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder.is_dir())
        {
            return Err(Error::Usage(format!(
                "cannot write {shown}; -o takes a file in a folder that exists"
            )));
        }
        Ok(Self { format, file: Some(file.clone()) })
    }

    /// Refuses to put the report in the place of a file that the run reads.
    pub fn spare(&self, loaded: &Loaded, given: &[PathBuf]) -> Result<(), Error> {
        let identity = |path: &Path| path.metadata().ok().map(|about| (about.dev(), about.ino()));
        let Some((file, target)) =
            self.file.as_ref().and_then(|file| Some((file, identity(file)?)))
        else {
            return Ok(());
        };
        let tests = loaded
            .problems
            .iter()
            .flat_map(|problem| &problem.tests)
            .flat_map(|test| [&test.input, &test.answer]);
        if tests.chain(given).any(|path| identity(path) == Some(target)) {
            let advice = "-o names the report, and --output-file the file that a program writes";
            return Err(Error::Usage(format!(
                "{} holds test data, and was not overwritten; {advice}",
                file.display()
            )));
        }
        Ok(())
    }

    pub fn write(&self, report: &Report, general: &General) -> Result<(), Error> {
        let on_stdout = if self.file.is_some() { Format::Text } else { self.format };
        if on_stdout != Format::Text && !general.quiet {
            let _ = writeln!(io::stderr(), "{}", what_was_found(&report.problems));
        }
        let shown = unless_closed(on_stdout.write(
            report,
            style(general, &io::stdout()),
            io::stdout().lock(),
        ));
        if let Some(path) = &self.file {
            let plain = Style {
                has_color: false,
                width: WIDTH_IN_A_PIPE,
                is_verbose: general.verbose,
                is_quiet: false,
            };
            let fill = |file: &mut std::fs::File| self.format.write(report, plain, file);
            // A device or a pipe cannot be replaced, and a link stands for the file it leads to.
            let written = match path.canonicalize() {
                Ok(real) if real.is_file() => atomic_file::replace(&real, fill),
                _ if path.exists() => std::fs::File::options()
                    .write(true)
                    .open(path)
                    .and_then(|mut file| fill(&mut file)),
                _ => atomic_file::replace(path, fill),
            };
            written.map_err(|error| {
                Error::Usage(format!("cannot write {}: {}", path.display(), reason(&error)))
            })?;
        }
        shown
    }
}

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

pub fn complain(error: &Error, general: &General) {
    let style = style(general, &io::stderr());
    let lines = match error {
        Error::Batch(BatchError::NothingToDo(findings)) if !findings.is_empty() => {
            finding_lines(findings.iter(), &[], style)
        }
        error => vec![format!("{} {}", style.bad("error:"), style.lines(&error.to_string()))],
    };
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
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
        .map_or(WIDTH_IN_A_PIPE, |(_, columns)| columns.into());
    Style { has_color, width, is_verbose: general.verbose, is_quiet: general.quiet }
}
