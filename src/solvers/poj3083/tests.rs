use super::solve;

type Grid = Vec<Vec<u8>>;

fn find(grid: &Grid, mark: u8) -> (i32, i32) {
    let y = grid.iter().position(|row| row.contains(&mark)).unwrap();
    (grid[y].iter().position(|cell| *cell == mark).unwrap() as i32, y as i32)
}

fn is_open(grid: &Grid, (x, y): (i32, i32)) -> bool {
    grid.get(y as usize).and_then(|row| row.get(x as usize)).is_some_and(|cell| *cell != b'#')
}

/// Walks with vectors rather than direction numbers, starting with its back to the border.
fn naive_left_hand(grid: &Grid) -> usize {
    let (mut x, mut y) = find(grid, b'S');
    let inwards = [(1, 0), (-1, 0), (0, 1), (0, -1)];
    let (mut dx, mut dy) =
        inwards.into_iter().find(|(dx, dy)| is_open(grid, (x + dx, y + dy))).unwrap();
    let mut visited = 1;
    while (x, y) != find(grid, b'E') {
        let choices = [(dy, -dx), (dx, dy), (-dy, dx), (-dx, -dy)];
        (dx, dy) = choices.into_iter().find(|(dx, dy)| is_open(grid, (x + dx, y + dy))).unwrap();
        (x, y, visited) = (x + dx, y + dy, visited + 1);
    }
    visited
}

/// Grows the reached region by one step at a time.
fn naive_shortest(grid: &Grid) -> Option<usize> {
    let mut reached = std::collections::BTreeSet::from([find(grid, b'S')]);
    for visited in 1.. {
        if reached.contains(&find(grid, b'E')) {
            return Some(visited);
        }
        let around = reached
            .iter()
            .flat_map(|&(x, y)| [(x, y), (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
        let grown: std::collections::BTreeSet<_> =
            around.filter(|cell| is_open(grid, *cell)).collect();
        if grown == std::mem::replace(&mut reached, grown.clone()) {
            break;
        }
    }
    None
}

fn random_maze(rng: &mut fastrand::Rng) -> Grid {
    let largest = if rng.u8(..40) == 0 { 40 } else { 10 };
    let (width, height, walls) = (rng.usize(3..=largest), rng.usize(3..=largest), rng.u8(..45));
    let mut grid = vec![vec![b'#'; width]; height];
    for row in &mut grid[1..height - 1] {
        row[1..width - 1].fill_with(|| if rng.u8(..100) < walls { b'#' } else { b'.' });
    }
    loop {
        let [start, exit] = [(); 2].map(|()| match rng.bool() {
            true => (rng.usize(1..width - 1), rng.usize(..2) * (height - 1)),
            false => (rng.usize(..2) * (width - 1), rng.usize(1..height - 1)),
        });
        if start.0.abs_diff(exit.0) + start.1.abs_diff(exit.1) > 1 {
            (grid[start.1][start.0], grid[exit.1][exit.0]) = (b'S', b'E');
            return grid;
        }
    }
}

#[test]
fn the_solver_agrees_with_a_naive_twin() {
    let mut rng = fastrand::Rng::with_seed(3083);
    let mut solved = 0;
    for _ in 0..1500 {
        let grid = random_maze(&mut rng);
        let rows = String::from_utf8(grid.join(&b'\n')).unwrap();
        let found = solve(&format!("1\n{} {}\n{rows}\n", grid[0].len(), grid.len()));
        let Some(shortest) = naive_shortest(&grid) else {
            assert_eq!(found.unwrap_err().message, "E cannot be reached from S", "{rows}");
            continue;
        };
        let mirrored: Grid = grid.iter().map(|row| row.iter().rev().copied().collect()).collect();
        let (left, right) = (naive_left_hand(&grid), naive_left_hand(&mirrored));
        assert_eq!(found.unwrap(), format!("{left} {right} {shortest}\n"), "{rows}");
        solved += 1;
    }
    assert!((500..1400).contains(&solved), "{solved}");
}

#[test]
fn a_malformed_maze_is_an_error_with_its_line() {
    let table = [
        ("", 1, "ends before the count"),
        ("x", 1, "expected the count"),
        ("1\n2 3\n", 2, "must be 3 to 40"),
        ("1\n3 3\n#S#\n#.\n#E#\n", 4, "2 cells, not 3"),
        ("1\n3 3\n#S#\n#?#\n#E#\n", 4, "is none of"),
        ("1\n3 3\n#S#\n..#\n#E#\n", 4, "gap in the border"),
        ("1\n3 3\nS##\n#.#\n#E#\n", 3, "not in a corner"),
        ("1\n3 3\n#S#\nS.#\n#E#\n", 4, "appears twice"),
        ("1\n3 3\n#S#\n#.#\n###\n", 5, "has no E"),
        ("1\n4 3\n#SE#\n#..#\n####\n", 3, "side by side"),
        ("1\n3 3\n#S#\n###\n#E#\n", 5, "cannot be reached"),
        ("2\n3 3\n#S#\n#.#\n#E#\n", 6, "ends before the width"),
        ("1\n3 3\n#S#\n#.#\n#E#\n3 3\n", 6, "more here"),
    ];
    for (input, line, words) in table {
        let error = solve(input).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{input:?}: {error}");
    }
}
