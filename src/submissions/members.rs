//! Who gets a grade: the authors of the files, joined with the class list, less those whom the
//! teacher leaves out.

use std::collections::HashMap;

use super::ReadOptions;
use super::item::Item;
use super::kinds::{EXCLUDED_FOLDER, FileKind};
use super::placement::Placement;
use super::roster::enrol::{Member, enrol};
use super::roster::sheet;
use crate::report::{Author, Code, Finding};
use crate::text::natural_order;
use crate::text::table::TableError;
use crate::text::wording::few;

/// Who gets a grade, and the class list's maximum grade.
pub fn list(
    senders: Vec<Author>,
    options: &ReadOptions<'_>,
    findings: &mut Vec<Finding>,
) -> Result<(Vec<Member>, Option<f64>), TableError> {
    let Some(file) = options.class_list else {
        let members = senders.into_iter().zip(0..).map(|(one, work)| Member::unlisted(one, work));
        return Ok((members.collect(), None));
    };
    let list = sheet::read(file, options.encoding, &senders)?;
    let drafts = list.students.iter().filter(|student| list.drafts.contains(&student.line));
    let names = few(drafts.map(|student| &student.person.name));
    if !names.is_empty() {
        let message = format!("Moodle has only a draft from {names}, which is graded as handed in");
        let hint = "if drafts do not count, leave them out with --exclude";
        findings.push(Finding::warning(Code::UnmatchedSubmission, message).hint(hint).at(file));
    }
    Ok((enrol(&senders, list.students, file, options.needs_times)?, list.moodle_maximum))
}

/// Whether `--exclude` took the author's folder, or the one file that the author is named after.
pub fn is_wholly_excluded(own: &[(usize, &Placement)], items: &[Item]) -> bool {
    let is_gone = |(index, place): &(usize, &Placement)| match &items[*index].kind {
        &EXCLUDED_FOLDER => true,
        FileKind::Ignored(_) if items[*index].kind.is_excluded() => {
            place.inner.first().is_none_or(|name| name.contains(&place.author.name))
        }
        kind => matches!(kind, FileKind::Ignored(_)),
    };
    own.iter().any(|(index, _)| items[*index].kind.is_excluded()) && own.iter().all(is_gone)
}

/// Sorts by name, and tells namesakes apart.
pub fn put_in_order(members: &mut [Member]) {
    members.sort_by_cached_key(|Member { person, .. }| {
        (natural_order::key(&person.name), person.id.as_deref().map(natural_order::key))
    });
    let mut seen: HashMap<(String, Option<String>), usize> = HashMap::new();
    for Member { person, .. } in members {
        let count = seen.entry((person.name.clone(), person.id.clone())).or_default();
        *count += 1;
        if *count > 1 {
            person.name += &format!(" #{count}");
        }
    }
}
