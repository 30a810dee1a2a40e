//! Matching the authors of files to the rows of a class list. Where that would be a guess, the
//! two stay apart and a finding says so.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::sheet::Row;
use crate::report::{Author, Code, Finding};
use crate::submissions::RosterError;
use crate::submissions::catalog::key;
use crate::text::wording::few;

/// Gives each author the row's name and ids, and adds those who sent nothing after them.
pub fn enrol(
    authors: &mut Vec<Author>,
    mut rows: Vec<Row>,
    file: &Path,
) -> Result<Vec<Finding>, RosterError> {
    drop_repeats(&mut rows, file)?;
    let mut index: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (row, Row { person, .. }) in rows.iter().enumerate() {
        for key in row_keys(person) {
            index.entry(key).or_default().insert(row);
        }
    }
    let fitting: Vec<BTreeSet<usize>> =
        authors.iter().map(|author| rows_of(author, &rows, &index)).collect();
    let mut claims = vec![0; rows.len()];
    fitting.iter().flatten().for_each(|row| claims[*row] += 1);

    let mut findings = Vec::new();
    for (author, fitting) in authors.iter_mut().zip(&fitting) {
        let who = author
            .id
            .as_ref()
            .map_or_else(|| author.name.clone(), |id| format!("{} ({id})", author.name));
        let (line, message) = match fitting.first() {
            None => (
                None,
                format!(
                    "{who} handed in work, and is not listed; the work is graded under that name"
                ),
            ),
            Some(&row) if fitting.len() == 1 && claims[row] == 1 => {
                *author = joined(author, &rows[row].person);
                continue;
            }
            Some(&row) => {
                let lines = few(fitting.iter().map(|row| rows[*row].line));
                let doubt = if fitting.len() > 1 {
                    format!("fits the lines {lines}")
                } else {
                    "fits this line, and so does another author".to_owned()
                };
                (
                    Some(rows[row].line),
                    format!(
                        "{who} {doubt}, and was matched to none; put the student's id in the name of the folder or file"
                    ),
                )
            }
        };
        findings.push(Finding::warning(Code::NotInRoster, message).at(file).on_line(line));
    }
    // Of two namesakes, one may have sent nothing; nobody can tell which.
    authors.extend(
        rows.into_iter().zip(claims).filter(|(_, claims)| *claims == 0).map(|(row, _)| row.person),
    );
    Ok(findings)
}

fn drop_repeats(rows: &mut Vec<Row>, file: &Path) -> Result<(), RosterError> {
    let mut seen: HashMap<String, (u64, String)> = HashMap::new();
    let mut clash = None;
    rows.retain(|Row { line, person }| {
        let Some(id) = &person.id else { return true };
        let (first, name) = seen.entry(id.clone()).or_insert((*line, person.name.clone()));
        if *name != person.name {
            clash.get_or_insert((
                *line,
                format!(
                    "the id {id} is also on line {first}, under another name; correct one of them"
                ),
            ));
        }
        first == line
    });
    clash.map_or(Ok(()), |(line, message)| {
        Err(RosterError::Sheet { path: file.to_owned(), line: Some(line), message })
    })
}

fn row_keys(person: &Author) -> impl Iterator<Item = String> {
    let mailbox = person.email.as_ref().and_then(|email| email.split('@').next());
    let handles = [person.id.as_deref(), person.login.as_deref(), person.email.as_deref(), mailbox];
    let name = &person.name;
    // `Ada King Lovelace` is `lovelaceadaking` or `kinglovelaceada` to Canvas.
    let turned =
        name.match_indices([' ', ',']).map(|(at, _)| format!("{}{}", &name[at..], &name[..at]));
    let spellings = turned
        .chain([name.clone()])
        .flat_map(|name| [format!("name {}", key(&name)), format!("plain {}", unaccented(&name))]);
    let sites = [("canvas", &person.canvas_id), ("moodle", &person.moodle_id)];
    let sites = sites.into_iter().filter_map(|(site, id)| Some(format!("{site} {}", id.as_ref()?)));
    handles
        .into_iter()
        .flatten()
        .map(|handle| format!("handle {}", handle_key(handle)))
        .chain(spellings)
        .chain([format!("as written {}", name.to_lowercase())])
        .chain(sites)
}

/// The rows that the surest kind of evidence points to. Weaker evidence breaks a tie.
fn rows_of(
    author: &Author,
    rows: &[Row],
    index: &HashMap<String, BTreeSet<usize>>,
) -> BTreeSet<usize> {
    let name = &author.name;
    // A short number in a name is more likely a counter than an id.
    let ids_in_name = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| word.len() >= 4 && word.contains(|c: char| c.is_ascii_digit()));
    let without_numbers: String = name.chars().filter(|c| !c.is_ascii_digit()).collect();
    let is_sites_own = author.canvas_id.is_some() || author.moodle_id.is_some();
    let handle = |text: &str| format!("handle {}", handle_key(text));
    let evidence: [Vec<String>; 8] = [
        author
            .canvas_id
            .iter()
            .map(|id| format!("canvas {id}"))
            .chain(author.moodle_id.iter().map(|id| format!("moodle {id}")))
            .collect(),
        author.id.iter().filter(|_| !is_sites_own).chain([name]).map(|text| handle(text)).collect(),
        ids_in_name.map(handle).collect(),
        vec![format!("as written {}", name.to_lowercase())],
        vec![format!("name {}", key(name))],
        vec![format!("plain {}", unaccented(name))],
        vec![
            format!("name {}", key(&without_numbers));
            usize::from(name.len() >= without_numbers.len() + 4)
        ],
        author.id.iter().map(|id| handle(id)).collect(),
    ];
    let differ = |own: &Option<String>, other: &Option<String>| {
        own.is_some() && other.is_some() && own != other
    };
    let is_possible = |row: &&usize| {
        let person = &rows[**row].person;
        !differ(&author.canvas_id, &person.canvas_id)
            && !differ(&author.moodle_id, &person.moodle_id)
    };
    let found = evidence.map(|keys| -> BTreeSet<usize> {
        keys.iter()
            .filter_map(|key| index.get(key))
            .flatten()
            .filter(is_possible)
            .copied()
            .collect()
    });
    let [by_site, by_handle, by_number, .., by_rest_of_name, _] = &found;
    // The number in `Ann Lee 2025` may be somebody's id by chance.
    let disagree = !by_number.is_empty()
        && !by_rest_of_name.is_empty()
        && by_number.is_disjoint(by_rest_of_name);
    if disagree && by_site.is_empty() && by_handle.is_empty() {
        return by_number | by_rest_of_name;
    }
    // So may a site's own number, which therefore only breaks a tie.
    let surest =
        found[..found.len() - 1].iter().find(|rows| !rows.is_empty()).cloned().unwrap_or_default();
    found.iter().fold(
        surest,
        |fitting, rows| if fitting.is_disjoint(rows) { fitting } else { &fitting & rows },
    )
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

/// A spreadsheet drops an id's leading zeros.
fn handle_key(handle: &str) -> String {
    handle.trim_start_matches('0').to_lowercase()
}

fn unaccented(name: &str) -> String {
    key(&name
        .nfkd()
        .filter(|c| !unicode_normalization::char::is_combining_mark(*c))
        .collect::<String>())
}
