//! Every value of every variable in all the inputs, each traceable to the repetition, the case
//! and the input that it is in.

use super::counts::{ColumnId, Count};
use super::format::{Line, MOST_COLUMNS, Part, Times, Visitor, Walk};
use super::lines::{Lines, integer};
use crate::spec::decimal;

const MOST_DIGITS: usize = 18;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Class {
    #[default]
    Unused,
    Block,
    Integer,
    Real,
    Word,
}

#[derive(Clone, Default)]
pub struct Column<'a> {
    pub class: Class,
    /// The block that it is in.
    pub block: ColumnId,
    pub length: Option<Count>,
    /// Some count depends on it.
    pub is_size: bool,
    /// Its words are whole lines.
    pub is_text: bool,
    pub digits: u32,
    /// Of a real, times `10^digits`; of a word, its length; of a block, the repetition's number.
    pub values: Vec<i64>,
    pub words: Vec<&'a [u8]>,
    /// For an array, where each ends in `values`. For a block, the repetition of the block
    /// around it that each of its own is in.
    links: Vec<u32>,
    whole_digits: usize,
}

pub struct Columns<'a>(pub Vec<Column<'a>>);

/// The first walk, which finds what kind of token each column has.
struct Classes<'c, 'a>(&'c mut Columns<'a>);

impl<'a> Columns<'a> {
    /// The format must fit every input.
    pub fn gather(format: &[Part], inputs: &[Lines<'a>]) -> Self {
        let mut columns = Self(vec![Column::default(); MOST_COLUMNS]);
        columns.0[0].class = Class::Block;
        columns.declare(format, 0);
        for lines in inputs {
            Walk::new(lines).parts(format, &mut Classes(&mut columns));
        }
        for column in columns.0.iter_mut().filter(|column| column.class == Class::Real) {
            if column.whole_digits + column.digits as usize > MOST_DIGITS {
                column.class = Class::Word;
            }
        }
        for lines in inputs {
            columns.enter(0, 1);
            Walk::new(lines).parts(format, &mut columns);
        }
        columns
    }

    fn declare(&mut self, parts: &[Part], block: ColumnId) {
        for part in parts {
            match part {
                Part::Line(line) => self.declare_line(*line, block),
                Part::Text(id) => {
                    self.0[*id] =
                        Column { class: Class::Word, block, is_text: true, ..Column::default() };
                }
                Part::Either(variants) => {
                    for variant in variants {
                        (self.0[variant.id].class, self.0[variant.id].block) =
                            (Class::Block, block);
                        self.declare_line(variant.rest, variant.id);
                    }
                }
                Part::Repeat(inner) => {
                    (self.0[inner.id].class, self.0[inner.id].block) = (Class::Block, block);
                    if let Times::Count(count) = inner.times {
                        self.set_length(inner.id, count);
                    }
                    self.declare(&inner.body, inner.id);
                }
            }
        }
    }

    fn declare_line(&mut self, line: Line, block: ColumnId) {
        for column in &mut self.0[line.first..line.end()] {
            (column.class, column.block) = (Class::Integer, block);
        }
        if let Some(count) = line.array {
            self.set_length(line.end() - 1, count);
        }
    }

    fn set_length(&mut self, id: ColumnId, count: Count) {
        self.0[id].length = Some(count);
        count.variables().iter().for_each(|size| self.0[*size].is_size = true);
    }

    pub fn inputs(&self) -> usize {
        self.0[0].values.len()
    }

    pub fn is_array(&self, id: ColumnId) -> bool {
        self.0[id].class != Class::Block && self.0[id].length.is_some()
    }

    /// The blocks around a column, from the innermost.
    pub fn blocks_around(&self, id: ColumnId) -> impl Iterator<Item = ColumnId> {
        std::iter::successors(Some(self.0[id].block), |id| (*id > 0).then(|| self.0[*id].block))
    }

    /// The block in each repetition of which the column has one value.
    pub fn home(&self, id: ColumnId) -> ColumnId {
        if self.0[id].class == Class::Block { id } else { self.0[id].block }
    }

    /// The values of a column in each repetition of `block` that has any, with the position of
    /// that repetition among all of them.
    pub fn groups(&self, id: ColumnId, block: ColumnId) -> Vec<(usize, std::ops::Range<usize>)> {
        let column = &self.0[id];
        let mut groups: Vec<(usize, std::ops::Range<usize>)> = Vec::new();
        let (home, is_array, mut start) = (self.home(id), self.is_array(id), 0);
        for repetition in 0..self.0[home].values.len() {
            let end = if is_array { column.links[repetition] as usize } else { repetition + 1 };
            let (mut owner, mut inner) = (repetition, home);
            while inner != block {
                (owner, inner) = (self.0[inner].links[owner] as usize, self.0[inner].block);
            }
            match groups.last_mut() {
                Some((last, range)) if *last == owner => range.end = end,
                _ if end > start => groups.push((owner, start..end)),
                _ => {}
            }
            start = end;
        }
        groups
    }

    /// Each array, or each run of a value on a repeated line.
    pub fn lists(&self, id: ColumnId) -> Vec<std::ops::Range<usize>> {
        let block = self.0[id].block;
        let around = if self.is_array(id) { block } else { self.0[block].block };
        self.groups(id, around).into_iter().map(|(_, range)| range).collect()
    }
}

impl<'a> Visitor<'a> for Classes<'_, 'a> {
    fn tokens(&mut self, column: ColumnId, tokens: impl Iterator<Item = &'a [u8]>) {
        let column = &mut self.0.0[column];
        for token in tokens {
            if column.class == Class::Word {
                return;
            }
            let mut whole = token.len();
            if integer(token).is_none() {
                whole = memchr::memchr(b'.', token).unwrap_or(token.len());
                let digits = (token.len() - whole).saturating_sub(1).min(MOST_DIGITS) as u32;
                let is_real = digits > 0 && decimal::read(token, digits).is_ok();
                column.class = if is_real { Class::Real } else { Class::Word };
                column.digits = column.digits.max(digits);
            }
            column.whole_digits = column.whole_digits.max(whole - usize::from(token[0] == b'-'));
        }
    }
}

impl<'a> Visitor<'a> for Columns<'a> {
    fn enter(&mut self, block: ColumnId, repetition: usize) {
        let owner = self.0[self.0[block].block].values.len().saturating_sub(1);
        self.0[block].links.push(owner as u32);
        self.0[block].values.push(repetition as i64);
    }

    fn text(&mut self, column: ColumnId, text: &'a [u8]) {
        self.tokens(column, std::iter::once(text));
    }

    fn tokens(&mut self, column: ColumnId, tokens: impl Iterator<Item = &'a [u8]>) {
        let column = &mut self.0[column];
        for token in tokens {
            column.values.push(match column.class {
                Class::Word => {
                    column.words.push(token);
                    token.len() as i64
                }
                Class::Real => decimal::read(token, column.digits).unwrap_or(0) as i64,
                _ => integer(token).unwrap_or(0),
            });
        }
        if column.length.is_some() {
            column.links.push(column.values.len() as u32);
        }
    }
}
