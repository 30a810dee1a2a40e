//! The jury's programs with every file that they need, and the graders that go with a submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::draft::{Draft, Format, safe_name};
use crate::config::Protocol;
use crate::files::paths::name_of;
use crate::judge::JudgeTools;
use crate::program::{Bundle, LIBRARY_FOLDER, Linking, ProgramSource, ToolCode};
use crate::report::{Code, Finding};

pub struct ExportedProgram {
    /// Its own name, without folders or an extension.
    pub stem: String,
    /// `None` for a binary, or a folder with `build` and `run` scripts.
    pub language: Option<String>,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub entry: PathBuf,
    /// The files to name to the compiler.
    pub units: Vec<PathBuf>,
}

impl ExportedProgram {
    /// Libraries' headers come to lie beside the program's own files.
    pub fn new(source: &ProgramSource, bundle: Bundle) -> Self {
        let beside = |name: PathBuf| name.strip_prefix(LIBRARY_FOLDER).unwrap_or(&name).to_owned();
        Self {
            stem: safe_name(
                &Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy(),
            ),
            language: bundle.language().map(str::to_owned),
            files: bundle.files.into_iter().map(|(name, bytes)| (beside(name), bytes)).collect(),
            entry: bundle.entry,
            units: bundle.units,
        }
    }

    /// A checker, an interactor or a validator. It is an error if it cannot be read.
    pub fn of_tool(draft: &mut Draft<'_>, source: &ProgramSource) -> Option<Self> {
        let bundle =
            JudgeTools::bundle(draft.problem, draft.builder, source).inspect_err(|error| {
                let message = format!("{} cannot be exported: {error}", source.name);
                draft.report(Finding::error(Code::ToolFailed, message));
            });
        Some(Self::new(source, bundle.ok()?))
    }

    pub fn language(&self) -> &str {
        self.language.as_deref().unwrap_or_default()
    }

    pub fn is_scripted(&self) -> bool {
        self.language.is_none() && self.entry == Path::new("run")
    }

    pub fn is_flat(&self) -> bool {
        self.files.keys().all(|name| name.iter().count() == 1)
    }

    pub fn code(&self) -> ToolCode {
        ToolCode::of(self.files.iter().map(|(name, text)| (name.as_path(), text.as_slice())))
    }

    pub fn add_to(&self, draft: &mut Draft<'_>, folder: impl AsRef<Path>) {
        self.files
            .iter()
            .for_each(|(name, bytes)| draft.add(folder.as_ref().join(name), &bytes[..]));
    }
}

/// A problem's interactor and checkers.
pub struct Tools {
    pub protocol: Protocol,
    pub interactor: Option<ExportedProgram>,
    pub checkers: Vec<ExportedProgram>,
    pub shares: Shares,
}

/// What becomes of a checker's partial credit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shares {
    /// It seems to give none, and any is a judge error.
    Unexpected,
    /// It gives some, which counts as far as the subtask's rule says.
    Kept,
    /// It gives some, but the judge can only take that for a wrong answer.
    Lost,
}

impl Tools {
    pub fn of(draft: &mut Draft<'_>) -> Self {
        let judging = &draft.problem.judging;
        let protocol = judging.protocol.unwrap_or(Protocol::Testlib);
        let interactor =
            judging.task.interactor().and_then(|source| ExportedProgram::of_tool(draft, source));
        let checkers: Vec<_> = judging
            .checkers()
            .iter()
            .filter_map(|source| ExportedProgram::of_tool(draft, source))
            .collect();
        let tools = || checkers.iter().chain(&interactor);
        let gives_shares = tools().any(|tool| tool.code().may_give_partial_credit(protocol));
        // These answer with a number, which mostly is all or nothing.
        let may_give = tools().next().is_some()
            && matches!(protocol, Protocol::Cms | Protocol::Lemon | Protocol::Syzoj);
        let format = draft.options.format;
        let shares = match format {
            _ if !gives_shares && !may_give => Shares::Unexpected,
            Format::Kattis | Format::Problemtools => Shares::Kept,
            _ if gives_shares || draft.options.is_pass_fail => Shares::Lost,
            _ => {
                draft.warn(format!(
                    "if the checker gives part of a test's points, that is a judge error in {}",
                    format.name()
                ));
                Shares::Unexpected
            }
        };
        Self { protocol, interactor, checkers, shares }
    }
}

/// The files that are compiled with a submission in C or C++. A judge can take no others, since it
/// does not rename a submission for a grader to import.
#[derive(Default)]
pub struct GraderFiles {
    pub headers: Vec<(String, Vec<u8>)>,
    /// Each with `c` or `cpp`.
    pub sources: Vec<(&'static str, String, Vec<u8>)>,
}

impl GraderFiles {
    pub fn of(draft: &mut Draft<'_>) -> Self {
        let mut files = Self::default();
        let Some(grader) = &draft.problem.build_env.grader else { return files };
        if grader.linking == Linking::Offered {
            draft.leave_out(
                "the optional grader",
                "a judge cannot add it only where `main` is missing",
            );
            return files;
        }
        for (name, path) in &grader.files {
            let language =
                draft.builder.languages.by_extension(name).map(|language| language.name.as_str());
            let (name, text) = (name_of(name), draft.read(path));
            let includes_source = [".c\"", ".cpp\"", ".cc\""]
                .iter()
                .any(|ending| memchr::memmem::find(&text, ending.as_bytes()).is_some());
            match language {
                None => files.headers.push((name, text)),
                Some("c" | "cpp") if includes_source => draft.refuse(
                    format_args!("{name}, which includes a source by its name"),
                    "declare the functions in it instead",
                ),
                Some("c") => files.sources.push(("c", name, text)),
                Some("cpp") => files.sources.push(("cpp", name, text)),
                Some(_) => draft.leave_out(
                    format_args!("the grader {name}"),
                    "only C and C++ can be submitted",
                ),
            }
        }
        if grader.is_required() && files.sources.is_empty() {
            draft.refuse("a grader that imports the submission", "add a grader in C or C++");
        } else if matches!(grader.linking, Linking::Driver { .. }) {
            draft.warn(
                "on the judge, a submission with a `main` of its own does not link with the driver",
            );
        }
        files
    }

    pub fn has(&self, language: &str) -> bool {
        self.sources.iter().any(|(own, ..)| *own == language)
    }
}
