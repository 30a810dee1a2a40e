//! Leaves out the code that the preprocessor would, as far as that is plain to see.

use std::collections::HashSet;

use super::lexer::TokenKind;
use super::source::Source;

/// An `#if` that has not met its `#endif`.
struct Condition {
    is_inside_skipped: bool,
    /// Whether one of its branches so far is known to be compiled.
    is_settled: bool,
}

impl Source<'_> {
    /// This source without the branches that are known not to be compiled when `defined` are the
    /// compiler's macros. It follows `#if 0`, `#ifdef`, `#ifndef` and a lone `defined`; of any
    /// other condition, all branches stay.
    pub fn compiled(self, defined: &[&str]) -> Self {
        if !self.syntax.directives {
            return self;
        }
        let mut macros: HashSet<&[u8]> = defined.iter().map(|name| name.as_bytes()).collect();
        let mut open: Vec<Condition> = Vec::new();
        let mut is_skipping = false;
        let mut kept = Vec::with_capacity(self.tokens.len());
        for (at, token) in self.tokens.iter().enumerate() {
            if token.kind == TokenKind::Directive {
                let words: Vec<&[u8]> = (at + 1..self.next_line(at))
                    .map(|at| self.word(at))
                    .filter(|word| !matches!(*word, b"(" | b")"))
                    .collect();
                if let [b"if" | b"ifdef" | b"ifndef", ..] = words[..] {
                    open.push(Condition { is_inside_skipped: is_skipping, is_settled: false });
                }
                match (&words[..], open.last_mut()) {
                    ([b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else", ..], Some(condition)) => {
                        let holds = holds(&words, &macros);
                        is_skipping = condition.is_inside_skipped
                            || condition.is_settled
                            || holds == Some(false);
                        condition.is_settled |= holds == Some(true);
                    }
                    ([b"endif", ..], Some(condition)) => {
                        is_skipping = condition.is_inside_skipped;
                        open.pop();
                    }
                    ([b"define", name, ..], _) if !is_skipping => {
                        macros.insert(name);
                    }
                    ([b"undef", name], _) if !is_skipping => {
                        macros.remove(name);
                    }
                    _ => {}
                }
            }
            if !is_skipping {
                kept.push(*token);
            }
        }
        Self::new(self.syntax, self.text, kept)
    }
}

/// `None` if it cannot be told.
fn holds(words: &[&[u8]], macros: &HashSet<&[u8]>) -> Option<bool> {
    match words {
        [b"else", ..] | [_, b"1" | b"true"] => Some(true),
        [_, b"0" | b"false"] => Some(false),
        [b"ifdef", name] | [_, b"defined", name] => Some(macros.contains(name)),
        [b"ifndef", name] | [_, b"!", b"defined", name] => Some(!macros.contains(name)),
        [_, name] if !macros.contains(name) && !name[0].is_ascii_digit() => Some(false),
        _ => None,
    }
}
