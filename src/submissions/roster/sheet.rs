//! Reading a class list: under the usual headings, or by what its columns hold.

use std::collections::HashSet;
use std::path::Path;

use super::directory::handle_key;
use crate::report::Author;
use crate::submissions::catalog::key;
use crate::text::encoding::Encoding;
use crate::text::table::{self, Row, Table, TableError};
use crate::text::wording::few;
use crate::units::local_time::{self, DateOrder, LocalTime};

#[derive(Clone, Copy, PartialEq, Eq)]
enum RosterColumn {
    Name,
    First,
    Last,
    Id,
    Login,
    Email,
    Section,
    Team,
    HandedIn,
}

/// Of two headings for one column, the earlier wins. The first six tell who a student is.
const HEADINGS: [(RosterColumn, &str); 9] = [
    (
        RosterColumn::Name,
        "name fullname studentname student author contestant 姓名 名字 氏名 이름 фио nombre nom namn",
    ),
    (RosterColumn::First, "firstname givenname first forename vorname prénom"),
    (RosterColumn::Last, "lastname surname familyname last nachname"),
    (
        RosterColumn::Id,
        "studentid studentnumber studentno idnumber sisuserid authorid id userid rosteridentifier identifier matrikelnummer 学号 學號 考号 准考证号 学籍番号 학번",
    ),
    (RosterColumn::Login, "githubusername github username login sisloginid netid 用户名"),
    (RosterColumn::Email, "email emailaddress mail 邮箱"),
    (RosterColumn::Section, "section group class 班级"),
    (RosterColumn::Team, "team teamname groupname"),
    (
        RosterColumn::HandedIn,
        "handedin submitted submittedat submittedon submissiontime submissiondate submissiontimestamp lastmodifiedsubmission 提交时间",
    ),
];

type Columns = Vec<(RosterColumn, usize)>;

pub struct ClassList {
    pub students: Vec<Student>,
    /// The `Maximum Grade` of Moodle's grading worksheet.
    pub moodle_maximum: Option<f64>,
    /// The lines at which that worksheet says that a student has only saved a draft.
    pub drafts: Vec<u64>,
}

pub struct Student {
    pub line: u64,
    pub person: Author,
    pub team: Option<String>,
    /// When the student handed in, or why the cell that says so cannot be read.
    pub handed_in: Option<Result<LocalTime, String>>,
    /// Likewise, until when Moodle has granted an extension.
    pub extension: Option<Result<LocalTime, String>>,
}

/// `authors` are those who handed in work: a column that names them is used under any heading.
pub fn read(
    path: &Path,
    encoding: Option<Encoding>,
    authors: &[Author],
) -> Result<ClassList, TableError> {
    let personal = |row: &[String]| by_heading(row, &HEADINGS[..6]).len();
    let mut table = Table::read(path, encoding, personal)?;
    let columns = columns(&mut table, authors)?;
    let students = students(&table, &columns)?;
    if students.is_empty() {
        return Err(TableError::new(path, None, "lists nobody; it needs a row for each student"));
    }
    let maximum =
        table.body().find_map(|row| table::number(row.get(under(&table, "maximumgrade"))?));
    let status = under(&table, "status");
    let is_draft = |row: &&Row| row.get(status).is_some_and(|text| text.starts_with("Draft"));
    let drafts = table.body().filter(is_draft).map(|row| row.line).collect();
    Ok(ClassList { students, drafts, moodle_maximum: maximum.filter(|most| *most > 0.0) })
}

fn columns(table: &mut Table, authors: &[Author]) -> Result<Columns, TableError> {
    if table.rows.is_empty() {
        return Ok(Vec::new());
    }
    if table.headings.is_none() {
        return without_known_headings(table, authors);
    }
    let mut columns = by_heading(table.titles(), &HEADINGS);
    if let Some((kind, index)) = column_of_authors(table, authors, &columns) {
        let is_free = |wanted: &RosterColumn| columns.iter().all(|(column, _)| column != wanted);
        let has_no_name =
            [RosterColumn::Name, RosterColumn::First, RosterColumn::Last].iter().all(is_free);
        let choices: &[RosterColumn] = match kind {
            RosterColumn::Name if has_no_name => &[RosterColumn::Name],
            RosterColumn::Name => &[RosterColumn::Login, RosterColumn::Id],
            _ => &[kind, RosterColumn::Login],
        };
        let free = choices.iter().copied().find(is_free);
        columns.extend(free.map(|column| (column, index)));
    }
    Ok(columns)
}

