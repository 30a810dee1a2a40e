//! The report's standings, with each author's results beside them. Every format reads this, so that
//! all agree on what a cell says.

use std::collections::HashMap;
use std::path::Path;

use super::RenderOptions;
use super::words::{self, meaning, readable};
pub use crate::report::Mark;
use crate::report::Verdict;
use crate::report::{Adjustment, Author, FileUse, ProblemSummary, ProgramResult, Report};
use crate::units::exact::{self, sum, tidied};

pub struct Standings<'a> {
    pub report: &'a Report,
    pub columns: Vec<ProblemColumn<'a>>,
    /// Best first. Results without an author share one row that has no name.
    pub rows: Vec<Row<'a>>,
    pub max_total: f64,
    /// What a full score is worth in the course's gradebook, if the user has said so.
    pub out_of: Option<f64>,
    /// Why no total is final.
    pub caveat: Option<String>,
}

pub struct ProblemColumn<'a> {
    pub problem: &'a ProblemSummary,
    pub max_score: f64,
    pub results: Vec<&'a ProgramResult>,
}

pub struct Row<'a> {
    pub author: Author,
    /// The name, with the id if another author has that name too.
    pub label: String,
    /// One for each column; `None` where another shard has the result.
    pub cells: Vec<Option<&'a ProgramResult>>,
    /// The sum of the scores that are known, and of the total's adjustments.
    pub points: f64,
    /// Why `points` is not the author's grade yet.
    pub doubt: Option<String>,
    pub has_program: bool,
    /// Equal totals share a rank. A total in doubt has none.
    pub rank: Option<usize>,
    /// The author's files that were not graded.
    pub left_out: Vec<&'a FileUse>,
    /// Of the total.
    pub adjustments: Vec<&'a Adjustment>,
}

/// How one test went, over all the programs that it judged.
#[derive(serde::Serialize)]
pub struct TestRecord<'a> {
    pub name: &'a str,
    pub passed: usize,
    pub judged: usize,
    /// The programs that were not run on it, since an earlier test had settled their score.
    pub skipped: usize,
    /// The first group that holds it.
    pub group: Option<&'a str>,
}

