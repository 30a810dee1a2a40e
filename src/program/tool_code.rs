//! What the source of a checker, an interactor or a validator shows about it. The source is read as
//! tokens, so comments and spacing do not count. A tool that cannot be read may do anything.

use std::path::Path;

use crate::config::Protocol;
use crate::syntax::{Source, Syntax, TokenKind};
use crate::text::text_file::read_settings;

#[derive(Default)]
pub struct ToolCode {
    sources: Vec<(&'static Syntax, Vec<u8>)>,
    /// Whether a part of it is a binary, or cannot be read.
    is_opaque: bool,
}

impl ToolCode {
    /// Reads a file, or the files in a folder.
    pub fn read(tool: &Path) -> Self {
        let inner =
            std::fs::read_dir(tool).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut code = Self::default();
        for path in inner.chain([tool.to_owned()]).filter(|path| !path.is_dir()) {
            match read_settings(&path) {
                Ok(text) => code.add(&path, text.as_bytes()),
                Err(_) => code.is_opaque = true,
            }
        }
        code
    }

    pub fn of<'a>(files: impl Iterator<Item = (&'a Path, &'a [u8])>) -> Self {
        let mut code = Self::default();
        files.for_each(|(name, text)| code.add(name, text));
        code
    }

    fn add(&mut self, name: &Path, text: &[u8]) {
        if text.contains(&0) {
            self.is_opaque = true;
        } else if !name.ends_with("testlib.h") {
            // That header has all that any checker could use.
            let is_script = name.extension().is_none() && text.starts_with(b"#!");
            self.sources.push((Syntax::of(is_script.then_some("shell"), name), text.to_vec()));
        }
    }

    /// Whether its code has the tokens of any of `phrases`, such as `quitp` or `exit(42)`.
    pub fn uses(&self, phrases: &[&str]) -> bool {
        self.read_each()
            .any(|source| phrases.iter().any(|phrase| source.find(phrase).next().is_some()))
    }

    /// Whether any of `texts` is in one of its strings.
    pub fn says(&self, texts: &[&str]) -> bool {
        self.has_string(|string| texts.iter().any(|text| string.contains(text)))
    }

    /// Whether it may give a test less than all its points, but more than none, by saying so in
    /// words or in a file. In the other protocols every reply is a number.
    pub fn may_give_partial_credit(&self, protocol: Protocol) -> bool {
        let starts_reply = |text: &str| {
            let text = text.split_once(['"', '\'']).map_or(text, |(_, inside)| inside);
            let text = text.trim_start_matches("\\n");
            text.starts_with("points") || text.starts_with("partially")
        };
        match protocol {
            Protocol::Testlib | Protocol::Kattis if self.is_opaque => true,
            Protocol::Testlib if self.uses(&["testlib.h"]) || self.says(&["testlib.h"]) => {
                self.uses(&["quitp", "quitpi", "_pc", "_points"])
            }
            Protocol::Testlib => self.has_string(starts_reply),
            Protocol::Kattis => {
                self.says(&["score.txt", "score_multiplier.txt"])
                    || self.uses(&["accept_with_score"])
            }
            _ => false,
        }
    }

    pub fn may_close_its_output(&self) -> bool {
        self.is_opaque || self.uses(&["fclose(stdout)", "close(1)", "stdout.close()"])
    }

    fn read_each(&self) -> impl Iterator<Item = Source<'_>> {
        self.sources.iter().map(|(syntax, text)| syntax.read(text))
    }

    /// A shell script needs no quotes, so there each run of tokens with no space is a string too.
    fn has_string(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.read_each().any(|source| {
            let is_shell = source.syntax.name == "shell";
            let pieces =
                source.tokens.chunk_by(|a, b| is_shell && a.range().end == b.range().start);
            pieces.filter(|piece| is_shell || piece[0].kind == TokenKind::String).any(|piece| {
                let range = piece[0].range().start..piece[piece.len() - 1].range().end;
                fits(&String::from_utf8_lossy(&source.text[range]))
            })
        })
    }
}
