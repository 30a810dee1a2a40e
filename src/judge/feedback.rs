//! What a multi-pass checker or interactor leaves in its feedback folder for the next pass.

use std::io;
use std::path::{Path, PathBuf};

use super::data::Data;
use crate::exec::Scratch;

/// The Kattis protocol wants the slash.
pub const FEEDBACK_FOLDER: &str = "feedback/";
pub const NEXT_INPUT: &str = "nextpass.in";

#[derive(Default)]
pub struct Feedback(Vec<(PathBuf, Vec<u8>)>);

impl Feedback {
    pub fn gather(scratch: &Scratch) -> io::Result<Self> {
        let names = scratch.files().into_iter().filter(|name| name.starts_with(FEEDBACK_FOLDER));
        let opened = names.filter_map(|name| Some((scratch.open(&name)?, name)));
        let read = opened.map(|(file, name)| Ok((name, Data::new(file)?.to_vec()?)));
        read.collect::<io::Result<_>>().map(Self)
    }

    pub fn restore(&self, scratch: &Scratch) -> io::Result<()> {
        self.0.iter().try_for_each(|(name, content)| scratch.put(name, content.as_slice()))
    }

    pub fn take_next_input(&mut self) -> Option<Vec<u8>> {
        let wanted = Path::new(FEEDBACK_FOLDER).join(NEXT_INPUT);
        let index = self.0.iter().position(|(name, _)| *name == wanted)?;
        Some(self.0.remove(index).1)
    }
}
