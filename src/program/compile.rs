//! Compiling sources under one standard after another, and putting what came of it in a folder.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::compiler::{Compiler, Workspace};
use super::complaint::rejection;
use super::error::{Absence, BuildError, Rejection};
use super::probe::on_path;
use super::recipe::{Recipe, UsedStandard};
use super::sources::{SourceKind, Sources};
use super::tools::Tools;
use super::{jvm, make, sanitizer};
use crate::text::wording::visible_lines;

/// What the cache holds about a program, besides its files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The JVM class with `main`, if the language has one.
    pub class: String,
    pub standard: Option<UsedStandard>,
    /// What the compiler said, although it built the program.
    #[serde(default)]
    pub warnings: String,
}

/// A build on the disk.
pub struct Stored {
    pub files: PathBuf,
    pub record: Record,
    /// Holds the files if the cache does not.
    pub unkept: Option<tempfile::TempDir>,
}

pub enum Compiled<'a> {
    Built(Box<Product<'a>>),
    Rejected {
        rejection: Rejection,
        /// False if an install or a quieter machine may fix it.
        is_lasting: bool,
    },
}

#[derive(Default)]
pub struct Product<'a> {
    pub record: Record,
    /// `None` if there was nothing to compile.
    workspace: Option<Workspace<'a>>,
    /// The program that a Makefile built.
    made: Option<PathBuf>,
}

/// Tries each of `recipes` until one builds. If none does, the first one's complaint is given.
pub fn compile<'a>(
    tools: Tools<'a>,
    sources: &Sources<'_>,
    recipes: &[Recipe],
    readable: &[PathBuf],
) -> Result<Compiled<'a>, BuildError> {
    if tools.language.compile().is_empty() {
        return Ok(Compiled::Built(Box::default()));
    }
    let (mut first, mut is_lasting) = (None, true);
    for recipe in recipes {
        let header = if first.is_none() { tools.header(sources, recipe) } else { None };
        let (mut workspace, mut command) =
            tools.compile(sources, recipe, readable, header.as_ref())?;
        // A complaint must read the same whether or not there was a header.
        if header.is_some() && !workspace.execution.succeeded() {
            drop(workspace);
            (workspace, command) = tools.compile(sources, recipe, readable, None)?;
        }
        if workspace.execution.succeeded() {
            let used = |standard: &crate::config::Standard| UsedStandard {
                name: standard.name().to_owned(),
                is_fallback: first.is_some(),
            };
            let class = if tools.language.uses("{class}") {
                main_class(sources, &workspace)
            } else {
                Some(String::new())
            };
            let Some(class) = class else {
                return Ok(refused("no class has a `public static void main(String[])` method"));
            };
            let warnings = visible_lines(workspace.execution.stderr.bytes().trim_ascii());
            let record = Record { class, standard: recipe.standard.as_ref().map(used), warnings };
            return Ok(built(record, workspace, None));
        }
        let complaint = rejection(&workspace, Some(tools.language), &command);
        // No standard brings a header, or makes a compiler need less.
        is_lasting = complaint.missing.is_none() && workspace.execution.stop.is_none();
        first.get_or_insert(complaint);
        if !is_lasting {
            break;
        }
    }
    Ok(Compiled::Rejected { rejection: first.unwrap_or_default(), is_lasting })
}