impl<'a> Standings<'a> {
    pub fn of(report: &'a Report, options: &RenderOptions) -> Self {
        let mut columns: Vec<ProblemColumn<'a>> = (report.problems.iter())
            .map(|problem| ProblemColumn { problem, max_score: 0.0, results: Vec::new() })
            .collect();
        let column_of: HashMap<&str, usize> =
            report.problems.iter().map(|problem| problem.name.as_str()).zip(0..).collect();
        let authors = || report.grading.iter().flat_map(|grading| &grading.authors);
        let width = columns.len();
        let mut rows: Vec<Row<'a>> =
            authors().map(|author| Row::new(author.clone(), width)).collect();
        let mut row_of: HashMap<(&str, Option<&str>), usize> =
            authors().map(|author| (author.name.as_str(), author.id.as_deref())).zip(0..).collect();

        for result in &report.results {
            let Some(&column) = column_of.get(result.problem.as_str()) else { continue };
            let name = result.author.as_deref().unwrap_or_default();
            let row = *row_of.entry((name, result.author_id.as_deref())).or_insert_with(|| {
                let (name, id) = (name.to_owned(), result.author_id.clone());
                rows.push(Row::new(Author { name, id, ..Author::default() }, width));
                rows.len() - 1
            });
            rows[row].cells[column] = Some(result);
            columns[column].max_score = columns[column].max_score.max(result.max_score);
            columns[column].results.push(result);
        }

        if let Some(grading) = &report.grading {
            for file in grading.files.iter().filter(|file| !file.graded) {
                let author = file.author.as_deref().map(|name| (name, file.author_id.as_deref()));
                if let Some(&row) = author.and_then(|author| row_of.get(&author)) {
                    rows[row].left_out.push(file);
                }
            }
            for total in &grading.total_adjustments {
                if let Some(&row) = row_of.get(&(&total.author, total.author_id.as_deref())) {
                    rows[row].adjustments.push(&total.adjustment);
                }
            }
        }

        let mut places = vec![usize::MAX; rows.len()];
        for (place, standing) in report.standings.iter().enumerate() {
            if let Some(&at) = row_of.get(&(&standing.author, standing.author_id.as_deref())) {
                let row = &mut rows[at];
                (row.points, row.rank, row.doubt) =
                    (standing.total, standing.rank, standing.doubt.clone());
                row.has_program = standing.has_program;
                places[at] = place;
            }
        }
        let mut rows: Vec<(usize, Row<'a>)> = places.into_iter().zip(rows).collect();
        rows.sort_by_key(|(place, _)| *place);
        let mut rows: Vec<Row<'a>> = rows.into_iter().map(|(_, row)| row).collect();
        tell_namesakes_apart(&mut rows);
        let caveat = report.caveat();
        let max_total = sum(columns.iter().map(|column| column.max_score));
        Self { report, columns, rows, max_total, out_of: options.out_of, caveat }
    }

    pub fn has_authors(&self) -> bool {
        self.report.grading.is_some()
    }

    /// A total in the points of the course's gradebook.
    pub fn scaled(&self, total: f64, out_of: Option<f64>) -> f64 {
        match out_of {
            Some(out_of) if self.max_total > 0.0 => tidied(total / self.max_total * out_of),
            _ => total,
        }
    }

    /// What to call the work as a whole.
    pub fn title(&self, options: &RenderOptions) -> String {
        let of_problem = match &self.report.problems[..] {
            [only] => Some(only.title.as_ref().unwrap_or(&only.name).as_str()),
            _ => None,
        };
        let of_submissions =
            || Path::new(&self.report.grading.as_ref()?.submissions).file_stem()?.to_str();
        let title = options.assignment.as_deref().or(of_problem).or_else(of_submissions);
        let is_similar = self.report.command == crate::report::Command::Similar;
        readable(title.unwrap_or(if is_similar { "Submissions" } else { "Problem set" }))
    }
}

fn tell_namesakes_apart(rows: &mut [Row<'_>]) {
    let mut bearers: HashMap<String, usize> = HashMap::new();
    rows.iter().for_each(|row| *bearers.entry(row.label.clone()).or_default() += 1);
    for row in rows.iter_mut().filter(|row| bearers[&row.label] > 1) {
        row.label = words::with_id(&row.author.name, row.author.id.as_deref());
    }
}

impl<'a> Row<'a> {
    fn new(author: Author, width: usize) -> Self {
        let (label, cells) = (readable(&author.name), vec![None; width]);
        Self {
            author,
            label,
            cells,
            points: 0.0,
            doubt: None,
            has_program: true,
            rank: None,
            left_out: Vec::new(),
            adjustments: Vec::new(),
        }
    }

    /// What the tests alone gave.
    pub fn raw_points(&self) -> f64 {
        sum(self.cells.iter().flatten().filter_map(|result| result.raw_score))
    }

    /// Every adjustment in words: a line for each problem that has any, and one for the total.
    pub fn notes(&self) -> Vec<String> {
        let of_problems = self
            .cells
            .iter()
            .flatten()
            .map(|result| (&*result.problem, words::adjustments(result)));
        let all = of_problems
            .chain([("total", self.total_steps())])
            .filter(|(_, steps)| !steps.is_empty());
        all.map(|(name, steps)| format!("{}: {}", readable(name), steps.join(", "))).collect()
    }

    /// The adjustments of the total, in words.
    pub fn total_steps(&self) -> Vec<String> {
        let before = sum(self.marks().filter_map(Mark::points));
        words::steps(Some(("the problems add up to", before)), self.adjustments.iter().copied())
    }

    /// The files that were not graded, and may be the author's work on `problem`, or on any.
    pub fn ungraded_work(&self, problem: Option<&str>) -> Vec<&'a FileUse> {
        let is_for_it = |file: &FileUse| {
            problem.zip(file.problem.as_deref()).is_none_or(|(one, other)| one == other)
        };
        self.left_out.iter().copied().filter(|file| file.may_be_work && is_for_it(file)).collect()
    }

    pub fn has_ungraded_work(&self) -> bool {
        !self.ungraded_work(None).is_empty()
    }

    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.cells.iter().map(|cell| Mark::of(*cell))
    }

