//! Signs that the files were not placed as the teacher meant them. Each fails the run.

use std::collections::BTreeSet;
use std::path::Path;

use super::catalog::key;
use super::gather::UNREADABLE;
use super::item::Item;
use super::names::stem;
use super::placement::Placement;
use super::roster::directory::Directory;
use super::roster::enrol::Member;
use crate::problem::Problem;
use crate::report::{Author, Code, Finding};
use crate::text::encoding::ENCODING_HINT;
use crate::text::wording::few;

/// Reports the names that are not UTF-8. They matter only where an author is named by one.
pub fn unreadable_names(top: &Path, items: &[Item], authors: &[Author]) -> Option<Finding> {
    let names = few(items.iter().map(Item::shown).filter(|name| name.contains(UNREADABLE)));
    let names_an_author = authors.iter().any(|author| author.name.contains(UNREADABLE));
    let finding = if names_an_author { Finding::error } else { Finding::note };
    let message = format!("has names that are not UTF-8: {names}");
    (!names.is_empty()).then(|| finding(Code::Encoding, message).hint(ENCODING_HINT).at(top))
}

/// Reports a folder such as `late/`, which is not on the class list and holds the work of students
/// who are.
pub fn folders_of_students(members: &[Member], works: &[Vec<(usize, &Placement)>]) -> Vec<Finding> {
    let absent: Vec<&Author> =
        members.iter().filter(|member| member.work.is_none()).map(|it| &it.person).collect();
    let directory = Directory::new(absent.iter().copied());
    let of_unlisted = |member: &Member| {
        let names = works[member.work?].iter().flat_map(|(_, place)| &place.inner);
        let held: BTreeSet<usize> =
            names.filter_map(|name| directory.find(stem(name)).ok()).collect();
        let students = few(held.iter().map(|student| absent[*student].label()));
        let message = format!(
            "{} is not on the class list, and seems to hold the work of {students}",
            member.person.name
        );
        let hint = "move that work beside the rest of the class, or add its folder with `gradebench regrade`";
        (!held.is_empty()).then(|| Finding::error(Code::UnmatchedSubmission, message).hint(hint))
    };
    members.iter().filter(|member| member.doubt.is_some()).filter_map(of_unlisted).collect()
}

/// Returns the tasks' names, if the tests of `problem` are named after several of the "authors".
/// Then one folder holds the tests of several tasks, and the class has a folder for each task.
pub fn tasks_taken_for_authors(problem: &Problem, authors: &[Author]) -> Option<String> {
    let task_of = |test: &str| key(test.trim_end_matches(|c: char| c.is_ascii_digit()));
    let tasks: BTreeSet<String> = problem.tests.iter().map(|test| task_of(&test.name)).collect();
    let names =
        || authors.iter().map(|author| &author.name).filter(|name| tasks.contains(&key(name)));
    (tasks.len() > 1 && 2 * names().count() > authors.len().max(tasks.len())).then(|| few(names()))
}
