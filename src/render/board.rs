//! An ICPC board in the words that the terminal, the sheets and the page share.

use serde::Serialize;

use super::words::readable;
use crate::report::{Report, Standing, Tries};
use crate::text::wording::count;
use crate::units::contest_time;

pub const KEY: &str =
    "a cell is tries/minute   /-: not solved   *: first to solve   +1?: one more try is pending";

pub struct Board<'a> {
    pub title: String,
    pub is_frozen: bool,
    pub standings: &'a [Standing],
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    First,
    Solved,
    Pending,
    Failed,
    Untried,
}

/// The final board and then the frozen one, as far as the report has them.
pub fn all(report: &Report) -> Vec<Board<'_>> {
    let Some(contest) = report.contest().filter(|contest| contest.is_icpc()) else {
        return Vec::new();
    };
    let whole =
        Board { title: "Standings".to_owned(), is_frozen: false, standings: &report.standings };
    let frozen = contest.frozen_from().map(|time| Board {
        title: format!("Frozen at {}", contest_time::show(time)),
        is_frozen: true,
        standings: &report.frozen_standings,
    });
    [whole].into_iter().chain(frozen).collect()
}

pub fn team(standing: &Standing) -> String {
    readable(&standing.author)
}

pub fn state(cell: &Tries) -> State {
    match cell {
        Tries { first_to_solve: true, .. } => State::First,
        Tries { solved_at: Some(_), .. } => State::Solved,
        Tries { pending: 1.., .. } => State::Pending,
        Tries { tries: 1.., .. } => State::Failed,
        _ => State::Untried,
    }
}

/// As [`KEY`] explains it.
pub fn sign(cell: &Tries) -> String {
    let tries = match cell {
        Tries { tries: 0, pending: 0, .. } => return String::new(),
        Tries { tries, pending: 0, .. } => tries.to_string(),
        Tries { tries, pending, .. } => format!("{tries}+{pending}?"),
    };
    let minute = cell.solved_at.map_or_else(|| "-".to_owned(), |minute| minute.to_string());
    format!("{tries}/{minute}{}", if cell.first_to_solve { "*" } else { "" })
}

/// In full, since a spreadsheet would take `2/95` for a date.
pub fn words(cell: &Tries) -> String {
    let tries = if cell.tries == 1 { "1 try".to_owned() } else { format!("{} tries", cell.tries) };
    let parts = [
        cell.solved_at.map(|minute| format!("solved after {}", count(minute as usize, "minute"))),
        (cell.tries > 0).then_some(tries),
        (cell.pending > 0).then(|| format!("{} pending", cell.pending)),
        cell.first_to_solve.then(|| "first to solve".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