    pub fn is_late(&self) -> bool {
        self.cells.iter().flatten().any(|result| words::is_late(result))
    }

    /// `late` or `2 days late`, by the latest submission.
    pub fn lateness(&self) -> Option<String> {
        let handed_in =
            self.cells.iter().flatten().filter_map(|result| result.handed_in.as_deref());
        words::lateness(
            handed_in.max_by_key(|one| (words::lateness(one).is_some(), one.days_late))?,
        )
    }

    /// The total, if it is final and there was anything to grade.
    pub fn grade(&self) -> Option<f64> {
        (self.doubt.is_none() && self.has_program).then_some(self.points)
    }

    /// Why there is no grade.
    pub fn status(&self) -> Option<String> {
        match &self.doubt {
            Some(doubt) => Some(readable(&format!("not final ({doubt})"))),
            None if self.has_program => None,
            None if self.has_ungraded_work() => Some("no program to grade".to_owned()),
            None if !self.left_out.is_empty() => Some("nothing that counts".to_owned()),
            None => Some("nothing handed in".to_owned()),
        }
    }
}

impl Mark {
    pub const WITHOUT_SCORE: [Self; 4] =
        [Self::Missing, Self::NotCompiled, Self::JudgeError, Self::Unfinished];

    pub fn of(cell: Option<&ProgramResult>) -> Self {
        cell.map_or(Self::Unfinished, ProgramResult::mark)
    }

    pub fn words(self) -> String {
        match self {
            Self::Score(score) => exact::show(score),
            Self::Missing => meaning(Verdict::Missing).to_owned(),
            Self::NotCompiled => meaning(Verdict::CompileError).to_owned(),
            Self::JudgeError => meaning(Verdict::JudgeError).to_owned(),
            Self::Unfinished => "not graded".to_owned(),
        }
    }

    /// Like [`Self::words`], with a score as `40/100`.
    pub fn out_of(self, max_score: f64) -> String {
        match self {
            Self::Score(score) => words::fraction(score, max_score),
            _ => self.words(),
        }
    }
}

impl<'a> ProblemColumn<'a> {
    /// In test order. A skipped test and a judge error say nothing of a program, so do not count.
    pub fn tests(&self) -> Vec<TestRecord<'a>> {
        let mut records: Vec<TestRecord<'a>> = Vec::new();
        let mut places = HashMap::new();
        for case in self.results.iter().flat_map(|result| &result.cases) {
            let place = *places.entry(case.test()).or_insert_with(|| {
                let (name, group) = (case.test(), case.name.group.as_deref());
                records.push(TestRecord { name, passed: 0, judged: 0, skipped: 0, group });
                records.len() - 1
            });
            let is_judged = !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError);
            records[place].judged += usize::from(is_judged);
            records[place].skipped += usize::from(case.verdict == Verdict::Skipped);
            records[place].passed += usize::from(case.verdict == Verdict::Accepted);
        }
        records
    }

    /// `12 tests, 2 s, 256 MB, tokens`
    pub fn facts(&self) -> String {
        // Languages may be allowed more, so the least is the problem's own.
        let limits = || self.results.iter().map(|result| &result.limits);
        let facts = [
            Some(crate::text::wording::count(self.problem.tests, "test")),
            limits().map(|limits| limits.time_ms).min().map(|ms| words::time(ms as f64)),
            limits().map(|limits| limits.memory_kib).min().map(words::memory),
            Some(self.problem.judging.clone()),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
