//! A submission's own `main`: finding it, and setting it aside where a driver has the real one.
//! Every line keeps its number, so that a compiler's message points at the student's own line.

use std::ops::Range;
use std::path::Path;

use super::files::LIBRARY_FOLDER;
use super::language::Language;
use super::sources::Sources;
use crate::syntax::{Blocks, Source, Syntax};

const NEW_NAME: &str = "main_of_the_submission";

/// For C, C++ and the languages that look like them.
pub fn has_main(source: &[u8]) -> bool {
    let source = Syntax::of(Some("cpp"), Path::new("")).read(source);
    let starts = ["main(", "void Main(", "int Main(", "Task Main("];
    starts.iter().any(|phrase| source.find(phrase).next().is_some())
}

pub(super) fn is_in(sources: &Sources<'_>) -> bool {
    sources.files.iter().any(|(name, text)| !name.starts_with(LIBRARY_FOLDER) && has_main(text))
}

pub(super) fn set_aside(sources: &mut Sources<'_>, language: &Language) {
    for (name, text) in &mut sources.files {
        if name.starts_with(LIBRARY_FOLDER) || !language.owns(name) {
            continue;
        }
        let source = Syntax::of(Some(&language.name), name).read(text);
        let mut edits = if source.syntax.blocks == Blocks::Indented {
            bare_calls(&source)
        } else if language.uses("{sources}") && !language.uses("{class}") {
            // Only where all files are linked into one program can two of them clash.
            renamings(&source, language)
        } else {
            Vec::new()
        };
        edits.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        for (place, new) in edits {
            text.splice(place, new.bytes());
        }
    }
}

type Edit = (Range<usize>, &'static str);

/// Python runs a `main()` that stands on a line of its own when the file is imported.
fn bare_calls(source: &Source<'_>) -> Vec<Edit> {
    let is_bare = |at: &usize| {
        source.tokens[*at].starts_line
            && source.indent(*at) == 0
            && source.tokens.get(at + 3).is_none_or(|next| next.starts_line)
    };
    let call = |at: usize| source.tokens[at].range().start..source.tokens[at + 2].range().end;
    source.find("main()").filter(is_bare).map(|at| (call(at), "pass")).collect()
}

fn renamings(source: &Source<'_>, language: &Language) -> Vec<Edit> {
    if language.uses("{includes}") {
        return renamings_in_c(source);
    }
    let word = if language.name == "csharp" { "Main" } else { "main" };
    let mut mains = source.functions();
    mains.retain(|function| {
        source.is(function.name, word) && (word == "Main" || !function.is_member)
    });
    mains.iter().map(|main| (source.tokens[main.name].range(), NEW_NAME)).collect()
}

/// Renames each `main(` outside all brackets. That also finds a heading in the oldest style, and
/// two headings for one body under `#ifdef`.
fn renamings_in_c(source: &Source<'_>) -> Vec<Edit> {
    let (mut edits, mut returns_a_value) = (Vec::new(), false);
    let outermost = std::iter::successors(Some(0), |at| Some(source.after(*at)));
    for at in outermost.take_while(|at| *at < source.tokens.len()) {
        let before = source.word(at.wrapping_sub(1));
        let is_main = source.is(at, "main") && source.is(at + 1, "(") && before != b"::";
        if is_main && !source.tokens[at].in_directive {
            edits.push((source.tokens[at].range(), NEW_NAME));
            returns_a_value = before != b"void" && !source.is(source.after(at + 1), ";");
        } else if let (true, true, Some(end)) =
            (returns_a_value, source.is(at, "{"), source.partner(at))
        {
            // No other function than `main` may end without returning its value.
            let end = source.tokens[end].range().start;
            edits.push((end..end, "return 0;"));
            returns_a_value = false;
        }
    }
    edits
}