fn by_heading(titles: &[String], headings: &[(RosterColumn, &str)]) -> Columns {
    let keys: Vec<String> = titles.iter().map(|title| key(title)).collect();
    let find = |(column, names): &(RosterColumn, &str)| {
        Some((*column, names.split(' ').find_map(|name| keys.iter().position(|key| key == name))?))
    };
    headings.iter().filter_map(find).collect()
}

fn under(table: &Table, heading: &str) -> Option<usize> {
    table.titles().iter().position(|title| key(title) == heading)
}

/// The column that names the most authors, if that is none of the `known` and it names at least
/// half of them.
fn column_of_authors(
    table: &Table,
    authors: &[Author],
    known: &Columns,
) -> Option<(RosterColumn, usize)> {
    let names: HashSet<String> = authors.iter().map(|author| spelling(&author.name)).collect();
    let named = |index: usize| {
        let cells = table.body().filter_map(|row| row.get(Some(index)));
        let found: Vec<&str> = cells.filter(|cell| names.contains(&spelling(cell))).collect();
        // A column of teams or of marks names nobody in particular.
        let is_unique = found.iter().collect::<HashSet<_>>().len() == found.len();
        let is_known = known.iter().any(|(_, at)| *at == index);
        is_unique.then_some((found.len(), is_known, index, kind_of(found.first()?)))
    };
    let width = table.rows.iter().map(|row| row.cells.len()).max()?.min(MOST_COLUMNS_SEARCHED);
    let best = (0..width).filter_map(named).max_by_key(|(count, is_known, ..)| (*count, *is_known));
    let (count, is_known, index, kind) = best?;
    (!is_known && 2 * count >= names.len()).then_some((kind, index))
}

const MOST_COLUMNS_SEARCHED: usize = 100;

fn spelling(text: &str) -> String {
    handle_key(&key(text))
}

fn kind_of(cell: &str) -> RosterColumn {
    match cell.chars().filter(char::is_ascii_digit).count() {
        _ if cell.contains('@') => RosterColumn::Email,
        digits if 2 * digits >= cell.len().max(1) => RosterColumn::Id,
        _ => RosterColumn::Name,
    }
}

/// There may be one column of names, one of ids and one of addresses. A first row that is unlike
/// the last holds headings, and then the authors must show which column is theirs.
fn without_known_headings(table: &mut Table, authors: &[Author]) -> Result<Columns, TableError> {
    let kinds = |row: &Row| -> Columns {
        (0..row.cells.len()).filter_map(|at| Some((kind_of(row.get(Some(at))?), at))).collect()
    };
    let (first, last) = (kinds(&table.rows[0]), kinds(&table.rows[table.rows.len() - 1]));
    let all_of =
        |kind: RosterColumn| last.iter().filter(move |(own, _)| *own == kind).map(|(_, at)| *at);
    let repeats = last.iter().any(|(kind, _)| all_of(*kind).count() > 1);
    if !repeats && (first == last || first.len() == 1) {
        return Ok(first);
    }
    let Some(theirs) = column_of_authors(table, authors, &Vec::new()).filter(|_| first != last)
    else {
        let titles = few(&table.rows[0].cells);
        let message = format!(
            "no known heading is among [{titles}]; put `name` and `id` above those columns"
        );
        return Err(table.error(&table.rows[0], message));
    };
    let mut columns = vec![theirs];
    if theirs.0 != RosterColumn::Name {
        columns.extend(
            [RosterColumn::First, RosterColumn::Last].into_iter().zip(all_of(RosterColumn::Name)),
        );
    }
    for kind in [RosterColumn::Id, RosterColumn::Email] {
        if let [only] = all_of(kind).collect::<Vec<_>>()[..] {
            columns.push((kind, only));
        }
    }
    table.headings = Some(0);
    Ok(columns)
}

