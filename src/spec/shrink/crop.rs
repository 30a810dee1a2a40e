//! Cutting rows and columns out of a grid. A border that is cut off is drawn again, and a mark
//! that is cut off moves to the nearest cell that may hold it.

use crate::spec::grid::{Board, Grid};

/// `rows` and `columns` are the ones to keep.
pub fn crop(grid: &Grid, old: &Board, rows: &[usize], columns: &[usize]) -> Board {
    let kept =
        rows.iter().flat_map(|row| columns.iter().map(move |column| row * old.width + column));
    let cells = kept.map(|cell| old.cells[cell]).collect();
    let mut board = Board { height: rows.len(), width: columns.len(), cells };
    for cell in 0..board.cells.len() {
        let letter = board.cells[cell];
        let mark = grid.marks.iter().find(|mark| mark.letter == letter);
        if mark.is_some_and(|mark| grid.suits(mark, &board, cell)) {
            continue;
        }
        board.cells[cell] = match grid.border.as_ref().filter(|_| board.edges_at(cell) > 0) {
            Some(border) if !border.has(letter) => border.letters[0],
            _ if mark.is_some() => grid.floor(),
            _ => letter,
        };
    }
    for mark in &grid.marks {
        let (None, Some(was)) = (board.find(mark.letter), old.find(mark.letter)) else { continue };
        let distance = |cell: &usize| {
            rows[cell / board.width].abs_diff(was / old.width)
                + columns[cell % board.width].abs_diff(was % old.width)
        };
        let is_free = |at: &usize| grid.suits(mark, &board, *at) && !grid.is_mark(board.cells[*at]);
        if let Some(cell) = (0..board.cells.len()).filter(is_free).min_by_key(distance) {
            board.cells[cell] = mark.letter;
        }
    }
    board
}
