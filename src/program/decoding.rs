//! The encoding that a solution is compiled in: UTF-8, unless the tests are in a legacy encoding.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::syntax::{Syntax, TokenKind};
use crate::text::encoding::{Encoding, decode};
use crate::text::text_file::read_start;

#[derive(Debug, Default)]
pub struct Decoding {
    /// What `--encoding` says.
    stated: Option<Encoding>,
    /// The inputs and answers of the problem.
    tests: Vec<PathBuf>,
    /// Found out when the first source that is not UTF-8 is met.
    tests_are_legacy: OnceLock<bool>,
}

impl Decoding {
    pub fn new(stated: Option<Encoding>, tests: Vec<PathBuf>) -> Self {
        Self { stated, tests, tests_are_legacy: OnceLock::new() }
    }

    /// Returns `source` as it is to be compiled. Bytes outside comments that cannot be decoded stay.
    pub fn apply(&self, name: &Path, source: Vec<u8>) -> Vec<u8> {
        if !self.is_undecoded(&source) {
            return source;
        }
        match decode(&source, self.stated) {
            (text, false) => text.into_owned().into_bytes(),
            _ => with_plain_comments(name, source),
        }
    }

    /// Whether `source` has bytes whose meaning is not known.
    pub fn is_undecoded(&self, source: &[u8]) -> bool {
        str::from_utf8(source).is_err() && !declares_encoding(source) && !self.tests_are_legacy()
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

/// Puts `?` for each byte of a comment that is not ASCII, which some compilers refuse even there.
fn with_plain_comments(name: &Path, mut source: Vec<u8>) -> Vec<u8> {
    let tokens = Syntax::of(None, name).tokens(&source);
    let comments: Vec<_> = tokens.filter(|token| token.kind == TokenKind::Comment).collect();
    for comment in comments {
        let mut follows_lead = false;
        for byte in &mut source[comment.range()] {
            // Half a Chinese or Japanese letter may be a backslash, which would join two lines.
            let is_letter = !byte.is_ascii() || (follows_lead && *byte == b'\\');
            follows_lead = !byte.is_ascii();
            if is_letter {
                *byte = b'?';
            }
        }
    }
    source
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
