//! Finding `%I64d`, which moves 64 bits on Windows, and on Linux moves 32 and gives no error.

use super::recipe::Recipe;
use super::sources::Sources;
use crate::syntax::{Syntax, TokenKind};

/// Whether a string in the part of a C or C++ program that is compiled here has that format.
pub fn is_in(sources: &Sources<'_>) -> bool {
    let Some(language) = sources.language().filter(|language| language.is_c_or_cpp()) else {
        return false;
    };
    let has_format = |text: &[u8]| {
        memchr::memmem::find_iter(text, b"I64")
            .any(|at| text[..at].iter().rev().find(|byte| !byte.is_ascii_digit()) == Some(&b'%'))
    };
    sources.own_files().filter(|(_, text)| has_format(text)).any(|(name, text)| {
        let macros = Recipe::new(language, &sources.options).macros(language);
        let macros = macros.iter().map(String::as_str).chain(["__linux__", "__GNUC__", "__unix__"]);
        let source = Syntax::of(Some(language.family()), name).read(text);
        let source = source.compiled(&macros.collect::<Vec<_>>());
        (0..source.tokens.len())
            .any(|at| source.kind(at) == Some(TokenKind::String) && has_format(source.word(at)))
    })
}
