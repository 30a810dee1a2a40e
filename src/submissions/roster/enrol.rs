//! Matching the authors of files to the students of a class list. Where that would be a guess,
//! the two stay apart and a finding says so.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::directory::Directory;
use super::sheet::Student;
use crate::report::{Author, Code, Finding};
use crate::submissions::catalog::key;
use crate::text::table::TableError;
use crate::text::wording::few;
use crate::units::local_time::LocalTime;

/// Somebody who gets a grade.
pub struct Member {
    pub person: Author,
    /// The author whose files are this person's work. A team's members share one.
    pub work: Option<usize>,
    /// When the class list says that the work was handed in.
    pub handed_in: Option<LocalTime>,
    pub extension: Option<LocalTime>,
    /// Why the class list has no one row for this person.
    pub doubt: Option<Finding>,
}

impl Member {
    pub fn unlisted(person: Author, work: usize) -> Self {
        Self { person, work: Some(work), handed_in: None, extension: None, doubt: None }
    }
}

/// Gives each author the student's name and ids, and adds those who sent nothing. A time that
/// cannot be read is an error only if `needs_times`.
pub fn enrol(
    authors: &[Author],
    students: Vec<Student>,
    file: &Path,
    needs_times: bool,
) -> Result<Vec<Member>, TableError> {
    let students = without_repeats(students, file)?;
    let directory = Directory::new(students.iter().map(|student| &student.person));
    let teams: Vec<Vec<usize>> = authors.iter().map(|author| team_of(author, &students)).collect();
    let fitting = |(author, team): (&Author, &Vec<usize>)| {
        let mut rows = if team.is_empty() { directory.fitting(author) } else { BTreeSet::new() };
        rows.retain(|row| !may_be_a_groups_id(author, &students[*row]));
        rows
    };
    let fitting: Vec<BTreeSet<usize>> = authors.iter().zip(&teams).map(fitting).collect();
    let mut claims = vec![0; students.len()];
    fitting.iter().flatten().for_each(|row| claims[*row] += 1);

    let listed = |person: Author, work: Option<usize>, student: &Student| {
        let time = |cell: &Option<Result<LocalTime, String>>| match cell.clone().transpose() {
            Err(fault) if needs_times => Err(TableError::new(file, Some(student.line), fault)),
            time => Ok(time.unwrap_or_default()),
        };
        let (handed_in, extension) = (time(&student.handed_in)?, time(&student.extension)?);
        Ok::<_, TableError>(Member { person, work, handed_in, extension, doubt: None })
    };
    let is_worksheet = students.iter().any(|student| student.person.moodle_id.is_some());
    let mut members = Vec::new();
    for (work, (author, fitting)) in authors.iter().zip(&fitting).enumerate() {
        // Work of a member's own counts before the team's.
        let team: Vec<usize> =
            teams[work].iter().copied().filter(|row| claims[*row] == 0).collect();
        match fitting.first() {
            Some(&row) if fitting.len() == 1 && claims[row] == 1 => {
                let student = &students[row];
                members.push(listed(joined(author, &student.person), Some(work), student)?);
            }
            None if !team.is_empty() => {
                for row in team {
                    claims[row] += 1;
                    members.push(listed(students[row].person.clone(), Some(work), &students[row])?);
                }
            }
            _ => {
                let doubt = Some(unmatched(author, fitting, &students).at(file));
                let mut person = author.clone();
                // An id that the worksheet does not confirm may be a group's, and a stranger's too.
                if is_worksheet && person.moodle_id.take().is_some() {
                    person.id = None;
                }
                members.push(Member { doubt, ..Member::unlisted(person, work) });
            }
        }
    }
    // Of two namesakes, one may have sent nothing; nobody can tell which.
    for (student, _) in students.iter().zip(claims).filter(|(_, claims)| *claims == 0) {
        members.push(listed(student.person.clone(), None, student)?);
    }
    Ok(members)
}

/// The students of the team that `author` is named after, if no student has that name.
fn team_of(author: &Author, students: &[Student]) -> Vec<usize> {
    let name = key(&author.name);
    let is_member =
        |row: &usize| students[*row].team.as_ref().is_some_and(|team| key(team) == name);
    let team: Vec<usize> = (0..students.len()).filter(is_member).collect();
    if !team.is_empty() && students.iter().any(|student| key(&student.person.name) == name) {
        return Vec::new();
    }
    team
}

/// Where teams hand in, the number in Moodle's file names is a group's, unless the name agrees.
fn may_be_a_groups_id(author: &Author, student: &Student) -> bool {
    author.moodle_id.is_some()
        && student.team.is_some()
        && !key(&author.name).contains(&key(&student.person.name))
}

fn unmatched(author: &Author, fitting: &BTreeSet<usize>, students: &[Student]) -> Finding {
    let who = author.label();
    let Some(first) = fitting.first() else {
        let message = format!("{who} handed in work, and is not listed");
        return Finding::warning(Code::NotInRoster, message)
            .hint("the work is graded under that name");
    };
    let doubt = if fitting.len() > 1 {
        format!("fits the lines {}", few(fitting.iter().map(|row| students[*row].line)))
    } else {
        "fits this line, and so does another author".to_owned()
    };
    Finding::warning(Code::NotInRoster, format!("{who} {doubt}, and was matched to none"))
        .hint("put the student's id in the name of the folder or file")
        .on_line(Some(students[*first].line))
}

/// Makes one student of the rows that share an id, or a name and an address or login.
fn without_repeats(students: Vec<Student>, file: &Path) -> Result<Vec<Student>, TableError> {
    let mut kept: Vec<Student> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for student in students {
        let Author { name, id, login, email, .. } = &student.person;
        let handle = email.as_ref().or(login.as_ref());
        let handle = handle.map(|handle| format!("{} {}", key(name), handle.to_lowercase()));
        let place = match id.clone().or(handle) {
            Some(identity) => *places.entry(identity).or_insert(kept.len()),
            None => kept.len(),
        };
        let Some(first) = kept.get_mut(place) else {
            kept.push(student);
            continue;
        };
        if key(&first.person.name) != key(name) {
            let (id, line) = (id.as_deref().unwrap_or_default(), first.line);
            let message = format!(
                "the id {id} is also on line {line}, under another name; correct one of them"
            );
            return Err(TableError::new(file, Some(student.line), message));
        }
        // A list of uploads has a row for each, and the last upload is the one that is graded.
        first.handed_in = first.handed_in.take().max(student.handed_in);
    }
    Ok(kept)
}

fn joined(author: &Author, person: &Author) -> Author {
    let either = |field: fn(&Author) -> &Option<String>| {
        field(person).clone().or_else(|| field(author).clone())
    };
    Author {
        id: either(|one| &one.id),
        canvas_id: either(|one| &one.canvas_id),
        moodle_id: either(|one| &one.moodle_id),
        login: either(|one| &one.login),
        ..person.clone()
    }
}
