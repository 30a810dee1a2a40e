//! What happens when the cache has no build: compiling, and storing what came of it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::precompile::wants_header;
use super::{Builder, Built, Purpose, Record, compile_key, kind_name, sample};
use crate::cache::{Key, Kind};
use crate::program::compiler::{Compiler, Workspace, as_argument, expand};
use crate::program::imports::LIBRARY_FOLDER;
use crate::program::sources::{SourceKind, Sources};
use crate::program::{BuildError, Language, jvm, link};

impl Builder {
    pub(super) fn compile_and_store(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
        key: &Key,
        purpose: Purpose,
    ) -> Result<Built, BuildError> {
        let workspace = self.compile(sources, readable, None)?;
        let record =
            workspace.as_ref().map_or(Ok(String::new()), |workspace| outcome(sources, workspace));
        if let Err(complaint) = &record {
            if purpose != Purpose::Sample {
                self.check_health(kind_name(sources.kind))?;
            }
            // A sample's failure may be mended, and a limit may not be hit on a quieter machine.
            if purpose == Purpose::Sample
                || workspace.as_ref().is_some_and(|workspace| workspace.execution.stop.is_some())
            {
                return Err(BuildError::Rejected(complaint.clone()));
            }
        }
        let runs_from_sources = !matches!(sources.kind, SourceKind::In(language) if !language.run().iter().any(|word| word.contains("{source}")));
        let fill = |folder: &Path| {
            for (name, content) in sources.files.iter().filter(|_| runs_from_sources) {
                std::fs::create_dir_all(folder.join(name).parent().unwrap_or(folder))?;
                std::fs::write(folder.join(name), content)?;
            }
            let Some(workspace) = workspace.as_ref().filter(|_| record.is_ok()) else {
                return Ok(());
            };
            let is_product =
                |name: &PathBuf| runs_from_sources || !sources.files.contains_key(name);
            workspace
                .files()
                .into_iter()
                .filter(is_product)
                .try_for_each(|name| workspace.copy_out(&name, &folder.join(&name)))
        };
        // A large class would fill the disk before anything could be removed.
        if purpose == Purpose::Submission && self.cache.has_grown_much() {
            let (draft, files) = self.cache.draft(fill)?;
            return Ok(Built { files, record, unkept: Some(draft) });
        }
        Ok(Built { files: self.cache.save(Kind::Build, key, &record, fill)?, record, unkept: None })
    }

    /// `None` if there is nothing to compile.
    fn compile(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
        link: Option<&[OsString]>,
    ) -> Result<Option<Workspace<'_>>, BuildError> {
        let (language, toolchain) = self.tools_for(sources)?;
        let mut compiler = Compiler::new(&self.executor, language, &toolchain);
        compiler.readable.extend(readable.iter().filter_map(|path| std::path::absolute(path).ok()));
        let command = match sources.kind {
            SourceKind::In(language) if !language.compile().is_empty() => {
                let header = wants_header(sources).and_then(|language| self.header(language));
                compiler.readable.extend(header.cloned());
                let folders =
                    header.map(PathBuf::as_path).into_iter().chain([Path::new(LIBRARY_FOLDER)]);
                let lists = [
                    ("{sources}", sources.units.iter().map(|unit| as_argument(unit)).collect()),
                    ("{source}", vec![as_argument(&sources.entry)]),
                    (
                        "{includes}",
                        folders.flat_map(|folder| ["-I".into(), folder.into()]).collect(),
                    ),
                    (
                        "{link}",
                        link.map_or_else(|| self.link_flags(language), |link| Ok(link.to_vec()))?,
                    ),
                    ("{dir}", vec![".".into()]),
                ];
                expand(&toolchain.resolve(language.compile()), &lists)
            }
            SourceKind::Scripted if sources.files.contains_key(Path::new("build")) => {
                ["/bin/sh", "-c", "./build"].map(OsString::from).into()
            }
            _ => return Ok(None),
        };
        compiler.run(command, &sources.files).map(Some)
    }

    fn link_flags(&self, language: &Language) -> Result<Vec<OsString>, BuildError> {
        let Some(sample) = sample(language).filter(|_| language.uses("{link}")) else {
            return Ok(Vec::new());
        };
        let works = |flags: &[OsString]| {
            Ok(self
                .compile(&sample, &[], Some(flags))?
                .is_some_and(|built| built.execution.succeeded()))
        };
        let choose =
            || link::flags(&self.cache, compile_key(language, self.toolchain(language)?), works);
        self.known[&language.name].link.get_or_init(choose).clone()
    }
}

fn outcome(sources: &Sources<'_>, workspace: &Workspace<'_>) -> Record {
    if !workspace.execution.succeeded() {
        return Err(workspace.complaint());
    }
    match sources.kind {
        SourceKind::In(language) if language.uses("{class}") => {
            let classes = workspace
                .files()
                .into_iter()
                .filter(|name| name.extension().is_some_and(|ending| ending == "class"));
            let read = |name: PathBuf| {
                let mut bytes = Vec::new();
                workspace.open(&name).ok()?.read_to_end(&mut bytes).ok().map(|_| (name, bytes))
            };
            jvm::main_class(&sources.entry, classes.filter_map(read)).ok_or_else(|| {
                "no class has a `public static void main(String[])` method".to_owned()
            })
        }
        SourceKind::Scripted if workspace.open(&sources.entry).is_err() => {
            Err("the `build` script did not make a `run` file".to_owned())
        }
        _ => Ok(String::new()),
    }
}
