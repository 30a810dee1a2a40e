//! A program as it is compared: the code that it uses, with all that is easy to change folded
//! away, cut into overlapping runs of tokens.

use std::collections::HashSet;
use std::path::Path;

use super::used_code::{self, Name, name_at};
use crate::report::SourceText;
use crate::syntax::{Blocks, Source, Syntax, TokenKind};

/// The tokens in a run.
pub const RUN: usize = 10;
/// Of one program, no more tokens than these are compared.
pub const MOST_TOKENS: usize = 100_000;

/// The hash of a run. It is the same on every machine.
pub type Fingerprint = u32;

pub struct Outline {
    /// In the order of the text. None reaches from one definition into another.
    pub runs: Vec<Run>,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub fingerprint: Fingerprint,
    /// The count of tokens before it.
    pub start: usize,
    pub file: usize,
    pub first_line: u32,
    pub last_line: u32,
}

struct Symbol {
    folded: u64,
    /// The file, and the definition in it.
    place: (usize, usize),
    line: u32,
}

const NAME: u64 = 1;
const NUMBER: u64 = 2;
const STRING: u64 = 3;

impl Outline {
    /// `called` are the names that the problem's driver uses.
    pub fn of(files: &[SourceText], called: &HashSet<Name>) -> Self {
        let sources: Vec<Source<'_>> = files.iter().map(read).collect();
        let mut owners = used_code::owners(&sources, Some(called));
        used_code::drop_unused_variables(&sources, &mut owners);
        Self::of_tokens(&sources, owners)
    }

    fn of_tokens(sources: &[Source<'_>], owners: Vec<Vec<Option<usize>>>) -> Self {
        let mut symbols: Vec<Symbol> = Vec::new();
        for (file, (source, owners)) in sources.iter().zip(owners).enumerate() {
            for (at, owner) in owners.into_iter().enumerate() {
                if let Some((owner, folded)) = owner.zip(fold(source, at))
                    && symbols.len() < MOST_TOKENS
                {
                    let line = source.tokens[at].line;
                    symbols.push(Symbol { folded, place: (file, owner), line });
                }
            }
        }
        let windows = symbols.windows(RUN).enumerate();
        let runs = windows.filter_map(|(start, window)| run(start, window));
        Self { runs: runs.collect() }
    }

    /// Sorted, and each once.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let mut all: Vec<Fingerprint> = self.runs.iter().map(|run| run.fingerprint).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

/// Those of a file that authors were given, however much of it their programs use.
pub fn all_fingerprints(file: &SourceText) -> Vec<Fingerprint> {
    let sources = [read(file)];
    let mut owners = used_code::owners(&sources, None);
    let mut all = Outline::of_tokens(&sources, owners.clone()).fingerprints();
    used_code::drop_unused_variables(&sources, &mut owners);
    all.extend(Outline::of_tokens(&sources, owners).fingerprints());
    all
}

/// Every name in these files.
pub fn names_in(files: &[SourceText]) -> HashSet<Name> {
    let mut names = HashSet::new();
    for source in files.iter().map(read) {
        let found = (0..source.tokens.len()).filter(|at| source.kind(*at) == Some(TokenKind::Name));
        names.extend(found.map(|at| name_at(&source, at)));
    }
    names
}

fn read(file: &SourceText) -> Source<'_> {
    let read = || Syntax::of(None, Path::new(&file.name)).read(file.text.as_bytes());
    let whole = read();
    let size = whole.tokens.len();
    let compiled = whole.compiled(&["ONLINE_JUDGE"]);
    // The compiler has macros of its own, and one of them may guard the whole program.
    if 2 * compiled.tokens.len() < size { read() } else { compiled }
}

/// What the token at `at` counts as; `None` if it counts for nothing.
fn fold(source: &Source<'_>, at: usize) -> Option<u64> {
    let (syntax, word) = (source.syntax, source.word(at));
    let is_primitive = |at: usize| syntax.is_among(source.word(at), &syntax.primitive_types);
    match source.kind(at)? {
        TokenKind::Name if word == b"std" => None,
        TokenKind::Name => Some(NAME),
        TokenKind::Number => Some(NUMBER),
        TokenKind::String if source.kind(at + 1) == Some(TokenKind::String) => None,
        TokenKind::String => Some(STRING),
        // `int`, `long long` and a `typedef` of either are alike.
        TokenKind::Keyword if is_primitive(at) => (!is_primitive(at + 1)).then_some(NAME),
        TokenKind::Keyword if syntax.modifiers.has(word) => None,
        TokenKind::Keyword
            if syntax.blocks == Blocks::BeginEnd
                && (source.is(at, "begin") || source.is(at, "end")) =>
        {
            None
        }
        _ if matches!(word, b"{" | b"}") => None,
        _ if word == b";" && syntax.lines_end_statements => None,
        _ if word == b"::" && at > 0 && source.is(at - 1, "std") => None,
        _ => Some(name_at(source, at)),
    }
}

fn run(start: usize, window: &[Symbol]) -> Option<Run> {
    let (first, last) = (window.first()?, window.last()?);
    let hash = window.iter().fold(0, |hash: u64, symbol| {
        (hash.rotate_left(23) ^ symbol.folded).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    window.iter().all(|symbol| symbol.place == first.place).then_some(Run {
        fingerprint: (hash >> 32) as u32,
        start,
        file: first.place.0,
        first_line: first.line,
        last_line: last.line,
    })
}
