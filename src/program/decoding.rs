//! The encoding that a solution is compiled in: UTF-8, unless the tests are in a legacy encoding.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::text::legacy_text::{Encoding, to_text};
use crate::text::text_file::read_start;

#[derive(Debug, Default)]
pub struct Decoding {
    /// The inputs and answers of the problem.
    tests: Vec<PathBuf>,
    /// Found out when the first source that is not UTF-8 is met.
    tests_are_legacy: OnceLock<bool>,
}

impl Decoding {
    pub fn for_tests(tests: Vec<PathBuf>) -> Self {
        Self { tests, tests_are_legacy: OnceLock::new() }
    }

    /// Returns `source` as it is to be compiled, and the name of its encoding if that was guessed.
    pub fn apply(
        &self,
        source: Vec<u8>,
        stated: Option<Encoding>,
    ) -> (Vec<u8>, Option<&'static str>) {
        if str::from_utf8(&source).is_ok() || declares_encoding(&source) || self.tests_are_legacy()
        {
            return (source, None);
        }
        let decoded = to_text(&source, stated);
        (decoded.text.into_bytes(), decoded.guess.map(|guess| guess.name()))
    }

    fn tests_are_legacy(&self) -> bool {
        let is_legacy = |path: &PathBuf| {
            read_start(path, 64 << 10).is_ok_and(|start| {
                str::from_utf8(&start).is_err_and(|error| error.error_len().is_some())
            })
        };
        *self.tests_are_legacy.get_or_init(|| self.tests.iter().any(is_legacy))
    }
}

/// Whether the source has a `# coding: gbk` in its first two lines, by which Python will read it.
fn declares_encoding(source: &[u8]) -> bool {
    source.split(|byte| *byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    })
}
