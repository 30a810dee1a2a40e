//! An attempt's files, read and made into UTF-8, and gathered into a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Attempt;
use crate::cache::Key;
use crate::files::temp_area::empty_folder;
use crate::program::{
    BuildEnv, BuildError, Builder, Bundle, HandIn, Languages, Origin, ProgramSource, outputs,
};
use crate::report::SourceText;
use crate::text::encoding::to_text;
use crate::text::text_file::{read_bounded, to_utf8};
use crate::text::wording::{char_start, reason};

/// How much of a submission's text a report holds.
const MOST_SHOWN: usize = 64 << 10;
/// A staging folder that stays empty, so that a lone source finds no file beside it.
const NOTHING: &str = "nothing";

pub struct SubmissionFiles {
    /// The main one is first.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub language: String,
    pub links_more: bool,
    folders: Vec<PathBuf>,
}

impl SubmissionFiles {
    /// Reads an attempt as it will be compiled.
    pub fn read(
        attempt: &Attempt,
        languages: &Languages,
        build_env: &BuildEnv,
    ) -> Result<Self, BuildError> {
        let mut files = Vec::new();
        let mut size = 0;
        for (name, path) in &attempt.files {
            size += path.metadata().map_or(0, |about| about.len());
            if build_env.takes_outputs {
                outputs::check_size(size)?;
            } else {
                HandIn::check_size(size)?;
            }
            let unreadable = |error| {
                BuildError::Failed(format!("cannot read {}: {}", name.display(), reason(&error)))
            };
            let mut content =
                to_utf8(read_bounded(path, outputs::LARGEST_OUTPUTS).map_err(unreadable)?);
            if let Some(decoding) = build_env.decoding.as_ref().filter(|_| !build_env.takes_outputs)
            {
                content = decoding.apply(name, content);
            }
            files.push((name.clone(), content));
        }
        let language = files.first().and_then(|(name, content)| languages.of_file(name, content));
        let language = match language {
            _ if build_env.takes_outputs => outputs::OUTPUTS.to_owned(),
            language => language.map(|language| language.name.clone()).unwrap_or_default(),
        };
        Ok(Self {
            files,
            language,
            links_more: attempt.links_more,
            folders: attempt.folders.clone(),
        })
    }

    /// The same for the same text, whatever the files are called and however their lines end.
    pub fn digest(&self) -> String {
        let text = |content: &[u8]| {
            let lines = content.trim_ascii_end().split(|byte| *byte == b'\n');
            lines.fold(Key::lasting(), |key, line| key.with(line.trim_ascii_end())).hex()
        };
        let mut texts: Vec<String> = self.files.iter().map(|(_, content)| text(content)).collect();
        texts.sort();
        Key::lasting().with(texts.concat()).hex()
    }

    pub fn texts(&self) -> Vec<SourceText> {
        let mut room = MOST_SHOWN;
        let text = |(name, content): &(PathBuf, Vec<u8>)| {
            let shown =
                if content.len() > room { &content[..char_start(content, room)] } else { content };
            room -= shown.len();
            SourceText {
                name: name.display().to_string(),
                text: to_text(shown).into_owned(),
                cut: shown.len() < content.len(),
            }
        };
        self.files.iter().map(text).collect()
    }

    /// The program, with what the problem adds to it. `staging` is a folder to work in.
    pub fn bundle(
        &self,
        builder: &Builder,
        build_env: &BuildEnv,
        hand_in: &Arc<HandIn>,
        staging: &Path,
    ) -> Result<Bundle, BuildError> {
        if build_env.takes_outputs {
            return Ok(Bundle::of_outputs(self.files.iter().cloned().collect()));
        }
        let main = self.files.first().map(|(name, _)| name.clone()).unwrap_or_default();
        // Most programs are one file, and writing it out would cost more than all the rest.
        let is_lone = !self.links_more && self.folders.is_empty() && main.iter().count() == 1;
        let (folder, content) = match &self.files[..] {
            [(_, content)] if is_lone => (staging.join(NOTHING), Some(content.clone())),
            _ => (self.write_into(staging)?, None),
        };
        if !folder.exists() {
            std::fs::create_dir_all(&folder)?;
        }
        let path = if self.links_more { folder } else { folder.join(&main) };
        let source = ProgramSource {
            language: Some(self.language.clone()),
            hand_in: Some(Arc::clone(hand_in)),
            entry: self.links_more.then(|| main.clone()),
            content,
            ..ProgramSource::new(Origin::Path(path), main.display().to_string())
        };
        builder.bundle(&source, build_env)
    }

    /// Writes the files into this thread's folder in `staging`, and returns that folder.
    fn write_into(&self, staging: &Path) -> std::io::Result<PathBuf> {
        let folder = staging.join(rayon::current_thread_index().map_or(0, |at| at + 1).to_string());
        if folder.exists() {
            empty_folder(&folder)?;
        }
        self.folders.iter().try_for_each(|name| std::fs::create_dir_all(folder.join(name)))?;
        for (name, content) in &self.files {
            let path = folder.join(name);
            if let Some(parent) = path.parent().filter(|parent| !parent.exists()) {
                std::fs::create_dir_all(parent)?;
            }
            std::fs::write(path, content)?;
        }
        Ok(folder)
    }
}
