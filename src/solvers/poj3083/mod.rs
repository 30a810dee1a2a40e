//! POJ 3083, "Children of the Candy Corn": the cells visited in a maze when following the
//! left wall, when following the right wall, and on a shortest path.

mod maze;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use self::maze::{Cell, Maze, Words};
use super::InputError;

/// Quarter turns clockwise that face the hand which stays on the wall.
const LEFT: usize = 3;
const RIGHT: usize = 1;

pub fn solve(input: &str) -> Result<String, InputError> {
    let mut words = Words::new(input);
    let mut output = String::new();
    for _ in 0..words.number("the count of mazes", 0..=usize::MAX)? {
        let maze = Maze::read(&mut words)?;
        let walks =
            || Some([follow_wall(&maze, LEFT)?, follow_wall(&maze, RIGHT)?, shortest(&maze)?]);
        let [left, right, shortest] = walks().ok_or_else(|| InputError {
            line: maze.exit_line,
            message: "E cannot be reached from S".to_owned(),
        })?;
        output += &format!("{left} {right} {shortest}\n");
    }
    words.expect_end()?;
    Ok(output)
}

/// Cells visited with one hand on the wall; `None` if the walk never meets the exit.
fn follow_wall(maze: &Maze, hand: usize) -> Option<usize> {
    // From the border only one way is open, so the first heading does not matter.
    let (mut cell, mut heading) = (maze.start, 0);
    // A longer walk has been in some cell with the same heading twice, and so goes in circles.
    for visited in 1..=4 * maze.cell_count() {
        if cell == maze.exit {
            return Some(visited);
        }
        // Try the hand's side first, then turn away from it a quarter at a time.
        (cell, heading) = (0..4)
            .map(|tries| (heading + hand + tries * (4 - hand)) % 4)
            .find_map(|direction| Some((maze.step(cell, direction)?, direction)))?;
    }
    None
}

/// Cells on a shortest path, by breadth-first search.
fn shortest(maze: &Maze) -> Option<usize> {
    let mut seen = vec![false; maze.cell_count()];
    let mut queue: VecDeque<(Cell, usize)> = VecDeque::from([(maze.start, 1)]);
    while let Some((cell, visited)) = queue.pop_front() {
        if cell == maze.exit {
            return Some(visited);
        }
        for next in (0..4).filter_map(|direction| maze.step(cell, direction)) {
            if !std::mem::replace(&mut seen[next], true) {
                queue.push_back((next, visited + 1));
            }
        }
    }
    None
}
