//! The places that a report goes to: stdout, the file of `-o`, and the report folder.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{folder, print, style, unless_closed, warn};
use crate::cli::Error;
use crate::cli::arguments::General;
use crate::cli::assignment::Assignment;
use crate::cli::report_flags::ReportFlags;
use crate::files::atomic_file;
use crate::layout::Loaded;
use crate::render::{self, Format, RenderOptions, Style, what_was_found};
use crate::report::{Author, Command, Report};
use crate::text::wording::{few, reason};

pub struct Destination {
    format: Format,
    file: Option<PathBuf>,
    folder: Option<PathBuf>,
    options: RenderOptions,
    assignment: Option<Assignment>,
}

impl Destination {
    /// Checks that every place can be written, so that a long run does not fail at its end.
    pub fn new(flags: &ReportFlags) -> Result<Self, Error> {
        let file = flags.output.clone().filter(|file| file != Path::new("-"));
        let format = match &file {
            Some(file) => format_of(file, flags)?,
            None => flags.format.unwrap_or(Format::Text),
        };
        if format == Format::Xlsx && file.is_none() && io::stdout().is_terminal() {
            return Err(Error::Usage(
                "a workbook is not for a terminal; pass -o grades.xlsx".to_owned(),
            ));
        }
        if let Some(path) = &flags.report_dir {
            folder::check(path).map_err(|error| cannot_write(path, &error))?;
        }
        let options = RenderOptions {
            assignment: flags.assignment.clone(),
            out_of: flags.out_of,
            reveal: flags.feedback,
        };
        Ok(Self { format, file, folder: flags.report_dir.clone(), options, assignment: None })
    }

    /// Has the report folder remember `assignment`.
    pub fn keeping(self, assignment: Option<Assignment>) -> Self {
        Self { assignment, ..self }
    }

    /// Refuses to put the report in the place of a file that the run reads.
    pub fn spare(&self, loaded: &Loaded, given: &[PathBuf]) -> Result<(), Error> {
        let tests = (loaded.problems.iter().flat_map(|problem| &problem.tests))
            .flat_map(|test| [&test.input, &test.answer]);
        match self.would_replace(tests.chain(given)) {
            Some(file) => Err(Error::Usage(format!(
                "{} is read by this run, and was not overwritten; -o names the report, and --output-file the file that a program writes",
                file.display()
            ))),
            None => Ok(()),
        }
    }

    /// The file of `-o`, if it is one of `paths` under any name.
    pub fn would_replace<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Option<&Path> {
        let identity = |path: &Path| path.metadata().ok().map(|about| (about.dev(), about.ino()));
        let file = self.file.as_deref()?;
        let target = identity(file)?;
        paths.into_iter().any(|path| identity(path) == Some(target)).then_some(file)
    }

    /// Writes the report everywhere. It tries every place before it fails, so that
    /// one full disk does not cost the whole run.
    pub fn write(&self, report: &Report, general: &General) -> Result<(), Error> {
        let refusal = self.format.refusal(report);
        let on_stdout = match (&self.file, refusal) {
            (None, None) => self.format,
            _ => Format::Text,
        };
        if on_stdout != Format::Text && !general.quiet && report.command != Command::Similar {
            let _ = writeln!(io::stderr(), "{}", what_was_found(&report.problems));
        }
        let style = style(general, &io::stdout());
        let shown =
            unless_closed(on_stdout.write(report, &self.options, style, io::stdout().lock()));
        let farewell = match &self.folder {
            Some(path) => self.write_folder(path, report, general).map(Some),
            None => Ok(how_to_get_reports(report).filter(|_| on_stdout == Format::Text)),
        };
        let written = match (&self.file, refusal) {
            (_, Some(refusal)) => Err(Error::Usage(refusal.to_owned())),
            (Some(path), None) => {
                self.write_file(path, report, general).map_err(|error| cannot_write(path, &error))
            }
            (None, None) => Ok(()),
        };
        self.caution(report, general);
        let saved = self.file.as_ref().filter(|_| written.is_ok() && self.folder.is_none());
        let saved = saved.map(|file| format!("the report is in {}", file.display()));
        match saved.or(farewell?).filter(|_| !general.quiet) {
            Some(line) if on_stdout == Format::Text => print(&[style.plain(&line)])?,
            Some(line) => _ = writeln!(io::stderr(), "{}", style.plain(&line)),
            None => {}
        }
        written.and(shown)
    }

