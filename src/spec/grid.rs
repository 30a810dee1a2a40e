//! The rules of a `grid`, and the geometry that checking, making and cropping one all share.

use super::alphabet::Alphabet;
use super::formula::{Formula, Position};

#[derive(Clone, Debug)]
pub struct Grid {
    pub name: String,
    pub place: Position,
    pub height: Formula,
    pub width: Formula,
    /// The characters that may repeat: no marks are among them.
    pub filling: Alphabet,
    pub border: Option<Alphabet>,
    pub marks: Vec<Mark>,
    pub routes: Vec<Route>,
}

/// A character that appears exactly once.
#[derive(Clone, Debug)]
pub struct Mark {
    pub letter: u8,
    pub on_border: bool,
    /// Earlier marks that it must not be beside.
    pub apart_from: Vec<u8>,
}

/// A `path` rule.
#[derive(Clone, Debug)]
pub struct Route {
    pub ends: [u8; 2],
    pub through: Alphabet,
}

/// The characters of one grid, row by row.
#[derive(Clone, Debug)]
pub struct Board {
    pub height: usize,
    pub width: usize,
    pub cells: Vec<u8>,
}

impl Grid {
    pub fn is_mark(&self, letter: u8) -> bool {
        self.marks.iter().any(|mark| mark.letter == letter)
    }

    /// Whether the border's rule covers this cell.
    pub fn is_fixed(&self, board: &Board, cell: usize) -> bool {
        self.border.is_some() && board.edges_at(cell) > 0
    }

    /// The character that stands for free space.
    pub fn floor(&self) -> u8 {
        let is_walked = |letter: &u8| self.routes.iter().any(|route| route.through.has(*letter));
        let is_inner = |letter: &u8| self.border.as_ref().is_none_or(|edge| !edge.has(*letter));
        let letters = || self.filling.letters.iter().copied();
        (letters().find(is_walked))
            .or_else(|| letters().filter(is_inner).find(|letter| *letter == b'.'))
            .or_else(|| letters().rfind(is_inner))
            .unwrap_or(self.filling.letters[0])
    }

    /// The character that stands for an obstacle.
    pub fn wall(&self) -> u8 {
        let floor = self.floor();
        let blocks = |letter: &u8| self.routes.iter().all(|route| !route.through.has(*letter));
        let border = self.border.iter().flat_map(|border| &border.letters);
        let mut letters = border.chain(&self.filling.letters).copied();
        letters.find(|letter| *letter != floor && blocks(letter)).unwrap_or(floor)
    }

    pub fn suits(&self, mark: &Mark, board: &Board, cell: usize) -> bool {
        if mark.on_border { board.edges_at(cell) == 1 } else { !self.is_fixed(board, cell) }
    }
}

impl Mark {
    /// The mark beside `cell` that this one must be apart from.
    pub fn rival_beside(&self, board: &Board, cell: usize) -> Option<u8> {
        board.beside(cell).map(|next| board.cells[next]).find(|near| self.apart_from.contains(near))
    }
}

impl Route {
    pub fn is_open(&self, board: &Board) -> bool {
        let mut is_seen = vec![false; board.cells.len()];
        let mut frontier: Vec<usize> = board.find(self.ends[0]).into_iter().collect();
        while let Some(cell) = frontier.pop() {
            for next in board.beside(cell) {
                if board.cells[next] == self.ends[1] {
                    return true;
                }
                if self.through.has(board.cells[next])
                    && !std::mem::replace(&mut is_seen[next], true)
                {
                    frontier.push(next);
                }
            }
        }
        false
    }
}

impl Board {
    /// 0 inside, 1 on a side, 2 in a corner.
    pub fn edges_at(&self, cell: usize) -> usize {
        let (row, column) = (cell / self.width, cell % self.width);
        usize::from(row == 0 || row + 1 == self.height)
            + usize::from(column == 0 || column + 1 == self.width)
    }

    pub fn beside(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let column = cell % self.width;
        let up = cell.checked_sub(self.width);
        let down = Some(cell + self.width).filter(|below| *below < self.cells.len());
        let left = (column > 0).then(|| cell - 1);
        let right = (column + 1 < self.width).then_some(cell + 1);
        [up, right, down, left].into_iter().flatten()
    }

    pub fn find(&self, letter: u8) -> Option<usize> {
        memchr::memchr(letter, &self.cells)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        for row in 0..self.height {
            out.extend_from_slice(&self.cells[row * self.width..][..self.width]);
            out.push(b'\n');
        }
    }
}
