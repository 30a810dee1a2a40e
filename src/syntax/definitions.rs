//! Finds the functions, types and macros that a source defines, from the look of their first
//! lines. What a function defines inside itself is part of that function.

use std::ops::Range;

use super::lexer::TokenKind;
use super::source::Source;
use super::table::Blocks;

/// Its numbers are positions in `Source::tokens`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub name: usize,
    /// All of it, from the modifiers and the return type on.
    pub tokens: Range<usize>,
    /// With its braces, if it has any.
    pub body: Range<usize>,
    /// Whether it is inside a class, a namespace or another block.
    pub is_member: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Function,
    Type,
    Macro,
}

/// How far a body is looked for after a name. Without a bound, nonsense could take quadratic time.
const LONGEST_HEAD: usize = 100;

impl Source<'_> {
    /// Functions and methods, in the order of the text.
    pub fn functions(&self) -> Vec<Definition> {
        let mut all = self.definitions();
        all.retain(|definition| definition.kind == DefinitionKind::Function);
        all
    }

    /// In the order of the text: a type comes before its methods.
    pub fn definitions(&self) -> Vec<Definition> {
        let mut found = Vec::new();
        let (mut at, mut statement, mut block_end) = (0, 0, 0);
        while let Some(token) = self.tokens.get(at) {
            if token.starts_line && !self.syntax.bare_functions {
                statement = at;
            }
            let mut next = at + 1;
            if let Some((kind, name, body)) = self.definition_at(at) {
                let is_member = match self.syntax.blocks {
                    Blocks::Indented => self.indent(statement) > 0,
                    _ => at < block_end,
                };
                next = if kind == DefinitionKind::Type { body.start } else { body.end };
                let start = if kind == DefinitionKind::Macro { at } else { statement };
                found.push(Definition { kind, name, tokens: start..body.end, body, is_member });
                statement = next;
            } else if token.kind == TokenKind::Directive {
                next = self.next_line(at);
                statement = next;
            } else if matches!(self.word(at), b";" | b"{" | b"}") {
                block_end = block_end.max(self.after(at));
                statement = next;
            }
            at = next;
        }
        found
    }

    /// The kind, the name and the body of what the token at `at` starts to define.
    fn definition_at(&self, at: usize) -> Option<(DefinitionKind, usize, Range<usize>)> {
        let (syntax, word) = (self.syntax, self.word(at));
        let is_name = |at: usize| self.kind(at) == Some(TokenKind::Name);
        if self.kind(at) == Some(TokenKind::Directive) {
            let end = self.next_line(at);
            let is_macro = self.is(at + 1, "define") && at + 2 < end;
            is_macro.then_some((DefinitionKind::Macro, at + 2, at + 3..end))
        } else if syntax.is_among(word, &syntax.function_words) {
            let name = self.function_name(at)?;
            Some((DefinitionKind::Function, name, self.body(at, name)?))
        } else if syntax.type_words.has(word) && is_name(at + 1) {
            // Not `struct node *next` or `template <class T>`.
            let goes_on = matches!(self.word(at + 2), b"{" | b":" | b"<" | b"(" | b"final");
            if syntax.bare_functions && !goes_on && self.kind(at + 2) != Some(TokenKind::Keyword) {
                return None;
            }
            let body = self.body(at, at + 1).unwrap_or(at + 2..at + 2);
            Some((DefinitionKind::Type, at + 1, body))
        } else if syntax.bare_functions && self.starts_bare_function(at) {
            Some((DefinitionKind::Function, at, self.body(at, at)?))
        } else {
            None
        }
    }

    fn starts_bare_function(&self, at: usize) -> bool {
        let is_called = at > 0 && matches!(self.word(at - 1), b"." | b"new" | b"=" | b"@" | b"(");
        if self.kind(at) != Some(TokenKind::Name) || !self.is(at + 1, "(") || is_called {
            return self.is(at, "operator") && self.kind(at) == Some(TokenKind::Keyword);
        }
        let next = self.word(self.after(at + 1));
        matches!(next, b"{" | b":" | b"->" | b"const" | b"noexcept" | b"override" | b"throws")
            || matches!(next, b"where" | b"=>")
    }

    /// The name after the keyword at `at`, past Go's receiver and Kotlin's `<T> List<T>.`.
    fn function_name(&self, at: usize) -> Option<usize> {
        let (mut next, mut name, mut angles) = (at + 1, None, 0);
        if self.is(next, "(") {
            next = self.after(next);
        }
        for at in next..next + LONGEST_HEAD {
            match self.word(at) {
                b"<" => angles += 1,
                b">" => angles -= 1,
                b">>" => angles -= 2,
                _ if angles > 0 => {}
                b"." | b"*" | b"?" => {}
                _ if self.kind(at) == Some(TokenKind::Name) => name = Some(at),
                _ if self.is(at + 1, ".") => {}
                _ => break,
            }
        }
        name
    }

    /// The body of what has its keyword at `keyword`; `None` if it is only declared.
    fn body(&self, keyword: usize, name: usize) -> Option<Range<usize>> {
        match self.syntax.blocks {
            Blocks::Braces => self.braced_body(name),
            Blocks::Indented => self.indented_body(keyword),
            Blocks::BeginEnd => self.begin_end_body(name),
        }
    }

    fn braced_body(&self, name: usize) -> Option<Range<usize>> {
        let mut is_past_colon = false;
        for at in self.head(name + 1) {
            let word = self.word(at);
            // In a constructor's list, `size{0}` is no body.
            let is_initializer = is_past_colon && matches!(self.word(self.after(at)), b"," | b"{");
            match word {
                b"{" if !is_initializer => {
                    return Some(at..self.partner(at).map_or(self.tokens.len(), |end| end + 1));
                }
                b"=" | b"=>" if !self.is(name, "operator") && self.is_expression_body(at) => {
                    return Some(at + 1..self.next_line(at + 1).min(self.tokens.len()));
                }
                b":" => is_past_colon = true,
                b";" | b"}" => return None,
                _ if self.syntax.function_words.has(word) && self.tokens[at].starts_line => break,
                _ if self.syntax.type_words.has(word) && self.tokens[at].starts_line => break,
                _ => {}
            }
        }
        None
    }

    /// Kotlin's `fun f() = 1` and C#'s `int F() => 1;`, but not Rust's `Iterator<Item = u8>`.
    fn is_expression_body(&self, at: usize) -> bool {
        let is_bound = matches!(self.word(at.saturating_sub(2)), b"<" | b",")
            && self.kind(at - 1) == Some(TokenKind::Name);
        at + 1 < self.tokens.len()
            && !is_bound
            && (self.is(at, "=>") || !self.syntax.bare_functions)
    }

    fn indented_body(&self, keyword: usize) -> Option<Range<usize>> {
        let first =
            if keyword > 0 && self.is(keyword - 1, "async") { keyword - 1 } else { keyword };
        if !self.tokens[first].starts_line {
            return None;
        }
        let colon = self.head(keyword).find(|at| self.is(*at, ":"))?;
        let (indent, mut end) = (self.indent(first), self.next_line(colon));
        while end < self.tokens.len() && self.indent(end) > indent {
            end = self.next_line(end);
        }
        Some(colon + 1..end)
    }

    fn begin_end_body(&self, name: usize) -> Option<Range<usize>> {
        let (mut unfinished, mut depth, mut start) = (1, 0, name + 1);
        for at in name..self.tokens.len() {
            match &self.word(at).to_ascii_lowercase()[..] {
                b"function" | b"procedure" if depth == 0 => unfinished += 1,
                b"forward" | b"implementation" if depth == 0 => return None,
                b"begin" if depth == 0 => (start, depth) = (at, 1),
                b"begin" | b"case" | b"try" if depth > 0 => depth += 1,
                b"end" if depth == 1 && unfinished == 1 => return Some(start..at + 1),
                b"end" if depth == 1 => (unfinished, depth) = (unfinished - 1, 0),
                b"end" if depth > 1 => depth -= 1,
                _ => {}
            }
            if unfinished > LONGEST_HEAD {
                return None;
            }
        }
        Some(start..self.tokens.len())
    }

    /// The positions from `start` on, outside brackets, as far as a body may be.
    fn head(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |at| Some(self.after(*at)))
            .take(LONGEST_HEAD)
            .take_while(|at| *at < self.tokens.len())
    }

    /// The count of spaces and tabs before the token at `at`.
    pub fn indent(&self, at: usize) -> usize {
        let before = &self.text[..self.tokens[at].range().start];
        before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }
}
