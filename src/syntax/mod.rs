//! The one reader of source code: its tokens, its brackets and what it defines.
//!
//! Languages are tables in `syntaxes.toml`. Nothing is parsed, so any bytes can be read, with no
//! error and no recursion, however broken or deeply nested they are.

mod branches;
mod definitions;
mod lexer;
mod mutation;
mod source;
mod table;
#[cfg(test)]
mod tests;

pub use self::definitions::{Definition, DefinitionKind};
pub use self::lexer::TokenKind;
pub use self::mutation::MutationKind;
pub use self::source::Source;
pub use self::table::{Blocks, Syntax};