fn students(table: &Table, columns: &Columns) -> Result<Vec<Student>, TableError> {
    let index =
        |wanted: RosterColumn| columns.iter().find(|(own, _)| *own == wanted).map(|(_, at)| *at);
    let (canvas_ids, identifiers) = (column_of_canvas_ids(table), under(table, "identifier"));
    let groups = under(table, "group");
    let order =
        DateOrder::of(table.body().filter_map(|row| row.get(index(RosterColumn::HandedIn))));

    let mut students = Vec::new();
    for row in table.body().filter(|row| !is_footer(&row.cells)) {
        table.check_width(row)?;
        let cell = |index: Option<usize>| row.get(index).map(str::to_owned);
        let get = |wanted: RosterColumn| cell(index(wanted));
        let moodle_id = row.get(identifiers).and_then(|text| text.strip_prefix("Participant "));
        let id = get(RosterColumn::Id)
            .filter(|id| !id.starts_with("Participant "))
            .map(as_whole_number)
            .or(cell(canvas_ids))
            .or(moodle_id.map(str::to_owned));
        let mut parts: Vec<String> =
            [RosterColumn::First, RosterColumn::Last].into_iter().filter_map(get).collect();
        if parts.len() < 2 {
            parts.extend(get(RosterColumn::Name));
        }
        let name = (!parts.is_empty()).then(|| parts.join(" "));
        let Some(name) =
            name.or(get(RosterColumn::Login)).or(id.clone()).or(get(RosterColumn::Email))
        else {
            continue;
        };
        // Canvas has rows that are not students.
        let is_canvass_own = id.is_none() || ["Student, Test", "Test Student"].contains(&&*name);
        if canvas_ids.is_some() && is_canvass_own {
            continue;
        }
        if id.as_ref().is_some_and(|id| id.contains("E+") && id.parse::<f64>().is_ok()) {
            let message = "the spreadsheet has rounded this id; format the column as text, and fill it in again";
            return Err(table.error(row, message));
        }
        let person = Author {
            name,
            id,
            canvas_id: cell(canvas_ids),
            moodle_id: moodle_id.map(str::to_owned),
            login: get(RosterColumn::Login),
            email: get(RosterColumn::Email),
            section: get(RosterColumn::Section),
        };
        // Moodle's worksheet has a `Group` only where teams hand in together.
        let team = if moodle_id.is_some() { cell(groups) } else { get(RosterColumn::Team) };
        let time = row.get(index(RosterColumn::HandedIn)).filter(|time| *time != "-");
        let handed_in = time.map(|time| local_time::parse(time, order));
        let extension = row.get(under(table, "status")).and_then(extension_in);
        let extension = extension.map(|time| local_time::parse(time, order));
        students.push(Student { line: row.line, person, team, handed_in, extension });
    }
    Ok(students)
}

/// The date in a status such as `Submitted for grading - Extension granted until: 6 March 2026`.
fn extension_in(status: &str) -> Option<&str> {
    let (_, rest) = status.split_once("Extension granted until")?;
    rest.trim_start_matches([':', ' ']).split(" - ").next()
}

/// The `ID` of Canvas's gradebook, which begins with `Student`, or `LastName` and `FirstName`.
fn column_of_canvas_ids(table: &Table) -> Option<usize> {
    let has_split_names = table.titles().iter().any(|title| title == "LastName")
        || under(table, "sisuserid").or(under(table, "sisloginid")).is_some();
    under(table, "section")?;
    if has_split_names || under(table, "student").is_some() { under(table, "id") } else { None }
}

/// Whether the row is like `Total: 25 students`.
fn is_footer(row: &[String]) -> bool {
    let text = row.join(" ").to_lowercase();
    let rest =
        ["total", "count", "合计", "总计"].iter().find_map(|word| text.trim().strip_prefix(word));
    rest.is_some_and(|rest| {
        rest.trim_start_matches([' ', ':', '：']).starts_with(|c: char| c.is_ascii_digit())
    })
}

/// The id without the `.0` that some tools add to a column of numbers with a gap in it.
fn as_whole_number(id: String) -> String {
    let whole = id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok());
    whole.map(str::to_owned).unwrap_or(id)
}
