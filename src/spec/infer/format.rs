//! A format says which token belongs to which variable, and nothing about values. Walking an
//! input by it checks that it fits, and can show each token to a visitor.

use super::counts::{ColumnId, Count};
use super::lines::{Lines, integer};

pub const MOST_COLUMNS: usize = 64;

#[derive(Clone)]
pub enum Part {
    Line(Line),
    /// A line of free text.
    Text(ColumnId),
    /// Lines told apart by their first token.
    Either(Vec<Variant>),
    Repeat(Block),
}

/// Single values in the columns from `first` on, and perhaps an array in the next.
#[derive(Clone, Copy)]
pub struct Line {
    pub first: ColumnId,
    pub singles: usize,
    pub array: Option<Count>,
}

#[derive(Clone)]
pub struct Variant {
    pub id: ColumnId,
    pub key: Vec<u8>,
    pub rest: Line,
}

#[derive(Clone)]
pub struct Block {
    /// Its column holds the number of the repetition.
    pub id: ColumnId,
    pub times: Times,
    pub body: Vec<Part>,
}

#[derive(Clone)]
pub enum Times {
    Count(Count),
    UntilLine(Vec<u8>),
    UntilEnd,
}

/// A place in one input, with the latest value of each column.
#[derive(Clone)]
pub struct Walk<'t, 'a> {
    pub lines: &'t Lines<'a>,
    pub at: usize,
    pub values: Vec<Option<i64>>,
    /// Lines looked at.
    pub work: usize,
}

pub trait Visitor<'a> {
    /// Whether it wants to see anything.
    const LOOKS: bool = true;
    fn enter(&mut self, _block: ColumnId, _repetition: usize) {}
    fn text(&mut self, _column: ColumnId, _text: &'a [u8]) {}
    /// A single value, or all of an array.
    fn tokens(&mut self, _column: ColumnId, _tokens: impl Iterator<Item = &'a [u8]>) {}
}

impl Visitor<'_> for () {
    const LOOKS: bool = false;
}

impl Line {
    /// The column after its last.
    pub fn end(self) -> ColumnId {
        self.first + self.singles + usize::from(self.array.is_some())
    }
}

impl<'t, 'a> Walk<'t, 'a> {
    pub fn new(lines: &'t Lines<'a>) -> Self {
        Self { lines, at: 0, values: vec![None; MOST_COLUMNS], work: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.lines.end
    }

    /// On `None`, it stands at the line that does not fit.
    pub fn parts<V: Visitor<'a>>(&mut self, parts: &[Part], visitor: &mut V) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Line(line) => self.line(*line, 0, visitor),
            Part::Text(column) => {
                self.work += 1;
                // The line after the last is only there for an empty array.
                let text = self
                    .lines
                    .text(self.at)
                    .filter(|_| self.at == 0 || self.lines.left(self.at) > 1)?;
                visitor.text(*column, text);
                self.at += 1;
                Some(())
            }
            Part::Either(variants) => {
                let key = self.lines.tokens(self.at).next()?;
                let variant = variants.iter().find(|variant| variant.key == key)?;
                visitor.enter(variant.id, 1);
                self.line(variant.rest, 1, visitor)
            }
            Part::Repeat(block) => self.repeat(block, visitor),
        })
    }

    fn line<V: Visitor<'a>>(&mut self, line: Line, skipped: usize, visitor: &mut V) -> Option<()> {
        self.work += 1;
        let length = self.lines.width(self.at)?.checked_sub(skipped + line.singles)?;
        let mut tokens = self.lines.tokens(self.at).skip(skipped);
        for (column, token) in (line.first..line.first + line.singles).zip(&mut tokens) {
            self.values[column] = integer(token);
            visitor.tokens(column, std::iter::once(token));
        }
        if line.array.map_or(Some(0), |count| count.value(&self.values))? != length {
            return None;
        }
        if line.array.is_some() {
            visitor.tokens(line.first + line.singles, tokens);
        }
        self.at += 1;
        Some(())
    }

    fn repeat<V: Visitor<'a>>(&mut self, block: &Block, visitor: &mut V) -> Option<()> {
        let count = match block.times {
            Times::Count(count) => count.value(&self.values)?,
            _ => usize::MAX,
        };
        if let (false, Times::Count(_), [Part::Line(line)]) = (V::LOOKS, &block.times, &*block.body)
            && line.array.is_none()
        {
            let is_alike = self.lines.width(self.at) == Some(line.singles);
            let fitting = if is_alike { self.lines.run(self.at).min(count) } else { 0 };
            self.at += fitting;
            return (fitting == count).then_some(());
        }
        for repetition in 1..=count {
            match &block.times {
                Times::UntilEnd if self.is_done() => break,
                Times::UntilLine(text) if self.is_line(text) => {
                    self.at += 1;
                    break;
                }
                _ => {}
            }
            let start = self.at;
            self.values[block.id] = Some(repetition as i64);
            visitor.enter(block.id, repetition);
            self.parts(&block.body, visitor)?;
            if self.at == start {
                return None;
            }
        }
        Some(())
    }

    fn is_line(&self, text: &[u8]) -> bool {
        self.lines.tokens(self.at).eq(text.split(|byte| *byte == b' '))
    }
}
