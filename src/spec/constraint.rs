//! What a plan's `set` or a group's `where` asks of one name in a spec.

use std::ops::Bound::{self, Included, Unbounded};

/// Its texts are formulas or quoted letters, which only the spec's parser can read.
#[derive(Clone, Debug)]
pub enum Constraint<'a> {
    /// `Unbounded` leaves that end as the spec has it.
    Range(Bound<&'a str>, Bound<&'a str>),
    Least,
    Greatest,
    /// The letters of a word or a grid, and perhaps a word's length.
    Letters(&'a str, Option<Box<Self>>),
    /// The lines of an `either` to keep: by the text that opens them, or else by number from 1.
    Lines(Vec<&'a str>),
}

impl<'a> Constraint<'a> {
    /// Reads the right side of `name = text`.
    pub fn of_setting(name: &str, text: &'a str) -> Self {
        let text = text.trim();
        let letters = text.strip_prefix("word ").unwrap_or(text).trim_start();
        if name == "either" {
            Self::Lines(text.split([' ', ',', '"']).filter(|word| !word.is_empty()).collect())
        } else if !letters.starts_with('"') {
            Self::of_number(text)
        } else if let Some((before, length)) = letters.split_once("\" length ") {
            Self::Letters(&letters[..=before.len()], Some(Box::new(Self::of_number(length.trim()))))
        } else {
            Self::Letters(letters, None)
        }
    }

    fn of_number(text: &'a str) -> Self {
        let end = |text: &'a str, keyword: &str| match text.trim() {
            text if text == keyword => Unbounded,
            text => Included(text),
        };
        match (text, text.split_once("..")) {
            ("min", _) => Self::Least,
            ("max", _) => Self::Greatest,
            (_, Some((low, high))) => Self::Range(end(low, "min"), end(high, "max")),
            (_, None) => Self::Range(Included(text), Included(text)),
        }
    }
}
