//! Reading a maze, and checking every guarantee that the statement gives about it.

use std::ops::RangeInclusive;

use crate::solvers::InputError;
use crate::text::wording::clipped;

const SIDE: RangeInclusive<usize> = 3..=40;

/// A cell's index, row by row.
pub type Cell = usize;

pub struct Maze {
    width: usize,
    open: Vec<bool>,
    pub start: Cell,
    pub exit: Cell,
    pub exit_line: usize,
}

impl Maze {
    pub fn read(words: &mut Words<'_>) -> Result<Self, InputError> {
        let width = words.number("the width", SIDE)?;
        let height = words.number("the height", SIDE)?;
        let mut open = Vec::with_capacity(width * height);
        let (mut start, mut exit) = (None, None);
        for y in 0..height {
            let row = words.next("a row of the maze")?;
            let length = row.chars().count();
            if length != width {
                return Err(words.error(format!("the row has {length} cells, not {width}")));
            }
            for (x, mark) in row.chars().enumerate() {
                let sides =
                    usize::from(x == 0 || x == width - 1) + usize::from(y == 0 || y == height - 1);
                let slot = if mark == 'S' { &mut start } else { &mut exit };
                let fault = match (mark, sides) {
                    ('#', _) | ('.', 0) => None,
                    ('.', _) => Some("leaves a gap in the border"),
                    ('S' | 'E', 1) => {
                        slot.replace((open.len(), words.line)).map(|_| "appears twice")
                    }
                    ('S' | 'E', _) => Some("must be on the border, and not in a corner"),
                    _ => Some("is none of `#`, `.`, `S` and `E`"),
                };
                if let Some(fault) = fault {
                    return Err(words.error(format!("{mark:?} in column {} {fault}", x + 1)));
                }
                open.push(mark != '#');
            }
        }
        let missing = |mark: char| words.error(format!("the maze that ends here has no {mark}"));
        let (start, _) = start.ok_or_else(|| missing('S'))?;
        let (exit, exit_line) = exit.ok_or_else(|| missing('E'))?;
        let maze = Self { width, open, start, exit, exit_line };
        if (0..4).any(|direction| maze.step(start, direction) == Some(exit)) {
            return Err(InputError {
                line: exit_line,
                message: "S and E are side by side".to_owned(),
            });
        }
        Ok(maze)
    }

    pub fn cell_count(&self) -> usize {
        self.open.len()
    }

    /// The open cell next to `cell`. Directions go clockwise from 0, which is up.
    pub fn step(&self, cell: Cell, direction: usize) -> Option<Cell> {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction];
        let x = (cell % self.width).checked_add_signed(dx).filter(|x| *x < self.width)?;
        let next = (cell / self.width).checked_add_signed(dy)? * self.width + x;
        self.open.get(next)?.then_some(next)
    }
}

/// The input's words, and the line of the latest one.
pub struct Words<'a> {
    rest: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    line: usize,
}

impl<'a> Words<'a> {
    pub fn new(input: &'a str) -> Self {
        let lines = (1..).zip(input.lines());
        let rest =
            lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
        Self { rest: Box::new(rest), line: 0 }
    }

    pub fn number(
        &mut self,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, InputError> {
        let word = self.next(what)?;
        match word.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            Ok(number) => {
                let (low, high) = range.into_inner();
                Err(self.error(format!("{what} is {number}, but must be {low} to {high}")))
            }
            Err(_) => {
                Err(self.error(format!("expected {what}, got `{}`", clipped(word.as_bytes(), 40))))
            }
        }
    }

    pub fn expect_end(&mut self) -> Result<(), InputError> {
        match self.rest.next() {
            None => Ok(()),
            Some((line, _)) => Err(InputError {
                line,
                message: "there is more here than the count of mazes says".to_owned(),
            }),
        }
    }

    fn next(&mut self, what: &str) -> Result<&'a str, InputError> {
        let found = self.rest.next();
        self.line = found.map_or(self.line + 1, |(line, _)| line);
        found
            .map(|(_, word)| word)
            .ok_or_else(|| self.error(format!("the input ends before {what}")))
    }

    fn error(&self, message: String) -> InputError {
        InputError { line: self.line, message }
    }
}
