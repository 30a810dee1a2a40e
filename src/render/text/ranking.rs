//! The table of authors by problems, fitted to the terminal. Where room is short the verdicts go
//! first, then the ends of long names meet, and then the problems are dealt over several tables.

use super::Style;
use super::style::{padded, shortened, width_of};
use crate::render::board::{self, Board, State};
use crate::render::standings::{Mark, ProblemColumn, Row, Standings};
use crate::report::{ProgramResult, Report, Standing, Tries, Verdict};
use crate::units::exact;

const GAP: usize = 2;
const WIDEST_HEADING: usize = 16;
/// A name is cut no shorter than this to make room for problems.
const NARROW_NAME: usize = 20;

/// A column of the table: two lines of heading, then a line for each author. All are as wide.
struct Strip(Vec<String>);

pub fn blocks(standings: &Standings<'_>, style: Style) -> Vec<Vec<String>> {
    if standings.rows.is_empty() {
        return Vec::new();
    }
    let rows = || standings.rows.iter();
    let rank =
        |row: &Row<'_>| style.dim(&row.rank.map(|rank| rank.to_string()).unwrap_or_default());
    let ranks = Strip::right([style.dim("#"), String::new()], rows().map(rank));
    let heading = [style.bold("total"), style.dim(&exact::show(standings.max_total))];
    let mut tail = vec![Strip::right(heading, rows().map(|row| total(row, style)))];
    if rows().any(Row::is_late) {
        let late = |row: &Row<'_>| if row.is_late() { style.warn("late") } else { String::new() };
        tail.push(Strip::right(Default::default(), rows().map(late)));
    }

    let room = style.width.saturating_sub(ranks.width() + GAP + span(&tail));
    let longest_name = rows().map(|row| width_of(&style.plain(&row.label))).fold(6, usize::max);
    let problems = |has_verdicts| -> Vec<Strip> {
        let columns = standings.columns.iter().enumerate();
        columns
            .map(|(index, column)| scores(column, index, standings, has_verdicts, style))
            .collect()
    };
    let problems = Some(problems(true))
        .filter(|strips| span(strips) + longest_name <= room)
        .unwrap_or_else(|| problems(false));
    let names: Vec<String> = rows().map(|row| style.plain(&row.label)).collect();
    let mut blocks = tables(&ranks, ("author", &names), &problems, &tail, style);
    blocks.push(legend(standings, style));
    blocks
}

/// An ICPC board, with its title and its key.
pub fn board_blocks(board: &Board<'_>, report: &Report, style: Style) -> Vec<Vec<String>> {
    let strip = |name: &str, cell: &dyn Fn(&Standing) -> String| {
        let heading = style.bold(&shortened(&style.plain(name), WIDEST_HEADING));
        Strip::right([heading, String::new()], board.standings.iter().map(cell))
    };
    let ranks =
        strip("#", &|team| style.dim(&team.rank.map_or("?".to_owned(), |it| it.to_string())));
    let tail = [
        strip("solved", &|team| style.bold(&team.solved.unwrap_or_default().to_string())),
        strip("penalty", &|team| team.penalty.unwrap_or_default().to_string()),
    ];
    let sign = |cell: &Tries| match board::state(cell) {
        State::First | State::Solved => style.good(&board::sign(cell)),
        State::Pending => style.warn(&board::sign(cell)),
        State::Failed => style.bad(&board::sign(cell)),
        State::Untried => style.dim("."),
    };
    let problems = report.problems.iter().enumerate();
    let problems =
        problems.map(|(at, problem)| strip(&problem.name, &|team| sign(&team.problems[at])));
    let names: Vec<String> =
        board.standings.iter().map(|team| style.plain(&board::team(team))).collect();
    let mut blocks = tables(&ranks, ("team", &names), &problems.collect::<Vec<_>>(), &tail, style);
    for block in blocks.iter_mut() {
        block.remove(1);
    }
    blocks.insert(0, vec![style.bold(&board.title)]);
    blocks
}

/// As many tables as the `problems` need, each with the ranks, the names and the `tail`.
fn tables(
    ranks: &Strip,
    (heading, names): (&str, &[String]),
    problems: &[Strip],
    tail: &[Strip],
    style: Style,
) -> Vec<Vec<String>> {
    let room = style.width.saturating_sub(ranks.width() + GAP + span(tail));
    let longest_name = names.iter().map(|name| width_of(name)).fold(6, usize::max);
    let widest_problem = problems.iter().map(|strip| strip.width() + GAP).max().unwrap_or(0);
    let name_width = longest_name
        .min(room.saturating_sub(span(problems)).max(NARROW_NAME))
        .min(room.saturating_sub(widest_problem).max(6));
    let names = [style.bold(heading), String::new()]
        .into_iter()
        .chain(names.iter().map(|name| shortened(name, name_width)));
    let names = Strip(names.map(|name| padded(&name, name_width)).collect());

    let table = |some: &[Strip]| {
        let strips = || [ranks, &names].into_iter().chain(some).chain(tail);
        let line = |index: usize| {
            let cells: Vec<&str> = strips().map(|strip| strip.0[index].as_str()).collect();
            cells.join(&" ".repeat(GAP)).trim_end().to_owned()
        };
        (0..names.0.len()).map(line).collect()
    };
    dealt(problems, room.saturating_sub(name_width)).into_iter().map(table).collect()
}

