//! Making a grid: draw its shape, fix the border, place the marks, then open as few cells as it
//! takes to make each path.

use std::collections::VecDeque;

use super::{GenResult, Generator, Random, Stop, unlucky};
use crate::spec::grid::{Board, Grid, Route};
use crate::spec::shapes::GridShape;

/// Marks that were placed badly for each other are placed afresh this often.
const MOST_LAYOUTS: usize = 20;

impl Generator<'_> {
    pub(super) fn grid(&mut self, grid: &Grid) -> GenResult {
        let height = grid.height.count(&self.values).map_err(Stop::Unlucky)?;
        let width = grid.width.count(&self.values).map_err(Stop::Unlucky)?;
        self.make_room(height.saturating_mul(width.max(1)), 1, grid.place)?;
        let shape = self.shapes().grid;
        for _ in 0..MOST_LAYOUTS {
            let random = &mut self.random;
            let mut board = Board { height, width, cells: vec![grid.floor(); height * width] };
            draw(grid, shape, &mut board, random);
            if place_marks(grid, &mut board, random) && open_routes(grid, &mut board, random) {
                board.write(&mut self.out);
                return Ok(());
            }
            self.wasted_bytes += 16 * board.cells.len();
            if self.wasted_bytes > self.params.most_bytes {
                break;
            }
        }
        let message = format!("the marks and paths do not fit {height} rows of {width}");
        Err(unlucky(grid.place, message))
    }
}

fn draw(grid: &Grid, shape: GridShape, board: &mut Board, random: &mut Random) {
    match shape {
        _ if board.cells.is_empty() => return,
        GridShape::Open => {}
        GridShape::Random => scatter(grid, board, random),
        GridShape::Maze | GridShape::Spiral => {
            board.cells.fill(grid.wall());
            let margin = usize::from(grid.border.is_some());
            let inner = [board.height, board.width].map(|side| side.saturating_sub(2 * margin));
            let floor = grid.floor();
            tunnel(inner, shape == GridShape::Spiral, random, |[row, column]| {
                board.cells[(row + margin) * board.width + column + margin] = floor;
            });
        }
    }
    if let Some(border) = &grid.border {
        for cell in 0..board.cells.len() {
            if board.edges_at(cell) > 0 {
                board.cells[cell] = random.choose(&border.letters);
            }
        }
    }
}

/// Each grid gets its own share of free space, from little to nearly all.
fn scatter(grid: &Grid, board: &mut Board, random: &mut Random) {
    let (floor, extra_eighths) = (grid.floor(), random.below(7));
    for cell in &mut board.cells {
        let is_floor = random.below(8) < extra_eighths;
        *cell = if is_floor { floor } else { random.choose(&grid.filling.letters) };
    }
}

/// Walks depth first over every other row and column, digging as it goes. Turning at random
/// makes a maze; turning right only when blocked makes a spiral.
fn tunnel(size: [usize; 2], is_spiral: bool, random: &mut Random, mut dig: impl FnMut([usize; 2])) {
    const STEPS: [[isize; 2]; 4] = [[0, 1], [1, 0], [0, -1], [-1, 0]];
    let [rows, columns] = size.map(|side| side.div_ceil(2));
    if rows == 0 || columns == 0 {
        return;
    }
    let mut is_dug = vec![false; rows * columns];
    let (mut trail, mut heading) = (vec![[0usize, 0]], 0);
    is_dug[0] = true;
    dig([0, 0]);
    while let Some(&[row, column]) = trail.last() {
        let first = if is_spiral { heading } else { random.index(4) };
        let step = (first..first + 4).map(|turn| turn % 4).find_map(|turn| {
            let r = row.checked_add_signed(STEPS[turn][0]).filter(|r| *r < rows)?;
            let c = column.checked_add_signed(STEPS[turn][1]).filter(|c| *c < columns)?;
            (!is_dug[r * columns + c]).then_some((turn, r, c))
        });
        let Some((turn, r, c)) = step else {
            trail.pop();
            continue;
        };
        (heading, is_dug[r * columns + c]) = (turn, true);
        dig([row + r, column + c]);
        dig([2 * r, 2 * c]);
        trail.push([r, c]);
    }
}

fn place_marks(grid: &Grid, board: &mut Board, random: &mut Random) -> bool {
    grid.marks.iter().all(|mark| {
        let fits = |cell: &usize| {
            grid.suits(mark, board, *cell)
                && !grid.is_mark(board.cells[*cell])
                && mark.rival_beside(board, *cell).is_none()
        };
        let cells = || (0..board.cells.len()).filter(fits);
        let count = cells().count();
        let cell = (count > 0).then(|| random.index(count)).and_then(|nth| cells().nth(nth));
        cell.map(|cell| board.cells[cell] = mark.letter).is_some()
    })
}

fn open_routes(grid: &Grid, board: &mut Board, random: &mut Random) -> bool {
    let mut is_in_use = vec![false; board.cells.len()];
    grid.routes.iter().all(|route| {
        let passable = |letters: &[u8]| -> Vec<u8> {
            letters.iter().copied().filter(|letter| route.through.has(*letter)).collect()
        };
        let inside = passable(&grid.filling.letters);
        let on_edge = grid.border.as_ref().map_or(Vec::new(), |border| passable(&border.letters));
        let openings = |board: &Board, cell: usize| match grid.is_fixed(board, cell) {
            _ if grid.is_mark(board.cells[cell]) => &[][..],
            true => &on_edge[..],
            false => &inside[..],
        };
        let can_open = |cell: usize| !is_in_use[cell] && !openings(board, cell).is_empty();
        let Some(path) = cheapest_path(route, board, can_open) else { return false };
        for cell in path {
            if !route.through.has(board.cells[cell]) {
                board.cells[cell] = random.choose(openings(board, cell));
            }
            is_in_use[cell] = true;
        }
        true
    })
}

/// The cells between the two ends, on the way that has the fewest to open.
fn cheapest_path(
    route: &Route,
    board: &Board,
    can_open: impl Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    let (start, goal) = (board.find(route.ends[0])?, board.find(route.ends[1])?);
    let mut came_from = vec![u32::MAX; board.cells.len()];
    came_from[start] = start as u32;
    let mut frontier = VecDeque::from([start]);
    while came_from[goal] == u32::MAX {
        let cell = frontier.pop_front()?;
        for next in board.beside(cell) {
            if came_from[next] != u32::MAX {
                continue;
            } else if next == goal || route.through.has(board.cells[next]) {
                frontier.push_front(next);
            } else if can_open(next) {
                frontier.push_back(next);
            }
            came_from[next] = cell as u32;
        }
    }
    let back = std::iter::successors(Some(goal), |cell| Some(came_from[*cell] as usize));
    Some(back.skip(1).take_while(|cell| *cell != start).collect())
}
