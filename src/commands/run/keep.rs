//! `--keep`: each run's output and stderr, and the built program, in a folder of their own.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::engine::{CommandError, RunPlan};
use crate::files::atomic_file;
use crate::files::paths::{name_of, shorten};
use crate::judge::Evaluation;
use crate::problem::TestCase;
use crate::program::Program;
use crate::report::{Code, Finding};
use crate::text::wording::reason;

/// It marks the folder as ours to write in, and keeps its outputs from being taken for answers.
const TAG_FILE: &str = "CACHEDIR.TAG";
const TAG: &str =
    "Signature: 8a477f597d28d172789f06886806bc55\n# Written by `gradebench run --keep`.\n";

pub struct Keeper {
    /// By plan.
    folders: Vec<PathBuf>,
    fault: OnceLock<Finding>,
}

impl Keeper {
    /// Refuses a folder that holds anything else, since `1.out` may be somebody's answer.
    pub fn open(top: &Path, plans: &[RunPlan<'_>]) -> Result<Self, CommandError> {
        let (shown, tag) = (top.display(), top.join(TAG_FILE));
        if top.is_file() {
            return Err(CommandError::Usage(format!(
                "--keep takes a folder, and {shown} is a file"
            )));
        }
        if !std::fs::read(&tag).is_ok_and(|text| text == TAG.as_bytes()) {
            if top.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                let message = format!(
                    "{shown} holds other files, which --keep could overwrite; name a new folder"
                );
                return Err(CommandError::Usage(message));
            }
            let unwritable =
                |error| CommandError::Usage(format!("cannot write {shown}: {}", reason(&error)));
            write(&tag, TAG.as_bytes()).map_err(unwritable)?;
        }
        let has_several = |name: &dyn Fn(&RunPlan<'_>) -> String| {
            plans.iter().any(|plan| name(plan) != name(&plans[0]))
        };
        let parts: [&dyn Fn(&RunPlan<'_>) -> String; 2] =
            [&|plan| plan.problem.name.clone(), &|plan| plan.source.name.clone()];
        let parts: Vec<_> = parts.into_iter().filter(|part| has_several(*part)).collect();
        let folder = |plan: &RunPlan<'_>| {
            let names = parts.iter().map(|part| part(plan).replace('/', "_").replace("..", "_"));
            names.fold(top.to_owned(), |folder, name| folder.join(name))
        };
        Ok(Self { folders: plans.iter().map(folder).collect(), fault: OnceLock::new() })
    }

    pub fn save(&self, plan: usize, test: &TestCase, evaluation: &Evaluation) {
        let path = |ending: &str| {
            self.folders[plan].join(format!("{}.{ending}", test.name.replace("..", "_")))
        };
        let saved = write(&path("out"), evaluation.output.bytes())
            .and_then(|()| write(&path("err"), &evaluation.stderr.bytes()[..]));
        self.note(plan, saved);
    }

    /// Saves the program, and says how to debug it on a test.
    pub fn finish(&self, at: usize, plan: &RunPlan<'_>, program: &Program, test: usize) -> Finding {
        let (folder, problem) = (&self.folders[at], plan.problem);
        let quoted = |word: &Path| {
            shlex::try_quote(&word.to_string_lossy()).unwrap_or_default().into_owned()
        };
        let finding = Finding::note(Code::Kept, format!("the outputs are in {}", folder.display()));
        let command = self
            .note(at, program.copy_to(&folder.join("program"), problem.limits.memory))
            .flatten();
        let (Some(command), test) = (command, &problem.tests[test]) else { return finding };
        let arguments =
            test.rules.program_arguments.iter().map(|word| quoted(Path::new(word)) + " ");
        let rest = format!("{}< {}", arguments.collect::<String>(), quoted(&shorten(&test.input)));
        let words: Vec<String> = command.iter().map(|word| quoted(Path::new(word))).collect();
        let sources = plan.source.path().map(shorten);
        let sources = sources
            .as_deref()
            .map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) });
        finding.hint(match (&command[..], sources) {
            ([binary], Some(sources)) if name_of(Path::new(binary)) == "main" => {
                let (sources, run) = (
                    quoted(&Path::new(".").join(sources)),
                    quoted(Path::new(&format!("run {rest}"))),
                );
                format!("to debug test {}:\ngdb -q -d {sources} -ex {run} {}", test.name, words[0])
            }
            _ => format!("to run test {} by hand:\n{} {rest}", test.name, words.join(" ")),
        })
    }

    pub fn fault(self) -> Option<Finding> {
        self.fault.into_inner()
    }

    fn note<T>(&self, plan: usize, outcome: io::Result<T>) -> Option<T> {
        let fault = |error| {
            Finding::error(Code::NotWritten, format!("cannot be written: {}", reason(&error)))
        };
        outcome
            .map_err(|error| self.fault.get_or_init(|| fault(error).at(&self.folders[plan])))
            .ok()
    }
}

fn write(path: &Path, mut bytes: impl Read) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    atomic_file::replace(path, |file| io::copy(&mut bytes, file).map(drop))
}
