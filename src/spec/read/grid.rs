//! Reading a grid, and checking its characters, border, marks and paths.

use super::cursor::{ReadResult, fault};
use super::values::first_character;
use super::{Node, Reader};
use crate::spec::grid::{Board, Grid, Route};
use crate::text::wording::count;

impl Reader<'_> {
    pub(super) fn grid(&mut self, grid: &Grid) -> ReadResult {
        let start = self.cursor.at;
        let (height, width) = (grid.height.count(&self.values)?, grid.width.count(&self.values)?);
        let mut board = Board { height, width, cells: Vec::new() };
        let mut row_starts = Vec::new();
        for row in 1..=height {
            row_starts.push(self.cursor.at);
            if width > 0 {
                board.cells.extend_from_slice(self.row(grid, row, width)?);
            }
            self.cursor.end_line()?;
        }
        if let Err((cell, message)) = check_rules(grid, &board) {
            let at = cell.map_or(start, |cell| row_starts[cell / width] + cell % width);
            return Err(fault(at, message));
        }
        self.record(|| {
            let is_free =
                |at: &usize| !grid.is_fixed(&board, *at) && !grid.is_mark(board.cells[*at]);
            let free = (0..board.cells.len()).filter(is_free).collect();
            Node::Grid { board, free, floor: grid.floor() }
        });
        Ok(())
    }

    fn row(&mut self, grid: &Grid, number: usize, width: usize) -> ReadResult<&[u8]> {
        let name = || format!("row {number} of {}", grid.name);
        let at = self.cursor.start_token(name)?;
        let row = self.cursor.token();
        let is_stray = |letter: &u8| !grid.filling.has(*letter) && !grid.is_mark(*letter);
        if let Some(offset) = row.iter().position(is_stray) {
            let (letter, allowed) = (first_character(&row[offset..]), &grid.filling.text);
            let message = format!("{} has `{letter}`, which is not in \"{allowed}\"", name());
            return Err(fault(at + offset, message));
        }
        if row.len() != width {
            let message = format!("{} has {}, not {width}", name(), count(row.len(), "character"));
            return Err(fault(at + row.len().min(width), message));
        }
        Ok(row)
    }
}

/// The fault comes with the cell that shows it, if one does.
fn check_rules(grid: &Grid, board: &Board) -> Result<(), (Option<usize>, String)> {
    for mark in &grid.marks {
        let letter = char::from(mark.letter);
        let mut cells = memchr::memchr_iter(mark.letter, &board.cells);
        let cell =
            cells.next().ok_or_else(|| (None, format!("{} has no `{letter}`", grid.name)))?;
        if let Some(second) = cells.next() {
            return Err((Some(second), format!("{} has a second `{letter}`", grid.name)));
        }
        if !grid.suits(mark, board, cell) {
            let home = if mark.on_border { "on the border, and not in a corner" } else { "inside" };
            return Err((Some(cell), format!("`{letter}` must be {home}")));
        }
        if let Some(rival) = mark.rival_beside(board, cell).map(char::from) {
            return Err((Some(cell), format!("`{letter}` must not be beside `{rival}`")));
        }
    }
    if let Some(border) = &grid.border {
        let is_gap = |(cell, letter): (usize, &u8)| {
            !border.has(*letter) && board.edges_at(cell) > 0 && !grid.is_mark(*letter)
        };
        if let Some(cell) = board.cells.iter().enumerate().position(is_gap) {
            let (letter, allowed) = (char::from(board.cells[cell]), &border.text);
            return Err((Some(cell), format!("the border must be \"{allowed}\", not `{letter}`")));
        }
    }
    match grid.routes.iter().find(|route| !route.is_open(board)) {
        Some(Route { ends, through }) => {
            let [from, to] = ends.map(char::from);
            let message = format!("no path through \"{}\" joins `{from}` and `{to}`", through.text);
            Err((board.find(ends[0]), message))
        }
        None => Ok(()),
    }
}
