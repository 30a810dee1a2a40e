//! A test's files, opened. A small one is read once, whole.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::JudgeError;
use crate::compare::Source;
use crate::files::digest;
use crate::problem::{Problem, TestCase, TestRules};
use crate::text::line_ends;
use crate::text::text_file::{is_utf16, without_mark};
use crate::text::wording::reason;

const HEAD: u64 = 4096;
const BLOCK: u64 = 256 << 10;

/// An input to judge a program on, with all that applies to it.
pub struct Case {
    pub input: Data,
    /// Empty if there is none.
    pub answer: Data,
    pub has_answer: bool,
    pub rules: Arc<TestRules>,
}

impl Case {
    pub fn without_answer(input: Data, rules: &Arc<TestRules>) -> Self {
        Self { input, answer: Data::default(), has_answer: false, rules: Arc::clone(rules) }
    }

    pub fn with_answer(self, answer: Data) -> Self {
        Self { answer, has_answer: true, ..self }
    }

    pub fn share(&self) -> io::Result<Self> {
        let (input, answer) = (self.input.share()?, self.answer.share()?);
        Ok(Self { input, answer, has_answer: self.has_answer, rules: Arc::clone(&self.rules) })
    }

    pub fn open(problem: &Problem, test: &TestCase) -> Result<Self, JudgeError> {
        let open = |path: &Path| {
            let fault = |what: String| {
                JudgeError::Failed(format!("{} {what}", problem.shown(path).display()))
            };
            let data = File::open(path)
                .and_then(Data::new)
                .map_err(|error| fault(format!("cannot be read: {}", reason(&error))))?;
            if is_utf16(&data.head) {
                return Err(fault(
                    "is saved as UTF-16, which programs neither read nor write; `gradebench verify --fix` fixes it"
                        .to_owned(),
                ));
            }
            Ok(data)
        };
        let case = Self::without_answer(open(&test.input)?, &test.rules);
        Ok(if test.has_answer { case.with_answer(open(&test.answer)?) } else { case })
    }
}

#[derive(Default)]
pub struct Data {
    /// The start of the file.
    pub head: Vec<u8>,
    pub size: u64,
    file: Option<File>,
}

impl Data {
    pub fn new(file: File) -> io::Result<Self> {
        let size = file.size()?;
        let mut head = vec![0; size.min(HEAD) as usize];
        file.fill(&mut head, 0)?;
        Ok(Self { head, size, file: Some(file) })
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, head: bytes, file: None }
    }

    pub fn share(&self) -> io::Result<Self> {
        Ok(Self {
            head: self.head.clone(),
            size: self.size,
            file: self.file.as_ref().map(File::try_clone).transpose()?,
        })
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        crate::compare::read_range(self, 0, usize::MAX)
    }

    pub fn digest(&self) -> io::Result<String> {
        digest::of_reader(self.bytes()).map(digest::short)
    }

    /// Every byte.
    pub fn bytes(&self) -> impl Read {
        self.read_from(0)
    }

    /// All but a byte-order mark, which an editor added and a program would trip on.
    pub fn content(&self) -> impl Read {
        self.read_from((self.head.len() - without_mark(&self.head).len()) as u64)
    }

    pub fn has_cr(&self) -> bool {
        line_ends::has_cr(self.bytes()).unwrap_or(false)
    }

    fn read_from(&self, offset: u64) -> impl Read {
        BufReader::with_capacity(self.size.clamp(1, BLOCK) as usize, Cursor { data: self, offset })
    }
}

impl Source for Data {
    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        match &self.file {
            Some(file) if offset + buffer.len() as u64 > self.head.len() as u64 => {
                file.fill(buffer, offset)
            }
            _ => Source::fill(&self.head.as_slice(), buffer, offset),
        }
    }
}

struct Cursor<'a> {
    data: &'a Data,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.data.size - self.offset).min(buffer.len() as u64) as usize;
        if length > 0 {
            self.data.fill(&mut buffer[..length], self.offset)?;
            self.offset += length as u64;
        }
        Ok(length)
    }
}