fn total(row: &Row<'_>, style: Style) -> String {
    match row.grade() {
        Some(grade) => style.bold(&exact::show(grade)),
        None if row.doubt.is_some() => style.warn(&format!("{}+?", exact::show(row.points))),
        None => style.dim(&sign(Mark::Missing)),
    }
}

fn scores(
    column: &ProblemColumn<'_>,
    index: usize,
    standings: &Standings<'_>,
    has_verdicts: bool,
    style: Style,
) -> Strip {
    let verdict_of = |cell: Option<&ProgramResult>| match (Mark::of(cell), cell) {
        (Mark::Score(_), Some(result))
            if has_verdicts
                && result.verdict.is_failure()
                && result.submission.is_some()
                && !result.is_a_sum() =>
        {
            format!(" {}", result.verdict)
        }
        _ => String::new(),
    };
    let cells = || standings.rows.iter().map(|row| row.cells[index]);
    let overhang = cells().map(|cell| verdict_of(cell).len()).max().unwrap_or(0);
    let text = |cell| {
        let mark = Mark::of(cell);
        let paint = match mark {
            Mark::Score(score) if score >= column.max_score => Style::good,
            Mark::Score(score) if score > 0.0 => Style::warn,
            Mark::Score(_) | Mark::NotCompiled => Style::bad,
            Mark::JudgeError => {
                |style: Style, text: &str| style.by_verdict(text, Verdict::JudgeError)
            }
            Mark::Missing | Mark::Unfinished => Style::dim,
        };
        paint(style, &sign(mark)) + &padded(&style.dim(&verdict_of(cell)), overhang)
    };
    let name = style.bold(&shortened(&style.plain(&column.problem.name), WIDEST_HEADING));
    let max_score = style.dim(&exact::show(column.max_score)) + &" ".repeat(overhang);
    Strip::right([padded(&name, width_of(&max_score)), max_score], cells().map(text))
}

fn sign(mark: Mark) -> String {
    match mark {
        Mark::Score(score) => exact::show(score),
        Mark::Missing => "-".to_owned(),
        Mark::NotCompiled => Verdict::CompileError.to_string(),
        Mark::JudgeError => Verdict::JudgeError.to_string(),
        Mark::Unfinished => "?".to_owned(),
    }
}

/// Only for the signs that are in the table.
fn legend(standings: &Standings<'_>, style: Style) -> Vec<String> {
    let is_used =
        |wanted: &Mark| standings.rows.iter().flat_map(Row::marks).any(|mark| mark == *wanted);
    let mut entries: Vec<String> = Mark::WITHOUT_SCORE
        .into_iter()
        .filter(is_used)
        .map(|mark| format!("{} {}", sign(mark), mark.words()))
        .collect();
    entries.extend(
        standings.rows.iter().find(|row| row.doubt.is_some()).map(|_| "+? not final".to_owned()),
    );
    let line = entries.join("   ");
    let lines =
        if width_of(&line) > style.width || entries.is_empty() { entries } else { vec![line] };
    lines.iter().map(|line| style.dim(line)).collect()
}

/// Runs of strips that each fit in `room`, or are a single strip.
fn dealt(mut strips: &[Strip], room: usize) -> Vec<&[Strip]> {
    let mut runs = Vec::new();
    while !strips.is_empty() {
        let fitting = (1..=strips.len()).take_while(|some| span(&strips[..*some]) <= room).last();
        let (run, rest) = strips.split_at(fitting.unwrap_or(1));
        runs.push(run);
        strips = rest;
    }
    runs
}

fn span(strips: &[Strip]) -> usize {
    strips.iter().map(|strip| GAP + strip.width()).sum()
}

impl Strip {
    fn right(heading: [String; 2], cells: impl Iterator<Item = String>) -> Self {
        let cells: Vec<String> = heading.into_iter().chain(cells).collect();
        let width = cells.iter().map(|cell| width_of(cell)).max().unwrap_or(0);
        Self(cells.iter().map(|cell| " ".repeat(width - width_of(cell)) + cell).collect())
    }

    fn width(&self) -> usize {
        width_of(&self.0[0])
    }
}