    /// Warns of what a course site would make of its file: if that was asked for, or if it is in
    /// the report folder and the class came from that site.
    fn caution(&self, report: &Report, general: &General) {
        let Some(grading) = report.grading.as_ref().filter(|grading| !grading.dry_run) else {
            return;
        };
        render::scale_cautions(report, &self.options).iter().for_each(|text| warn(text, general));
        let is_from = |id: fn(&Author) -> bool| {
            self.folder.is_some() && !grading.selected && grading.authors.iter().any(id)
        };
        let sites = [
            (Format::Canvas, is_from(|author| author.canvas_id.is_some())),
            (Format::Moodle, is_from(|author| author.moodle_id.is_some())),
        ];
        for (format, _) in
            sites.into_iter().filter(|(site, is_used)| *is_used || *site == self.format)
        {
            format.cautions(report, &self.options).iter().for_each(|text| warn(text, general));
        }
    }

    fn write_file(&self, path: &Path, report: &Report, general: &General) -> io::Result<()> {
        let plain = Style { is_verbose: general.verbose, ..Style::PLAIN };
        let fill = |file: &mut File| self.format.write(report, &self.options, plain, file);
        // A device or a pipe cannot be replaced, and a link stands for the file it leads to.
        match path.canonicalize() {
            Ok(real) if real.is_file() => atomic_file::replace(&real, fill),
            _ if path.exists() => fill(&mut File::options().write(true).open(path)?),
            _ => atomic_file::replace(path, fill),
        }
    }

    /// Writes the report folder, and returns the line that says what was done.
    fn write_folder(
        &self,
        path: &Path,
        report: &Report,
        general: &General,
    ) -> Result<String, Error> {
        let shown = path.display();
        if report.grading.as_ref().is_some_and(|grading| grading.dry_run) {
            return Ok(format!("a dry run writes nothing to {shown}"));
        }
        let has_results = path.join(render::RESULTS).exists();
        if has_results && report.grading.as_ref().is_some_and(|grading| grading.selected) {
            return Ok(format!("{shown} is left as it was; leave out --author to write it again"));
        }
        let (assignment, fail) = (self.assignment.as_ref(), |error| cannot_write(path, &error));
        if has_results && report.interrupted {
            assignment
                .filter(|own| !own.is_fresh)
                .map_or(Ok(()), |own| own.save(path))
                .map_err(fail)?;
            return Ok(format!(
                "{shown} still holds the earlier reports, since this run did not finish"
            ));
        }
        let folder::Written { displaced, previous } =
            folder::write(path, report, &self.options, assignment).map_err(fail)?;
        for file in &displaced {
            let [usual, actual] = [&file.usual, &file.actual].map(|name| path.join(name));
            let (usual, actual) = (usual.display(), actual.display());
            warn(
                &format!(
                    "{usual} is not as gradebench wrote it, so it was kept; the new one is {actual}"
                ),
                general,
            );
        }
        if let Some((previous, authors)) = previous {
            let (previous, authors) = (previous.display(), few(authors));
            let why = if authors.is_empty() {
                format!("{shown} starts anew")
            } else {
                format!("this run lacks scores that {shown} had for {authors}")
            };
            let message = format!(
                "{why}, so the earlier reports are kept in {previous}; `gradebench report {previous} --report-dir {shown}` brings them back"
            );
            warn(&message, general);
        }
        let page = displaced.iter().find(|file| file.usual == render::PAGE);
        let page = path.join(page.map_or(render::PAGE, |file| &file.actual));
        Ok(format!("the reports are in {shown}; open {}", page.display()))
    }
}

fn format_of(file: &Path, flags: &ReportFlags) -> Result<Format, Error> {
    let shown = file.display();
    let format = flags.format.or_else(|| Format::of_file(file)).ok_or_else(|| {
        Error::Usage(format!(
            "cannot tell a format from the name {shown}; end it in .txt, .json, .html, .csv, .xlsx or .xml, or pass --format"
        ))
    })?;
    let has_folder = file.parent().is_some_and(|folder| {
        folder.as_os_str().is_empty()
            || folder.is_dir()
            || Some(folder) == flags.report_dir.as_deref()
    });
    if file.is_dir() || !has_folder {
        return Err(Error::Usage(format!(
            "cannot write {shown}; -o takes a file in a folder that exists"
        )));
    }
    Ok(format)
}

fn how_to_get_reports(report: &Report) -> Option<String> {
    if report.command == Command::Similar && !report.similarity.as_ref()?.is_empty() {
        return Some("add -o pairs.html to see each pair side by side".to_owned());
    }
    let advice = if report.grading.as_ref()?.dry_run {
        "leave out --dry-run to grade, and add --report-dir DIR for the reports"
    } else {
        "add --report-dir DIR for a page, spreadsheets and each author's feedback"
    };
    Some(advice.to_owned())
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::Usage(format!("cannot write {}: {}", path.display(), reason(error)))
}
