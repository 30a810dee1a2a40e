//! `similar`: a class against itself.

use std::path::PathBuf;
use std::process::ExitCode;

use super::Error;
use super::arguments::General;
use super::invocation::load_config;
use super::output::Destination;
use super::report_flags::ReportFlags;
use super::similar_flags::SimilarArguments;
use crate::commands::{self, SimilarOptions};
use crate::config::Settings;
use crate::files::temp_area::TempArea;
use crate::layout::{self, Loaded};
use crate::program::Languages;
use crate::submissions;

pub fn similar(general: &General, arguments: &SimilarArguments) -> Result<ExitCode, Error> {
    let SimilarArguments { submissions, problems, format, output, .. } = arguments;
    let flags = ReportFlags { format: *format, output: output.clone(), ..ReportFlags::default() };
    let destination = Destination::new(&flags)?;
    let (paths, sources) = submissions::problems_and_sources(problems, submissions);
    let others = [&[sources][..], &arguments.references.to_paths().archive].concat();
    let config = load_config(general, paths, &others)?;
    let (languages, temp) = (Languages::new(&config)?, TempArea::new());
    let mut loaded = Loaded { problems: Vec::new(), findings: Vec::new() };
    if !paths.is_empty() {
        let flags = Settings::default();
        let options = layout::LoadOptions::new(&config, &flags, &languages);
        loaded =
            layout::load(paths, &layout::LoadOptions { allows_empty: true, ..options }, &temp)?;
    }
    let references = arguments.references.to_paths();
    let given: Vec<PathBuf> = references.all().chain(problems).cloned().collect();
    destination.spare(&loaded, &[&given[..], std::slice::from_ref(submissions)].concat())?;

    let set_aside: Vec<PathBuf> =
        given.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let reading = submissions::ReadOptions {
        expected_files: crate::submissions::ExpectedFiles::NONE,
        languages: &languages,
        pattern: arguments.pattern.as_ref(),
        log: None,
        class_list: None,
        encoding: arguments.encoding,
        takes_every_attempt: true,
        set_aside: &set_aside,
        exclusions: &arguments.exclude,
        only_authors: &[],
        needs_times: false,
    };
    let options =
        SimilarOptions { submissions, reading, references: &references, top: arguments.top };
    destination.write(&commands::similar(loaded, &options, &temp)?, general)?;
    Ok(ExitCode::SUCCESS)
}