/// Runs `make`, with the problem's flags added to every call of the `compilers` for C and C++.
pub fn run_make<'a>(
    tools: Tools<'a>,
    compilers: &[Tools<'_>],
    sources: &Sources<'_>,
    makefile: &Path,
    readable: &[PathBuf],
) -> Result<Compiled<'a>, BuildError> {
    let program = on_path("make").ok_or_else(|| {
        let (message, hint) = ("`make` is not on the PATH".into(), "install it".into());
        BuildError::NotInstalled(Absence { message, hint })
    })?;
    let mut compiler = tools.compiler();
    let mut wrapped = Vec::new();
    for own in compilers {
        let names = if own.language.family() == "cpp" { ["c++", "g++"] } else { ["cc", "gcc"] };
        let tool = own.toolchain.resolve(own.language.compile()).into_iter().next();
        let added = Recipe::new(own.language, &sources.options).added;
        wrapped.push((names, tool.unwrap_or_default(), [own.optional_flags()?, &added].concat()));
        compiler.readable.extend_from_slice(&own.toolchain.readable);
    }
    compiler.readable.extend(readable.iter().chain([&program]).cloned());
    // A Makefile may run what it has built.
    compiler
        .environment
        .extend(sanitizer::ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
    let (command, files) = make::job(sources, (&program, makefile), &wrapped);
    let workspace = compiler.run(command, &files)?;
    if !workspace.execution.succeeded() {
        // A Makefile may call any tool, so its failure may always be the machine's.
        let rejection = rejection(&workspace, Some(tools.language), &[]);
        return Ok(Compiled::Rejected { rejection, is_lasting: false });
    }
    let has_flags = !Recipe::new(tools.language, &sources.options).added.is_empty();
    Ok(match make::product(&workspace, &sources.entry) {
        Ok(_) if has_flags && workspace.open(Path::new(make::WRAPPER_MARK)).is_err() => {
            let message = "the Makefile calls a compiler that the problem's flags and sanitizers do not reach; make it call gcc or g++";
            return Err(BuildError::Failed(message.to_owned()));
        }
        Ok(made) => built(Record::default(), workspace, Some(made)),
        Err(why) => refused(&why),
    })
}

/// Runs the `build` script, if `sources` have one.
pub fn run_script<'a>(
    compiler: &Compiler<'a>,
    sources: &Sources<'_>,
) -> Result<Compiled<'a>, BuildError> {
    if !matches!(sources.kind, SourceKind::Scripted)
        || !sources.files.contains_key(Path::new("build"))
    {
        return Ok(Compiled::Built(Box::default()));
    }
    let command = ["/bin/sh", "-c", "./build"].map(OsString::from).into();
    let workspace = compiler.run(command, &sources.files)?;
    Ok(if !workspace.execution.succeeded() {
        Compiled::Rejected { rejection: rejection(&workspace, None, &[]), is_lasting: false }
    } else if workspace.open(&sources.entry).is_err() {
        refused("the `build` script did not make a `run` file")
    } else {
        built(Record::default(), workspace, None)
    })
}

impl Product<'_> {
    /// Writes the files that the program needs when it runs.
    pub fn write(&self, sources: &Sources<'_>, folder: &Path) -> io::Result<()> {
        if let (Some(made), Some(workspace)) = (&self.made, &self.workspace) {
            return workspace.copy_out(made, &folder.join("main"));
        }
        let needs_sources = sources.language().is_none_or(|language| language.runs_from_source());
        if needs_sources {
            for (name, content) in &sources.files {
                std::fs::create_dir_all(folder.join(name).parent().unwrap_or(folder))?;
                std::fs::write(folder.join(name), content)?;
            }
        }
        let Some(workspace) = &self.workspace else { return Ok(()) };
        let is_needed = |name: &PathBuf| needs_sources || !sources.files.contains_key(name);
        let mut names = workspace.files().into_iter().filter(is_needed);
        names.try_for_each(|name| workspace.copy_out(&name, &folder.join(&name)))
    }
}

fn built(record: Record, workspace: Workspace<'_>, made: Option<PathBuf>) -> Compiled<'_> {
    Compiled::Built(Box::new(Product { record, workspace: Some(workspace), made }))
}

fn refused<'a>(why: &str) -> Compiled<'a> {
    Compiled::Rejected { rejection: why.to_owned().into(), is_lasting: true }
}

fn main_class(sources: &Sources<'_>, workspace: &Workspace<'_>) -> Option<String> {
    let is_class = |name: &PathBuf| name.extension().is_some_and(|ending| ending == "class");
    let read = |name: PathBuf| {
        let mut bytes = Vec::new();
        workspace.open(&name).ok()?.read_to_end(&mut bytes).ok().map(|_| (name, bytes))
    };
    jvm::main_class(&sources.entry, workspace.files().into_iter().filter(is_class).filter_map(read))
}
