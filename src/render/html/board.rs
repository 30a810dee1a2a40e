//! An ICPC board as the page shows it. `page/data.js` has the types.

use serde::Serialize;

use crate::render::board::{self, State};
use crate::render::words::with_id;
use crate::report::{Report, Standing};

#[derive(Serialize)]
pub struct Board {
    title: String,
    key: &'static str,
    teams: Vec<Team>,
}

#[derive(Serialize)]
struct Team {
    name: String,
    /// What the team's results are listed under. The frozen board opens none.
    owner: Option<String>,
    rank: Option<usize>,
    solved: Option<usize>,
    penalty: Option<i64>,
    /// Each cell's sign, its meaning in words, and its colour.
    cells: Vec<(String, String, State)>,
}

pub fn all(report: &Report) -> Vec<Board> {
    let show = |own: board::Board<'_>| {
        let team = |standing: &Standing| Team {
            name: board::team(standing),
            owner: (!own.is_frozen)
                .then(|| with_id(&standing.author, standing.author_id.as_deref())),
            rank: standing.rank,
            solved: standing.solved,
            penalty: standing.penalty,
            cells: (standing.problems.iter())
                .map(|cell| (board::sign(cell), board::words(cell), board::state(cell)))
                .collect(),
        };
        Board { teams: own.standings.iter().map(team).collect(), title: own.title, key: board::KEY }
    };
    board::all(report).into_iter().map(show).collect()
}
